import { createHash } from 'node:crypto';

/** One scripted answer: a streamed reply, an HTTP error, or exact frames. */
export interface Reply {
  text?: string;
  reasoning?: string;
  /** `args` as a string goes out as it is, valid or not. */
  calls?: { name: string; args?: object | string; id?: string }[];
  /** The provider's own finish reason, where the usual one will not do. */
  finish?: string;
  usage?: { input?: number; output?: number; cacheRead?: number; cacheWrite?: number };

  /** Holds the stream open after its content, until this settles. */
  hold?: Promise<unknown>;
  /** What happens after the content, in place of a proper ending. */
  fault?: 'end' | 'reset' | 'stall' | 'ping';
  frameDelayMs?: number;
  frames?: (string | Uint8Array)[];

  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export interface Dialect {
  name: string;
  path: string;
  /** Throws a `Refusal` for what a real provider refuses, and gives the text of each tool result. */
  check(body: any): string[];
  frames(reply: Reply, requestNumber: number, model: string): string[];
  /** How many of the last frames make up the ending. */
  closingFrames: number;
  error(status: number, message: string): object;
}

export class Refusal extends Error {}

export function demand(condition: unknown, message: string) {
  if (!condition) throw new Refusal(message);
}

export function demandToolName(name: unknown) {
  demand(typeof name === 'string' && /^[\w-]{1,64}$/.test(name), `Invalid tool name ${JSON.stringify(name)}`);
}

export function demandJsonObject(text: string) {
  let value;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Refusal('Failed to parse tool call arguments as JSON');
  }
  demand(
    value && typeof value === 'object' && !Array.isArray(value),
    'Tool call arguments must be an object',
  );
}

/** Stands in for a provider's signature, which holds only for the same text and the same model. */
export function sealOf(model: string, text: string) {
  return createHash('sha256').update(`${model} ${text}`).digest('base64');
}

export function demandImage(mediaType: string, data: string) {
  demand(/^image\/(png|jpeg|gif|webp)$/.test(mediaType) && data?.length > 0, 'Could not process image');
  demand(data.length <= 5 * 1024 * 1024, 'image exceeds 5 MB maximum');
}

export function demandImageUrl(url: string) {
  const [, mediaType, data] = /^data:(.*?);base64,(.*)$/.exec(url) ?? [];
  demandImage(mediaType, data);
}

/** Cuts text into token-sized pieces. */
export function pieces(text = '') {
  return text.match(/[^]{1,12}/gu) ?? [];
}

export function argumentsOf(call: Reply['calls'][number]) {
  return typeof call.args === 'string' ? call.args : JSON.stringify(call.args ?? {});
}

export function usageOf(reply: Reply) {
  return { input: 100, output: 20, cacheRead: 0, cacheWrite: 0, ...reply.usage };
}
