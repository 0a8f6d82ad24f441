import { diffArrays } from 'diff';
import type { FileDiff } from '../../workspace/file-diff';
import type { Passage } from '../format-module';

/** Past this time, all between the first and the last change is shown as replaced. */
const TIME_LIMIT_MS = 3000;

/** A comparison is stored in the log and sent to windows. */
const MAX_CHARACTERS = 400_000;

const CONTEXT_PASSAGES = 1;
const CELL = /![A-Z]{1,3}\d+$/;

type Row = Passage & { sign: '+' | '-' | ' ' };

/** A hunk's starts count passages, as a text's count lines. */
export function diffPassages(before: Passage[], after: Passage[], isWorkbook: boolean): FileDiff {
  const hasCells = isWorkbook && [before, after].some((all) => all.some(({ place }) => CELL.test(place)));
  const rows = hasCells ? byPlace(before, after) : inOrder(before, after);

  const diff: FileDiff = { added: 0, removed: 0, hunks: [], omitted: 0, document: 'compared' };
  let [oldStart, newStart, room, lastShown] = [1, 1, MAX_CHARACTERS, -Infinity];

  for (const [index, { sign, place, text }] of rows.entries()) {
    const near = rows.slice(Math.max(0, index - CONTEXT_PASSAGES), index + CONTEXT_PASSAGES + 1);
    if (near.some((row) => row.sign !== ' ')) {
      room -= place.length + text.length;
      if (room < 0) diff.omitted++;
      else {
        if (lastShown < index - 1) diff.hunks.push({ oldStart, newStart, lines: [], places: [] });
        diff.hunks.at(-1)?.lines.push(sign + text);
        diff.hunks.at(-1)?.places?.push(place);
        lastShown = index;
      }
    }

    if (sign === '+') diff.added++;
    else oldStart++;
    if (sign === '-') diff.removed++;
    else newStart++;
  }
  return diff;
}

/** The numbers and headings in a place do not count, so a new paragraph or slide does not change those after it. */
function inOrder(before: Passage[], after: Passage[]): Row[] {
  const keysOf = (all: Passage[]): string[] =>
    all.map(
      ({ place, text, number = '' }) =>
        `${place.replace(/\d+|( under)? ".*/g, '')}\n${text.slice(number.length)}`,
    );
  const [old, current] = [keysOf(before), keysOf(after)];
  const shortest = Math.min(old.length, current.length);

  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === current[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === current.at(-1 - tail)) tail++;

  const [gone, come] = [old.slice(head, old.length - tail), current.slice(head, current.length - tail)];
  const middle = (gone.length > 0 &&
    come.length > 0 &&
    diffArrays(gone, come, { timeout: TIME_LIMIT_MS })) || [
    { count: gone.length, removed: true, added: false },
    { count: come.length, removed: false, added: true },
  ];

  const same = { added: false, removed: false };
  let [from, to] = [0, 0];
  return [{ ...same, count: head }, ...middle, { ...same, count: tail }].flatMap(
    ({ count, added, removed }) => {
      if (!added) from += count;
      if (removed) return before.slice(from - count, from).map((passage): Row => ({ ...passage, sign: '-' }));
      to += count;
      return after.slice(to - count, to).map((passage): Row => ({ ...passage, sign: added ? '+' : ' ' }));
    },
  );
}

/** Each cell is compared with the one at its address. */
function byPlace(before: Passage[], after: Passage[]): Row[] {
  const [old, current] = [keyed(before), keyed(after)];
  const oldKeys = [...old.keys()];
  const rows: Row[] = [];
  let next = 0;

  const addRemoved = (): void => {
    for (let key = oldKeys[next]; key !== undefined && !current.has(key); key = oldKeys[++next]) {
      const passage = old.get(key);
      if (passage) rows.push({ ...passage, sign: '-' });
    }
  };

  for (const [key, passage] of current) {
    addRemoved();
    const earlier = old.get(key);
    if (earlier) next++;
    if (earlier && earlier.text !== passage.text) rows.push({ ...earlier, sign: '-' });
    rows.push({ ...passage, sign: earlier?.text === passage.text ? ' ' : '+' });
  }
  addRemoved();
  return rows;
}

/** Several passages can share a place, as a cell and its comment do. */
function keyed(passages: Passage[]): Map<string, Passage> {
  const counts = new Map<string, number>();
  return new Map(
    passages.map((passage) => {
      const count = counts.get(passage.place) ?? 0;
      counts.set(passage.place, count + 1);
      return [`${count} ${passage.place}`, passage];
    }),
  );
}
