export const MAX_ROWS = 1_048_576;
export const MAX_COLUMNS = 16_384;

/** Rows and columns count from 1. */
export interface Address {
  row: number;
  column: number;
}

export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** One end of a reference. That of `A:C` has no row, and that of `1:3` no column. */
export interface Corner extends Partial<Address> {
  isRowFixed: boolean;
  isColumnFixed: boolean;
}

export interface Reference {
  /** Without quotes. It is `Jan:Mar` for several sheets, and `[1]Costs` in another workbook. */
  sheet?: string;
  from: Corner;
  to?: Corner;
}

const COLUMN = String.raw`\$?[A-Z]{1,3}`;
const ROW = String.raw`\$?\d{1,7}`;
const CELL = COLUMN + ROW;
const CELLS = `${CELL}(?::${CELL})?|${COLUMN}:${COLUMN}|${ROW}:${ROW}`;
const LETTER = String.raw`[\w.\\?\u0080-\uFFFF]`;
const SHEET = String.raw`'(?:[^']|'')+'|(?!${CELL}:)(?:\[[^\]]+\])?${LETTER}+(?::${LETTER}+)?`;

/** All but the first are matched only to be stepped over: a string, a quoted name, a table's columns, a name. */
const TOKEN = new RegExp(
  [
    String.raw`(?:(${SHEET})!)?(${CELLS})(?!${LETTER}|[(\[!])`,
    `"(?:[^"]|"")*"`,
    `'(?:[^']|'')*'`,
    String.raw`\[(?:'.|[^[\]']|\[(?:'.|[^[\]'])*\])*\](?!${LETTER})`,
    `${LETTER}+`,
  ].join('|'),
  'gi',
);
const ONLY_CELLS = new RegExp(`^(?:${CELLS})$`, 'i');

export function columnName(column: number): string {
  const before = Math.floor((column - 1) / 26);
  return (before > 0 ? columnName(before) : '') + String.fromCharCode(65 + ((column - 1) % 26));
}

/** Reads the letters that `text` starts with, so `AB12` gives 28. */
export function columnNumber(text: string): number {
  let column = 0;
  for (let at = 0; text.charCodeAt(at) >= 65; at++) column = column * 26 + (text.charCodeAt(at) & 31);
  return column;
}

export function cellName({ row, column }: Address): string {
  return columnName(column) + row;
}

export function areaName({ top, left, bottom, right }: Area): string {
  const first = cellName({ row: top, column: left });
  return top === bottom && left === right ? first : `${first}:${cellName({ row: bottom, column: right })}`;
}

/** Of `B2`, `$B$2:D9`, `B:D` or `2:9`. Anything else has none. */
export function areaOf(text: string): Area | undefined {
  const [from, to = from] = ONLY_CELLS.test(text) ? text.split(':').map(cornerOf) : [];
  if (!from || !to || !isOnSheet(from) || !isOnSheet(to)) return undefined;

  const rows = [from.row ?? 1, to.row ?? MAX_ROWS];
  const columns = [from.column ?? 1, to.column ?? MAX_COLUMNS];
  return {
    top: Math.min(...rows),
    left: Math.min(...columns),
    bottom: Math.max(...rows),
    right: Math.max(...columns),
  };
}

/** A sheet's name as it stands before `!` in a formula. */
export function quoteSheet(name: string): string {
  const isPlain =
    /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !/^([A-Z]{1,3}\d+|(R\d*)?(C\d*)?|TRUE|FALSE)$/i.test(name);
  return isPlain ? name : `'${name.replaceAll("'", "''")}'`;
}

export function unquoteSheet(text: string): string {
  return /^'.*'$/s.test(text) ? text.slice(1, -1).replaceAll("''", "'") : text;
}

/** Replaces each reference to cells. One that becomes `undefined`, or leaves the sheet, is written as `#REF!`. */
export function mapReferences(
  formula: string,
  change: (reference: Reference) => Reference | undefined,
): string {
  return formula.replace(TOKEN, (token, prefix: string | undefined, cells: string | undefined) => {
    const [from, to] = cells?.split(':').map(cornerOf) ?? [];
    if (!from || !isOnSheet(from) || !isOnSheet(to ?? from)) return token;

    const sheet = prefix && unquoteSheet(prefix);
    const changed = change({ sheet, from, to });
    if (!changed || !isOnSheet(changed.from) || !isOnSheet(changed.to ?? changed.from))
      return prefix ? `${prefix}!#REF!` : '#REF!';

    const start = changed.sheet === sheet ? prefix : changed.sheet && quoteSheet(changed.sheet);
    return `${start ? `${start}!` : ''}${cornerName(changed.from)}${changed.to ? `:${cornerName(changed.to)}` : ''}`;
  });
}

/** The formula as it is when it is copied so many rows down and columns to the right. */
export function copiedFormula(formula: string, rows: number, columns: number): string {
  const move = ({ row, column, ...fixed }: Corner): Corner => ({
    ...fixed,
    row: row === undefined || fixed.isRowFixed ? row : row + rows,
    column: column === undefined || fixed.isColumnFixed ? column : column + columns,
  });
  return mapReferences(formula, ({ sheet, from, to }) => ({ sheet, from: move(from), to: to && move(to) }));
}

function cornerOf(text: string): Corner {
  const [, columnMark, letters, rowMark, digits] = /^(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?$/i.exec(text) ?? [];
  return {
    row: digits ? Number(digits) : undefined,
    column: letters ? columnNumber(letters) : undefined,
    isRowFixed: rowMark === '$',
    isColumnFixed: columnMark === '$',
  };
}

function cornerName({ row, column, isRowFixed, isColumnFixed }: Corner): string {
  const letters = column === undefined ? '' : (isColumnFixed ? '$' : '') + columnName(column);
  return letters + (row === undefined ? '' : (isRowFixed ? '$' : '') + row);
}

function isOnSheet({ row = 1, column = 1 }: Corner): boolean {
  return row >= 1 && row <= MAX_ROWS && column >= 1 && column <= MAX_COLUMNS;
}
