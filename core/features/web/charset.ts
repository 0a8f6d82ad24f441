import { MIMEType } from 'node:util';
import { z } from 'zod';
import { detectEncoding, namedEncoding } from '../../files/encoding';
import { ToolError } from '../../tools/tool';

/** The standard says 1,024, and real pages put scripts and comments first. */
const DECLARATION_BYTES = 8192;

/** What is not markup declares nothing past its byte order mark. */
const MARK_BYTES = 3;

const REMEDY = 'If the text looks wrong, give another encoding.';

export const encodingSchema = z.string().optional();

export interface Body {
  text: string;
  /** Names the encoding, unless it is plain UTF-8 or was asked for. */
  note?: string;
}

/** A body as a browser reads it: by its byte order mark, its header, its markup, or else its bytes. Binary has none. */
export async function decodeBody(
  bytes: Buffer,
  contentType: string,
  wanted?: string,
): Promise<Body | undefined> {
  if (wanted) {
    const named = await namedEncoding(wanted, bytes);
    if (!named) throw new ToolError(`${wanted} is not a known encoding. Try one such as utf-8 or gbk.`);
    return { text: named.decode(bytes.subarray(named.bom.length)) };
  }

  const { ResultType, Sniffer } = await import('encoding-sniffer/sniffer');
  const { decodeBuffer } = await import('encoding-sniffer');
  const detected = await detectEncoding(bytes);
  const sniffer = new Sniffer({
    transportLayerEncodingLabel: charsetIn(contentType),
    maxBytes: contentType === '' || /html|xml/i.test(contentType) ? DECLARATION_BYTES : MARK_BYTES,
    defaultEncoding: detected?.name,
  });
  sniffer.write(bytes);

  const { encoding, resultType } = sniffer;
  const isWide = encoding.startsWith('UTF-16');
  if (!detected && !isWide) return undefined;

  const text = decodeBuffer(bytes, { userEncoding: encoding });
  if (resultType === ResultType.DEFAULT && detected?.isGuess)
    return { text, note: `[Read as ${detected.name}, which is a guess. ${REMEDY}]` };

  const isPlain = (isWide || encoding === 'UTF-8') && !text.includes('\uFFFD');
  return { text, note: isPlain ? undefined : `[Read as ${encoding}. ${REMEDY}]` };
}

function charsetIn(contentType: string): string | undefined {
  try {
    return new MIMEType(contentType).params.get('charset') ?? undefined;
  } catch {
    // A header that is missing or malformed declares nothing.
    return undefined;
  }
}
