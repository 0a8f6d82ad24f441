import { stat } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { aboutFile, UserError } from '../errors/user-error';
import { isCostlyGlob, MAX_STARS, MAX_STARS_IN_NAME } from '../files/glob-cost';
import { isInside, realLocation, shortPath } from '../files/real-path';
import { ripgrep, type RipgrepResult } from '../workspace/ripgrep';
import { searchText } from '../workspace/text-search';
import { defineTool, resolvePath, ToolError, type ToolContext, type ToolResult } from './tool';

const MAX_FILES = 500;

/** For a reader that wants them all. */
export const MAX_WHOLE_FILES = 10_000;

const MAX_CONTEXT_LINES = 10;

const NO_FILES = 'No files match.';
const NO_MATCHES = 'No matches.';

const path = z.string().optional().describe('Default: the working folder');

export const glob = defineTool({
  name: 'glob',
  description: 'Find files by pattern, such as src/**/*.ts. Skips ignored files.',
  schema: z.object({ pattern: z.string().min(1).max(1000), path }),
  isListed: true,
  isParallel: true,
  isRetryable: true,
  label: phrase('tool.glob'),
  view: 'list',
  subject: ({ pattern }) => pattern,
  effects: (args, workspace) => ({ reads: [splitGlob(args, workspace).root] }),
  activity: (_, output) => ({ kind: 'search', found: output === NO_FILES ? [] : output.split('\n') }),

  async run(args, context) {
    const found = await findFiles(args, context, context.wantsWhole ? MAX_WHOLE_FILES + 1 : MAX_FILES);
    return report(found.files.sort(), found, NO_FILES);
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
  isRetryable: true,
  label: phrase('tool.grep'),
  view: 'list',
  subject: ({ pattern }) => pattern,
  effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.path)] }),
  activity: (_, output) => ({ kind: 'search', found: output === NO_MATCHES ? [] : output.split('\n') }),

  async run(args, context) {
    const { folder, target } = await locate(resolvePath(context.workspace, args.path));
    const isLikeGlob = matcherOf(args.glob || '**');

    // A file that was named has passed the gate itself. One that the search came upon has not, and
    // is left out in silence: to say that it matched would let a pattern spell out what it holds.
    const isWanted = (route: string): boolean =>
      isLikeGlob(route) && (target !== '.' || context.mayRead(join(folder, route)));

    const flags = [
      `--context=${args.context ?? 0}`,
      args.ignore_case ? '--ignore-case' : '--case-sensitive',
      `--regexp=${args.pattern}`,
    ];
    const search = await searchText({ ...context, cwd: folder, path: target, flags, isWanted });

    const lines = search.matches
      .map(({ route, text }) => ({ file: shortPath(context.workspace, join(folder, route)), text }))
      .sort((a, b) => a.file.localeCompare(b.file))
      .map(({ file, text }) => `${file}:${text}`);
    return report(lines, search, NO_MATCHES);
  },
});

/** The files that match a pattern and may be named, in no order. It stops when it has `limit` of them. */
export async function findFiles(
  args: { pattern: string; path?: string; containing?: string },
  context: ToolContext,
  limit: number,
): Promise<RipgrepResult & { files: string[] }> {
  const { containing } = args;
  const { root, pattern } = splitGlob(args, context.workspace);
  const isWanted = matcherOf(pattern);
  const { folder, target } = await locate(root);
  const files: string[] = [];

  const onRecord = (record: string): boolean => {
    const file = join(folder, record);
    // To say that a file matched tells what is in it.
    if (isWanted(record) && (containing ? context.mayRead(file) : context.mayList(file)))
      files.push(shortPath(context.workspace, file));
    return files.length < limit;
  };
  const flags = containing
    ? ['--files-with-matches', '--fixed-strings', `--regexp=${containing}`]
    : ['--files'];
  const options = { ...context, cwd: folder, path: target, separator: '\0', onRecord } as const;
  return { ...(await ripgrep([...flags, '--null'], options)), files };
}

/** A pattern such as `../docs/*.md` starts somewhere else, and that is what the gate must judge. */
export function splitGlob(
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
  if (isCostlyGlob(pattern))
    throw new UserError('files.costlyPattern', { stars: MAX_STARS, inName: MAX_STARS_IN_NAME });

  const isMatch = picomatch(pattern, { dot: true, flags: 'si', basename: !pattern.includes('/') });
  return (route) => isMatch(route.replaceAll(sep, '/').replace(/^\.\//, ''));
}

async function locate(given: string): Promise<{ folder: string; target: string }> {
  const real = await realLocation(given);
  const info = await stat(real).catch((error: unknown) => Promise.reject(aboutFile(error, given)));
  if (!info.isDirectory() && !info.isFile()) throw new UserError('files.notSearchable', { path: given });

  return info.isDirectory()
    ? { folder: real, target: '.' }
    : { folder: dirname(real), target: `./${basename(real)}` };
}

function report(lines: string[], { isPartial, complaint }: RipgrepResult, whenEmpty: string): ToolResult {
  if (lines.length === 0 && complaint) throw new ToolError(complaint);

  const more = isPartial
    ? ['[The search stopped here. Narrow the pattern or the path to see the rest.]']
    : [];
  return { output: [...lines, ...more].join('\n') || whenEmpty, isCut: isPartial };
}
