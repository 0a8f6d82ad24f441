import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { DOCUMENT_NAME } from '../documents/formats';
import type { DocumentsFound } from '../documents/search';
import { unlessMissing, UserError } from '../errors/user-error';
import { isInside, realLocation, shortPath } from '../files/real-path';
import { filePattern } from '../workspace/file-pattern';
import type { LineSearch } from '../workspace/matching-lines';
import { walkSearch, type Reached, type Walked } from '../workspace/search-walk';
import { clearedFiles, MAX_MATCH_LINES, searchText } from '../workspace/text-search';
import { respelling, statOrExplain } from './path-spelling';
import { DOCUMENT_GAPS, guessNotes, passes, skipNotes, withheldNotes, type Unsearched } from './search-notes';
import { encodingSeen, hashFile } from './seen-files';
import { defineTool, resolvePath, ToolError, type Activity, type ToolContext, type ToolResult } from './tool';

const MAX_FILES = 500;

/** For a reader that wants them all. */
export const MAX_WHOLE_FILES = 10_000;

const MAX_CONTEXT_LINES = 10;

/** Their paths are held in memory. */
const MAX_SEARCHED_FILES = 500_000;

/** From this many files on, ripgrep rules files out while the walk is still going. */
const MANY_FILES = 1000;

const STOPPED = '[The search stopped here. Narrow the pattern or the path to see the rest.]';
const NOTE = /^\[(Not searched:|Searched in a guessed encoding:|".*" is spelled) /;

export const NO_FILES = 'No files match.';
const NO_MATCHES = 'No matches.';

interface Found {
  lines: string[];
  /** What was not searched, or was searched on a guess. */
  notes: string[];
  isPartial: boolean;
}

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
  respell: respelling('path'),
  effects: (args, workspace) => ({ reads: [splitGlob(args, workspace).root] }),
  activity: (_, output) => activityOf(output),

  async run(args, context) {
    const found = await findFiles(args, context, context.wantsWhole ? MAX_WHOLE_FILES + 1 : MAX_FILES);
    return report(found, NO_FILES, context);
  },
});

export const grep = defineTool({
  name: 'grep',
  description: 'Search text, Office and PDF files with a ripgrep regex. Skips ignored files and secrets.',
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
  respell: respelling('path'),
  effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.path)] }),
  activity: (_, output) => activityOf(output),

  async run(args, context) {
    const root = resolvePath(context.workspace, args.path);
    const search = { pattern: args.pattern, ignoresCase: args.ignore_case, context: args.context };
    return report(
      await findText(root, args.glob || '**', search, MAX_MATCH_LINES, context),
      NO_MATCHES,
      context,
    );
  },
});

/** The files that match a pattern and may be named, sorted. It stops when it has `limit` of them. */
export async function findFiles(
  args: { pattern: string; path?: string; containing?: string },
  context: ToolContext,
  limit: number,
): Promise<Found> {
  const { root, pattern } = splitGlob(args, context.workspace);
  if (args.containing)
    return findText(root, pattern, { pattern: args.containing, isPlainText: true }, limit, context);

  const mayList = (file: string): boolean => context.mayList(file);
  const lines: string[] = [];
  const { folder, skips, isPartial } = await walk(root, pattern, context, (file) => {
    if (passes(mayList, file)) lines.push(shortPath(context.workspace, file.path));
    return lines.length < limit;
  });

  const withheld =
    folder && lines.length === 0 && !isPartial ? await withheldNotes(folder, mayList, context) : [];
  return { lines: lines.sort(), notes: [...(await skipNotes(skips, context)), ...withheld], isPartial };
}

