import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { setTimeout as delay } from 'node:timers/promises';
import { anthropic } from './anthropic';
import { localApi, type LocalServer } from './local-servers';
import { openai } from './openai';
import { responses } from './responses';
import { Refusal, type Dialect, type Reply } from './script';
import { checkForModel, fillerFor, REFUSALS } from './vendors';

export type { Reply } from './script';

const DIALECTS: Dialect[] = [openai, responses, anthropic];

/** How the prompts of background requests start. Such a request can come at any moment, so it has its own script. */
const BACKGROUND_PROMPTS = ['review', 'recall'].map((name) =>
  readFileSync(new URL(`../../../resources/prompts/${name}.md`, import.meta.url), 'utf8').slice(0, 40),
);

export const PROTOCOLS = DIALECTS.map(({ name }) => name);

/** Throws where a real provider of that protocol would refuse the body. */
export function checkRequest(protocol: string, json: string) {
  const body = JSON.parse(json, (_, value) => {
    if (typeof value === 'string' && !value.isWellFormed()) throw new Refusal('no low surrogate in string');
    return value;
  });
  const results = DIALECTS.find(({ name }) => name === protocol).check(body);
  checkForModel(body);
  return { body, results };
}

/** The frames that the server would stream for a reply. */
export function framesOf(protocol: string, reply: Reply, model = 'test-model', requestNumber = 1) {
  return DIALECTS.find(({ name }) => name === protocol).frames(reply, requestNumber, model);
}

export interface SeenRequest {
  protocol: string;
  path: string;
  headers: Record<string, string>;
  body: any;
  /** The body as it arrived. */
  text: string;
  /** The text of every tool result in the request, oldest first. */
  results: string[];
}

export interface ModelServerOptions {
  /** Played in order. A function sees the request, and may be given in place of the list or of one reply. */
  replies?: (Reply | ((request: SeenRequest) => Reply))[] | ((request: SeenRequest) => Reply);
  /** The script for reviews and recall. One that finds it empty is never answered, and so changes nothing. */
  background?: (Reply | ((request: SeenRequest) => Reply))[];
  /** When set, any other key gets a 401 that quotes the key, as some providers' do. */
  apiKey?: string;
  /** When set, the key belongs to several workspaces, and a request must name this one. */
  workspace?: string;
  models?: string[];
  /** What the list of models says about each, beside its id. */
  listing?: object;
  /** Makes it a server that people run themselves, with that server's own API. */
  local?: LocalServer;
  /** The path that the API is under. */
  root?: string;
  /** With these it speaks HTTPS. */
  tls?: { key: string; cert: string };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

/**
 * The one fake in the tests: a scripted model on loopback. It speaks each protocol, and refuses what
 * real providers refuse. A test that talks to it should end by checking that `refusals` is empty.
 */
export async function startModelServer({
  replies = [],
  background = [],
  apiKey,
  workspace,
  models = ['test-model'],
  listing,
  local,
  root = '/v1',
  tls,
}: ModelServerOptions = {}) {
  const queue = Array.isArray(replies) ? [...replies] : [];
  const requests: SeenRequest[] = [];
  const backgroundQueue = [...background];
  const backgroundRequests: (SeenRequest & { isClosed?: boolean })[] = [];
  const refusals: string[] = [];
  const paths: string[] = [];
  const listings: string[] = [];
  const ownApi = local && localApi(local, models[0]);

  const answer: RequestListener = async (incoming, response) => {
    const chunks = [];
    for await (const chunk of incoming) chunks.push(chunk);

    const path = new URL(incoming.url, 'http://localhost').pathname;
    const headers = incoming.headers as Record<string, string>;
    const dialect = DIALECTS.find((candidate) => root + candidate.path === path);
    const json = (status, body, extra = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...extra }).end(JSON.stringify(body));
    const fail = (status, message) => json(status, (dialect ?? openai).error(status, message));

    const text = Buffer.concat(chunks).toString();
    const isBackground = BACKGROUND_PROMPTS.some((start) => text.includes(`"${start}`));
    if (!isBackground) (path.endsWith('/models') ? listings : paths).push(path);
    const key = headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, '');
    if (apiKey && key !== apiKey) return fail(401, `Incorrect API key provided: ${key}`);
    if (workspace && headers['anthropic-workspace-id'] !== workspace) return fail(400, REFUSALS.workspace);
    const own = ownApi?.answer(path, text);
    if (own) return json(own.error ? 500 : 200, own);
    if (path === `${root}/models`)
      return json(200, { object: 'list', data: models.map((id) => ({ id, ...listing })), has_more: false });
    if (!dialect) return fail(404, `Unknown path ${path}`);

    let request: SeenRequest;
    try {
      request = {
        protocol: dialect.name,
        path,
        headers,
        text,
        ...checkRequest(dialect.name, text),
      };
      (isBackground ? backgroundRequests : requests).push(request);
    } catch (error) {
      refusals.push(error.message);
      return fail(400, error.message);
    }

    if (isBackground) response.once('close', () => Object.assign(request, { isClosed: true }));
    if (isBackground && backgroundQueue.length === 0) return;

    const script = isBackground ? backgroundQueue : queue;
    const next = isBackground || Array.isArray(replies) ? script.shift() : replies;
    if (!next) {
      refusals.push('The script has no more replies');
      return fail(400, 'The script has no more replies');
    }

    const reply = typeof next === 'function' ? next(request) : next;
    if (reply.status) {
      return json(
        reply.status,
        reply.body ?? dialect.error(reply.status, `Scripted ${reply.status}`),
        reply.headers,
      );
    }

    const frames = reply.frames ?? dialect.frames(reply, requests.length, request.body.model);
    const pauseAt = reply.fault || reply.hold ? Math.max(1, frames.length - dialect.closingFrames) : -1;
    response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });

    const filler = reply.frames ? undefined : fillerFor(dialect.name, request.body);
    let heldBack = '';

    for (const [index, frame] of frames.entries()) {
      if (index === pauseAt) {
        await reply.hold;
        if (reply.fault === 'ping') {
          const pings = setInterval(
            () => response.write(': ping\n\nevent: ping\ndata: {"type":"ping"}\n\n'),
            20,
          );
          return response.once('close', () => clearInterval(pings));
        }
        if (reply.fault === 'stall') return;
        if (reply.fault === 'end') break;
        if (reply.fault === 'reset') return response.write(': \n\n', () => response.destroy());
      }
      if (response.destroyed) return;
      if (filler !== undefined && /"(partial_json|tool_calls)":/.test(frame as string)) {
        heldBack += frame as string;
        response.write(filler);
      } else {
        if (heldBack) response.write(heldBack);
        heldBack = '';
        response.write(frame);
      }
      if (reply.frameDelayMs) await delay(reply.frameDelayMs);
    }
    response.end();
  };

  const server = tls ? createSecureServer(tls, answer) : createServer(answer);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as { port: number }).port}`;

  return {
    origin,
    url: origin + root,
    requests,
    backgroundRequests,
    refusals,
    /** Of every other request, also those that were refused. */
    paths,
    /** The path of each request for the list of models. */
    listings,
    local: ownApi,
    /** Adds to the script. */
    play: (...more: typeof queue) => queue.push(...more),
    playInBackground: (...more: typeof queue) => backgroundQueue.push(...more),
    /** The variables that point Cairn at this server. */
    env: (protocol = 'openai') => ({
      CAIRN_BASE_URL: origin + root,
      CAIRN_PROTOCOL: protocol,
      CAIRN_MODEL: models[0],
      CAIRN_API_KEY: apiKey ?? 'sk-test-0123456789',
    }),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
