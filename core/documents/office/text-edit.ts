import { diffArrays } from 'diff';
import { withLineFeeds } from '../../workspace/exact-edit';
import type { TextEdit } from '../format-module';
import {
  findMatches,
  notChanged,
  shownOf,
  type Line,
  type Match,
  type Piece,
  type Shown,
} from './text-match';
import { respelled, wordsOf } from './text-steps';

export { lineText, notChanged, type Line, type Piece } from './text-match';
export { stepsOf, type Step } from './text-steps';

/** Each changed line of the old text is compared with each of the new. */
const MAX_CHANGED_LINES = 1000;

export interface Replacement<L> {
  /** In order. It has at least one line of the document, so an added line always has a neighbour. */
  changes: LineChange<L>[];
  /** The marks that old_string left out. They are not in `to` either, and are to be kept. */
  skipped: Set<Piece>;
}

/**
 * `to` is the whole line as it is to read. With `hasLead`, old_string had the line's lead, so a `to` without one asks for a
 * plain paragraph. Otherwise `to` has a lead only if new_string brought one. Take it off before calling `stepsOf`.
 */
export type LineChange<L> =
  | { kind: 'keep' | 'remove'; line: L; hasLead: boolean }
  | { kind: 'change'; line: L; hasLead: boolean; to: string }
  | { kind: 'add'; to: string };

interface OldLine<L> {
  line: L;
  hasLead: boolean;
  text: string;
}

/** Finds old_string among the lines, and works out which lines change, come and go. Blank lines count for nothing. */
export function planEdit<L extends Line>(
  lines: L[],
  edit: TextEdit,
): { replacements: Replacement<L>[]; notes: string[] } {
  const [from = '', to = ''] = [edit.from, edit.to].map((text) =>
    withLineFeeds(text).replace(/\n\s*\n/g, '\n'),
  );
  const shown = shownOf(lines);
  const { matches, notes } = findMatches(lines, shown, from, edit.isForAll);

  // Matches that share a line are one replacement.
  const groups: Match[][] = [];
  for (const match of matches) {
    const last = groups.at(-1)?.at(-1);
    if (last && !shown.text.slice(last.end, match.start).includes('\n')) groups.at(-1)?.push(match);
    else groups.push([match]);
  }

  const replacements = groups.map((group) => replacementOf(shown, group, from, to));
  if (replacements.every(({ changes }) => changes.every(({ kind }) => kind === 'keep')))
    throw notChanged('It already reads as new_string there. Blank lines cannot be added or removed.');
  return { replacements, notes };
}

function replacementOf<L extends Line>(
  { text, rows, marks }: Shown<L>,
  matches: Match[],
  from: string,
  to: string,
): Replacement<L> {
  // A line break at either end only says where the match lies, unless the edit takes it out to join two lines.
  const isAnchor = (end: 0 | -1): boolean => from.at(end) === '\n' && (to === '' || to.at(end) === '\n');
  const [head, tail] = [Number(isAnchor(0)), Number(isAnchor(-1))];
  const [start, end] = [(matches[0]?.start ?? 0) + head, (matches.at(-1)?.end ?? 0) - tail];
  const touched = rows.filter((row) => row.end >= start && row.start <= end);
  const skipped = new Set(matches.flatMap((match) => match.skipped));

  for (const row of touched)
    if (row.line.lead && (start >= row.start + row.line.lead.length || end === row.start))
      skipped.add(row.start);

  for (const row of touched) for (const at of touching(row, matches)) skipped.add(at);

  const given = (first: number, last: number): string => {
    let part = '';
    for (let at = first; at < last;)
      if (skipped.has(at)) at += marks.get(at)?.text.length ?? 1;
      else part += text[at++];
    return part;
  };

  let [wanted, at] = ['', touched[0]?.start ?? 0];
  for (const match of matches) {
    const own = respelled(match.text, from, to);
    wanted += given(at, match.start + head) + own.slice(head, own.length - tail);
    at = match.end - tail;
  }
  wanted += given(at, touched.at(-1)?.end ?? 0);

  const old = touched
    .map((row) => ({
      line: row.line,
      hasLead: !skipped.has(row.start) || !row.line.lead,
      text: given(row.start, row.end),
    }))
    .filter((line) => line.text);
  const changes = aligned(
    old,
    wanted.split('\n').filter((line) => line.trim()),
  );
  return { changes, skipped: new Set([...skipped].flatMap((each) => marks.get(each)?.piece ?? [])) };
}

