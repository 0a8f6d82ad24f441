import { createParser } from 'eventsource-parser';
import { version } from '../../resources/version';
import type { Protocol } from '../config/schema';
import { UserError } from '../errors/user-error';
import { MEGABYTE } from '../files/text-file';
import { StreamedError, type Adapter, type ClientOptions } from './adapters/adapter';
import { withoutSecrets } from './base-url';
import { isObject, parseJson } from './json';
import { classifyAnswer, classifyNetworkFault, ModelError } from './model-error';
import type { ModelEvent } from './protocol';
import { hideKeys, secretsOf, type Endpoint } from './providers';

/** Each SDK takes a while to load, so only the one in use does. */
const ADAPTERS: Record<Protocol, () => Promise<{ adapter: Adapter }>> = {
  openai: () => import('./adapters/openai-chat'),
  'openai-responses': () => import('./adapters/openai-responses'),
  anthropic: () => import('./adapters/anthropic-messages'),
};

/** The SDKs also take headers from the environment, which were meant for their own vendor and no other. */
const SDK_HEADERS = ['accept', 'content-type', 'anthropic-version'];

/** A stream spends some 200 bytes on a token, so this is far more than any model writes. */
const MAX_STREAM_MEGABYTES = 256;
const MAX_BODY_CHARACTERS = 16 * 1024 * 1024;

/** An error can quote the whole request, and must be whole JSON for the quote to be told from the rest. */
const MAX_ERROR_CHARACTERS = 4 * 1024 * 1024;

export interface Line {
  endpoint: Endpoint;
  /** One of the endpoint's two readings of its base URL. */
  url: string;
  fetch: typeof fetch;
  signal: AbortSignal;
}

export async function loadAdapter(protocol: Protocol): Promise<Adapter> {
  return (await ADAPTERS[protocol]()).adapter;
}

/**
 * Makes one request through an SDK, and gives its response unread. We read it ourselves because the
 * SDKs' readers hide how a stream ended, and their errors keep only part of what a provider said.
 */
export async function exchange(
  line: Line,
  send: (client: ClientOptions) => Promise<Response>,
): Promise<Response> {
  const { endpoint, signal } = line;

  // An SDK wraps whatever its `fetch` throws.
  let failure: UserError | undefined;

  const guarded: typeof fetch = async (url, init) => {
    // A redirect could carry the key to another host.
    const request = {
      ...init,
      headers: headersFor(endpoint, new Headers(init?.headers)),
      redirect: 'manual' as const,
      signal,
    };
    const response = await line.fetch(url, request).catch((error: unknown) => {
      if (error instanceof UserError) failure = error;
      throw error;
    });
    if (response.ok) return response;

    const location = response.headers.get('location');
    if (location) {
      const target = hideKeys(withoutSecrets(location), secretsOf(endpoint));
      failure = new ModelError('notAnApi', endpoint, { detail: `${response.status} → ${target}` });
    } else
      failure = classifyAnswer(endpoint, await readBody(response, signal, MAX_ERROR_CHARACTERS), response);
    throw failure;
  };

  try {
    return await send({ baseURL: line.url, fetch: guarded });
  } catch (error) {
    signal.throwIfAborted();
    throw failure ?? classifyNetworkFault(endpoint, error, false);
  }
}

function headersFor(
  { baseUrl, protocol, apiKey, headers }: Endpoint,
  fromSdk: Headers,
): Record<string, string> {
  const { hostname } = new URL(baseUrl);
  const chosen = Object.fromEntries([...fromSdk].filter(([name]) => SDK_HEADERS.includes(name)));
  chosen['user-agent'] = `Cairn/${version}`;

  if (apiKey) {
    chosen.authorization = `Bearer ${apiKey}`;
    if (hostname.endsWith('.azure.com')) chosen['api-key'] = apiKey;

    // Anthropic's SDK now sends only the bearer, and many compatible servers know only the older header.
    if (protocol === 'anthropic' && hostname !== 'api.anthropic.com') chosen['x-api-key'] = apiKey;
  }
  for (const [name, value] of Object.entries(headers)) chosen[name.toLowerCase()] = value;
  return chosen;
}

/** The events of a reply. Comments and pings give none, and show only as a call of `onBytes`. */
export async function* readEvents(
  { endpoint, signal }: Line,
  adapter: Adapter,
  response: Response,
  onBytes?: () => void,
): AsyncIterable<ModelEvent> {
  const read = adapter.reader();
  const frames: { event?: string; data: string }[] = [];
  const parser = createParser({ onEvent: (frame) => frames.push(frame) });

  // Kept until the first frame, for a server that answers with one JSON body or a web page.
  let body: string | undefined = '';
  let bytes = 0;

  function* drain(): Iterable<ModelEvent> {
    for (const { event, data } of frames.splice(0)) {
      const frame = parseJson(data);
      body = undefined;

      if (event === 'error') throw new StreamedError(frame ?? data);
      if (data.trim() === '[DONE]') yield { type: 'end' };
      else if (isObject(frame)) yield* read(frame);
      // Passing over a damaged frame would leave a hole in the text, or in a call's arguments.
      else if (/^\s*[{[]/.test(data)) throw new ModelError('cut', endpoint, { detail: 'malformed frame' });
    }
  }

  try {
    for await (const text of readChunks(response, signal)) {
      onBytes?.();
      bytes += Buffer.byteLength(text);
      if (bytes > MAX_STREAM_MEGABYTES * MEGABYTE)
        throw new ModelError('endless', endpoint, { megabytes: MAX_STREAM_MEGABYTES });

      if (body !== undefined && body.length < MAX_BODY_CHARACTERS) body += text;
      parser.feed(text);
      yield* drain();
    }

    // The last frame may lack its blank line.
    parser.feed('\n\n');
    yield* drain();
    if (body !== undefined) yield* eventsOfBody(endpoint, body, response, read);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ModelError) throw error;
    throw error instanceof StreamedError
      ? classifyAnswer(endpoint, error.message)
      : classifyNetworkFault(endpoint, error, true);
  }
}

function eventsOfBody(
  endpoint: Endpoint,
  body: string,
  response: Response,
  read: ReturnType<Adapter['reader']>,
): ModelEvent[] {
  const type = response.headers.get('content-type') ?? '';
  if (type.includes('event-stream') && !/^\s*[{[]/.test(body)) return [];

  const json = parseJson(body);
  const [whole] = [json].flat();
  if (isObject(whole) && (whole.error || whole.success === false)) throw classifyAnswer(endpoint, body);

  const events = isObject(whole) ? [...read(whole)] : [];
  if (events.length === 0)
    throw new ModelError('notAnApi', endpoint, { detail: `${response.status} ${type}`.trim() });
  return [...events, { type: 'end' }];
}

export async function readBody(
  response: Response,
  signal: AbortSignal,
  maxLength = MAX_BODY_CHARACTERS,
): Promise<string> {
  let body = '';
  for await (const text of readChunks(response, signal)) {
    body += text;
    if (body.length >= maxLength) break;
  }
  return body.slice(0, maxLength);
}

/** The signal wins a race against a read, whether or not the `fetch` behind it would notice. */
async function* readChunks(response: Response, signal: AbortSignal): AsyncIterable<string> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  const cancel = (): void => void reader?.cancel().catch(() => {});

  signal.addEventListener('abort', cancel);
  try {
    while (reader && !signal.aborted) {
      const { done, value } = await reader.read();
      if (done) break;
      yield decoder.decode(value, { stream: true });
    }
    signal.throwIfAborted();
  } finally {
    signal.removeEventListener('abort', cancel);
    cancel();
  }
}
