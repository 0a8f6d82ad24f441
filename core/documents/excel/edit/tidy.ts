import { isDateFormat } from 'numfmt';
import { formatted } from '../cell-text';
import { DAYS_TO_1904 } from '../cells';
import { ErrorValue } from '../recalculate/values';
import type { Book } from './book';
import { columnAt, setColumn, widthOf } from './columns';
import { freeze } from './formats';
import { isFilled, type Cell, type Grid, type Row } from './grid';
import { mergedAreas } from './guards';
import type { Look } from './styles';

const HEADER = { bold: true, color: 'FFFFFF', fill: '1F3864', vertical: 'center' } as const;

/** In points. */
const HEADER_HEIGHT = 22;
const LINE_HEIGHT = 15;
const MAX_HEIGHT = 409;

/** A header may stand below a title and a few lines. */
const LAST_HEADER_ROW = 5;

/** In characters. Longer text wraps. */
const MIN_WIDTH = 9;
const MAX_WIDTH = 60;
const PADDING = 2.5;

/** Formatting a number is slow, so only this many in a column are measured, and its extremes. */
const MEASURED_NUMBERS = 200;

const MAX_DECIMALS = 6;
const WIDE = /[\u1100-\u115F\u2E80-\uD7A3\uF900-\uFAFF\uFE30-\uFE6F\uFF00-\uFF60]/g;
const NAMES_NO_AMOUNT = /\b(id|no|nr|number|code|zip|postcode|year|phone|sku)\b|_id$|号|码|年|电话|邮编/i;
const TOTAL = /^((grand |sub)?totals?\b|合计|总计|小计)/i;

/** A cell as Excel shows it. */
export function shownText({ styles, workbook }: Book, cell: Cell | undefined): string {
  const { value, style = 0 } = cell ?? {};
  if (value instanceof ErrorValue) return value.message;
  if (typeof value !== 'number')
    return typeof value === 'boolean' ? String(value).toUpperCase() : (value ?? '');

  const format = styles.formatOf(style);
  const days = workbook.is1904 && isDateFormat(format) && /[yd]/i.test(format) ? DAYS_TO_1904 : 0;
  return formatted(format, value + days);
}

/** The first row that is as wide as those below it, if it starts with no number. */
function headerOf(grid: Grid): number | undefined {
  const counts = Array.from(
    { length: LAST_HEADER_ROW },
    (_, index) => grid.rows[index + 1]?.cells.filter(isFilled).length ?? 0,
  );
  const row = counts.findIndex((count) => count >= Math.min(2, Math.max(...counts))) + 1;
  const cells = grid.rows[row]?.cells.filter(isFilled) ?? [];

  const isLabel = ({ value, style }: Cell): boolean =>
    typeof value === 'string' ||
    (typeof value === 'number' && (style > 0 || (value >= 1900 && value <= 2100)));
  return typeof cells[0]?.value === 'string' && cells.every(isLabel) ? row : undefined;
}

export function styleHeader(book: Book, grid: Grid): void {
  const header = headerOf(grid);
  if (!header) return;

  const title = header > 1 ? grid.cell(1, 1) : undefined;
  if (title) title.style = book.styles.with(title.style, { bold: true });

  const { cells } = Object.assign(grid.rows[header] as Row, { attributes: ` ht="${HEADER_HEIGHT}"` });
  for (let column = 1; column < cells.length; column++) {
    const cell = (cells[column] ??= { style: 0, value: null, attributes: '' });
    cell.style = book.styles.with(cell.style, HEADER);
  }
  freeze(grid, { rows: header });

  grid.rows.forEach((row, number) => {
    if (number <= header || !TOTAL.test(String(row.cells.find(isFilled)?.value))) return;
    if (!row.cells.some(({ formula }) => formula)) return;

    for (let column = 1; column < cells.length; column++) {
      const cell = (row.cells[column] ??= { style: 0, value: null, attributes: '' });
      cell.style = book.styles.with(cell.style, { bold: true, sides: { top: true } });
    }
  });
}

/** Once the values are known: a new table gets its number formats and widths, and no new number shows as `####`. */
export function tidy(book: Book): void {
  for (const grid of book.grids.filter(({ isChanged }) => isChanged)) {
    const isNew = book.untidy.has(grid);
    const header = (isNew && headerOf(grid)) || 0;
    const merged = new Set(mergedAreas(grid).map(({ top, left }) => `${top},${left}`));

    const columns: Cell[][] = [];
    grid.each((cell, row, column) => {
      const isNumber = typeof cell.value === 'number' && book.styles.formatOf(cell.style) !== 'General';
      if (isNew ? row > header : cell.isChanged && isNumber && !merged.has(`${row},${column}`))
        (columns[column] ??= []).push(cell);
    });
    grid.rows[header]?.cells.forEach((_, column) => (columns[column] ??= []));

    if (isNew) fitRows(grid);
    columns.forEach((cells, column) => {
      if (isNew) return tidyColumn(book, grid, column, cells, grid.cell(header, column), columns[column - 1]);

      const width = Math.min(widest(book, cells), MAX_WIDTH) + 1;
      const now = widthOf(grid, column);
      if (now > 0 && width > now + 1) setColumn(grid, column, { width, customWidth: 1 });
    });
  }
}

