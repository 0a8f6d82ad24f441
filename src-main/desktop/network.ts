import { app, net } from 'electron';
import { fetchOneHop } from './one-hop';

/** Chromium's network stack knows the system's proxy and certificates, which Node's does not, and has no time limits. */
export const systemFetch: typeof fetch = (input, init) =>
  unlessAborted(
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
function unlessAborted(answer: Promise<Response>, signal?: AbortSignal | null): Promise<Response> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      reject(signal?.reason);
      answer.then((late) => late.body?.cancel()).catch(() => {});
    };
    signal?.addEventListener('abort', abort, { once: true });
    void answer.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** Chromium opens six HTTP/1.1 connections to a host, so a seventh session on a local server would wait its turn. */
export function liftConnectionLimit(): void {
  app.commandLine.appendSwitch('ignore-connections-limit', 'localhost,127.0.0.1');
}
