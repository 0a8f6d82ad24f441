import { screen, systemPreferences } from 'electron';
import { z } from 'zod';
import { UserError } from '../../../core/errors/user-error';
import { defineTool, ToolError, type Tool, type ToolContext } from '../../../core/tools/tool';
import { phrase, type Phrase } from '../../../resources/translations';
import { BoundedText } from '../../../core/workspace/bounded-text';
import { runChild } from '../../../core/workspace/child-process';
import { inputOf, schema, type Args } from './computer-input';
import { screenshotSize } from './geometry';
import { appleScriptCommand, inputCommand, type Command } from './input-commands';
import type { StepAside } from './step-aside';

export function computer(aside: StepAside): Tool {
  const reason = phrase('reason.drivesScreen');

  return defineTool({
    name: 'computer',
    description:
      "Use the user's mouse and keyboard: move, click, drag, scroll, type or press a key. x and y are pixels of a screenshot. Click a field before typing in it.",
    schema,
    label: phrase('tool.computer'),
    subject: ({ action, x, y, text, key }) => `${action} ${text ?? key ?? `${x}, ${y}`}`,
    effects: ({ action }) => ({ question: reason, action: { target: action, reason } }),

    async preview(args) {
      const display = screen.getPrimaryDisplay();
      const basis = JSON.stringify(inputOf(args, display, process.platform));
      return { basis, summary: [summaryOf(args, screenshotSize(display))] };
    },

    async run(args, context) {
      // Without this right, macOS drops the input and reports no error. Asking for it opens the system's prompt.
      if (process.platform === 'darwin' && !systemPreferences.isTrustedAccessibilityClient(true))
        throw new UserError('desktop.noAccessibility');

      const input = inputOf(args, screen.getPrimaryDisplay(), process.platform);
      const command = inputCommand(input, process.platform, context.env);

      // Cut short, a drag or a key would stay held down. All but typing are over in a moment.
      const toItsEnd = new AbortController().signal;
      await aside(context.signal, (signal) =>
        runProgram(command, context, input.action === 'type' ? signal : toItsEnd),
      );
      return { output: 'Done. Take a screenshot to see what came of it.' };
    },
  });
}

export function appleScript(aside: StepAside): Tool {
  const reason = phrase('reason.appleScript');

  return defineTool({
    name: 'applescript',
    description: 'Run an AppleScript, to read from or control apps on this Mac.',
    schema: z.object({ script: z.string().min(1).max(100_000) }),
    label: phrase('tool.applescript'),
    view: 'terminal',
    subject: ({ script }) => script,
    effects: ({ script }) => ({ question: reason, action: { target: script, reason } }),

    async run({ script }, context) {
      const printed = await aside(context.signal, (signal) =>
        runProgram(appleScriptCommand(script), context, signal),
      );
      return { output: printed || 'The script gave no result.' };
    },
  });
}

function summaryOf(args: Args, size: { width: number; height: number }): Phrase {
  const { action, x = 0, y = 0, to_x: toX = 0, to_y: toY = 0, text = '', key = '' } = args;
  if (action === 'type') return phrase('computer.type', { text });
  if (action === 'key') return phrase('computer.key', { key });

  const place = { x, y, ...size };
  if (action === 'drag') return phrase('computer.drag', { ...place, toX, toY });
  if (action === 'scroll') return phrase(`computer.scroll.${args.direction ?? 'down'}`, place);
  if (action === 'move') return phrase('computer.move', place);
  return phrase(`computer.click.${args.button ?? 'left'}`, { ...place, count: args.count ?? 1 });
}

const TIMEOUT_MS = 60_000;

/** Gives what it printed, and throws that if it fails. */
async function runProgram(
  { program, args, input, env }: Command,
  context: ToolContext,
  signal: AbortSignal,
): Promise<string> {
  const printed = new BoundedText(context.outputLimit);
  const { code, timedOut } = await runChild(program, args, {
    cwd: context.workspace,
    env: { ...context.env, ...env },
    signal,
    input,
    timeoutMs: TIMEOUT_MS,
    onOutput: (text) => printed.add(text),
  });

  signal.throwIfAborted();
  if (timedOut) throw new ToolError(`${program} was stopped after ${TIMEOUT_MS / 1000} s.`);
  if (code !== 0) throw new ToolError(`${program} failed (${code}). ${printed.toString()}`.trim());
  return printed.toString().trim();
}
