import { net } from 'electron';
import { unlessAborted } from '../../core/errors/unless-aborted';
import { fetchOneHop } from './one-hop';

/** Chromium's network stack knows the system's proxy and certificates, which Node's does not, and has no time limits. */
export const systemFetch: typeof fetch = (input, init) =>
  abortable(
    init?.redirect === 'manual'
      ? fetchOneHop(input, init)
      : net.fetch(input instanceof URL ? input.href : input, {
          ...init,
          credentials: 'omit',
          cache: 'no-store',
        }),
    init?.signal,
  );

/** `net.fetch` can lose its signal to the garbage collector, and Stop and Quit would then wait for a silent server. */
function abortable(answer: Promise<Response>, signal?: AbortSignal | null): Promise<Response> {
  return unlessAborted(answer, signal ?? undefined).catch((error: unknown) => {
    answer.then((late) => late.body?.cancel()).catch(() => {});
    throw error;
  });
}
