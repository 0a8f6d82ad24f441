import { once } from 'node:events';
import Ajv from 'ajv/dist/2020';
import { createParser } from 'eventsource-parser';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { startServer } from '../../src-main/server/server';
import { startEngine, until, type Options } from './engine';

const ajv = new Ajv({ strict: false, validateFormats: false });

/** A program's view of a server. Each answer is checked against the server's own OpenAPI document. */
export function apiClient(address: string) {
  const { origin, searchParams } = new URL(address);
  const token = searchParams.get('token');
  const headers = { authorization: `Bearer ${token}` };
  let document: Promise<any>;
  const openApi = () =>
    (document ??= fetch(`${origin}/api/openapi.json`, { headers }).then((response) => response.json()));

  const request = async (line: string, body?: unknown): Promise<{ status: number; body: any }> => {
    const [method, path] = line.split(' ');
    const sent = typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await fetch(`${origin}/api${path}`, { method, headers, body: sent });
    const { status } = response;
    const answer = status === 204 ? undefined : await response.json();

    const { paths, components } = await openApi();
    const fits = (each: string) =>
      new RegExp(`^${each.replaceAll(/\{\w+\}/g, '[^/]+')}$`).test(`/api${path.split('?')[0]}`);
    const promised =
      response.ok && paths[Object.keys(paths).find(fits)][method.toLowerCase()].responses[status];
    if (status === 204) expect(promised).toBeDefined();
    else check(promised ? promised.content['application/json'].schema : components.schemas.Error, answer);
    return { status, body: answer };
  };

  /** The body of a request that must succeed. */
  const ask = async (line: string, body?: unknown) => {
    const answer = await request(line, body);
    expect(answer.body?.error).toBeUndefined();
    return answer.body;
  };

  /** `onEvent` runs as each arrives, and may close the stream. */
  const listen = async (id: string, { after = 0, over = 'sse', onEvent = (_event: any) => {} } = {}) => {
    const stream = {
      events: [] as any[],
      isOpen: true,
      close: () => {},
      numbered: () => stream.events.filter((event) => 'seq' in event),
      next: (wanted: (event: any) => unknown) => until(() => stream.events.find(wanted)),
    };
    const take = (json: string) => {
      if (!stream.isOpen) return;
      stream.events.push(JSON.parse(json));
      onEvent(stream.events.at(-1));
    };
    const url = `${origin}/api/sessions/${id}/events`;
    const left = new AbortController();
    const ended = () => (stream.isOpen = false);
    stream.close = () => (ended(), left.abort());
    onTestFinished(stream.close);

    if (over === 'ws') {
      const socket = new WebSocket(
        `${url.replace('http', 'ws')}?after=${after}&token=${encodeURIComponent(token)}`,
      );
      socket.on('message', (frame: Buffer) => take(frame.toString())).on('close', ended);
      await once(socket, 'open');
      left.signal.addEventListener('abort', () => socket.terminate());
      return stream;
    }

    const response = await fetch(url, {
      headers: { ...headers, 'last-event-id': String(after) },
      signal: left.signal,
    });
    expect(response.headers.get('content-type')).toBe('text/event-stream');
    const parser = createParser({
      onEvent: ({ id: seq, data }) =>
        take(seq === JSON.parse(data).seq?.toString() ? data : '{"seq":"wrong id"}'),
    });
    const reader = new WritableStream({ write: (text: string) => parser.feed(text) });
    response.body.pipeThrough(new TextDecoderStream()).pipeTo(reader).then(ended, ended);
    return stream;
  };

  return { origin, token, headers, openApi, request, ask, listen };
}

export function check(schema: object, value: unknown) {
  expect(ajv.validate(schema, value) || ajv.errors).toBe(true);
}

/** An engine as `cairn serve` hosts it, with its server, in this process. */
export async function startApi({ host, ...options }: Options = {}) {
  const setup = await startEngine({
    ...options,
    host: { approve: async () => ({ decision: 'defer' }), ask: async () => 'defer', ...host },
  });
  const running = await startServer(setup.engine, { port: 0, uiFolder: setup.project });
  onTestFinished(() => running.close());

  const api = apiClient(running.url);
  const { id } = setup.session;

  /** Sends a message and waits for its turn to end. */
  const say = async (text: string) => {
    const { turn } = await api.ask(`POST /sessions/${id}/messages`, { text });
    await until(() => setup.session.state.turn === turn && !setup.engine.turns.isRunning(id));
  };
  return { ...setup, api, id, say };
}