function tidyColumn(
  book: Book,
  grid: Grid,
  column: number,
  cells: Cell[],
  head?: Cell,
  before: Cell[] = [],
): void {
  const { styles } = book;
  const numbers = cells.filter(({ value }) => typeof value === 'number');
  const plain = numbers.filter(({ style }) => styles.formatOf(style) === 'General');
  const hasCents = numbers.some(({ style }) => styles.formatOf(style) === '#,##0.00');
  const format = NAMES_NO_AMOUNT.test(String(head?.value)) ? undefined : formatFor(plain, hasCents);
  for (const cell of format ? plain : []) cell.style = styles.with(cell.style, { number_format: format });

  const align = (cell: Cell | undefined, look: Look): void => {
    if (cell && !styles.isAligned(cell.style)) cell.style = styles.with(cell.style, look);
  };

  // Text would otherwise touch the numbers to its left.
  if (isOfNumbers(cells)) align(head, { align: 'right' });
  else if (isOfNumbers(before))
    for (const cell of [head, ...cells]) align(cell, { align: 'left', indent: 1 });

  if (columnAt(grid, column)?.hasAttribute('customWidth')) return;

  const width = widest(book, head ? [head, ...cells] : cells) + PADDING;
  setColumn(grid, column, { width: Math.min(Math.max(width, MIN_WIDTH), MAX_WIDTH), customWidth: 1 });
  for (const cell of cells)
    if (typeof cell.value === 'string' && (cell.value.includes('\n') || textWidth(cell.value) > MAX_WIDTH))
      cell.style = styles.with(cell.style, { wrap: true });
}

function isOfNumbers(cells: Cell[]): boolean {
  return cells.filter(({ value }) => typeof value === 'number').length * 2 > cells.filter(isFilled).length;
}

/** Not every program makes room for wrapped text by itself. */
function fitRows({ rows }: Grid): void {
  const linesOf = ({ value }: Cell): number =>
    typeof value === 'string'
      ? value.split('\n').reduce((sum, line) => sum + Math.ceil((textWidth(line) || 1) / MAX_WIDTH), 0)
      : 1;

  rows.forEach((row) => {
    const lines =
      row.cells.length > 2 ? row.cells.reduce((most, cell) => Math.max(most, linesOf(cell)), 1) : 1;
    if (lines > 1) row.attributes ||= ` ht="${Math.min(lines * LINE_HEIGHT, MAX_HEIGHT)}" customHeight="1"`;
  });
}

/** One format for a column, which hides no digit that was typed. */
function formatFor(cells: Cell[], hasCents: boolean): string | undefined {
  let [decimals, largest] = [hasCents ? 2 : 0, 0];
  for (const { value, formula } of cells) {
    const size = Math.abs(Number(Number(value).toPrecision(12)));
    const own = size > 0 && size < 1e-6 ? Infinity : (String(size).split('.')[1]?.length ?? 0);
    decimals = Math.max(decimals, formula ? Math.min(own, size < 0.1 && size > 1e-6 ? 4 : 2) : own);
    largest = Math.max(largest, size);
  }

  if (decimals > MAX_DECIMALS) return undefined;
  if (decimals > 0) return `#,##0.${'0'.repeat(decimals)}`;
  return largest > 2100 ? '#,##0' : undefined;
}

function widest(book: Book, cells: Cell[]): number {
  const numbers = cells
    .filter(({ value }) => typeof value === 'number')
    .sort((one, other) => Number(one.value) - Number(other.value));
  const measured = [...numbers.slice(0, MEASURED_NUMBERS), ...numbers.slice(-MEASURED_NUMBERS)];
  const others = cells.filter(({ value }) => typeof value !== 'number');
  return [...measured, ...others].reduce((most, cell) => Math.max(most, textWidth(shownText(book, cell))), 0);
}

/** A Chinese character is as wide as two digits. */
function textWidth(text: string): number {
  return text
    .split('\n')
    .reduce((most, line) => Math.max(most, line.length + (line.match(WIDE)?.length ?? 0)), 0);
}
