import { isDateFormat } from 'numfmt';
import { DocumentError } from '../../document-error';
import { cellName, copiedFormula, MAX_COLUMNS, MAX_ROWS, type Area } from '../formula';
import type { Book, Place } from './book';
import type { ChangeOf, Input } from './changes';
import { emptyStyle } from './columns';
import { isFilled, overlaps, type Cell, type Grid } from './grid';
import { refuseLocked, refuseProtected, refuseWriting } from './guards';
import { dateOf, numberOf } from './typed-text';

const MAX_CELLS = 2_000_000;

/** Excel allows no more in a cell. */
const MAX_TEXT_LENGTH = 32_767;

export function refuseLarge({ top, left, bottom, right }: Area): void {
  if (bottom > MAX_ROWS || right > MAX_COLUMNS)
    throw new DocumentError(
      `A sheet ends at row ${MAX_ROWS} and column XFD. Use another sheet for the rest.`,
    );
  if ((bottom - top + 1) * (right - left + 1) > MAX_CELLS)
    throw new DocumentError(`One change may write ${MAX_CELLS} cells. Name a smaller range.`);
}

function isFormula(input: Input | undefined): input is `=${string}` {
  return typeof input === 'string' && input.length > 1 && input.startsWith('=');
}

export function setCells(book: Book, change: ChangeOf<'set'>): void {
  const { value, rows, as_text: asText } = change;
  const { grid, area } = book.place(change);
  if ((value === undefined) === (rows === undefined)) throw new DocumentError('Give either value or rows.');

  if (rows) {
    const block = blockArea(area.top, area.left, rows);
    const isOneCell = area.top === area.bottom && area.left === area.right;
    if (!isOneCell && (block.bottom > area.bottom || block.right > area.right))
      throw new DocumentError(`The rows do not fit into ${change.range}. Name only their first cell.`);
    return writeRows(book, grid, area.top, area.left, rows, asText);
  }

  if (area.bottom - area.top + 1 === MAX_ROWS || area.right - area.left + 1 === MAX_COLUMNS)
    throw new DocumentError('A whole column or row cannot be filled. Name its cells, as in C2:C50.');
  write(book, { grid, area }, asText, (down, right) =>
    !asText && isFormula(value) ? copiedFormula(value, down, right) : value,
  );
}

export function writeRows(
  book: Book,
  grid: Grid,
  top: number,
  left: number,
  rows: Input[][],
  asText = false,
): void {
  write(book, { grid, area: blockArea(top, left, rows) }, asText, (down, right) => rows[down]?.[right]);
}

export function clearCells(book: Book, change: ChangeOf<'clear'>): void {
  const { grid, area } = book.place(change);
  const isInside = (row: number, column: number): boolean =>
    area.top <= row && row <= area.bottom && area.left <= column && column <= area.right;
  if (change.formats) refuseProtected(grid);
  refuseWriting(book, { grid, area }, (row, column) => (isInside(row, column) ? null : undefined));

  const styles = new Set<number>();
  grid.each((cell, row, column) => {
    if (isFilled(cell)) styles.add(cell.style);
    if (isFilled(cell) || change.formats)
      putCell(grid, row, column, { style: change.formats ? 0 : cell.style, value: null });
  }, area);
  refuseLocked(book, grid, styles);
}

export function putCell(grid: Grid, row: number, column: number, cell: Omit<Cell, 'attributes'>): void {
  const { style, value, formula, isChanged = true } = cell;
  (grid.rows[row] ??= { attributes: '', cells: [] }).cells[column] = {
    style,
    value,
    formula,
    attributes: '',
    isChanged,
  };
  grid.isChanged = true;
}

/** Whether a row is the head of what lies below it, so that new rows should not look like it. */
export function isHeader(grid: Grid, row: number): boolean {
  const isText = (cell: Cell): boolean =>
    !isFilled(cell) || (typeof cell.value === 'string' && !cell.formula);
  const filled = (number: number): number => grid.rows[number]?.cells.filter(isFilled).length ?? 0;
  return (grid.rows[row]?.cells.every(isText) ?? true) && filled(row - 1) <= Math.min(1, filled(row) - 1);
}

function blockArea(top: number, left: number, rows: Input[][]): Area {
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
  return { top, left, bottom: top + rows.length - 1, right: left + width - 1 };
}

function write(
  book: Book,
  { grid, area }: Place,
  asText: boolean | undefined,
  inputAt: (down: number, right: number) => Input | undefined,
): void {
  const { top, left, bottom, right } = area;
  refuseLarge(area);
  refuseWriting(book, { grid, area }, (row, column) =>
    row < top || row > bottom || column < left || column > right
      ? undefined
      : inputAt(row - top, column - left),
  );

  const isBelowData = top > 1 && top - 1 === grid.lastRow && !isHeader(grid, top - 1);
  const tables = book.tables(grid);
  const styles = new Set<number>();
  for (const { name, area: whole } of tables)
    if (whole.bottom === top - 1 && overlaps({ ...whole, bottom }, area))
      book.notes.add(
        `Row ${top} lies below the table ${name}, and is no part of it. append_rows extends a table.`,
      );

  for (let column = left; column <= right; column++) {
    const columnStyle = emptyStyle(grid, 0, column);
    const above = isBelowData ? grid.cell(top - 1, column) : undefined;

    for (let row = top; row <= bottom; row++) {
      const input = inputAt(row - top, column - left);
      const old = grid.cell(row, column);
      const isTableHeader = tables.some(
        ({ area: whole, body }) =>
          row === whole.top && row < body.top && whole.left <= column && column <= whole.right,
      );
      if (input === undefined || isTableHeader || (!old && (input ?? '') === '')) continue;
      if (typeof input === 'string' && input.length > MAX_TEXT_LENGTH)
        throw new DocumentError(
          `${cellName({ row, column })} may hold ${MAX_TEXT_LENGTH} characters. Split its text.`,
        );

      const own = old?.style ?? (grid.rows[row]?.attributes ? emptyStyle(grid, row, column) : columnStyle);
      styles.add(own);

      // A count below a column of dates is no date.
      const canInherit = !old && own === 0 && above && !isDateFormat(book.styles.formatOf(above.style));
      putCell(grid, row, column, cellFor(book, input, canInherit ? above.style : own, asText));
    }
  }
  refuseLocked(book, grid, styles);
}

function cellFor(
  { styles, workbook }: Book,
  input: Input,
  style: number,
  asText = false,
): Omit<Cell, 'attributes'> {
  if (typeof input !== 'string' || input === '') return { style, value: input === '' ? null : input };

  const text = (value: string): Omit<Cell, 'attributes'> => ({
    style: /^(=|[+-]?\d+$)/.test(value) ? styles.with(style, { isQuoted: true }) : style,
    value,
  });
  if (asText) return text(input);
  if (input.startsWith("'")) return text(input.slice(1));

  const format = styles.formatOf(style);
  if (isFormula(input)) {
    const formula = { text: input.slice(1).trim(), attributes: '', isNew: true };
    return {
      style: format === '@' ? styles.with(style, { number_format: 'General' }) : style,
      value: undefined,
      formula,
    };
  }
  if (format === '@') return { style, value: input };
  if (/^(TRUE|FALSE)$/.test(input)) return { style, value: input === 'TRUE' };

  const date = dateOf(input.trim(), workbook.is1904);
  const typed = date ?? numberOf(input.trim());
  if (!typed) return text(input);

  const needsFormat = typed.format && (date ? !isDateFormat(format) : format === 'General');
  return {
    style: needsFormat ? styles.with(style, { number_format: typed.format }) : style,
    value: typed.value,
  };
}
