import { setTimeout as delay } from 'node:timers/promises';
import { phrase } from '../../../resources/translations';
import { errorCode } from '../../errors/user-error';
import { lastingOf } from '../../permissions/cover';
import { changesNothing } from '../../permissions/effects';
import type { CallOutcome, Permit } from '../../session/events';
import type { ToolResult } from '../../tools/tool';
import type { RunningCall } from '../call-hooks';
import type { Feature } from '../feature';
import { notify, type Turn } from '../turn';
import { progressLog } from './call-progress';
import { resultOf, type CallResult, type ToolCall } from './tool-call';

/** A stopped tool gets this long to return what it has. Then the turn ends without it. */
const STOP_GRACE_MS = 2000;

/** The waits before the second and the third attempt. */
const RETRY_DELAYS_MS = [100, 1000];

/** Faults of the system or the network that tend to pass. */
const TRANSIENT =
  /^(EAGAIN|EBUSY|EMFILE|ENFILE|EINTR|ETXTBSY|ESTALE|ETIMEDOUT|ECONNRESET|EPIPE|EAI_AGAIN|UND_ERR_(SOCKET|\w+_TIMEOUT))$/;

/** Runs an approved call between the features' hooks, and turns any failure into its result. */
export async function execute(
  turn: Turn,
  call: ToolCall,
  permit: Permit,
  scope: Pick<RunningCall, 'effects' | 'touches' | 'folders' | 'isSandboxed' | 'readOnly'>,
  features: Feature[],
): Promise<CallResult> {
  const { session, signal } = turn;
  const { ids } = call.context;
  if (signal.aborted) return { outcome: 'not-started', output: 'Not started: the user stopped the turn.' };

  // After a crash, only this event tells a call that may have had effects from one that had none.
  const hasSideEffects = !scope.touches.every(changesNothing);
  session.log.append({ type: 'call.started', ...ids, permit, lasting: lastingOf(scope.touches) });
  if (hasSideEffects) await session.log.sync();

  const afterwards: (() => Promise<void>)[] = [];
  const { report, stop } = progressLog(turn, ids);
  call.context.progress = report;
  let start = performance.now();

  const run = async (): Promise<ToolResult> => {
    const isApproved = permit.by === 'user' || permit.mode === 'bypass';
    const running = { ...scope, ids, card: call.card, isApproved, progress: report };

    for (const feature of hasSideEffects ? features : []) {
      const finish = await feature.aroundEffects?.(turn, running);
      if (finish) afterwards.unshift(finish);
    }
    start = performance.now();
    return attempt(turn, call);
  };
  const finished = await run()
    .finally(stop)
    .then(
      (result): CallResult => ({ ...result, outcome: outcomeOf(result) }),
      (error: unknown): CallResult => (signal.aborted ? { outcome: 'error', output: '' } : resultOf(error)),
    );

  const durationMs = Math.round(performance.now() - start);
  try {
    for (const feature of features) await feature.afterRun?.(turn, { ...call, ids }, finished);
  } finally {
    for (const finish of afterwards) await finish();
  }

  if (!signal.aborted || finished.outcome === 'ok') return { ...finished, durationMs };
  return {
    outcome: 'stopped',
    output: `${finished.output}\n[Stopped before it finished.]`.trimStart(),
    durationMs,
  };
}

function outcomeOf({ isError, isStopped }: ToolResult): CallOutcome {
  if (isStopped) return 'stopped';
  return isError ? 'error' : 'ok';
}

/** Runs the tool, and retries a transient fault if the tool says that this is safe. */
function attempt(turn: Turn, { tool, args, context }: ToolCall): Promise<ToolResult> {
  const run = async (delays: number[]): Promise<ToolResult> => {
    try {
      return await tool.run(args, context);
    } catch (error) {
      const [wait, ...later] = delays;
      const code = transientCode(error);
      if (wait === undefined || code === undefined) throw error;

      await delay(wait, undefined, { signal: turn.signal });
      notify(turn, 'info', phrase('notice.toolRetried', { tool: tool.name, code }));
      return run(later);
    }
  };
  return unlessAbandoned(() => run(tool.isRetryable ? RETRY_DELAYS_MS : []), turn.signal);
}

function transientCode(error: unknown): string | undefined {
  const codes = [error, error instanceof Error && error.cause].map(errorCode);
  return codes.find((code) => code !== undefined && TRANSIENT.test(code));
}

/** Stop must work even on a tool that ignores its signal. */
async function unlessAbandoned<T>(work: () => Promise<T>, signal: AbortSignal): Promise<T> {
  const done = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  const abandoned = new Promise<never>((_, reject) => {
    const wait = (): void => void (timer = setTimeout(() => reject(signal.reason), STOP_GRACE_MS));
    if (signal.aborted) wait();
    else signal.addEventListener('abort', wait, { signal: done.signal });
  });

  try {
    return await Promise.race([work(), abandoned]);
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}
