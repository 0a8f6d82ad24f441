import { withLineFeeds, type Span } from './exact-edit';

/** Folding goes a character at a time on the UI's process. This many take some tens of milliseconds. */
const MAX_CHARACTERS = 2_000_000;

const LOOKALIKES: [plain: string, variants: string][] = [
  ["'", '\u2018\u2019\u201A\u201B'],
  ['"', '\u201C\u201D\u201E\u201F'],
  ['-', '\u2010\u2011\u2012\u2013\u2014\u2015\u2212'],
  [' ', '\u00A0\u202F'],
];

const PLAIN_CODES = new Map(
  LOOKALIKES.flatMap(([plain, variants]) =>
    Array.from(variants, (variant) => [variant.charCodeAt(0), plain.charCodeAt(0)] as const),
  ),
);

const [TAB, LINE_FEED, RETURN, SPACE, LAST_ASCII] = [0x09, 0x0a, 0x0d, 0x20, 0x7f];

interface Folded {
  text: string;
  /** For each unit of `text`, and for its end, the place in the original. */
  places: Uint32Array;
}

/** Makes quotes, dashes and line endings plain, and drops the spaces before each line ending. */
function fold(original: string): Folded {
  const codes = new Uint16Array(original.length);
  const places = new Uint32Array(original.length + 1);
  let length = 0;

  for (let at = 0; at < original.length; at++) {
    const code = original.charCodeAt(at);
    if (code !== LINE_FEED && code !== RETURN) {
      places[length] = at;
      codes[length++] = code > LAST_ASCII ? (PLAIN_CODES.get(code) ?? code) : code;
      continue;
    }

    // The dropped spaces count as part of the line ending, so a match that stops short of it leaves them.
    places[length] = at;
    while (codes[length - 1] === SPACE || codes[length - 1] === TAB) length--;
    codes[length++] = LINE_FEED;
    if (code === RETURN && original.charCodeAt(at + 1) === LINE_FEED) at++;
  }

  places[length] = original.length;
  return {
    text: Buffer.from(codes.buffer, 0, length * 2).toString('utf16le'),
    places: places.subarray(0, length + 1),
  };
}

/** One line, with plain quotes and dashes and no trailing spaces. */
export function looseLine(line: string): string {
  return line.trimEnd().replace(/[\u00A0-\u2212]/g, (character) => {
    const code = character.charCodeAt(0);
    return String.fromCharCode(PLAIN_CODES.get(code) ?? code);
  });
}

/** Up to two places that differ from `wanted` only in quotes, dashes or trailing spaces. */
export function findLoosely(text: string, wanted: string): Span[] {
  if (Math.max(text.length, wanted.length) > MAX_CHARACTERS) return [];
  if (!wanted.isWellFormed() || wanted.trim() === '') return [];

  const { text: folded, places } = fold(text);
  const needle = fold(wanted).text;
  const first = folded.indexOf(needle);
  if (first === -1) return [];

  return [first, folded.indexOf(needle, first + 1)]
    .filter((at) => at !== -1)
    .map((at) => ({ start: places[at] ?? 0, end: places[at + needle.length] ?? 0 }));
}

/**
 * Leaves out what the old and the new text share at each end. The model got those parts slightly
 * wrong without meaning to change them, so the file's own quotes and spaces stay.
 */
export function narrowEdit(
  text: string,
  match: Span,
  from: string,
  to: string,
): { span: Span; replacement: string } {
  const plainTo = withLineFeeds(to);
  const plainFrom = withLineFeeds(from);
  const shortest = Math.min(plainFrom.length, plainTo.length);

  let head = 0;
  while (head < shortest && plainFrom[head] === plainTo[head]) head++;
  let tail = 0;
  while (head + tail < shortest && plainFrom.at(-1 - tail) === plainTo.at(-1 - tail)) tail++;

  // A cut must fall between the folded units, and never inside a surrogate pair.
  const cuts = fold(plainFrom).places;
  const isCut = (position: number): boolean => !/[\uDC00-\uDFFF]/.test(plainFrom[position] ?? '');
  const first = cuts.findLastIndex((position) => position <= head && isCut(position));
  const last = cuts.findIndex((position) => position >= plainFrom.length - tail && isCut(position));

  const { places } = fold(text.slice(match.start, match.end));
  const keptTail = plainFrom.length - (cuts[last] ?? 0);
  return {
    span: { start: match.start + (places[first] ?? 0), end: match.start + (places[last] ?? 0) },
    replacement: plainTo.slice(cuts[first], plainTo.length - keptTail),
  };
}
