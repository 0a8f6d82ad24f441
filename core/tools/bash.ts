import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { BoundedText } from '../workspace/bounded-text';
import { runChild, type ChildExit } from '../workspace/child-process';
import { findShell } from '../workspace/shell';
import { defineTool } from './tool';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 3_600_000;

/** Linux refuses a single argument past 128 KB, and a character can take three bytes. */
const MAX_COMMAND_LENGTH = 40_000;

export const bash = defineTool({
  name: 'bash',
  description: 'Run a shell command in the working folder, with no stdin. Whatever it starts ends with it.',
  schema: z.object({
    command: z.string().trim().min(1).max(MAX_COMMAND_LENGTH),
    timeout: z
      .int()
      .min(1)
      .max(MAX_TIMEOUT_MS)
      .optional()
      .describe(`Milliseconds (default ${DEFAULT_TIMEOUT_MS})`),
  }),
  isListed: true,
  label: phrase('tool.bash'),
  view: 'terminal',
  subject: ({ command }) => command,
  effects: ({ command }, workspace) => ({ command: { line: command, cwd: workspace, dialect: 'bash' } }),

  async run({ command, timeout = DEFAULT_TIMEOUT_MS }, { workspace, env, signal }) {
    const shell = findShell(env);
    const output = new BoundedText();

    const exit = await runChild(shell.program, [...shell.args, command], {
      cwd: workspace,
      env,
      signal,
      timeoutMs: timeout,
      onOutput: (text) => output.add(text),
    });

    const failure = describeFailure(exit, timeout);
    return {
      output: [output.toString().trimEnd(), failure].filter(Boolean).join('\n'),
      isError: failure !== undefined,
    };
  },
});

function describeFailure({ code, signal, timedOut }: ChildExit, timeout: number): string | undefined {
  if (timedOut) return `[Timed out after ${timeout} ms. Pass a longer timeout if it needs one.]`;
  if (signal) return `[Ended by ${signal}]`;
  return code === 0 ? undefined : `[Exit code ${code}]`;
}
