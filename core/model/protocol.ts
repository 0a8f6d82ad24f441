import { z } from 'zod';
import type { Effort } from '../config/schema';
import type { Usage } from './usage';

/** The canonical protocol. Only the adapters know what a vendor's looks like. */

/** What a provider wants back with a block, such as a signature. Only its own adapter reads it. */
const replaySchema = z.record(z.string(), z.unknown()).optional();
export type Replay = z.infer<typeof replaySchema>;

export const blockSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), replay: replaySchema }),
  z.object({ type: z.literal('reasoning'), text: z.string(), replay: replaySchema }),
  z.object({
    type: z.literal('call'),
    /** Ours, and unique in the session. Providers' ids can be missing or repeat. */
    id: z.string(),
    wireId: z.string(),
    name: z.string(),
    /** As the model wrote them, which need not be valid JSON. */
    arguments: z.string(),
    replay: replaySchema,
  }),
]);
export type Block = z.infer<typeof blockSchema>;
export type Call = Extract<Block, { type: 'call' }>;

export const imageSchema = z.object({
  /** What the user's file was called. */
  name: z.string(),
  /** The file beside the log that holds it. */
  file: z.string().regex(/^\w+\.\w+$/),
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  bytes: z.number(),
});

/** `data` is base64, and is there only on its way into a request. */
export type Image = z.infer<typeof imageSchema> & { data?: string };

export type Message =
  | { role: 'user'; text: string; images?: Image[] }
  /** `maker` is the `makerOf` of the model that wrote it. `isPaused` means that it wants it back, to go on. */
  | { role: 'assistant'; blocks: Block[]; maker?: string; isPaused?: boolean }
  | { role: 'tool'; callId: string; output: string; isError: boolean; images?: Image[] };

export const toolSpecSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof toolSpecSchema>;

export const stopSchema = z.object({
  reason: z.enum(['done', 'length', 'pause', 'refusal', 'overflow', 'other']),
  /** The provider's own word for it, with its explanation if it gave one. */
  raw: z.string(),
});
export type Stop = z.infer<typeof stopSchema>;

export interface ModelRequest {
  system: string;
  tools: ToolSpec[];
  messages: Message[];
  effort?: Effort;
  maxOutputTokens?: number;
  /** How many tokens the window has left for the reply, where that is known. */
  room?: number;
  /** The tools stay listed, so that the provider's cache holds, and none may be called. */
  forbidsCalls?: boolean;
}

export interface Delta {
  type: 'text' | 'reasoning';
  text: string;
}

export type ModelEvent =
  /** Pieces with the same `index` make one block. Without one, a piece continues the last block of its type. */
  | (Delta & { index?: number; replay?: Replay })
  /** A piece of a call. Any field may be missing from any piece. */
  | { type: 'call'; index?: number; id?: string; name?: string; arguments?: string; replay?: Replay }
  | { type: 'usage'; usage: Partial<Usage> }
  | { type: 'stop'; stop: Stop }
  /** The stream closed properly, whether or not it said why. */
  | { type: 'end' };

export interface Reply {
  blocks: Block[];
  stop: Stop;
  usage: Usage;
  /** In US dollars. A reply with no known price has none. */
  cost?: number;
  /** What the default model would have cost, less `cost`, where a cheaper model was chosen. */
  saved?: number;
}

/** How far a call that is still being written has got. */
export interface CallDraft {
  tool: string;
  file?: string;
  bytes: number;
}

export interface AskOptions {
  signal: AbortSignal;
  /** Makes the ids of the reply's calls unique in the session. */
  step: number;
  onDelta?: (delta: Delta) => void;
  /** Gets a digest of the body that is about to be sent. */
  onRequest?: (digest: string) => void;
  /** Called for each piece of the reply, also of a call. */
  onToken?: () => void;
  /** Called a few times a second while a slow call grows, and with nothing once the reply is over. */
  onDraft?: (draft?: CallDraft) => void;
  /** Gets the cost of an attempt that failed or was stopped after the provider had begun its work. */
  onLost?: (bill: Pick<Reply, 'usage' | 'cost'>) => void;
  /** Gives an image as base64, or nothing if its file has gone. */
  readImage?: (image: Image) => Promise<string | undefined>;
}

/** Who answers a step, as the log records it. With the log, this is enough to rebuild the request. */
export const modelIdentitySchema = z.object({
  provider: z.string(),
  model: z.string(),
  protocol: z.string().optional(),
  /** How the request differs from the protocol's usual one. */
  quirks: z.record(z.string(), z.unknown()).optional(),
  /** The user's cap on this model's replies. */
  outputLimit: z.number().optional(),
});
export type ModelIdentity = z.infer<typeof modelIdentitySchema>;

/** Something that a step can ask. */
export interface Model {
  readonly identity: ModelIdentity;
  /** With `isQuick`, only what is known without loading the catalog. */
  contextWindow?(isQuick: boolean): Promise<number | undefined>;
  /** Whether the window is its server's own word for this turn, which an earlier overflow does not lower. */
  readonly isWindowServed?: boolean;
  /** One request. It gives a whole reply, or throws. */
  ask(request: ModelRequest, options: AskOptions): Promise<Reply>;
}

/** Reasoning, signatures and call ids go back only to their maker. */
export function makerOf({ provider, protocol = '', model }: ModelIdentity): string {
  return `${provider} ${protocol} ${model}`;
}

export function callsOf(blocks: Block[]): Call[] {
  return blocks.filter((block) => block.type === 'call');
}

export function textOf(blocks: Block[], type: 'text' | 'reasoning' = 'text'): string {
  return blocks.map((block) => (block.type === type ? block.text : '')).join('');
}

export function imagesOf(messages: Message[]): Image[] {
  const images: Image[] = [];
  for (const message of messages)
    if (message.role !== 'assistant' && message.images) images.push(...message.images);
  return images;
}

/** Puts a line of text in place of each image that `keeps` turns down, so that the model knows of the gap. */
export function stubImages<M extends Message>(
  messages: M[],
  keeps: (image: Image) => boolean,
  why: string,
): M[] {
  return messages.map((message) => {
    if (message.role === 'assistant' || !message.images || message.images.every(keeps)) return message;

    const stubs = message.images
      .filter((image) => !keeps(image))
      .map(({ name }) => `[Image ${name} left out: ${why}.]`);
    const images = message.images.filter(keeps);

    return message.role === 'user'
      ? { ...message, text: [...stubs, message.text].join('\n'), images }
      : { ...message, output: [message.output, ...stubs].join('\n'), images };
  });
}
