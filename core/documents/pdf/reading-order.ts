import { rowsOf, rulesBetween, type Piece, type Row, type Rules } from './geometry';
import { linesOf } from './tables';

/** A line of running text has at least this many letters. A Chinese character counts as two. */
const MIN_PROSE_LETTERS = 20;

/** Text is drawn a column at a time, with a header and a footer. A table changes sides in each row. */
const MAX_SIDE_CHANGES = 5;

/** The lines of a page, with each column of running text read to its end before the next. */
export function inReadingOrder(pieces: Piece[], rules: Rules): string[] {
  const rows = rowsOf(pieces);

  for (const x of likelyGutters(pieces)) {
    for (const run of runsBeside(rows, x)) {
      if (!areColumns(run, x, rules)) continue;

      const start = rows.findIndex((row) => row === run[0]);
      const inside = piecesIn(run);
      return [
        piecesIn(rows.slice(0, start)),
        inside.filter(({ left }) => left < x),
        inside.filter(({ left }) => left >= x),
        piecesIn(rows.slice(start + run.length)),
      ].flatMap((part) => inReadingOrder(part, rules));
    }
  }
  return linesOf(rows, rules);
}

function piecesIn(rows: Row[]): Piece[] {
  return rows.flatMap(({ pieces }) => pieces);
}

function isProse({ text }: Piece): boolean {
  const letters = (text.match(/\p{L}/gu)?.length ?? 0) + (text.match(/\p{Script=Han}/gu)?.length ?? 0);
  return letters >= MIN_PROSE_LETTERS && !text.startsWith('[Field ');
}

/** Just left of where lines of running text start. */
function likelyGutters(pieces: Piece[]): number[] {
  const starts = pieces.filter(isProse).map(({ left }) => Math.floor(left / 2) * 2 - 2);
  return [...new Set(starts)].sort((one, other) => one - other);
}

/** Each stretch of rows in which nothing crosses `x`. */
function runsBeside(rows: Row[], x: number): Row[][] {
  const runs: Row[][] = [[]];
  for (const row of rows) {
    if (row.pieces.some(({ left, right }) => left < x && right > x)) runs.push([]);
    else runs.at(-1)?.push(row);
  }
  return runs.filter((run) => run.length > 1);
}

function areColumns(run: Row[], x: number, rules: Rules): boolean {
  const pieces = piecesIn(run).sort((one, other) => one.order - other.order);
  const sides = [pieces.filter(({ left }) => left < x), pieces.filter(({ left }) => left >= x)];
  const prose = sides.map((side) => side.filter(isProse));
  const [first, last] = [run[0], run.at(-1)];
  if (!first || !last || prose.some((lines) => lines.length < 2)) return false;

  // Columns stand side by side, unlike an indented block that follows some short lines.
  const [left = [], right = []] = prose;
  const isBeside = (one: Piece): boolean =>
    right.some((other) => Math.abs(other.baseline - one.baseline) < one.size * 1.5);
  if (!left.some(isBeside)) return false;
  if (rulesBetween(rules, x, first.baseline - first.size * 2, last.baseline + last.size).size > 2)
    return false;

  const drawn = pieces.filter(isProse).map((piece) => piece.left < x);
  const changes = drawn.filter((isLeft, index) => index > 0 && isLeft !== drawn[index - 1]).length;
  if (changes <= Math.min(MAX_SIDE_CHANGES, Math.max(1, run.length / 4))) return true;

  // Drawn straight across the page, columns still show by sentences that run on from line to line.
  const runsOn = ({ text }: Piece): boolean => /^\p{Ll}|\p{Script=Han}.*[，。].*\p{Script=Han}$/u.test(text);
  return prose.every((lines, side) => lines.filter(runsOn).length > (sides[side]?.length ?? 0) * 0.6);
}
