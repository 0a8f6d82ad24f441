import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { errorText, UserError } from '../errors/user-error';
import type { ShellChanges } from './shell/snapshot';
import type { Job } from './shell/job';
import { existingFolder, type ShellState } from './shell/shell-state';
import type { Shells } from './shell/shells';
import { defineTool, ToolError, type Tool, type ToolContext } from './tool';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 3_600_000;

/** Anything longer is a file, and belongs in one. */
const MAX_COMMAND_LENGTH = 40_000;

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
      'Run a shell command, with no stdin. The folder and exported variables carry over; & jobs do not.',
    schema,
    isListed: true,
    label: phrase('tool.bash'),
    view: 'terminal',
    subject: ({ command }) => command,
    purposeArgument: 'description',

    effects: ({ command, outside_sandbox, run_in_background }, workspace, session) => ({
      command: {
        line: command,
        cwd: shells.folderOf(session, workspace),
        dialect: shells.dialect,
        leavesSandbox: outside_sandbox,
        isBackground: run_in_background,
      },
    }),

    activity({ command }) {
      const rest = command.replace(SLEEP, '');
      return rest === command ? undefined : { kind: 'wait', on: rest };
    },

    async run({ command: line, timeout, run_in_background }, context) {
      const { session, workspace, signal } = context;
      const state = shells.stateOf(session);
      await refuseIfFolderHasGone(state, workspace);
      signal.throwIfAborted();

      if (run_in_background) {
        const { identity } = shells.start({ line, isTask: true, timeoutMs: timeout }, context);
        return {
          output: `Started task ${identity.id}. Read it with task_output, and end it with task_stop.`,
        };
      }

      const job = shells.start({ line, isTask: false, timeoutMs: timeout ?? DEFAULT_TIMEOUT_MS }, context);
      const stop = (): void => void job.stop();
      signal.addEventListener('abort', stop);
      await job.ended;
      signal.removeEventListener('abort', stop);

      await refuseIfSandboxLacksFolder(job, state, workspace);

      const note = await carryOver(job.end?.changes, state, context).catch(
        (error: unknown) => `[The folder and variables could not be saved: ${errorText(error)}]`,
      );
      return {
        output: [job.output.take(), ...job.failureNotes, note].filter(Boolean).join('\n'),
        isError: job.status !== 'ok',
        exitCode: job.status === 'stopped' || job.end?.timedOut ? undefined : (job.end?.code ?? undefined),
      };
    },
  });
}

/** The command was written and judged for that folder. In another, `rm *` would mean something else. */
async function refuseIfFolderHasGone(state: ShellState, workspace: string): Promise<void> {
  const folder = state.folderIn(workspace);
  if ((await existingFolder(folder)) === folder) return;

  await state.moveTo(workspace, workspace);
  throw new ToolError(`Not run, because ${folder} has gone. The working folder is now ${workspace}.`);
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
  throw new ToolError(
    `Not run, because the sandbox hides ${folder}. The working folder is now ${workspace}.`,
  );
}

/** Keeps what a command changed for the next, and gives a note if that will start elsewhere. */
async function carryOver(
  changes: ShellChanges | undefined,
  state: ShellState,
  { workspace, confine, hideKeys }: ToolContext,
): Promise<string | undefined> {
  if (!changes) return undefined;
  await state.setVariables(changes.variables, confine !== undefined, hideKeys);

  const reached = await existingFolder(changes.folder);
  const folder = reached ?? workspace;

  // A folder in the sandbox's own /tmp is not there for the next command, and the model must know that.
  if (reached === state.folderIn(workspace)) return undefined;

  await state.moveTo(folder, workspace);
  return `[The working folder is now ${folder}]`;
}
