import type { Readable } from 'node:stream';
import { net, type IncomingMessage } from 'electron';

const WITHOUT_BODY = new Set([204, 205, 304]);

/** A fetch with `redirect: 'manual'`, where `net.fetch` fails instead of giving the redirect. */
export async function fetchOneHop(input: string | URL | Request, init: RequestInit): Promise<Response> {
  const wanted = new Request(input, init);
  const body = wanted.body ? Buffer.from(await wanted.arrayBuffer()) : undefined;
  const signal = init.signal ?? wanted.signal;
  signal.throwIfAborted();

  const { url, method } = wanted;
  const request = net.request({ url, method, redirect: 'manual', credentials: 'omit', cache: 'no-store' });
  for (const [name, value] of wanted.headers) request.setHeader(name, value);

  return new Promise((resolve, reject) => {
    let stream: Readable | undefined;
    const stop = (): void => {
      signal.removeEventListener('abort', stop);
      stream?.destroy(signal.reason);
      request.abort();
    };
    const fail = (error: unknown): void => {
      reject(error);
      stop();
    };
    const answer = (make: () => Response): void => {
      try {
        resolve(make());
      } catch (error) {
        // A status that no `Response` can have must not become an uncaught error in the app.
        fail(error);
      }
    };

    signal.addEventListener('abort', stop);
    request.on('error', fail).on('abort', () => reject(signal.reason));

    request.on('redirect', (status, _method, location, headers) => {
      answer(() => new Response(null, { status, headers: headersOf({ ...headers, location }) }));
      stop();
    });

    request.on('response', (response) => {
      const { statusCode: status } = response;
      const source = (response as IncomingMessage & Readable).on('error', () => {});
      stream = source;
      source.once('close', stop);

      const content = WITHOUT_BODY.has(status) ? null : streamOf(source);
      if (!content) source.resume();
      answer(() => new Response(content, { status, headers: headersOf(response.headers) }));
    });
    request.end(body);
  });
}

/** It reads only as fast as it is read, so an endless body fills no memory. */
function streamOf(source: Readable): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Buffer, undefined> = source[Symbol.asyncIterator]();

  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void source.destroy(),
  });
}

/** Electron reads a header as UTF-8, and `Headers` takes only single bytes. */
function headersOf(given: Record<string, string | string[]>): Headers {
  const headers = new Headers();
  for (const [name, values] of Object.entries(given)) {
    const all = [values].flat().map((value) => Buffer.from(value).toString('latin1'));
    if (name.toLowerCase() === 'location') headers.set(name, all[0] ?? '');
    else for (const value of all) headers.append(name, value);
  }
  return headers;
}
