import { diffArrays } from 'diff';
import { UserError } from '../../errors/user-error';
import type { Encoding } from '../../files/encoding';
import { spliceBytes, withLineFeeds, type Span } from '../../workspace/exact-edit';

/** Comparing costs the square of this. With more lines moved, all from the first edit to the last is written anew. */
const MAX_MOVED_LINES = 1000;

interface Line extends Span {
  text: string;
}

type Pair = readonly [was: Line, is: Line];

/**
 * The bytes of a file that reads as `text`, which has line feeds. The lines that were not touched keep their bytes,
 * and the others get the file's encoding and the line ending of their place.
 */
export function editBytes(bytes: Buffer, encoding: Encoding, text: string): Buffer {
  const body = bytes.subarray(encoding.bom.length);
  const old = encoding.decode(body);
  const spans: Line[] = [];
  let [oldAt, newAt] = [0, 0];

  const end = (whole: string): Line => ({ start: whole.length, end: whole.length, text: '' });
  for (const [was, is] of [...keptLines(linesOf(old), linesOf(text)), [end(old), end(text)] as const]) {
    if (was.start > oldAt || is.start > newAt)
      spans.push({ start: oldAt, end: was.start, text: text.slice(newAt, is.start) });
    [oldAt, newAt] = [was.end, is.end];
  }

  const written = spans.map((span) => span.text).join('');
  if (written.includes('\uFFFD') && !encoding.encode(old).equals(body))
    throw new UserError('edit.unreadable', { encoding: encoding.name });

  const edited = spliceBytes(bytes, encoding, spans, '');
  const readBack = withLineFeeds(encoding.decode(edited.subarray(encoding.bom.length)));
  if (readBack === text) return edited;

  let at = 0;
  while (readBack[at] === text[at]) at++;
  const [character = ''] = text.slice(at, at + 2);
  const line = text.slice(0, at).split('\n').length;
  throw new UserError(encoding.isGuess ? 'edit.unencodableInGuess' : 'edit.unencodable', {
    character,
    line,
    encoding: encoding.name,
  });
}

function linesOf(text: string): Line[] {
  return Array.from(text.matchAll(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g), ({ 0: line, index }) => ({
    start: index,
    end: index + line.length,
    text: withLineFeeds(line),
  }));
}

/** Each line that stays, as it was and as it is. */
function keptLines(before: Line[], after: Line[]): Pair[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head]?.text === after[head]?.text) head++;
  while (head + tail < shortest && before.at(-1 - tail)?.text === after.at(-1 - tail)?.text) tail++;

  const [oldEnd, newEnd] = [before.length - tail, after.length - tail];
  return [
    ...paired(before, 0, after.slice(0, head)),
    ...keptBetween(before.slice(head, oldEnd), after.slice(head, newEnd)),
    ...paired(before, oldEnd, after.slice(newEnd)),
  ];
}

function paired(before: Line[], start: number, after: Line[]): Pair[] {
  return after.map((line, offset) => [before[start + offset] ?? line, line]);
}

function keptBetween(before: Line[], after: Line[]): Pair[] {
  // Leaving out the lines that only one side has keeps a long paste, or a replacement in every line, cheap.
  const sharedWith = (lines: Line[], others: Line[]): Line[] => {
    const texts = new Set(others.map(({ text }) => text));
    return lines.filter(({ text }) => texts.has(text));
  };
  const [was, is] = [sharedWith(before, after), sharedWith(after, before)];
  const comparator = (one: Line, other: Line): boolean => one.text === other.text;
  let index = 0;

  return (diffArrays(was, is, { comparator, maxEditLength: MAX_MOVED_LINES }) ?? []).flatMap((change) => {
    const start = index;
    if (!change.added) index += change.count;
    return change.added || change.removed ? [] : paired(was, start, change.value);
  });
}
