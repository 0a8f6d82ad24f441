import { detectEncoding } from '../../files/encoding';

/** The standard says 1,024, and real pages put scripts and comments first. */
const DECLARATION_BYTES = 8192;

const LATIN_SCRIPT = /^(windows-125[0247]|ISO-8859-2)$/;

const IN_HEADER = /charset\s*=\s*["']?([\w:.-]+)/i;
const IN_MARKUP = /(?:<meta\s[^>]{0,200}?charset|^<\?xml\s[^>]{0,100}?encoding)\s*=\s*["']?([\w:.-]+)/i;

export interface Body {
  text: string;
  /** Says which encoding was guessed, if one was. */
  note?: string;
}

/** A body as text: by its byte order mark, its header, its markup, or else its bytes. Binary has none. */
export async function decodeBody(bytes: Buffer, contentType: string): Promise<Body | undefined> {
  const detected = await detectEncoding(bytes);
  if (detected?.bom.length) return { text: detected.decode(bytes.subarray(detected.bom.length)) };

  const isMarkup = contentType === '' || /html|xml/i.test(contentType);
  const inMarkup = isMarkup ? nameIn(bytes.toString('latin1', 0, DECLARATION_BYTES), IN_MARKUP) : undefined;
  const isWide = (name: string | undefined): boolean => name?.startsWith('utf-16') ?? false;

  // Servers claim UTF-8 for anything, and many send Latin-1 as a default that nobody chose.
  const isCredible = (name: string | undefined): boolean => {
    if (name === 'utf-8') return detected?.name === 'UTF-8';
    if (name === 'windows-1252') return detected?.isWeakGuess || LATIN_SCRIPT.test(detected?.name ?? '');
    return name !== undefined;
  };

  // Markup that could be read as ASCII is not UTF-16, whatever it says.
  const declared = [nameIn(contentType, IN_HEADER), isWide(inMarkup) ? undefined : inMarkup].find(isCredible);
  if (!detected && !isWide(declared)) return undefined;
  if (detected && (!declared || declared === 'utf-8')) {
    const note = detected.isGuess ? `[Read as ${detected.name}, which is a guess.]` : undefined;
    return { text: detected.decode(bytes), note };
  }

  const { default: iconv } = await import('iconv-lite');
  const name = declared === 'gbk' ? 'gb18030' : (declared ?? 'utf-8');
  return {
    text: iconv.encodingExists(name) ? iconv.decode(bytes, name) : new TextDecoder(name).decode(bytes),
  };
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
