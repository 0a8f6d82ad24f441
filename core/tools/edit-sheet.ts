import { extname } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { changeSchema } from '../documents/excel/edit/changes';
import { runJob } from '../documents/run-job';
import { changeOf } from './document-changer';
import { fileChanger } from './file-changer';
import { ToolError, type Tool } from './tool';

const MAX_CHANGES = 500;

export function editSheet(home: string): Tool {
  return fileChanger(home, {
    name: 'edit_sheet',
    description: [
      'Change an Excel workbook (.xlsx, .xlsm), or start one: set spreadsheet cells, formulas and formats, add or delete rows, add sheets and charts.',
      'The changes apply in order, all or none. References are kept right and formulas are recalculated.',
      'A string is taken as if typed: "=SUM(A1:A9)", "2025-03-31", "12%". A leading apostrophe keeps it text. null empties a cell.',
    ].join(' '),
    schema: z.object({
      file_path: z.string().min(1),
      changes: z.array(changeSchema).min(1).max(MAX_CHANGES),
    }),
    label: phrase('tool.edit_sheet'),
    keepsReplaced: true,
    effectsOn: (path) => ({ reads: [path], writes: [path] }),

    async changeDocument({ changes }, { path, format, bytes }, { signal }) {
      if (format !== 'excel')
        throw new ToolError(
          `${path} is not an .xlsx or .xlsm workbook. Read it, and write a new .xlsx beside it.`,
        );
      if (!bytes?.length && extname(path).toLowerCase() !== '.xlsx')
        throw new ToolError(`${path} does not exist, and a new workbook must be an .xlsx.`);
      return changeOf(await runJob('editSheet', { file: bytes, changes }, signal));
    },
  });
}
