import { DocumentError } from '../../document-error';
import { attributeOf, childOf, childrenOf } from '../../office/xml';
import {
  areaName,
  areaOf,
  columnName,
  copiedFormula,
  mapReferences,
  MAX_COLUMNS,
  quoteSheet,
  type Area,
} from '../formula';
import { someOf, type Book, type Table } from './book';
import type { ChangeOf, Input } from './changes';
import { revise } from './elements';
import { isFilled, overlaps, takeAttributes, type Grid } from './grid';
import { refuseProtected } from './guards';
import { moveRows, refersTo, rewriteAreas } from './move-rows';
import { homeName, pivotSources, rewriteFormulas } from './references';
import { isHeader, putCell, refuseLarge, writeRows } from './write-cells';

/** What should hold for new rows too, when it ends right beside them. */
const GROWING = /^(conditionalFormatting|dataValidation|autoFilter)$/;

interface NewRows {
  grid: Grid;
  at: number;
  count: number;
  /** From column A. */
  rows: Input[][];
  asText?: boolean;
  /** The columns in which the new rows part two copies of one formula. */
  parted?: number[];
}

export function appendRows(book: Book, { sheet, rows, as_text: asText }: ChangeOf<'append_rows'>): void {
  const grid = book.grid(sheet);
  refuseProtected(grid);

  const { lastRow } = grid;
  const totalled = book
    .tables(grid)
    .find(({ area, body }) => area.bottom === lastRow && body.bottom < lastRow);
  const at = totalled ? lastRow : lastRow + 1;
  if (totalled) moveRows(book, grid, at, rows.length);

  fillRows(book, { grid, at, count: rows.length, rows, asText });

  // A table may end in empty rows, but in too few.
  const bottom = at + rows.length - 1;
  for (const { part, area } of book.tables(grid))
    if (area.top < at && at <= area.bottom && area.bottom < bottom)
      revise(book.file, part, (root) => rewriteAreas(root, (each) => ({ ...each, bottom })));

  book.notes.add(`The new rows of ${quoteSheet(grid.sheet.name)} start at A${at}.`);
  if (!totalled && isTotalRow(grid, lastRow))
    book.notes.add(
      `They lie below the total in row ${lastRow}, which leaves them out. To count them, delete them and use insert_rows at row ${lastRow}.`,
    );
}

/** Whether a formula in the row reads a range of its own column that ends above it. A running total is none. */
function isTotalRow(grid: Grid, row: number): boolean {
  let isFound = false;
  grid.rows[row]?.cells.forEach(({ formula }, column) => {
    if (!formula || isCopy(grid, row, column, row - 1)) return;
    mapReferences(formula.text, (reference) => {
      const { to } = reference;
      isFound ||= refersTo(grid, reference, { grid }) && to?.column === column && (to.row ?? row) < row;
      return reference;
    });
  });
  return isFound;
}

export function insertRows(book: Book, change: ChangeOf<'insert_rows'>): void {
  const { row: at, rows = [], count = Math.max(rows.length, 1), as_text: asText } = change;
  if (count < rows.length) throw new DocumentError('Give either rows or count.');

  const grid = book.grid(change.sheet);
  const parted = grid.rows[at]?.cells.flatMap((_, column) =>
    isCopy(grid, at, column, at - 1) ? [column] : [],
  );
  moveRows(book, grid, at, count);
  fillRows(book, { grid, at, count, rows, asText, parted });
}

function fillRows(book: Book, added: NewRows): void {
  const { grid, at, count, rows, asText } = added;
  const tables = book.tables(grid);
  const isAtEnd = at > grid.lastRow;
  const isFirst = tables.some(({ body }) => body.top === at) || at === 1 || isHeader(grid, at - 1);
  const model = isFirst ? at + count : at - 1;
  refuseLarge({ top: at, bottom: at + count - 1, left: 1, right: grid.rows[model]?.cells.length ?? 1 });

  if (at > 1) copyLook(added, model);
  if (at > 1 && !(isFirst && isAtEnd)) growRanges(book, added, model, tables);
  writeRows(book, grid, at, 1, rows, asText);
  if (at > 1) continueFormulas(book, added, model, tables);
}

function copyLook({ grid, at, count }: NewRows, model: number): void {
  const [, attributes] = takeAttributes(grid.rows[model]?.attributes, ['hidden', 'collapsed']);

  for (let row = at; row < at + count; row++) {
    (grid.rows[row] ??= { attributes, cells: [] }).attributes ||= attributes;
    grid.rows[model]?.cells.forEach(({ style }, column) => {
      if (style && !grid.cell(row, column)) putCell(grid, row, column, { style, value: null });
    });
  }
}

/** Whether the formula in a cell is that of another row, copied. */
function isCopy(grid: Grid, row: number, column: number, other: number): boolean {
  const [own, source] = [row, other].map((each) => grid.cell(each, column)?.formula?.text);
  return source !== undefined && own === copiedFormula(source, row - other, 0);
}

