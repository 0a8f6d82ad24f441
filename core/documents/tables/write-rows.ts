import Papa from 'papaparse';
import { DocumentError } from '../document-error';
import { numberIn, type Value } from './columns';
import type { Dialect } from './read-table';

export interface CsvDraft extends Dialect {
  json: string;
}

/** A spreadsheet runs a cell that starts with one of these. */
const FORMULA_START = /^(\s*[=+\-@]|[\t\r])/;

/** Lists stay as they are. Objects get a header, from their keys. */
export function rowsIn(json: string): Value[][] {
  const given: unknown = JSON.parse(json);
  const list = Array.isArray(given) ? (given as unknown[]) : [];
  if (list.length === 0 || list.some((row) => typeof row !== 'object' || row === null))
    throw new DocumentError(
      'was not written. Return at least one row, in a list of objects or a list of lists.',
    );

  const keys = new Set<string>();
  for (const row of list)
    if (!Array.isArray(row)) for (const key of Object.keys(row as object)) keys.add(key);
  const header = [...keys];
  const rows = list.map((row) =>
    Array.isArray(row) ? row : header.map((key) => (row as Record<string, unknown>)[key] ?? null),
  );

  if (rows.some((row) => row.some((value) => typeof value === 'object' && value !== null)))
    throw new DocumentError('was not written. A cell must be text, a number, true, false or null.');
  return (header.length > 0 ? [header, ...rows] : rows) as Value[][];
}

export function csvOf({ json, delimiter, decimal }: CsvDraft): { text: string; notes: string[] } {
  let disarmed = 0;
  const cellOf = (value: Value): Value => {
    if (typeof value === 'number') return String(value).replace('.', decimal);
    if (typeof value !== 'string' || !FORMULA_START.test(value) || /^[-+]$/.test(value)) return value;
    if ((numberIn(value, '.') ?? numberIn(value, ',')) !== undefined) return value;
    disarmed++;
    return `'${value}`;
  };

  const text = `${Papa.unparse(
    rowsIn(json).map((row) => row.map(cellOf)),
    { delimiter, newline: '\n' },
  )}\n`;
  return {
    text,
    notes:
      disarmed > 0 ? [`Cells that a spreadsheet would run as formulas now start with ' (${disarmed}).`] : [],
  };
}
