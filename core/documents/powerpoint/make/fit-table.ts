import type { Run } from '../../outline';
import { sum, wordWidths, wrappedHeight } from './fit-text';
import type { Box } from './layouts';
import type { Table } from './slide-drafts';

const SIZES = [18, 16, 14, 12];
/** A table that continues on further slides has room for larger text than the smallest. */
const CONTINUED_SIZES = [14, 12, 10];

/** A cell's margins, across and down. */
const INSET = [14.4, 7.2] as const;

/** A longer word, such as an address, is broken. */
const LONGEST_WORD_EMS = 12;

export interface FittedTable {
  table: Table;
  size: number;
  widths: number[];
  heights: number[];
  rest?: Table;
}

/** Gives nothing if the box is too small for the header and one row. */
export function fitTable(table: Table, box: Box): FittedTable | undefined {
  const needs = table.alignments.map((_, column) => {
    const cells = table.rows.map((row, index) => wordWidths(row[column] ?? [], index === 0));
    const longest = cells.flat().reduce((one, other) => Math.max(one, other), 2);
    // A broken figure would be misread, so there is room for a wider font.
    const least = Math.min(longest * 1.15, LONGEST_WORD_EMS);
    return { least, most: cells.reduce((widest, words) => Math.max(widest, sum(words) + 1), least) };
  });

  const setAt = (size: number): FittedTable[] => {
    const widths = widthsOf(needs, size, box.width);
    if (!widths) return [];

    const heights: number[] = [];
    for (const [index, row] of table.rows.entries()) {
      const height = rowHeight(row, widths, size, index === 0);
      if (sum(heights) + height > box.height) break;
      heights.push(height);
    }
    return [{ table, size, widths, heights }];
  };

  const whole = SIZES.filter((size) => size <= (table.largest ?? size))
    .flatMap(setAt)
    .find(({ heights }) => heights.length === table.rows.length);
  const fitted = whole ?? CONTINUED_SIZES.flatMap(setAt).find(({ heights }) => heights.length > 1);
  if (!fitted || fitted.heights.length === table.rows.length) return fitted;

  const [header = [], ...body] = table.rows;
  const count = Math.ceil(body.length / Math.ceil(body.length / (fitted.heights.length - 1)));
  return {
    ...fitted,
    table: { ...table, rows: [header, ...body.slice(0, count)] },
    heights: fitted.heights.slice(0, count + 1),
    rest: { ...table, largest: fitted.size, rows: [header, ...body.slice(count)] },
  };
}

/** Each column has room for its longest word, and those with more text share what is left. */
function widthsOf(
  needs: { least: number; most: number }[],
  size: number,
  width: number,
): number[] | undefined {
  const least = needs.map((need) => need.least * size + INSET[0]);
  const most = needs.map((need) => need.most * size + INSET[0]);
  if (sum(least) > width) return undefined;
  if (sum(most) <= width) return most.map((each) => each + (width - sum(most)) / most.length);

  // Short columns are served first, so that a name or a date stays on one line.
  const widths = [...least];
  const wishes = most.map((each, column) => ({ column, more: each - (least[column] ?? 0) }));
  for (const [index, { column, more }] of wishes.sort((one, other) => one.more - other.more).entries())
    widths[column] = (least[column] ?? 0) + Math.min(more, (width - sum(widths)) / (wishes.length - index));
  return widths;
}

function rowHeight(row: Run[][], widths: number[], size: number, isHeader: boolean): number {
  const heights = widths.map((width, column) =>
    wrappedHeight(row[column] ?? [], size, width - INSET[0], isHeader),
  );
  return Math.max(...heights) + INSET[1] + size * 0.4;
}