/** A formula that runs down a column goes on in the new rows, where they leave its cell empty. */
function continueFormulas(book: Book, added: NewRows, model: number, tables: Table[]): void {
  const { grid, at, count, rows, parted = [] } = added;
  const beyond = model < at ? model - 1 : model + 1;
  const calculated = tables
    .filter(({ body }) => body.top <= model && model <= body.bottom)
    .flatMap(({ part, area }) =>
      childrenOf(childOf(book.file.xml(part), 'tableColumns')).flatMap((each, index) =>
        childOf(each, 'calculatedColumnFormula') ? [area.left + index] : [],
      ),
    );

  const columns = new Set<string>();
  grid.rows[model]?.cells.forEach(({ formula, style }, column) => {
    const isSeries =
      calculated.includes(column) || parted.includes(column) || isCopy(grid, model, column, beyond);
    if (!formula || formula.area || !isSeries) return;

    const copyTo = (row: number, own: number): void => {
      const text = copiedFormula(formula.text, row - model, 0);
      putCell(grid, row, column, { style: own, value: undefined, formula: { ...formula, text } });
    };
    for (const [index, inputs] of rows.entries()) {
      if (isFilled(grid.cell(at + index, column)) || inputs.length === 0) continue;
      copyTo(at + index, style);
      columns.add(columnName(column));
    }

    // A running balance must go on from the new rows, and not skip them.
    const next = grid.cell(at + count, column);
    if (next && parted.includes(column) && isCopy(grid, at + count - 1, column, model))
      copyTo(at + count, next.style);
  });
  if (columns.size > 0)
    book.notes.add(`The new rows got their neighbours' formulas in ${someOf([...columns])}.`);
}

/** The area with the new rows, if it ends at their neighbour `model`. */
function withRows(area: Area, { at, count }: NewRows, model: number): Area | undefined {
  if (model < at) return area.bottom === model ? { ...area, bottom: model + count } : undefined;
  return area.top === model ? { ...area, top: at } : undefined;
}

/** Of the ranges that end right beside the new rows, a table's, a pivot table's and a total's take them in, and the others are named. */
function growRanges(book: Book, added: NewRows, model: number, tables: Table[]): void {
  const { grid, at, count, rows, parted = [] } = added;
  const grown = (area: Area): Area => withRows(area, added, model) ?? area;
  rewriteAreas(grid.root, (area, { localName }) => (GROWING.test(localName ?? '') ? grown(area) : area));

  const growing = tables.filter(({ body, area }) => {
    if (model > at) return body.top === at;
    return area.bottom > body.bottom
      ? body.bottom === model + count
      : body.bottom === model && rows.length > 0;
  });
  for (const { part } of growing) revise(book.file, part, (root) => rewriteAreas(root, grown));

  for (const [part, source] of rows.length > 0 && model < at ? pivotSources(book) : []) {
    const area =
      book.find(attributeOf(source, 'sheet') ?? '') === grid && areaOf(attributeOf(source, 'ref') ?? '');
    if (area && area.bottom === model)
      revise(book.file, part, () => source.setAttribute('ref', areaName(grown(area))));
  }

  const [extended, short] = [new Set<string>(), new Set<string>()];
  rewriteFormulas(book, (formula, home) => {
    if (!formula.includes(String(model))) return formula;

    return mapReferences(formula, (reference) => {
      const { from, to } = reference;
      if (!refersTo(grid, reference, home) || !from.row || !to?.row) return reference;

      const area = { top: from.row, bottom: to.row, left: from.column ?? 1, right: to.column ?? MAX_COLUMNS };
      const larger = area.top < area.bottom && withRows(area, added, model);
      if (!larger) return reference;

      // A running total or a moving average is meant to end where it does.
      const { row = 0, column = 0, owner = '' } = home;
      const isBeside = home.grid === grid && row > 0;
      const isParted = row === at + count && parted.includes(column);
      const isSeries =
        isBeside && (isParted || [row - 1, row + 1].some((other) => isCopy(grid, row, column, other)));
      if (isSeries && !(from.isRowFixed && to.isRowFixed)) return reference;

      const isTotal = isBeside && !isSeries && row === larger.bottom + 1;
      const isOfTable = growing.some(
        ({ body }) => overlaps(body, area) && larger.top <= body.top && larger.bottom >= body.bottom,
      );
      const isBuiltIn = owner.includes('_xlnm.');
      const isTaken = isTotal || isOfTable || isBuiltIn;

      if (!isBuiltIn && homeName(home)) (isTaken ? extended : short).add(homeName(home));
      return isTaken
        ? { ...reference, from: { ...from, row: larger.top }, to: { ...to, row: larger.bottom } }
        : reference;
    });
  });

  if (extended.size > 0) book.notes.add(`These now take in the new rows: ${someOf([...extended])}.`);
  if (short.size > 0 && rows.length > 0)
    book.notes.add(
      `These ${model < at ? 'end' : 'start'} at row ${model}, and so leave out the new rows: ${someOf([...short])}.`,
    );
}
