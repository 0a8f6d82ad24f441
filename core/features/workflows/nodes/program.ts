import { join, resolve } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../../../resources/translations';
import type { Environment } from '../../../config/home';
import { UserError } from '../../../errors/user-error';
import { quoted } from '../../../permissions/rules';
import type { Job } from '../../../tools/shell/job';
import type { Shells } from '../../../tools/shell/shells';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../../tools/tool';
import { firstProgram, pathFolders, programFiles } from '../../../workspace/find-program';
import { MAX_VALUE_BYTES, tooLarge } from '../values';

/** The gate parses all of it. */
const MAX_LINE = 40_000;

const MAX_COMPLAINT = 600;

const word = z.string().refine((text) => !text.includes('\0'), 'An argument cannot hold a zero byte');

const schema = z
  .object({
    /** For hooks, which know a command by this name. */
    command: z.string().max(MAX_LINE),
    program: word.min(1),
    args: z.array(word),
    seconds: z.number().positive(),
    may_fail: z.boolean(),
  })
  .refine(
    ({ command, program, args }) => command === commandLine(program, args),
    'A program has no shell, so its command cannot be changed apart from its program and args',
  );
type Args = z.infer<typeof schema>;

/** The line for which a shell would start this program with these arguments. No shell ever gets it. */
export function commandLine(program: string, args: string[]): string {
  // Left bare, `A=b` would be an assignment.
  const first = quoted(program) === program && program.includes('=') ? `'${program}'` : quoted(program);
  return [first, ...args.map(quoted)].join(' ');
}

export function programTool(shells: Shells): Tool {
  return defineTool({
    name: 'run_program',
    description: 'Run a program with a list of arguments.',
    schema,
    isParallel: true,
    label: phrase('tool.bash'),
    view: 'terminal',
    subject: ({ command }) => command,
    effects: ({ command }, workspace) => ({
      command: { line: command, cwd: workspace, dialect: shells.dialect },
    }),
    run: (args, context) => run(args, context, shells),
  });
}

async function run(wanted: Args, context: ToolContext, shells: Shells): Promise<ToolResult> {
  const { workspace: cwd, signal } = context;
  const program = await locate(wanted.program, cwd, await shells.withLoginPath(context.env));
  signal.throwIfAborted();

  const printed = { stdout: '', stderr: '' };
  const isFlooded = (): boolean => printed.stdout.length + printed.stderr.length > MAX_VALUE_BYTES;
  const stop = (): void => void job.stop();
  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    if (isFlooded()) stop();
    else printed[stream] += text;
  };

  const identity = { line: wanted.command, isTask: false, timeoutMs: wanted.seconds * 1000 };
  const job = shells.start(identity, context, { program, args: wanted.args, cwd, onOutput });
  signal.addEventListener('abort', stop);
  await job.ended;
  signal.removeEventListener('abort', stop);

  if (isFlooded()) throw tooLarge();
  const output = job.output.take();
  if (job.status === 'stopped') return { output, isStopped: true };

  const exitCode = job.end?.timedOut ? undefined : (job.end?.code ?? undefined);
  const failure = failureOf(wanted, job, context.hideKeys(printed.stderr.trim() || printed.stdout.trim()));
  const data = { ...printed, exitCode, ok: exitCode === 0 };
  const ending = exitCode === undefined ? failure?.message : exitCode !== 0 && `[Exit code ${exitCode}]`;
  return {
    output: [output, ending].filter(Boolean).join('\n'),
    exitCode,
    data,
    isError: failure !== undefined,
    problem: failure?.problem,
  };
}

/** Never in the workspace unless its path says so, which is where Windows would look first. */
async function locate(program: string, cwd: string, env: Environment): Promise<string> {
  const stems = /[/\\]/.test(program)
    ? [resolve(cwd, program)]
    : pathFolders(env).map((folder) => join(folder, program));
  const path = await firstProgram(stems.flatMap((stem) => programFiles(stem)));
  if (!path) throw new UserError('node.noProgram', { program });
  return path;
}

/** `may_fail` covers only a program that ran to its own end. */
function failureOf(
  { program, seconds, may_fail }: Args,
  { end, startFailure = '' }: Job,
  said: string,
): UserError | undefined {
  if (!end) return new UserError('node.notStarted', { program, detail: startFailure });
  if (end.timedOut) return new UserError('node.timedOut', { seconds });
  if (end.code === 0 || (may_fail && end.code !== null)) return undefined;

  const ending = { program, code: end.code ?? end.signal ?? '' };
  if (!said) return new UserError('node.exitedSilently', ending);

  const detail = said.length > MAX_COMPLAINT ? `…${said.slice(-MAX_COMPLAINT).toWellFormed()}` : said;
  return new UserError('node.exited', { ...ending, detail });
}
