import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { errorText, UserError } from '../errors/user-error';
import { isInside } from '../files/real-path';
import { quoted } from '../permissions/rules';
import { clip } from '../workspace/bounded-text';
import { respelling } from './path-spelling';
import type { ShellChanges } from './shell/snapshot';
import type { Job } from './shell/job';
import { existingFolder, type ShellState } from './shell/shell-state';
import type { Shells } from './shell/shells';
import { awaitStartUp } from './shell/start-up';
import { defineTool, resolvePath, ToolError, type Tool, type ToolContext } from './tool';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 3_600_000;

/** Anything longer is a file, and belongs in one. */
const MAX_COMMAND_LENGTH = 40_000;

/** The first is given to every command in a virtualenv, and nobody misses the second. */
const VIRTUALENV_FUNCTIONS = ['deactivate', 'pydoc'];
const MAX_FUNCTIONS_TEXT = 100;

const SLEEP = /(?<=^|[;&\n] ?)(?:sleep|start-sleep(?: -\w+)?) [\d.]+[smh]?/gi;

const schema = z.object({
  command: z
    .string()
    .trim()
    .min(1)
    .max(MAX_COMMAND_LENGTH)
    // A shell would drop it, and so run something other than what the gate has read.
    .refine((line) => !line.includes('\0'), 'A command cannot hold a zero byte'),
  description: z.string().optional().describe('What it is for, in one plain sentence for the user'),
  cwd: z.string().min(1).optional().describe('The folder for this one command'),
  timeout: z
    .int()
    .min(1)
    .max(MAX_TIMEOUT_MS)
    .optional()
    .describe(`Milliseconds (default ${DEFAULT_TIMEOUT_MS})`),
  run_in_background: z.boolean().optional().describe('For servers and watchers'),
  outside_sandbox: z.boolean().optional().describe('Only after the sandbox blocked it'),
});

/** A line as the tool would take it. */
export function checkedLine(line: string): string {
  const checked = schema.shape.command.safeParse(line).data;
  if (checked === undefined)
    throw new UserError('error.badCommand', { limit: MAX_COMMAND_LENGTH }, 'settings');
  return checked;
}

export function bash(shells: Shells): Tool {
  return defineTool({
    name: 'bash',
    description:
      'Run a shell command, with no stdin. cd and exported variables last for later commands; & jobs do not.',
    schema,
    isListed: true,
    label: phrase('tool.bash'),
    view: 'terminal',
    respell: respelling('cwd'),
    subject: ({ command, cwd }) => (cwd ? `cd ${quoted(cwd)} && ${command}` : command),
    purposeArgument: 'description',

    effects: ({ command, cwd, outside_sandbox, run_in_background }, workspace, session) => ({
      command: {
        line: command,
        cwd: cwd ? resolvePath(workspace, cwd) : shells.folderOf(session, workspace),
        isCwdChosen: cwd ? true : undefined,
        dialect: shells.dialect,
        leavesSandbox: outside_sandbox,
        isBackground: run_in_background,
      },
    }),

    preview: async ({ cwd }, { workspace }) => ({
      basis: '',
      summary: cwd ? [phrase('approval.runsIn', { path: resolvePath(workspace, cwd) })] : undefined,
    }),

    activity({ command }) {
      const rest = command.replace(SLEEP, '');
      return rest === command ? undefined : { kind: 'wait', on: rest };
    },

    async run({ command: line, cwd: chosen, timeout, run_in_background }, context) {
      const { session, workspace, signal } = context;
      const state = shells.stateOf(session);
      const cwd = chosen && resolvePath(workspace, chosen);
      if (!cwd) await refuseIfFolderHasGone(state, workspace);
      else if (!context.confine || !cwd.startsWith('/tmp/') || isInside(workspace, cwd))
        await requireFolder(cwd, workspace);
      signal.throwIfAborted();

      if (run_in_background) {
        const task = shells.start({ line, cwd, isTask: true, timeoutMs: timeout }, context);
        const ports = await awaitStartUp(task, () => shells.portsOf(session.id, task), signal);
        const { id } = task.identity;

        const head =
          task.status === 'running'
            ? `Started task ${id}.${ports.length > 0 ? ` It listens on port ${ports.join(', ')}.` : ''} Read more with task_output {"id", "wait"}, and end it with task_stop {"id"}.`
            : `Started task ${id}, and it has already ended.`;
        const output = [head, task.output.take(), ...task.notes].filter(Boolean).join('\n');
        return { output, isError: task.status === 'error' };
      }

      const job = shells.start(
        { line, cwd, isTask: false, timeoutMs: timeout ?? DEFAULT_TIMEOUT_MS },
        context,
      );
      const stop = (): void => void job.stop();
      signal.addEventListener('abort', stop);
      await job.ended;
      signal.removeEventListener('abort', stop);

      if (!cwd) await refuseIfSandboxLacksFolder(job, state, workspace);

      const note = await carryOver(job.end?.changes, state, context, !cwd).catch(
        (error: unknown) => `[The folder and variables could not be saved: ${errorText(error)}]`,
      );
      return {
        output: [job.output.take(), ...job.notes, lostFunctions(job.end?.changes), note]
          .filter(Boolean)
          .join('\n'),
        isError: job.status !== 'ok',
        pipeCode: job.pipeCode,
        exitCode: job.status === 'stopped' || job.end?.timedOut ? undefined : (job.end?.code ?? undefined),
      };
    },
  });
}

