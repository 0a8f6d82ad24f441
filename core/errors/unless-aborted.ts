/** Stops waiting for work that others may still want, or that cannot be stopped. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { once: true });

    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}
