/** Where a part is best ended, best first: a paragraph, a line, a sentence, a word. */
const BREAKS = [/\n\n/g, /\n/g, /[.!?] |[。！？；]/g, /[ \t，、]/g];

const characters = new Intl.Segmenter();

/** Cuts text into parts of at most `limit` UTF-16 units, which joined are the text again. */
export function* splitText(text: string, limit: number): Generator<string> {
  let rest = text;

  while (rest.length > limit) {
    const end = endOfCharacter(rest, lastBreak(rest.slice(0, limit)));
    yield rest.slice(0, end);
    rest = rest.slice(end);
  }
  if (rest) yield rest;
}

/** A break in the first half would leave a scrap of a message. */
function lastBreak(text: string): number {
  const ends = BREAKS.map((pattern) => {
    const last = [...text.matchAll(pattern)].at(-1);
    return last ? last.index + last[0].length : 0;
  });
  return ends.find((end) => end > text.length / 2) ?? text.length;
}

/** Steps back so that an emoji or an accented letter stays whole. */
function endOfCharacter(text: string, wanted: number): number {
  const start = characters.segment(text.slice(0, wanted + 2)).containing(wanted)?.index;
  if (start) return start;

  // One letter has more accents than a message can hold, so it is cut between two of them.
  return text.slice(0, wanted).isWellFormed() ? wanted : wanted - 1;
}
