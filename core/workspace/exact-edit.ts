import type { Encoding } from '../files/encoding';

/** A part of a decoded text, in UTF-16 code units. */
export interface Span {
  start: number;
  end: number;
}

const LINE_ENDING = /\r\n|\n|\r/g;

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Finds the first `limit` places where `wanted` stands in `text`, whichever line endings either uses. */
export function findSpans(text: string, wanted: string, limit: number): Span[] {
  // Half of a surrogate pair would match inside a character, and the edit would tear it.
  if (!wanted.isWellFormed()) return [];

  const plain = withLineFeeds(text);
  const needle = withLineFeeds(wanted);

  // Each CRLF before a place makes the original one unit longer. Places are asked for in order.
  let skipped = 0;
  let nextPair = text.indexOf('\r\n');
  const original = (position: number): number => {
    while (nextPair !== -1 && nextPair - skipped < position) {
      skipped++;
      nextPair = text.indexOf('\r\n', nextPair + 2);
    }
    return position + skipped;
  };

  const spans: Span[] = [];
  for (let at = plain.indexOf(needle); at !== -1; at = plain.indexOf(needle, at + needle.length)) {
    spans.push({ start: original(at), end: original(at + needle.length) });
    if (spans.length === limit) break;
  }
  return spans;
}

/**
 * Gives the line ending in use at a place: that of its own line, or else of the line before. Places
 * must be asked for in order, so that a long line is searched once however many lie on it.
 */
function lineEndingsOf(text: string): (position: number) => string {
  const ahead = new RegExp(LINE_ENDING);
  let ending = '';
  let holdsUpTo = -1;

  return (position) => {
    if (position <= holdsUpTo) return ending;

    ahead.lastIndex = position;
    const next = ahead.exec(text);
    ending = next?.[0] ?? text.match(LINE_ENDING)?.at(-1) ?? '\n';
    holdsUpTo = next?.index ?? Infinity;
    return ending;
  };
}

/** Replaces the spans in the file's own bytes, so that every byte outside them stays as it was. A span may bring its own `text`. */
export function spliceBytes(
  bytes: Buffer,
  encoding: Encoding,
  spans: (Span & { text?: string })[],
  replacement: string,
): Buffer {
  const body = bytes.subarray(encoding.bom.length);
  const text = encoding.decode(body);
  const endingAt = lineEndingsOf(text);
  const pieces = [encoding.bom];
  let unit = 0;
  let byte = 0;

  const advanceTo = (position: number): number => {
    byte += byteLength(body.subarray(byte), encoding, text.slice(unit, position));
    unit = position;
    return byte;
  };

  for (const { start, end, text: own = replacement } of spans) {
    pieces.push(body.subarray(byte, advanceTo(start)));
    pieces.push(encoding.encode(own.replace(LINE_ENDING, endingAt(start))));
    advanceTo(end);
  }
  return Buffer.concat([...pieces, body.subarray(byte)]);
}

/** No encoding that we read spends more bytes than this on one code unit. */
const MAX_BYTES_PER_UNIT = 4;

/** How many of the first bytes decode to `text`. */
function byteLength(bytes: Buffer, encoding: Encoding, text: string): number {
  const encoded = encoding.encode(text);
  if (encoded.equals(bytes.subarray(0, encoded.length))) return encoded.length;

  // An invalid byte does not encode back to itself, so search for the longest prefix that fits.
  let low = 0;
  let high = Math.min(bytes.length, text.length * MAX_BYTES_PER_UNIT);
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (encoding.decode(bytes.subarray(0, middle)).length <= text.length) low = middle;
    else high = middle - 1;
  }
  return low;
}
