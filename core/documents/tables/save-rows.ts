import { DocumentError } from '../document-error';
import { editSheet } from '../excel/edit';
import { openWorkbook, sheetNamed } from '../excel/workbook';
import { quoteSheet, unquoteSheet } from '../excel/formula';
import type { Written } from '../format-module';
import { rowsIn } from './write-rows';

const DATE = /^\d{4}-\d\d-\d\d( \d\d?:\d\d(:\d\d)?)?$/;

export interface RowsToSave {
  file?: Buffer;
  json: string;
  /** The name of a new sheet, or the first cell to write, as in `Costs!B2`. */
  sheet?: string;
}

export async function saveRows({ file, json, sheet }: RowsToSave): Promise<Written> {
  // The apostrophe keeps a text from becoming a formula or a number, and is not stored.
  const rows = rowsIn(json).map((row) =>
    row.map((value) => (typeof value === 'string' && value && !DATE.test(value) ? `'${value}` : value)),
  );

  const mark = sheet?.lastIndexOf('!') ?? -1;
  const name = unquoteSheet((mark < 0 ? sheet : sheet?.slice(0, mark)) || 'Sheet1');
  const isTaken = file && sheetNamed(await openWorkbook(file), name);

  if (mark < 0 && file && (isTaken || !sheet))
    throw new DocumentError(
      `was not changed. Set sheet to a new name, or to a cell such as ${quoteSheet(name)}!A1 to write over what is there.`,
    );
  if (mark < 0) return editSheet({ file, changes: [{ action: 'add_sheet', name, rows }] });

  const set = { action: 'set', range: sheet ?? '', rows } as const;
  const { bytes, notes } = await editSheet({
    file,
    changes: isTaken ? [set] : [{ action: 'add_sheet', name }, set],
  });
  const kept = `${rows.length} rows were written from ${sheet}. Cells beyond them are as they were.`;
  return { bytes, notes: isTaken ? [kept, ...notes] : notes };
}
