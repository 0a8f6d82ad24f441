import { isUtf8 } from 'node:buffer';
import { detectEncoding, type Encoding } from '../../files/encoding';

/** The standard says 1,024, and real pages put scripts and comments first. */
const DECLARATION_BYTES = 8192;

const SAMPLE_BYTES = 262_144;

const IN_HEADER = /charset\s*=\s*["']?([\w:.-]+)/i;
const IN_MARKUP = /(?:<meta\s[^>]{0,200}?charset|^<\?xml\s[^>]{0,100}?encoding)\s*=\s*["']?([\w:.-]+)/i;

/** A body as text: by its byte order mark, its header, its markup, or else its bytes. Binary has none. */
export async function decodeBody(bytes: Buffer, contentType: string): Promise<string | undefined> {
  const detected = await detectEncoding(bytes);
  if (detected?.bom.length) return detected.decode(bytes.subarray(detected.bom.length));

  const isMarkup = contentType === '' || /html|xml/i.test(contentType);
  const inMarkup = isMarkup ? nameIn(bytes.toString('latin1', 0, DECLARATION_BYTES), IN_MARKUP) : undefined;
  const isWide = (name: string | undefined): boolean => name?.startsWith('utf-16') ?? false;

  // Servers claim UTF-8 for anything, and many send Latin-1 as a default that nobody chose.
  const isCredible = (name: string | undefined): boolean => {
    if (name === 'utf-8') return detected?.name === 'UTF-8' || isUtf8(bytes);
    if (name === 'windows-1252') return !detected || !beliesLatin(detected, bytes);
    return name !== undefined;
  };

  // Markup that could be read as ASCII is not UTF-16, whatever it says.
  const declared = [nameIn(contentType, IN_HEADER), isWide(inMarkup) ? undefined : inMarkup].find(isCredible);
  if (!detected && !isWide(declared)) return undefined;
  if (!declared || declared === 'utf-8') return detected?.decode(bytes);

  const { default: iconv } = await import('iconv-lite');
  const name = declared === 'gbk' ? 'gb18030' : declared;
  return iconv.encodingExists(name) ? iconv.decode(bytes, name) : new TextDecoder(name).decode(bytes);
}

/** Western text has lone accents and rows of one sign. In other scripts, most letters stand in varied runs. */
function beliesLatin(detected: Encoding, bytes: Buffer): boolean {
  if (detected.name === 'UTF-8') return isUtf8(bytes);

  const runs = detected.decode(bytes.subarray(0, SAMPLE_BYTES)).match(/\P{ASCII}+/gu) ?? [];
  const varied = runs.filter((run) => new Set(run).size >= 3);
  return varied.join('').length * 2 > runs.join('').length;
}

/** The web's own name for a label: `gb2312` is GBK there, and `latin1` is Windows-1252. */
function nameIn(text: string, pattern: RegExp): string | undefined {
  const label = pattern.exec(text)?.[1];
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    // A label that nobody knows says nothing.
    return undefined;
  }
}
