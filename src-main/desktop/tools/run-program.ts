import { ToolError, type ToolContext } from '../../../core/tools/tool';
import { BoundedText } from '../../../core/workspace/bounded-text';
import { runChild } from '../../../core/workspace/child-process';
import type { Command } from './input-commands';

const TIMEOUT_MS = 60_000;

/** Gives what it printed, and throws that if it fails. */
export async function runProgram(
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