/** The matching lines, or for a search of plain text only their files. */
async function findText(
  root: string,
  like: string,
  search: Pick<LineSearch, 'pattern' | 'ignoresCase' | 'context' | 'isPlainText'>,
  limit: number,
  context: ToolContext,
): Promise<Found> {
  // A file with several routes is searched once, under its own name if that fits the pattern.
  const routes = new Map<string, string>();
  const { env, signal } = context;
  let clearing: Promise<Set<string> | undefined> | undefined;

  const { folder, ...walked } = await walk(root, like, context, ({ path: route, real }) => {
    if (route === real || !routes.has(real)) routes.set(real, route);
    // If this fails, every file is searched, and that reports the fault.
    if (routes.size >= MANY_FILES)
      clearing ??= realLocation(root)
        .then((cwd) => clearedFiles({ ...search, cwd, env, signal }))
        .catch(() => undefined);
    return routes.size < MAX_SEARCHED_FILES;
  });
  const reached = (real: string): Reached => ({ path: routes.get(real) ?? real, real });
  const shown = (real: string): string => shortPath(context.workspace, reached(real).path);

  // A file that was named has passed the gate itself. One that the search came upon has not, and
  // is left out whether or not it matches: otherwise a pattern could spell out what it holds.
  const mayRead = (file: string): boolean => context.mayRead(file);
  const verdicts = new Map<string, boolean>();
  const isWanted = (real: string): boolean => {
    if (!verdicts.has(real)) verdicts.set(real, !folder || passes(mayRead, reached(real)));
    return verdicts.get(real) === true;
  };

  const cleared = await clearing;
  const [files, named]: [string[], string[]] = [[], []];
  for (const file of routes.keys()) {
    if (DOCUMENT_NAME.test(file)) named.push(file);
    else if (!cleared?.has(file)) files.push(file);
  }

  const shared = { ...search, cwd: folder ?? dirname(root), env, signal, limit, isWanted };
  const documents = named.length > 0 ? await findInDocuments(named, shared, context) : undefined;
  if (documents?.complaint) throw new ToolError(documents.complaint);

  const room = limit - (documents?.matches.length ?? 0);
  const texts = await searchText(room > 0 ? files.concat(documents?.others ?? []) : [], {
    ...shared,
    limit: room,
    async knownEncoding(real) {
      const seen = context.session.state.seenFiles[real];
      const size = encodingSeen(seen) && (await unlessMissing(stat(real)))?.size;
      return size ? encodingSeen(seen, await hashFile(real, size, context.signal)) : undefined;
    },
  });
  const { unsearched, guesses, complaint } = texts;
  if (complaint) throw new ToolError(complaint);
  const matches = [...texts.matches, ...(documents?.matches ?? [])];
  const gaps = [...(documents?.gaps ?? [])];

  const [why] = unsearched.values();
  if (why && !folder) throw new ToolError(`${root} was not searched, because it is ${why}.`);
  const [, gap] = gaps[0] ?? [];
  if (gap && !folder && gap !== 'somePages' && gap !== 'cut')
    throw new ToolError(`${root} was not searched: ${DOCUMENT_GAPS[gap]}.`);

  const skips: Unsearched[] = [
    ...walked.skips,
    ...[...unsearched, ...gaps].map(([real, reason]) => ({ ...reached(real), why: reason })),
  ];
  const matched = new Set(matches.map(({ file }) => file));
  const guessed = [...guesses].filter(([real]) => matched.size === 0 || matched.has(real));
  const notes = [
    ...(matched.size === 0 && like.startsWith(`${basename(root)}/`)
      ? [
          `[Not searched: what is not under ${basename(root)}/${like}. A glob starts at the path that is searched.]`,
        ]
      : []),
    ...(await skipNotes(skips, context)),
    ...(folder && matched.size === 0 ? await withheldNotes(folder, mayRead, context) : []),
    ...guessNotes(
      guessed
        .map(([real, encoding]): [string, string] => [shown(real), encoding])
        .sort(([a], [b]) => a.localeCompare(b)),
    ),
  ];

  const lines = matches
    .map(({ file, text }) => ({ file: shown(file), text }))
    .sort((a, b) => a.file.localeCompare(b.file))
    .map(({ file, text }) => (search.isPlainText ? file : `${file}:${text}`));
  return { lines, notes, isPartial: [texts, documents, walked].some((part) => part?.isPartial) };
}

async function findInDocuments(
  files: string[],
  search: LineSearch & { limit: number },
  { home, progress }: ToolContext,
): Promise<DocumentsFound> {
  const { searchDocuments } = await import('../documents/search');
  const onProgress = (done: number, total: number): void =>
    progress({ done, total, phrase: phrase('documents.reading') });
  return searchDocuments(files, { ...search, home, onProgress });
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

/** Goes through what was named. `folder` is its real path, unless it is a single file. */
async function walk(
  given: string,
  like: string,
  context: ToolContext,
  onFile: (file: Reached) => boolean,
): Promise<Walked & { folder?: string }> {
  const pattern = filePattern(like);
  const info = await statOrExplain(given, context);
  const real = await realLocation(given);
  if (info.isDirectory()) return { ...(await walkSearch(real, pattern, context, onFile)), folder: real };
  if (!info.isFile()) throw new UserError('files.notSearchable', { path: given });

  if ([given, real].some((each) => pattern.matches(basename(each)))) onFile({ path: real, real });
  return { skips: [], isPartial: false };
}

/** A program that reads the result would take a note for one more line. */
function report(
  { lines, notes, isPartial }: Found,
  whenEmpty: string,
  { wantsWhole }: ToolContext,
): ToolResult {
  const found = [...lines, ...(isPartial ? [STOPPED] : [])].join('\n') || whenEmpty;
  return { output: [found, ...(wantsWhole ? [] : notes)].join('\n'), isCut: isPartial };
}

function activityOf(output: string): Activity {
  const isHit = (line: string): boolean => line !== NO_FILES && line !== NO_MATCHES && !NOTE.test(line);
  return { kind: 'search', found: output.split('\n').filter(isHit) };
}
