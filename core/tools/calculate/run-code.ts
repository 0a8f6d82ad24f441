import { documentFormatOf, MAX_DOCUMENT_MEGABYTES } from '../../documents/formats';
import { runJob } from '../../documents/run-job';
import type { Dialect, TableSource } from '../../documents/tables/read-table';
import type { CodeInput } from '../../documents/tables/read-text';
import { realLocation, shortPath } from '../../files/real-path';
import { readHead } from '../../files/text-chunks';
import { MEGABYTE } from '../../files/text-file';
import { CodeSandbox } from '../../sandbox/code-sandbox';
import { statOrExplain } from '../path-spelling';
import { encodingSeen, hashFile, hashOf, MAX_CHANGE_MEGABYTES } from '../seen-files';
import { aboutDocument, resolvePath, ToolError, type Drafts, type ToolContext } from '../tool';
import type { Args } from './calculate';
import caller from './caller.js?raw';

const MEMORY_MEGABYTES = 768;
const MAX_INPUT_MEGABYTES = 64;
const TIME_LIMIT_SECONDS = 60;

export interface Calculation {
  /** What the code returned, or `''`. */
  json: string;
  logged: string;
  /** How each file was read. */
  report: string[];
  /** By path, that of each CSV file. */
  dialects: Map<string, Dialect>;
}

type Input = Pick<TableSource, 'file' | 'format' | 'encoding'> & { path: string; hash: string };

/** Code may give another result each time, so what the user approved is kept for as long as its inputs stay the same. */
const finished = new WeakMap<Args, { basis: string; calculation: Calculation }>();

export async function runCode(args: Args, context: ToolContext, drafts?: Drafts): Promise<Calculation> {
  const tables = await Promise.all(
    (args.tables ?? []).map(({ file_path }) => open(file_path, context, drafts)),
  );
  const texts = await Promise.all((args.texts ?? []).map((path) => open(path, context, drafts)));

  const basis = [...tables, ...texts].map(({ hash }) => hash).join();
  const earlier = finished.get(args);
  if (earlier?.basis === basis) return earlier.calculation;

  const { input, report, dialects } = await readAll(args, { tables, texts }, context);
  const fail = (reason: string): ToolError => new ToolError([reason, ...report].join('\n'));

  const sandbox = new CodeSandbox({
    memoryBytes: MEMORY_MEGABYTES * MEGABYTE,
    resultLength: MAX_CHANGE_MEGABYTES * MEGABYTE,
  });
  const script = {
    code: args.code,
    parameters: '',
    caller: caller.replace(/;\s*$/, ''),
    input,
    seconds: TIME_LIMIT_SECONDS,
  };
  const answer = await sandbox.run(script, context.signal).finally(() => sandbox.close());

  if ('error' in answer) throw fail(`The code failed. ${answer.error}`);
  if ('isLate' in answer)
    throw fail(`The code was stopped after ${TIME_LIMIT_SECONDS} s. Look rows up in a Map, not in a loop.`);
  if ('isTooLarge' in answer)
    throw fail(`The result is over ${MAX_CHANGE_MEGABYTES} MB. Return fewer rows or columns.`);

  const cut = answer.json.indexOf('\n');
  const logged = String(JSON.parse(answer.json.slice(0, cut)));
  const calculation = { json: answer.json.slice(cut + 1), logged, report, dialects };
  finished.set(args, { basis, calculation });
  return calculation;
}

/** A file as the step's earlier edits would leave it. */
async function open(given: string, context: ToolContext, drafts?: Drafts): Promise<Input> {
  const path = resolvePath(context.workspace, given);
  const realPath = await realLocation(path);
  const draft = drafts?.get(realPath)?.bytes;
  if (draft) return { path, file: draft, format: documentFormatOf(path, draft), hash: hashOf(draft) };

  const info = await statOrExplain(path, context);
  if (!info.isFile()) throw new ToolError(`${path} is not a file. Name each file by itself.`);
  if (info.size > MAX_DOCUMENT_MEGABYTES * MEGABYTE)
    throw new ToolError(`${path} is over ${MAX_DOCUMENT_MEGABYTES} MB. Extract a part with a command.`);

  const hash = await hashFile(path, info.size, context.signal);
  const encoding = encodingSeen(context.session.state.seenFiles[realPath], hash);
  return { path, file: path, format: documentFormatOf(path, await readHead(path)), hash, encoding };
}

async function readAll(
  args: Args,
  inputs: Record<'tables' | 'texts', Input[]>,
  context: ToolContext,
): Promise<Pick<Calculation, 'report' | 'dialects'> & { input: string }> {
  const { workspace, signal, hideKeys } = context;
  const jsons = { tables: [] as string[], texts: [] as string[] };
  const report: string[] = [];
  const dialects: Calculation['dialects'] = new Map();
  let room = MAX_INPUT_MEGABYTES * MEGABYTE;

  for (const kind of ['tables', 'texts'] as const)
    for (const [at, input] of inputs[kind].entries()) {
      const job: Promise<CodeInput & { dialect?: Dialect }> =
        kind === 'tables'
          ? runJob('table', { ...input, ...args.tables?.[at] }, signal)
          : runJob('text', input, signal);
      const read = await job.catch((error: unknown) => {
        throw aboutDocument(error, input.path);
      });

      room -= read.json.length;
      if (room < 0)
        throw new ToolError(`The files hold over ${MAX_INPUT_MEGABYTES} MB of data. Give fewer, or a range.`);

      // Code could spell a key in a way that is no longer recognised in its result.
      jsons[kind].push(hideKeys(read.json));
      report.push(`${kind}[${at}] is ${shortPath(workspace, input.path)}: ${read.report.join('\n  ')}`);
      if (read.dialect) dialects.set(input.path, read.dialect);
    }
  return { input: `{"tables":[${jsons.tables.join()}],"texts":[${jsons.texts.join()}]}`, report, dialects };
}
