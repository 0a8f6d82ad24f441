import { unlessAborted } from '../errors/unless-aborted';

/** Runs work with a signal that fires with `signal`, or with what `late` makes once the time is up. */
export async function withDeadline<T>(
  ms: number,
  late: () => Error,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const over = new AbortController();
  const follow = (): void => over.abort(signal?.reason);
  const timer = setTimeout(() => over.abort(late()), ms);
  signal?.addEventListener('abort', follow, { once: true });

  try {
    return await unlessAborted(work(over.signal), over.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', follow);
  }
}
