import { z } from 'zod';
import { CHART_TYPES } from '../../chart';

/** The engine loads this file too, so it imports nothing heavy. */

const MAX_ROW = 1_048_576;

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Input = z.infer<typeof value>;

const rows = z.array(z.array(value));
const row = z.int().min(1).max(MAX_ROW);
const sheet = z.string().optional().describe('Needed if there are several');
const range = z.string().min(1).describe('Such as B2, Costs!A1:D9, C:C or 1:1');
const as_text = z.boolean().optional().describe('Every string stays text');
const colour = z.string().regex(/^#?[\dA-Fa-f]{6}$/, 'must be a colour such as #1F3864');

export const changeSchema = z.discriminatedUnion('action', [
  z.strictObject({
    action: z.literal('set'),
    sheet,
    range,
    value: value.optional().describe('For each cell of the range. A formula is adjusted as in filling down'),
    rows: rows.optional().describe("Or a block, from the range's first cell"),
    as_text,
  }),
  z.strictObject({ action: z.literal('clear'), sheet, range, formats: z.boolean().optional() }),
  z.strictObject({
    action: z.literal('format'),
    sheet,
    range,
    number_format: z.string().min(1).max(255).optional().describe('Such as #,##0.00, 0% or yyyy-mm-dd'),
    bold: z.boolean().optional(),
    italic: z.boolean().optional(),
    color: colour.optional(),
    fill: colour.optional(),
    border: z.enum(['all', 'outline', 'top', 'bottom', 'none']).optional(),
    align: z.enum(['left', 'center', 'right']).optional(),
    wrap: z.boolean().optional(),
    width: z.number().min(1).max(255).optional().describe('Of the columns, in characters'),
  }),
  z.strictObject({
    action: z.literal('freeze'),
    sheet,
    rows: z.int().min(0).max(100).optional(),
    columns: z.int().min(0).max(100).optional(),
  }),
  z.strictObject({ action: z.literal('append_rows'), sheet, rows: rows.min(1), as_text }),
  z.strictObject({
    action: z.literal('insert_rows'),
    sheet,
    row: row.describe('The number that the first new row gets'),
    rows: rows.min(1).optional(),
    count: row.optional().describe('Of empty rows'),
    as_text,
  }),
  z.strictObject({ action: z.literal('delete_rows'), sheet, row, count: row.optional() }),
  z.strictObject({
    action: z.literal('add_sheet'),
    name: z.string(),
    rows: rows.optional().describe('A table with its header, which is then styled'),
    as_text,
  }),
  z.strictObject({ action: z.literal('rename_sheet'), sheet, name: z.string() }),
  z.strictObject({
    action: z.literal('add_chart'),
    sheet,
    type: z.enum(CHART_TYPES),
    range: range.describe(
      'With the header row. The first column holds the categories, and each other a series',
    ),
    categories: z.string().optional().describe('Their cells, if they lie apart. All of range is then series'),
    title: z.string().max(255).optional(),
    stacked: z.boolean().optional(),
    at: z.string().optional().describe('Its top left cell, on any sheet. Default: beside the data'),
  }),
]);

export type Change = z.infer<typeof changeSchema>;
export type ChangeOf<Action extends Change['action']> = Extract<Change, { action: Action }>;

/** Without a file, the changes start from a blank workbook. It has a `Sheet1`, unless the first change adds a sheet. */
export interface SheetEdit {
  file?: Buffer;
  changes: Change[];
}
