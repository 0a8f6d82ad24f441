import type { Result } from '../recalculate/recalculate';
import { ErrorValue } from '../recalculate/values';
import { placeName, someOf, type Book, type Place } from './book';
import { cellArea } from './grid';
import { homeName } from './references';
import { shownText } from './tidy';

/** So that a long column does not crowd out the total below it, it shows only its ends. */
const MAX_VALUES = 30;
const MAX_RUN = 8;
const MAX_RANGES = 50;
const MAX_VALUE_LENGTH = 80;

/** What the model needs to check its formulas by. */
export function resultNotes(book: Book, results: Result[]): string[] {
  const groups = new Map<string, Result[]>();
  const calculated: Result[] = [];

  for (const result of results) {
    const { reason, cell, isDifferent } = result;
    const error = cell.value instanceof ErrorValue && `Error ${cell.value.message} in`;
    const label = reason ? `Left for Excel to calculate on opening (${reason}):` : error;

    if (label && !groups.has(label)) groups.set(label, []);
    if (label) groups.get(label)?.push(result);
    else if (isDifferent) calculated.push(result);
  }

  const shown = runsOf(calculated)
    .flatMap((run) => (run.length > MAX_RUN ? [...run.slice(0, 2), ...run.slice(-2)] : run))
    .slice(0, MAX_VALUES)
    .map(
      (result) => `${homeName(result)} = ${shownText(book, result.cell).slice(0, MAX_VALUE_LENGTH) || '""'}`,
    );
  const rest = calculated.length > shown.length ? `; and ${calculated.length - shown.length} more` : '';

  return [
    ...(shown.length > 0 ? [`Calculated: ${shown.join('; ')}${rest}.`] : []),
    ...[...groups].map(
      ([label, members]) =>
        `${label} ${someOf(runsOf(members).flatMap(placeOf).map(placeName), MAX_RANGES)}.`,
    ),
  ];
}

/** Cells that lie below one another. */
function runsOf(results: Result[]): Result[][] {
  const runs: Result[][] = [];
  const open = new Map<number, Result[]>();

  for (const result of results) {
    const run = open.get(result.column);
    const last = run?.at(-1);
    if (run && last?.grid === result.grid && last.row === result.row - 1) run.push(result);
    else open.set(result.column, (runs[runs.length] = [result]));
  }
  return runs;
}

function placeOf(run: Result[]): Place[] {
  return run.slice(0, 1).map(({ grid, row, column }) => ({
    grid,
    area: { ...cellArea(row, column), bottom: row + run.length - 1 },
  }));
}
