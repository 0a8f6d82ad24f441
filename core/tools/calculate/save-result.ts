import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { DocumentError } from '../../documents/document-error';
import { formatByName } from '../../documents/formats';
import { runJob } from '../../documents/run-job';
import { realLocation } from '../../files/real-path';
import { clip } from '../../workspace/bounded-text';
import { writeFile } from '../change-file';
import { changeOf } from '../document-changer';
import { fileChanger } from '../file-changer';
import { isUnread } from '../seen-files';
import {
  aboutDocument,
  resolvePath,
  ToolError,
  type CallPart,
  type Drafts,
  type Tool,
  type ToolContext,
} from '../tool';
import type { Args } from './calculate';
import type { Calculation } from './run-code';

const DELIMITERS: Record<string, string> = { '.csv': ',', '.tsv': '\t' };
const SHOWN_LENGTH = 600;

interface Place {
  home: string;
  context: ToolContext;
  drafts?: Drafts;
}

export type Save = CallPart & { path: string; notes: string[] };

/** The edit that saves a result, as the call of a tool that changes one file. */
export async function saveOf(
  { save_as, sheet }: Args,
  calculation: Calculation,
  place: Place,
): Promise<Save | undefined> {
  const { home, context } = place;
  const isWorkbook = formatByName(save_as ?? '') === 'excel';
  if (sheet && !isWorkbook)
    throw new ToolError(
      'sheet is only for a save_as that is an .xlsx. To read a sheet, set range in tables.',
    );
  if (!save_as) return undefined;

  const { json } = calculation;
  const path = resolvePath(context.workspace, save_as);
  if (!json)
    throw new ToolError('Nothing was written, because the code returned nothing. End it with return.');

  const notes = [`Saved: ${clip(json, SHOWN_LENGTH)}`];
  if (isWorkbook) return { path, notes, tool: sheetSaver(home, json, sheet), args: { file_path: path } };

  const { text, notes: more = [] } = await textFor(path, calculation, place).catch((error: unknown) => {
    throw aboutDocument(error, path);
  });
  return {
    path,
    notes: [...more, ...notes],
    tool: writeFile(home),
    args: { file_path: path, content: text },
  };
}

async function textFor(
  path: string,
  { json, dialects }: Calculation,
  { context, drafts }: Place,
): Promise<{ text: string; notes?: string[] }> {
  const extension = extname(path).toLowerCase();
  const delimiter = DELIMITERS[extension];

  if (delimiter) {
    const dialect = dialects.get(path) ?? { delimiter, decimal: '.' };
    const { text, notes } = await runJob('csv', { json, ...dialect }, context.signal);

    // Without the mark, Excel takes UTF-8 for the local encoding. A file that exists keeps its own.
    const isNew = !existsSync(path) && !drafts?.has(await realLocation(path));
    return { text: isNew && /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text, notes };
  }

  if (json.startsWith('"')) return { text: String(JSON.parse(json)) };
  if (extension === '.json') return { text: `${json}\n` };
  throw new DocumentError('was not written. Return a string for it, or save rows as .csv, .xlsx or .json.');
}

function sheetSaver(home: string, json: string, sheet: string | undefined): Tool {
  return fileChanger(home, {
    name: 'calculate',
    description: '',
    schema: z.object({ file_path: z.string() }),
    label: phrase('tool.calculator'),
    effectsOn: (path) => ({ reads: [path], writes: [path] }),

    async changeDocument(_, file, { signal }) {
      if (file.format !== 'excel')
        throw new DocumentError('is not an .xlsx workbook. Save under another name.');
      if (sheet?.includes('!') && isUnread(file))
        throw new DocumentError(
          'has cells that this would replace, and you have not read it. Read it first, or name a new sheet.',
        );

      const bytes = file.bytes?.length ? file.bytes : undefined;
      return changeOf(await runJob('saveRows', { file: bytes, json, sheet }, signal));
    },
  });
}
