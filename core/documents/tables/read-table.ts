import { readFile } from 'node:fs/promises';
import { clip, oneLine } from '../../workspace/bounded-text';
import { DocumentError } from '../document-error';
import { columnName } from '../excel/formula';
import type { DocumentFormat } from '../formats';
import { decimalOf, readColumn, type Decimal, type Value } from './columns';
import { gridOfSheet, gridOfText, refuseTooMany, type Grid, type GridRow } from './grid';
import { dataRows, named, splitHeader } from './layout';
import type { CodeInput } from './read-text';

const MAX_DESCRIBED_COLUMNS = 60;

export interface TableSource {
  file: Buffer | string;
  /** Unset for text. */
  format?: DocumentFormat;
  range?: string;
  /** With 0 there is no header, and every row is data. */
  header_row?: number;
  decimal?: Decimal;
  encoding?: string;
}

export interface Dialect {
  delimiter: string;
  decimal: Decimal;
}

/** The JSON is `{columns, rows}`, with each row a list. */
export async function readTable(source: TableSource): Promise<CodeInput & { dialect?: Dialect }> {
  const grid = await gridOf(source);
  const layout = splitHeader(grid.rows, source.header_row);
  const { header, body } = layout;

  const width = body.reduce((most, { values }) => Math.max(most, values.length), header?.values.length ?? 0);
  refuseTooMany(width * body.length);
  const columnOf = (rows: GridRow[], at: number): Value[] => rows.map(({ values }) => values[at] ?? null);

  // A column that does not show its decimal mark takes that of the others.
  const marks = Array.from({ length: width }, (_, at) => source.decimal ?? decimalOf(columnOf(body, at)));
  const [usual, other] = new Set(marks.filter((mark) => mark !== undefined));
  const fallback = (other ? undefined : usual) ?? (grid.delimiter === ';' ? ',' : '.');
  const decimals = marks.map((mark) => mark ?? fallback);

  const { rows, notes } = source.header_row === 0 ? { rows: body, notes: [] } : dataRows(layout, decimals);
  const numbers = rows.map(({ number }) => number);
  const names = namesOf(header?.values ?? [], width, grid.left);
  const columns = names
    .map((name, at) => ({
      name,
      at,
      ...readColumn(columnOf(rows, at), numbers, decimals[at] ?? fallback, marks[at] !== undefined),
    }))
    .filter(({ type, at }) => type !== 'empty' || (header?.values[at] ?? null) !== null);

  const described = columns.slice(0, MAX_DESCRIBED_COLUMNS).map(({ name, type, values }) => {
    const example = values.find((value) => value !== null);
    const empty = values.filter((value) => value === null).length;
    const details =
      type === 'empty' ? '' : ` like ${clip(JSON.stringify(example), 30)}${empty ? `, ${empty} null` : ''}`;
    return `${JSON.stringify(name)} ${type}${details}`;
  });
  const ragged =
    header && grid.delimiter
      ? rows.filter(({ values }) => values.slice(header.values.length).some((value) => value !== null))
      : [];

  const report = [
    `${grid.origin}, ${header ? `header in row ${header.number}` : 'no header'}, ${rows.length} rows${rows.length > 0 ? ` (${numbers[0]} to ${numbers.at(-1)})` : ''}.`,
    `Columns: ${described.join('; ')}${columns.length > described.length ? `; and ${columns.length - described.length} more` : ''}.`,
    ...(columns.some(({ decimal }) => decimal === ',') ? ['Numbers were read with a decimal comma.'] : []),
    ...layout.notes,
    ...notes,
    ...named('CHECK: more cells than the header, so they may be shifted', ragged),
    ...grid.notes,
    ...columns
      .flatMap(({ name, doubts }) => doubts.map((doubt) => `${JSON.stringify(name)}: ${doubt}.`))
      .slice(0, MAX_DESCRIBED_COLUMNS),
  ];
  const table = {
    columns: columns.map(({ name }) => name),
    rows: rows.map((_, at) => columns.map(({ values }) => values[at])),
  };
  return {
    json: JSON.stringify(table),
    report,
    dialect: grid.delimiter ? { delimiter: grid.delimiter, decimal: fallback } : undefined,
  };
}

async function gridOf({ file, format, range, encoding }: TableSource): Promise<Grid> {
  const bytes = typeof file === 'string' ? await readFile(file) : file;
  if (format === 'excel') return gridOfSheet(bytes, range);
  // The reader of the old formats rounds numbers and drops hidden rows, which would make a sum wrong.
  if (format)
    throw new DocumentError(
      'is not CSV or an .xlsx workbook. Ask the user to save a spreadsheet as .xlsx. Give any other document in texts.',
    );
  if (range) throw new DocumentError('is not a workbook. Give it without range.');
  return gridOfText(bytes, encoding);
}

/** A column with no name gets its letter, and a repeated name a number. */
function namesOf(header: Value[], width: number, left: number): string[] {
  const names = new Set<string>();
  for (let at = 0; at < width; at++) {
    const name = oneLine(String(header[at] ?? columnName(left + at)));
    let free = name;
    for (let count = 2; names.has(free); count++) free = `${name} ${count}`;
    names.add(free);
  }
  return [...names];
}
