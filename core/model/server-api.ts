import { detailed, phrase, type Phrase } from '../../resources/translations';
import { exchange, readBody, type Line } from './exchange';
import { isObject, parseJson, type JsonObject } from './json';
import { tokensSchema } from './listing';

/** Cairn's instructions and tools take about a quarter of this. With less, most tasks do not fit. */
export const USABLE_WINDOW = 16_384;
export const WANTED_WINDOW = 32_768;

const ANSWER_MS = 10_000;

/** As long as a local server gets for a first token. */
export const LOAD_MS = 900_000;

/** How a server that people run themselves is serving one model. */
export interface Served {
  server: 'ollama' | 'lmStudio' | 'llamaCpp' | 'vllm';
  window?: number;
  /** The most that the model itself can take. */
  limit?: number;
  /** The name to ask for, where a copy of the model has the larger window. */
  copy?: string;
  /** Ollama passes some models on to its paid cloud. */
  isCloud?: boolean;
}

export interface ServerQuery extends Omit<Line, 'url'> {
  model: string;
  /** The window that the user has set, if any. */
  stated?: number;
  /** Loads no model and makes no copy. The window is then what a turn can expect, or unknown. */
  isPeek?: boolean;
}

/** Asks a server's own API, beside `/v1`. Any failure but Stop gives nothing, as servers and versions differ. */
export async function askServer(
  query: ServerQuery,
  path: string,
  body?: object,
  timeoutMs = ANSWER_MS,
): Promise<JsonObject | undefined> {
  const url = query.endpoint.baseUrl.replace(/\/v1$/, '') + path;
  const signal = AbortSignal.any([query.signal, AbortSignal.timeout(timeoutMs)]);
  const init = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };

  try {
    const response = await exchange({ ...query, url, signal }, (client) => client.fetch(url, init));
    const answer = parseJson(await readBody(response, signal));
    return isObject(answer) && !answer.error ? answer : undefined;
  } catch {
    query.signal.throwIfAborted();
    return undefined;
  }
}

export function tokensIn(value: unknown): number | undefined {
  return tokensSchema.safeParse(value).data;
}

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** What to tell a person whose server gives a model too small a window, or may. */
export function adviceOn({ server, window, limit, isCloud }: Served, model: string): Phrase | undefined {
  if (isCloud || (window ?? 0) >= USABLE_WINDOW) return undefined;
  if (limit && limit < USABLE_WINDOW) return phrase('window.smallModel', { model, tokens: limit });

  const how = [phrase(`window.how.${server}`)];
  return window
    ? detailed('window.small', how, { model, tokens: window })
    : detailed('window.unloaded', how, { model });
}
