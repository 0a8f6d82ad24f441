import { DocumentError } from '../document-error';
import { dateText, formatOf, formatted } from '../excel/cell-text';
import { rowsOf, type Cell } from '../excel/cells';
import { areaName, quoteSheet } from '../excel/formula';
import { overlaps, select } from '../excel/selection';
import { sheetFrame, SKIM_CHARACTERS } from '../excel/sheet-frame';
import { hiddenColumnsIn, mergesIn } from '../excel/sheet-notes';
import { openWorkbook, type Workbook } from '../excel/workbook';
import type { Value } from './columns';
import { parseTable } from './parse-table';
import { decode } from './read-text';

/** As many as fit in the sandbox's memory, with room to work. */
const MAX_CELLS = 5_000_000;

const DELIMITER_NAMES: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs' };

export interface GridRow {
  /** As the file counts it. */
  number: number;
  values: Value[];
}

/** The rows of a file that hold something, before anything is made of them. */
export interface Grid {
  rows: GridRow[];
  /** The number of the first column. */
  left: number;
  /** The sheet, or how the text was split. */
  origin: string;
  delimiter?: string;
  notes: string[];
}

export async function gridOfText(bytes: Buffer, encoding?: string): Promise<Grid> {
  const { text, notes } = await decode(bytes, encoding);
  if (/^\s*(<(!|\?xml|html|table|meta|head|body)|\[\s*[{[]|\{\s*")/i.test(text))
    throw new DocumentError(
      'holds JSON, HTML or XML, and not CSV. Give it in texts, and parse it in the code.',
    );

  const { rows, columnCount, delimiter, brokenRow } = parseTable(text.replace(/\r+\n?/g, '\n'));
  refuseTooMany(rows.length * columnCount);
  if (brokenRow)
    throw new DocumentError(
      `has a stray quote in row ${brokenRow}, so its rows cannot be told apart. Mend it, or give the file in texts.`,
    );

  // Banks and shops write ="007" to keep the zeros in Excel.
  const valueOf = (cell: string): Value => cell.trim().replace(/^="([^"]*)"$/, '$1') || null;
  return {
    rows: rows.map((row, at) => ({ number: at + 1, values: row.map(valueOf) })).filter(isFilled),
    left: 1,
    origin: `split at ${DELIMITER_NAMES[delimiter] ?? delimiter}`,
    delimiter,
    notes,
  };
}

export async function gridOfSheet(bytes: Buffer, range?: string): Promise<Grid> {
  const workbook = await openWorkbook(bytes);
  const { sheet, area } = select(workbook, range);
  const rows: GridRow[] = [];
  const counts = { hidden: 0, struck: 0, uncalculated: 0, cells: 0 };

  for await (const { number, isHidden, cells } of rowsOf(workbook, sheet)) {
    if (number > area.bottom) break;
    if (number < area.top) continue;

    const within = cells.filter(({ column }) => column >= area.left && column <= area.right);
    const filled = within.filter(({ value }) => value !== undefined);
    const values = Array<Value>(Math.max(0, ...filled.map(({ column }) => column - area.left + 1))).fill(
      null,
    );
    for (const cell of filled) values[cell.column - area.left] = valueIn(cell, workbook);

    counts.uncalculated += within.filter(({ value, formula }) => formula && value === undefined).length;
    if (!isFilled({ number, values })) continue;
    if (isHidden) counts.hidden++;
    if (filled.some(({ style }) => workbook.struckStyles.has(style))) counts.struck++;
    refuseTooMany((counts.cells += values.length));
    rows.push({ number, values });
  }

  const { root } = await sheetFrame(workbook.file, sheet.part, SKIM_CHARACTERS);
  const merges = mergesIn(root).filter((merge) => merge.bottom > merge.top && overlaps(merge, area));
  const hiddenColumns = hiddenColumnsIn(root, area);
  const notes = [
    counts.hidden > 0 && `Hidden or filtered rows are included (${counts.hidden}).`,
    counts.struck > 0 && `Rows with struck-out cells are included (${counts.struck}).`,
    hiddenColumns.length > 0 && `Hidden columns are included: ${hiddenColumns.join(', ')}.`,
    counts.uncalculated > 0 && `Formulas that were never calculated are null (${counts.uncalculated}).`,
    merges[0] && `Of merged cells, such as ${areaName(merges[0])}, only the first has the value.`,
  ];
  return {
    rows,
    left: area.left,
    origin: `sheet ${quoteSheet(sheet.name)}`,
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

/** A date is text, and so is a number that is shown with leading zeros. A time or a duration is text such as `36:30`. */
function valueIn(cell: Cell, workbook: Workbook): Value {
  const { value = null } = cell;
  if (typeof value === 'string') return value.trim() || null;
  if (typeof value !== 'number') return value;

  const code = formatOf(cell, workbook);
  if (/^00[0\\ -]*$/.test(code) && Number.isInteger(value)) return formatted(code, value);
  return dateText(value, code, workbook.is1904) ?? value;
}

function isFilled({ values }: GridRow): boolean {
  return values.some((value) => value !== null);
}

export function refuseTooMany(cells: number): void {
  if (cells > MAX_CELLS)
    throw new DocumentError(
      `has more than ${MAX_CELLS} cells. Give a range of a workbook's columns or rows, or use a command.`,
    );
}