async function requireFolder(path: string, workspace: string): Promise<void> {
  if (!(await existingFolder(path)))
    throw new ToolError(`Not run, because ${path} is not a folder. cwd starts from ${workspace}.`);
}

function lostFunctions(changes: ShellChanges | undefined): string | undefined {
  const names = changes?.functions.filter((name) => !VIRTUALENV_FUNCTIONS.includes(name)) ?? [];
  if (names.length === 0) return undefined;
  return `[Functions and aliases do not last, so define or source them again when needed: ${clip(names.join(', '), MAX_FUNCTIONS_TEXT)}]`;
}

/** The command was written and judged for that folder. In another, `rm *` would mean something else. */
async function refuseIfFolderHasGone(state: ShellState, workspace: string): Promise<void> {
  const folder = state.folderIn(workspace);
  if ((await existingFolder(folder)) === folder) return;

  await state.moveTo(workspace, workspace);
  throw new ToolError(`Not run, because ${folder} has gone. The shell is back in ${workspace}.`);
}

/** The sandbox hides the machine's /tmp. No command could start there, not even one that leaves it. */
async function refuseIfSandboxLacksFolder(
  { end, output }: Job,
  state: ShellState,
  workspace: string,
): Promise<void> {
  const folder = state.folderIn(workspace);
  if (!end?.sandbox || end.changes || !output.tail.startsWith(`bwrap: Can't chdir to ${folder}:`)) return;

  await state.moveTo(workspace, workspace);
  throw new ToolError(`Not run, because the sandbox hides ${folder}. The shell is back in ${workspace}.`);
}

/** Keeps what a command changed for the next, and gives a note if that will start elsewhere. */
async function carryOver(
  changes: ShellChanges | undefined,
  state: ShellState,
  { workspace, confine, hideKeys }: ToolContext,
  keepsFolder: boolean,
): Promise<string | undefined> {
  if (!changes) return undefined;
  await state.setVariables(changes.variables, confine !== undefined, hideKeys);
  if (!keepsFolder) return undefined;

  const reached = await existingFolder(changes.folder);
  const folder = reached ?? workspace;

  // A folder in the sandbox's own /tmp is not there for the next command, and the model must know that.
  if (reached === state.folderIn(workspace)) return undefined;

  await state.moveTo(folder, workspace);
  if (folder === workspace) return `[The shell is back in ${folder}]`;
  return `[The shell is now in ${folder}. Paths in other tools still start from ${workspace}]`;
}
