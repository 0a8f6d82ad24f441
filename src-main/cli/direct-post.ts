import type { Agent, ClientRequest, IncomingMessage } from 'node:http';
import { finished, pipeline, type Readable } from 'node:stream';

/** As long as `fetch` gives a connection. */
const CONNECT_MS = 10_000;

/** Many servers close an idle connection after 5 s without saying so, and a request that crosses the close fails. */
const IDLE_MS = 4000;

/** By protocol. Node's global ones can be set to use a proxy, also for loopback. */
const agents: Record<string, Agent> = {};

const WITHOUT_BODY = [204, 205, 304];

type Post = RequestInit & { body: Uint8Array };

/** What a request to a model is: bytes that go to one place. */
export function isPlainPost(init: RequestInit | undefined): init is Post {
  return init?.method === 'POST' && init.redirect === 'manual' && init.body instanceof Uint8Array;
}

/** `fetch` for just that, on Node's own client. It loads in a tenth of undici's time, and copies no body. */
export async function directPost(url: URL, { headers, body, signal }: Post): Promise<Response> {
  const client = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const agent = (agents[url.protocol] ??= new client.Agent({ keepAlive: true, timeout: IDLE_MS }));

  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    const sent = client.request(url, {
      agent,
      method: 'POST',
      headers: { ...Object.fromEntries(new Headers(headers)), 'content-length': body.length },
      signal: signal ?? undefined,
    });
    limitConnecting(sent);
    sent.on('response', resolve).on('error', reject).end(body);
  });

  const { statusCode: status = 0, headersDistinct } = answer;
  const content = WITHOUT_BODY.includes(status) ? void answer.resume() : streamOf(await decoded(answer));
  const given = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(', '),
  ]);
  return new Response(content, { status, headers: given });
}

function limitConnecting(request: ClientRequest): void {
  request.once('socket', (socket) => {
    if (!socket.connecting) return;

    const timer = setTimeout(() => request.destroy(new Error('ETIMEDOUT while connecting')), CONNECT_MS);
    const stop = (): void => clearTimeout(timer);
    socket.once(request.protocol === 'https:' ? 'secureConnect' : 'connect', stop).once('close', stop);
  });
}

/** We ask for no compression, and some gateways compress all the same. */
async function decoded(answer: IncomingMessage): Promise<Readable> {
  const encoding = answer.headers['content-encoding']?.toLowerCase() ?? '';
  if (!['gzip', 'deflate', 'br'].includes(encoding)) return answer;

  const { createBrotliDecompress, createUnzip } = await import('node:zlib');
  // Whoever reads the result is told of a failure.
  return pipeline(answer, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => {});
}

/** After a cancel, `Readable.toWeb` still hands over what a decompressor holds, and that error ends the process. */
function streamOf(source: Readable): ReadableStream<Uint8Array> {
  let isCancelled = false;

  return new ReadableStream<Uint8Array>(
    {
      start(controller) {
        source.on('data', (chunk: Buffer) => {
          if (isCancelled) return;
          controller.enqueue(chunk);
          if ((controller.desiredSize ?? 0) <= 0) source.pause();
        });
        finished(source, (error) => {
          if (error) controller.error(error);
          else if (!isCancelled) controller.close();
        });
      },
      pull: () => void source.resume(),
      cancel() {
        isCancelled = true;
        source.destroy();
      },
    },
    new ByteLengthQueuingStrategy({ highWaterMark: source.readableHighWaterMark }),
  );
}
