import { basename } from 'node:path';
import type { StringKey, Values } from '../../../resources/translations';
import { fillPlaceholders } from '../../config/variables';
import { errorText } from '../../errors/user-error';
import { runChild, type ChildExit, type ChildOptions } from '../../workspace/child-process';
import type { Shell } from '../../workspace/shell';
import { readAnswer, type HookAnswer } from './hook-answer';
import type { RunnableHook } from './hook-definitions';

/** Room for `updatedInput` with a whole file in it. A hook that prints more is stopped. */
const MAX_PRINTED_MEGABYTES = 4;

const BLOCKING_CODE = 2;

/** How Python, dash, Perl, awk and uv begin when their script is missing. They too exit with 2. */
const NO_SCRIPT =
  /^[^\n]{1,300}?: (\d+: )?(can't|cannot) open |^Can't open perl script|^error: Failed to spawn/i;

/** So does a shell that cannot parse its script, which it names. */
const BAD_SCRIPT = /^([^\n]{1,300}?): (-c: )?(line )?\d+: (syntax error|unexpected EOF)/i;

export interface HookFailure {
  key: StringKey;
  values: Values;
}

/** A hook that has failed may still have said something, but never that a call may run. */
export interface HookRun extends HookAnswer {
  failure?: HookFailure;
}

type Launch = Pick<ChildOptions, 'cwd' | 'env' | 'input' | 'signal'> & { shell: Shell };

/** Runs one hook to its end. It throws only when it is stopped. */
export async function runHook(hook: RunnableHook, { shell, signal, ...launch }: Launch): Promise<HookRun> {
  const printed = { stdout: '', stderr: '' };
  const cut = new AbortController();
  const stop = (): void => cut.abort();

  const onOutput: ChildOptions['onOutput'] = (text, stream) => {
    if (printed[stream].length > MAX_PRINTED_MEGABYTES * 1_000_000) stop();
    else printed[stream] += text;
  };

  signal.throwIfAborted();
  signal.addEventListener('abort', stop);
  try {
    const [program, args] = commandOf(hook, shell, launch.env);
    const options = { ...launch, signal: cut.signal, timeoutMs: hook.timeout * 1000, onOutput };
    const exit = await runChild(program, args, options);
    signal.throwIfAborted();

    if (cut.signal.aborted) return failed('hook.tooMuchOutput', { limit: MAX_PRINTED_MEGABYTES });
    if (exit.timedOut) return failed('hook.timedOut', { seconds: hook.timeout });
    return outcomeOf(hook, exit, printed.stdout, printed.stderr.trim());
  } catch (error) {
    signal.throwIfAborted();
    return failed('hook.notStarted', { detail: errorText(error) });
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

function commandOf({ command, args }: RunnableHook, shell: Shell, env: Launch['env']): [string, string[]] {
  if (args) return [fillPlaceholders(command, env), args.map((word) => fillPlaceholders(word, env))];

  // PowerShell would report every failure as 1, and so never a block.
  const passOnCode = '\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }';
  return [shell.program, [...shell.args, shell.kind === 'powershell' ? command + passOnCode : command]];
}

function outcomeOf(hook: RunnableHook, { code, signal }: ChildExit, stdout: string, stderr: string): HookRun {
  let run: HookRun;
  try {
    run = readAnswer(hook.event, stdout);
  } catch (error) {
    run = failed('hook.badOutput', { detail: errorText(error) });
  }
  if (code === 0) return run;

  const { message, stopReason, decision, reason } = run;
  if (code === BLOCKING_CODE && !neverRan(hook, stderr))
    return { message, stopReason, decision: 'block', reason: stderr || reason || stdout.trim() };
  if (decision === 'block' || stopReason !== undefined) return run;
  return {
    message,
    ...failed('hook.exited', { code: code ?? signal ?? '', detail: stderr || stdout.trim() }),
  };
}

function neverRan({ command, args = [] }: RunnableHook, stderr: string): boolean {
  const [, script, inline] = BAD_SCRIPT.exec(stderr) ?? [];
  if (script === undefined) return NO_SCRIPT.test(stderr);

  // A hook that checks other scripts passes their errors on, and means to block.
  return inline !== undefined || [command, ...args].some((word) => word.includes(basename(script)));
}

export function failed(key: StringKey, values: Values): HookRun {
  return { failure: { key, values } };
}
