import { basename } from 'node:path';
import type { Phrase, StringKey, Values } from '../../../resources/translations';
import type { Placement } from '../../agent/programs/placement';
import type { ProgramGate } from '../../agent/programs/program-gate';
import { ruleToFree } from '../../agent/programs/program-question';
import { errorText, problemOf } from '../../errors/user-error';
import type { ChildExit, ChildOptions } from '../../workspace/child-process';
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

/** What programs print when the sandbox keeps a file or a service from them. */
const HINDERED =
  /read-only file system|permission denied|operation not permitted|no such file|command not found|\bE(ROFS|ACCES|PERM|NOENT)\b|connection refused|d-?bus/i;

/** A hook that has failed may still have said something, but never that a call may run. */
export interface HookRun extends HookAnswer {
  failure?: Phrase;
}

/** Runs one hook to its end, where it has been placed. It throws only when it is stopped. */
export async function runHook(
  hook: RunnableHook,
  placement: Placement,
  { programs, input, signal }: Pick<ChildOptions, 'input' | 'signal'> & { programs: ProgramGate },
): Promise<HookRun> {
  const printed = { stdout: '', stderr: '' };
  const cut = new AbortController();
  let whyCut: HookRun | undefined;
  const stop = (): void => cut.abort();
  const fail = (run: HookRun): void => {
    whyCut ??= run;
    stop();
  };

  const onOutput: ChildOptions['onOutput'] = (text, stream) => {
    if (printed[stream].length > MAX_PRINTED_MEGABYTES * 1_000_000)
      fail(failed('hook.tooMuchOutput', { limit: MAX_PRINTED_MEGABYTES }));
    else printed[stream] += text;
  };

  signal.throwIfAborted();
  if (placement.where === 'unapproved')
    return failed('hook.notApproved', { rule: ruleToFree(placement.program.id) });

  signal.addEventListener('abort', stop);
  try {
    const options = { input, signal: cut.signal, timeoutMs: hook.timeout * 1000, onOutput };
    const exit = await programs.run(placement, options, () => fail(failed('hook.stoppedForChange', {})));
    signal.throwIfAborted();

    if (whyCut) return whyCut;
    if (exit.timedOut) return failed('hook.timedOut', { seconds: hook.timeout });

    const stderr = printed.stderr.trim();
    const run = outcomeOf(hook, exit, printed.stdout, stderr);
    return placement.where === 'sandbox' ? unlessHindered(run, stderr, exit.refusedHosts) : run;
  } catch (error) {
    signal.throwIfAborted();
    return whyCut ?? failed('hook.notStarted', { detail: errorText(error) });
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

/** A script goes on after a step that the sandbox has stopped, and may then pass what it would have blocked. */
function unlessHindered(run: HookRun, stderr: string, refusedHosts: string[]): HookRun {
  const complaints = [...stderr.split('\n').filter((line) => HINDERED.test(line)), ...refusedHosts];
  if (complaints.length === 0 || run.failure) return run;

  const failure = failed('hook.hindered', { detail: complaints.join('\n') });
  return run.decision === 'block' || run.stopReason !== undefined
    ? { ...run, ...failure }
    : { message: run.message, context: run.context, ...failure };
}

function outcomeOf(hook: RunnableHook, { code, signal }: ChildExit, stdout: string, stderr: string): HookRun {
  let run: HookRun;
  try {
    run = readAnswer(hook.event, stdout);
  } catch (error) {
    run = { failure: problemOf(error).message };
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
