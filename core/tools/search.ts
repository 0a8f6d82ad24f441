import { stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { aboutFile } from '../errors/user-error';
import { isInside, realLocation, shortPath } from '../files/real-path';
import { ripgrep, type RipgrepResult } from '../workspace/ripgrep';
import { defineTool, resolvePath, ToolError, type ToolResult } from './tool';

const MAX_FILES = 500;
const MAX_MATCH_LINES = 300;
const MAX_COLUMNS = 300;
const MAX_CONTEXT_LINES = 10;

/** Each line of output is then `FILE\0LINE:TEXT`. */
const GREP_FLAGS = [
  '--null',
  '--line-number',
  '--with-filename',
  '--no-heading',
  '--crlf',
  '--no-context-separator',
  `--max-columns=${MAX_COLUMNS}`,
  '--max-columns-preview',
  // A line break in a name would split its record, and the rest would pass for another file's.
  '--glob=!*\n*',
];

const path = z.string().optional().describe('Default: the working folder');

export const glob = defineTool({
  name: 'glob',
  description: 'Find files by pattern, such as src/**/*.ts. Skips ignored files.',
  schema: z.object({ pattern: z.string().min(1).max(1000), path }),
  isListed: true,
  isParallel: true,
  label: phrase('tool.glob'),
  view: 'list',
  subject: ({ pattern }) => pattern,
  effects: (args, workspace) => ({ reads: [splitGlob(args, workspace).root] }),

  async run(args, context) {
    const { root, pattern } = splitGlob(args, context.workspace);
    const isWanted = matcherOf(pattern);
    const { folder, target } = await locate(root);
    const files: string[] = [];

    const onRecord = (record: string): boolean => {
      const file = join(folder, record);
      if (isWanted(record) && context.mayList(file)) files.push(shortPath(context.workspace, file));
      return files.length < MAX_FILES;
    };
    const search = await ripgrep(['--files', '--null'], {
      ...context,
      cwd: folder,
      path: target,
      separator: '\0',
      onRecord,
    });
    return report(files.sort(), search, 'No files match.');
  },
});

export const grep = defineTool({
  name: 'grep',
  description: 'Search file contents with a ripgrep regular expression. Skips ignored files and secrets.',
  schema: z.object({
    pattern: z.string().min(1),
    path,
    glob: z.string().max(1000).optional().describe('Only files like this, such as *.ts'),
    ignore_case: z.boolean().optional(),
    context: z.int().min(0).max(MAX_CONTEXT_LINES).optional().describe('Lines around each match'),
  }),
  isListed: true,
  isParallel: true,
  label: phrase('tool.grep'),
  view: 'list',
  subject: ({ pattern }) => pattern,
  effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.path)] }),

  async run(args, context) {
    const { folder, target } = await locate(resolvePath(context.workspace, args.path));
    const isWanted = matcherOf(args.glob || '**');
    const matches: { file: string; text: string }[] = [];

    const onRecord = (record: string): boolean => {
      const [route = '', text] = record.split('\0');
      if (text === undefined || !isWanted(route)) return true;

      // A file that was named has passed the gate itself. One that the search came upon has not, and
      // is left out in silence: to say that it matched would let a pattern spell out what it holds.
      const file = join(folder, route);
      if (target === '.' && !context.mayRead(file)) return true;

      matches.push({ file: shortPath(context.workspace, file), text: text.replace(/\r$/, '') });
      return matches.length < MAX_MATCH_LINES;
    };

    const flags = [
      ...GREP_FLAGS,
      `--context=${args.context ?? 0}`,
      args.ignore_case ? '--ignore-case' : '--case-sensitive',
      `--regexp=${args.pattern}`,
    ];
    const search = await ripgrep(flags, { ...context, cwd: folder, path: target, separator: '\n', onRecord });

    const lines = matches
      .sort((a, b) => a.file.localeCompare(b.file))
      .map(({ file, text }) => `${file}:${text}`);
    return report(lines, search, 'No matches.');
  },
});

/** A pattern such as `../docs/*.md` starts somewhere else, and that is what the gate must judge. */
function splitGlob(
  args: { pattern: string; path?: string },
  workspace: string,
): { root: string; pattern: string } {
  const start = resolvePath(workspace, args.path);
  const { base, glob: rest } = picomatch.scan(args.pattern);
  const root = resolvePath(start, base || '.');

  if (!base || (isInside(start, root) && !/^[/~]/.test(base))) return { root: start, pattern: args.pattern };
  return rest ? { root, pattern: `./${rest}` } : { root, pattern: '**' };
}

/** As in gitignore, a pattern with no slash matches a name at any depth. */
function matcherOf(pattern: string): (route: string) => boolean {
  const isMatch = picomatch(pattern, { dot: true, flags: 'si', basename: !pattern.includes('/') });
  return (route) => isMatch(route.replaceAll(sep, '/').replace(/^\.\//, ''));
}

async function locate(given: string): Promise<{ folder: string; target: string }> {
  const real = await realLocation(given);
  const info = await stat(real).catch((error: unknown) => Promise.reject(aboutFile(error, given)));
  return info.isDirectory()
    ? { folder: real, target: '.' }
    : { folder: dirname(real), target: `./${basename(real)}` };
}

function report(lines: string[], { isPartial, complaint }: RipgrepResult, whenEmpty: string): ToolResult {
  if (lines.length === 0 && complaint) throw new ToolError(complaint);

  const more = isPartial
    ? ['[The search stopped here. Narrow the pattern or the path to see the rest.]']
    : [];
  return { output: [...lines, ...more].join('\n') || whenEmpty };
}
