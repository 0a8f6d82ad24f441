import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type AuthProvider,
  type FetchLike,
  type Transport,
} from '@modelcontextprotocol/client';
import type { Endpoint } from './definition';
import { MAX_MESSAGE_BYTES, MAX_MESSAGE_MEGABYTES, type Link } from './link';

/** A server that is slow to end a session must not hold up a quit. */
const FAREWELL_MS = 500;

/** The message of an answer that we make up for a request whose stream has ended without one. */
export const STREAM_ENDED = 'cairn: the stream ended';

export interface HttpParts {
  fetch: typeof fetch;
  authProvider: AuthProvider | undefined;
  link: Link;
}

export function httpTransport(kind: 'http' | 'sse', { url, headers }: Endpoint, parts: HttpParts): Transport {
  const { authProvider, link } = parts;
  const fetch = boundedFetch(parts.fetch, () => link.fail('mcp.tooLarge', { limit: MAX_MESSAGE_MEGABYTES }));
  const options = { fetch, authProvider, requestInit: { headers } };
  return kind === 'http' ? new Streamable(new URL(url), options) : new Legacy(new URL(url), options, link);
}

class Streamable extends StreamableHTTPClientTransport {
  /** The SDK would wait out the whole timeout for a server that died in the middle of a call. */
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);

    // A request that has had its answer ignores a second.
    const error = { code: INTERNAL_ERROR, message: STREAM_ENDED };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { onRequestStreamEnd, ...options });
  }

  override async close(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const patience = new Promise((resolve) => (timer = setTimeout(resolve, FAREWELL_MS)));
    await Promise.race([this.terminateSession().catch(() => {}), patience]);
    clearTimeout(timer);
    await super.close();
  }
}

class Legacy extends SSEClientTransport {
  constructor(
    url: URL,
    options: ConstructorParameters<typeof SSEClientTransport>[1],
    private readonly link: Link,
  ) {
    super(url, options);
  }

  /** The stream is the session. The SDK would open another, which the server has never greeted. */
  override async start(): Promise<void> {
    await super.start();
    const { onerror } = this;
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- a transport has only this
    this.onerror = (error) =>
      error instanceof SseError ? this.link.fail('mcp.disconnected') : onerror?.(error);
  }
}

/** A fetch whose answers break off at a message that is too large. A stream of events may hold any number. */
export function boundedFetch(send: typeof fetch, onTooLarge?: () => void): FetchLike {
  return async (url, init) => {
    const response = await send(url, init);
    if (!response.body || [204, 205, 304].includes(response.status)) return response;

    const isStream = response.headers.get('content-type')?.includes('text/event-stream');
    let bytes = 0;

    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        bytes += chunk.length;
        if (bytes > MAX_MESSAGE_BYTES) {
          onTooLarge?.();
          throw new Error(`An answer is over ${MAX_MESSAGE_MEGABYTES} MB`);
        }
        if (isStream && endsEvent(chunk)) bytes = 0;
        controller.enqueue(chunk);
      },
    });

    // Electron's fetch can lose its signal, and would then leave a stream open.
    const body = response.body.pipeThrough(counter, { signal: init?.signal ?? undefined });
    const { status, statusText, headers } = response;
    return new Response(body, { status, statusText, headers: [...headers] });
  };
}

function endsEvent({ buffer, byteOffset, length }: Uint8Array): boolean {
  const bytes = Buffer.from(buffer, byteOffset, length);
  return bytes.includes('\n\n') || bytes.includes('\n\r\n');
}
