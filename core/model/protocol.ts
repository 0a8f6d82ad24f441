import { z } from 'zod';
import type { Protocol } from '../config/schema';

/** The canonical protocol. Only the adapters know what a vendor's looks like. */

export const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('reasoning'), text: z.string() }),
  z.object({
    type: z.literal('call'),
    /** Ours, and unique in the session. Providers' ids can be missing or repeat. */
    id: z.string(),
    wireId: z.string(),
    name: z.string(),
    /** As the model wrote them, which need not be valid JSON. */
    arguments: z.string(),
  }),
]);
export type Block = z.infer<typeof blockSchema>;
export type Call = Extract<Block, { type: 'call' }>;

export type Message =
  | { role: 'user'; text: string }
  | { role: 'assistant'; blocks: Block[] }
  | { role: 'tool'; callId: string; output: string; isError: boolean };

export const toolSpecSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof toolSpecSchema>;

/** `input` counts only what was neither read from nor written to the provider's cache. */
export const usageSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const stopSchema = z.object({
  reason: z.enum(['done', 'length', 'other']),
  /** The provider's own word for it. */
  raw: z.string(),
});
export type Stop = z.infer<typeof stopSchema>;

export interface ModelRequest {
  model: string;
  system: string;
  tools: ToolSpec[];
  messages: Message[];
  maxOutputTokens?: number;
}

export type ModelEvent =
  | { type: 'text' | 'reasoning'; text: string }
  /** A piece of a call. Any field may be missing from any piece. */
  | { type: 'call'; index?: number; id?: string; name?: string; arguments?: string }
  | { type: 'usage'; usage: Partial<Usage> }
  | { type: 'stop'; stop: Stop };

export interface Reply {
  blocks: Block[];
  stop: Stop;
  usage: Usage;
}

/** A URL with the protocol and the key that belong to it. */
export interface Endpoint {
  name: string;
  protocol: Protocol;
  baseUrl: string;
  apiKey: string | undefined;
}

export interface Transport {
  fetch: typeof fetch;
  signal: AbortSignal;
}

export interface Adapter {
  stream(endpoint: Endpoint, request: ModelRequest, transport: Transport): AsyncIterable<ModelEvent>;
  listModels(endpoint: Endpoint, transport: Transport): Promise<string[]>;
}

/** Something that a step can ask. */
export interface Model {
  provider: string;
  name: string;
  /** Ends only after a `stop` event; otherwise it throws. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
}

export function callsOf(blocks: Block[]): Call[] {
  return blocks.filter((block) => block.type === 'call');
}

export function textOf(blocks: Block[], type: 'text' | 'reasoning' = 'text'): string {
  return blocks.map((block) => (block.type === type ? block.text : '')).join('');
}