/** Where the marks start that lie just outside a match. They stay with the old text, whatever new_string puts around it. */
function touching({ line, start }: Shown<Line>['rows'][number], matches: Match[]): number[] {
  const found: number[] = [];
  let group: number[] = [];
  let at = start + (line.lead?.length ?? 0);

  for (const piece of [...line.pieces.filter(({ text }) => text), { text: '' }]) {
    const end = at + piece.text.length;
    if (piece.isMark && !matches.some((match) => match.start < end && at < match.end)) group.push(at);
    else {
      const isTouched =
        group.length > 0 && matches.some((match) => match.end === group[0] || match.start === at);
      if (isTouched && line.pieces.some(({ isMark }) => !isMark)) found.push(...group);
      group = [];
    }
    at = end;
  }
  return found;
}

function aligned<L>(old: OldLine<L>[], wanted: string[]): LineChange<L>[] {
  const changes: LineChange<L>[] = [];
  const rest = [...old];
  let [gone, come]: [OldLine<L>[], string[]] = [[], []];

  const texts = old.map(({ text }) => text);
  for (const { added, removed, value } of diffArrays(texts, wanted)) {
    if (added) come.push(...value);
    else if (removed) gone.push(...rest.splice(0, value.length));
    else {
      const kept = rest
        .splice(0, value.length)
        .map(({ line, hasLead }) => ({ kind: 'keep' as const, line, hasLead }));
      changes.push(...paired(gone, come), ...kept);
      [gone, come] = [[], []];
    }
  }
  return [...changes, ...paired(gone, come)];
}

/** Pairs old lines with the new ones that are most like them, in order, so that each keeps its formatting. */
function paired<L>(old: OldLine<L>[], wanted: string[]): LineChange<L>[] {
  if (Math.min(old.length, wanted.length) > MAX_CHANGED_LINES)
    throw notChanged(`This changes more than ${MAX_CHANGED_LINES} paragraphs. Make several smaller edits.`);

  const wordsIn = (text: string): Set<string> => new Set(wordsOf(text).filter((word) => word.trim()));
  const [oldWords, newWords] = [old.map(({ text }) => wordsIn(text)), wanted.map(wordsIn)];
  const likeness = (row: number, column: number): number => {
    if (old[row]?.text.startsWith('|') !== wanted[column]?.startsWith('|')) return -1;
    const [one = new Set<string>(), other = new Set<string>()] = [oldWords[row], newWords[column]];
    return 0.01 + [...one].filter((word) => other.has(word)).length / Math.max(one.size, other.size, 1);
  };

  const scores = old.map(() => new Float64Array(wanted.length));
  const best = (row: number, column: number): number => scores[row]?.[column] ?? 0;
  const together = (row: number, column: number): number => likeness(row, column) + best(row + 1, column + 1);
  for (const [row, score] of [...scores.entries()].reverse())
    for (let column = wanted.length - 1; column >= 0; column--)
      score[column] = Math.max(together(row, column), best(row + 1, column), best(row, column + 1));

  const changes: LineChange<L>[] = [];
  let column = 0;
  for (const [row, { line, hasLead }] of old.entries()) {
    const isLater = (): boolean => best(row, column) > Math.max(together(row, column), best(row + 1, column));
    while (column < wanted.length && isLater()) changes.push({ kind: 'add', to: wanted[column++] ?? '' });

    if (column < wanted.length && best(row, column) === together(row, column))
      changes.push({ kind: 'change', line, hasLead, to: wanted[column++] ?? '' });
    else changes.push({ kind: 'remove', line, hasLead });
  }
  return [...changes, ...wanted.slice(column).map((to) => ({ kind: 'add' as const, to }))];
}
