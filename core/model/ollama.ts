import { randomUUID } from 'node:crypto';
import { totalmem } from 'node:os';
import { isLoopback } from './base-url';
import { isObject, type JsonObject } from './json';
import {
  askServer,
  LOAD_MS,
  objectsIn,
  tokensIn,
  USABLE_WINDOW,
  WANTED_WINDOW,
  type Served,
  type ServerQuery,
} from './server-api';

/** Ollama's default with under 24 GB of video memory, and what a version that does not say is taken to use. */
const DEFAULT_WINDOW = 4096;

/** Of the computer's memory, the most that a model and its window may take. */
const MEMORY_SHARE = 0.7;

/** The cache holds 16-bit numbers. */
const BYTES_PER_VALUE = 2;

/** Cairn's copies are named under this, apart from the user's own models. */
const NAMESPACE = 'cairn/';

export function isCopy(name: string): boolean {
  return name.startsWith(NAMESPACE) && /:.*-\d+k$/.test(name);
}

export function isCloudName(name: string): boolean {
  return /[:-]cloud$/i.test(name);
}

/**
 * Ollama's OpenAI API takes no window, so its manual says to make a copy of the model with another
 * `num_ctx`. A copy shares the weights on disk, and the user's own model stays as it is.
 */
export async function serveOllama(query: ServerQuery): Promise<Served | undefined> {
  const { model, isPeek } = query;
  const shown = await askServer(query, '/api/show', { model });
  if (!shown?.details && !shown?.model_info) return undefined;

  const limit = tokensIn(infoOf(shown, 'context_length'));
  const served: Served = { server: 'ollama', limit };
  if (shown.remote_host || isCloudName(model)) return { ...served, window: limit, isCloud: true };

  const parameters = typeof shown.parameters === 'string' ? shown.parameters : '';
  const set = tokensIn(Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]));
  const own = set && Math.min(set, limit ?? set);
  const enough = Math.min(query.stated ?? USABLE_WINDOW, limit ?? Infinity);
  if (own && own >= enough) return { ...served, window: own };

  const sizes = await sizesThatFit(query, shown, limit);
  if (isPeek) return { ...served, window: sizes[0] ?? own ?? (await loadedWindow(query, model)) };

  // Loading the original to learn its window would push out a copy that is in use.
  for (const size of sizes) {
    const inUse = (await loadedWindow(query, copyName(model, size))) && (await makeCopy(query, served, size));
    if (inUse) return inUse;
  }

  const window = own ?? (await load(query, model));
  if (!window || window >= enough) return { ...served, window };

  for (const size of sizes.filter((each) => each > window)) {
    const wider = await makeCopy(query, served, size);
    if (wider) return wider;
  }
  return { ...served, window };
}

/** It is written anew each time, so that it follows a model that has been pulled again. */
async function makeCopy(query: ServerQuery, served: Served, size: number): Promise<Served | undefined> {
  const copy = copyName(query.model, size);
  const order = { model: copy, from: query.model, parameters: { num_ctx: size }, stream: false };
  if (!(await askServer(query, '/api/create', order))) return undefined;

  // Ollama refuses a model for which it has too little memory.
  const window = await load(query, copy, size);
  return window ? { ...served, window, copy } : undefined;
}

/** Also for a model that is loaded, since another program may have loaded it with a window of its own. */
async function load(
  query: ServerQuery,
  model: string,
  expected = DEFAULT_WINDOW,
): Promise<number | undefined> {
  if (!(await askServer(query, '/api/generate', { model, stream: false }, LOAD_MS))) return undefined;
  return (await loadedWindow(query, model)) ?? expected;
}

async function loadedWindow(query: ServerQuery, model: string): Promise<number | undefined> {
  return tokensIn((await entryAt(query, '/api/ps', model))?.context_length);
}

async function entryAt(query: ServerQuery, path: string, model: string): Promise<JsonObject | undefined> {
  const models = objectsIn((await askServer(query, path))?.models);
  return models.find(({ name }) => String(name).toLowerCase() === tagged(model).toLowerCase());
}

function tagged(model: string): string {
  return /:[^/]*$/.test(model) ? model : `${model}:latest`;
}

function copyName(model: string, size: number): string {
  const flat = tagged(model).replace(/\/|:(?=.*:)/g, '_');
  return `${NAMESPACE}${flat}-${Math.round(size / 1024)}k`;
}

/** The windows to try, largest first. Another computer's memory is unknown, so there are none for it. */
async function sizesThatFit(query: ServerQuery, shown: JsonObject, limit = Infinity): Promise<number[]> {
  const { endpoint, model, stated } = query;
  if (!isLoopback(new URL(endpoint.baseUrl).hostname)) return [];

  // A model whose layers differ has a list here, which only the long answer gives.
  const isShort = typeof infoOf(shown, 'attention.head_count_kv') === 'object';
  const full = isShort ? await askServer(query, '/api/show', { model, verbose: true }) : shown;
  const weights = Number((await entryAt(query, '/api/tags', model))?.size);
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);

  const room = (memory * MEMORY_SHARE - weights) / bytesPerToken(full ?? shown);
  const sizes = [stated ?? WANTED_WINDOW, WANTED_WINDOW, USABLE_WINDOW].map((size) =>
    Math.min(size, limit, stated ?? size),
  );
  return [...new Set(sizes)].filter((size) => size <= room);
}

/** Each layer keeps a key and a value for each head. It is `NaN` for a model that does not say. */
function bytesPerToken(shown: JsonObject): number {
  const most = (key: string): number => Math.max(...[infoOf(shown, key)].flat().map(Number));
  const perLayer = infoOf(shown, 'attention.head_count_kv');
  const heads =
    Array.isArray(perLayer) && perLayer.length > 0
      ? perLayer.reduce((sum: number, count) => sum + Number(count), 0)
      : most('block_count') * (Number(perLayer) || most('attention.head_count'));

  const key = most('attention.key_length') || most('embedding_length') / most('attention.head_count');
  return heads * (key + (most('attention.value_length') || key)) * BYTES_PER_VALUE;
}

function infoOf({ model_info: info }: JsonObject, key: string): unknown {
  return isObject(info) ? info[`${String(info['general.architecture'])}.${key}`] : undefined;
}

/**
 * Whether Ollama would drop messages from this Chat Completions request, which it does without a word.
 * It can render a prompt without running it, and a message put first is the first to go.
 */
export async function wouldCut(query: ServerQuery, body: JsonObject): Promise<boolean | undefined> {
  const mark = randomUUID().slice(0, 8);
  const all = objectsIn(body.messages);
  const messages = [
    ...all.filter(({ role }) => role === 'system'),
    { role: 'user', content: mark },
    { role: 'assistant', content: 'OK' },
    ...all.filter(({ role }) => role !== 'system'),
  ];

  // A version that does not know the flag writes one token, and says nothing of the prompt.
  const trial = { ...body, messages, stream: false, stream_options: undefined, max_tokens: 1 };
  const answer = await askServer(
    query,
    '/v1/chat/completions',
    { ...trial, _debug_render_only: true },
    LOAD_MS,
  );
  const info = answer?.['_debug_info'];
  const prompt = isObject(info) ? info.rendered_template : undefined;
  return typeof prompt === 'string' ? !prompt.includes(mark) : undefined;
}
