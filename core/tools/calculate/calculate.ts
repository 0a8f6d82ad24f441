import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { formatByName } from '../../documents/formats';
import { realLocation, shortPath } from '../../files/real-path';
import { writeFile } from '../change-file';
import { flatteningQuestion } from '../made-documents';
import { readFile } from '../read-file';
import { hashOf } from '../seen-files';
import { defineTool, resolvePath, type Drafts, type Tool, type ToolContext } from '../tool';
import type { Calculation } from './run-code';
import type { Save } from './save-result';

const MAX_FILES = 200;

const table = z.object({
  file_path: z.string(),
  range: z.string().optional(),
  header_row: z.int().min(0).optional(),
  decimal: z.enum(['.', ',']).optional(),
});

const schema = z
  .object({
    code: z.string(),
    tables: z
      .array(z.preprocess((given) => (typeof given === 'string' ? { file_path: given } : given), table))
      .optional(),
    texts: z.array(z.string()).optional().describe('Paths'),
    save_as: z.string().optional(),
    sheet: z.string().optional().describe('To save in: a new one, or Sheet!A1'),
  })
  .refine(
    (args) => (args.tables?.length ?? 0) + (args.texts?.length ?? 0) <= MAX_FILES,
    `Give at most ${MAX_FILES} files.`,
  );
export type Args = z.infer<typeof schema>;

function inputsOf({ tables = [], texts = [] }: Args): string[] {
  return [...new Set([...tables.map(({ file_path }) => file_path), ...texts])];
}

export function calculate(home: string): Tool {
  /** Runs the code. Where its result is to be saved, it also gives the edit that does so. */
  const prepare = async (
    args: Args,
    context: ToolContext,
    drafts?: Drafts,
  ): Promise<Calculation & { save?: Save }> => {
    // A subagent gets no more through code than through its other tools.
    if (inputsOf(args).length > 0) context.tools.resolve('read_file', '{}');
    if (args.save_as) context.tools.resolve('write_file', '{}');

    const [{ runCode }, { saveOf }] = await Promise.all([import('./run-code'), import('./save-result')]);
    const calculation = await runCode(args, context, drafts);
    return { ...calculation, save: await saveOf(args, calculation, { home, context, drafts }) };
  };

  const tool: Tool<Args> = {
    name: 'calculate',
    description:
      'Run JavaScript on CSV, Excel or text files. tables[i] is a list of rows keyed by header, and texts[i] a string. Add with Math.sum(list). Return the result. save_as writes it: rows to .csv or .xlsx, or a string.',
    schema,
    isListed: true,
    isEdit: true,
    label: phrase('tool.calculator'),

    subject(args, workspace) {
      const short = (path: string): string => shortPath(workspace, resolvePath(workspace, path));
      const inputs = inputsOf(args).map(short).join(', ');
      return args.save_as ? `${inputs} → ${short(args.save_as)}`.trim() : inputs;
    },

    respell: async (args, respell) => ({
      ...args,
      tables:
        args.tables &&
        (await Promise.all(
          args.tables.map(async (each) => ({ ...each, file_path: await respell(each.file_path) })),
        )),
      texts: args.texts && (await Promise.all(args.texts.map(respell))),
      save_as: args.save_as && (await respell(args.save_as)),
    }),

    effects(args, workspace) {
      const reads = inputsOf(args).map((path) => resolvePath(workspace, path));
      if (!args.save_as) return reads.length > 0 ? { reads } : {};

      // A workbook is edited, which also reads it. Any other file is replaced.
      const path = resolvePath(workspace, args.save_as);
      if (formatByName(path) === 'excel') return { reads: [...reads, path], writes: [path] };
      return { reads, writes: [path], question: flatteningQuestion(path, workspace, home) };
    },

    async preview(args, context, drafts) {
      const { save, json } = args.save_as ? await prepare(args, context, drafts) : {};
      if (!save) return { basis: '' };

      const preview = await save.tool.preview?.(save.args, context, drafts);
      const basis = `${preview?.basis} ${hashOf(json ?? '')}`;
      const card = {
        label: phrase('tool.edit_file'),
        view: 'diff' as const,
        subject: shortPath(context.workspace, save.path),
      };
      return { basis, parts: [{ ...preview, basis, card, paths: [await realLocation(save.path)] }] };
    },

    async run(args, context) {
      const { json, logged, report, save } = await prepare(args, context);
      const lines = (...texts: string[]): string =>
        [...report, logged.trimEnd(), ...texts].filter(Boolean).join('\n');

      if (!save) {
        const data: unknown = context.wantsWhole && json ? JSON.parse(json) : undefined;
        const result = json.startsWith('"') ? String(JSON.parse(json)) : json;
        return {
          output: lines(json ? `Result: ${result}` : '[The code returned nothing. End it with return.]'),
          data,
        };
      }

      const saved = await save.tool.run(save.args, context);
      const path = shortPath(context.workspace, save.path);
      const diff = saved.diff && {
        ...saved.diff,
        hunks: saved.diff.hunks.map((hunk) => ({ ...hunk, path })),
      };
      return { ...saved, diff, output: lines(saved.output, ...save.notes) };
    },
  };

  return defineTool({
    ...tool,
    // Hooks for reads and writes see each file. What will be written is not known before the code has run.
    parts: (args) => [
      { tool: defineTool(tool), args },
      ...inputsOf(args).map((file_path) => ({ tool: readFile(), args: { file_path } })),
      ...(args.save_as ? [{ tool: writeFile(home), args: { file_path: args.save_as, content: '' } }] : []),
    ],
  });
}
