import type { Effort } from '../../config/schema';
import type { SentParam } from '../adaptations';
import { isObject, type JsonObject } from '../json';
import type { Image, ModelEvent, ModelRequest } from '../protocol';
import type { Quirks } from '../quirks';

/** A request that has been through the repair pass. */
export interface WireRequest extends ModelRequest {
  model: string;
  quirks: Quirks;
}

/** What an SDK's client is made from. The `fetch` adds the credentials. */
export interface ClientOptions {
  baseURL: string;
  fetch: typeof fetch;
}

export interface SendOptions {
  signal: AbortSignal;
  body: Uint8Array;
  headers: Record<string, string>;
}

/** Translates between the canonical protocol and a vendor's. It keeps no state and makes no decision about failure. */
export interface Adapter<Body extends object = object> {
  /** The key of the body's list of messages. */
  listKey: string;
  takesAnyId: boolean;
  /** For a protocol in which every request must have a cap. */
  defaultOutputTokens?: number;
  /** Where a call's result cannot hold images, they reach `body` in a user message after it. */
  takesImagesInResults: boolean;
  /** Parameters that the request works without, most specific first. Those that set the effort are marked. */
  optional: { path: string; isEffort?: boolean }[];

  body(request: WireRequest): Body;
  /** The options hold the body as bytes, which the SDK sends in place of encoding it again. */
  send(client: ClientOptions, body: Body, options: SendOptions): Promise<Response>;
  listModels(client: ClientOptions, signal: AbortSignal): Promise<Response>;
  /** Makes a reader for one stream's frames. A frame that reports an error throws a `StreamedError`. */
  reader(): (frame: JsonObject) => Iterable<ModelEvent>;
}

/** An error that came inside a successful response. */
export class StreamedError extends Error {
  constructor(body: unknown) {
    super(JSON.stringify(body));
  }
}

/** The SDKs' own timeout would cut a slow local server short. Our watchdog takes its place. */
export const SDK_OPTIONS = {
  apiKey: 'set-by-fetch',
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  logLevel: 'off',
} as const;

export const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;
export const CACHE_MARK_PATH = 'messages.content.cache_control';

export function dataUrl({ mediaType, data }: Image): string {
  return `data:${mediaType};base64,${data}`;
}

/** Takes out the parameters that the endpoint has refused, and lists the optional ones that remain. */
export function dropRefused(
  body: object,
  optional: Adapter['optional'],
  quirks: Quirks,
  effort?: Effort,
): SentParam[] {
  const extras = Object.keys(quirks.extraBody).map((path) => ({ path, isEffort: false }));
  const sent: SentParam[] = [];

  for (const { path, isEffort } of [...optional, ...extras]) {
    const id = isEffort && effort ? `${path}=${effort}` : path;
    const owners = ownersOf(body, path.split('.'));
    const key = path.split('.').at(-1) ?? '';

    if (quirks.refusedParams.includes(id)) for (const owner of owners) delete owner[key];
    else if (owners[0]) sent.push({ path, id, value: owners[0][key] });
  }
  return sent;
}

/** The objects that hold a path's last key. Lists on the way are looked through. */
function ownersOf(node: unknown, [key = '', ...rest]: string[]): JsonObject[] {
  if (Array.isArray(node)) return node.flatMap((item) => ownersOf(item, [key, ...rest]));
  if (!isObject(node) || node[key] === undefined) return [];
  return rest.length === 0 ? [node] : ownersOf(node[key], rest);
}
