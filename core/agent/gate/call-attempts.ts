import { setTimeout as delay } from 'node:timers/promises';
import { phrase } from '../../../resources/translations';
import { errorCode } from '../../errors/user-error';
import type { ToolResult } from '../../tools/tool';
import { notify, type Turn } from '../feature';
import type { Candidate } from './gate';

/** A stopped tool gets this long to return what it has. Then the turn ends without it. */
const STOP_GRACE_MS = 2000;

/** The waits before the second and the third attempt. */
const RETRY_DELAYS_MS = [100, 1000];

/** Faults of the system or the network that tend to pass. */
const TRANSIENT =
  /^(EAGAIN|EBUSY|EMFILE|ENFILE|EINTR|ETXTBSY|ESTALE|ETIMEDOUT|ECONNRESET|EPIPE|EAI_AGAIN|UND_ERR_(SOCKET|\w+_TIMEOUT))$/;

/** Runs a call that has been cleared: again if its tool says that is safe, and never past a Stop. */
export function attempt(turn: Turn, { tool, args, context }: Candidate): Promise<ToolResult> {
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
