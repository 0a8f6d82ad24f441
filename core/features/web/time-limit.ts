import { unlessAborted } from '../../errors/unless-aborted';
import { ToolError, type ToolContext } from '../../tools/tool';

const TICK_MS = 100;

/** Gives `work` a signal for Stop and for the limit. The clock stands still while the user is asked about a host. */
export async function withinTime<T>(
  limitMs: number,
  complaint: string,
  { signal: stop, hosts }: Pick<ToolContext, 'signal' | 'hosts'>,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  stop.throwIfAborted();
  const ended = new AbortController();
  const onStop = (): void => ended.abort(stop.reason);
  stop.addEventListener('abort', onStop);

  let leftMs = limitMs;
  const clock = setInterval(() => {
    if (!hosts.isAsking()) leftMs -= TICK_MS;
    if (leftMs <= 0) ended.abort(new ToolError(complaint));
  }, TICK_MS);

  try {
    return await unlessAborted(work(ended.signal), ended.signal);
  } finally {
    clearInterval(clock);
    stop.removeEventListener('abort', onStop);
  }
}
