import { estimateMessage, estimateText, estimateTools } from '../model/estimate';
import type { Entry } from '../session/compaction';
import { scaleOf, type Conversation } from '../session/conversation';
import type { ContextUse } from '../session/events';

/** Shares of the window. */
export const WARN_AT = 0.7;
export const COMPACT_AT = 0.85;
export const AIM_FOR = 0.5;

/** What is set aside for the reply, unless the config caps it lower. */
const OUTPUT_SHARE = 0.1;
const OUTPUT_TOKENS = 16_000;

/** Our count may be this much too low. */
const MARGIN = 1.1;
const MIN_REPLY_TOKENS = 256;

/** The most that one result may be, and that those of one step may be together. */
const RESULT_SHARE = 0.15;
const STEP_SHARE = 0.3;
const MAX_RESULT_BYTES = 50_000;
const MIN_RESULT_BYTES = 800;

/** True of Chinese, and of dense ASCII such as JSON. */
const BYTES_PER_TOKEN = 3;

/** The size of the next request: the provider's count of the last, and an estimate for what has come since. */
export function measureContext(conversation: Conversation, window: number | undefined): ContextUse {
  const { prompt, messages, counted } = conversation;
  const scale = scaleOf(conversation);

  // The provider has not counted the new messages, so their estimate is never scaled down.
  const sumOf = (isWanted: (entry: Entry) => boolean): number =>
    messages.reduce((sum, entry, index) => {
      const isCounted = index < (counted?.messages ?? 0);
      return isWanted(entry)
        ? sum + estimateMessage(entry) * (isCounted ? scale : uncountedScale(scale))
        : sum;
    }, 0);

  return {
    window,
    system: Math.round(estimateText(prompt?.system ?? '') * scale),
    tools: Math.round(estimateTools(prompt?.tools ?? []) * scale),
    messages: Math.round(sumOf(({ role }) => role !== 'tool')),
    results: Math.round(sumOf(({ role }) => role === 'tool')),
  };
}

function uncountedScale(scale: number): number {
  return Math.min(Math.max(scale, 1), 2);
}

export function totalOf({ system, tools, messages, results }: ContextUse): number {
  return system + tools + messages + results;
}

export function roomForOutput(window: number, cap = OUTPUT_TOKENS): number {
  return Math.min(cap, OUTPUT_TOKENS, window * OUTPUT_SHARE);
}

/**
 * Servers refuse a request whose input and output cap together pass the window. The cap moves in
 * halves, because a thinking budget that follows it would cost the provider's cache at each change.
 */
export function roomForReply(window: number, tokens: number): number {
  const left = Math.max(MIN_REPLY_TOKENS, (window - tokens * MARGIN) / MARGIN);
  return 2 ** Math.floor(Math.log2(left));
}

/** A cap in bytes that shrinks with a small window. */
export function bytesWithin(window: number | undefined, share: number, most: number): number {
  return Math.floor(Math.min(most, (window ?? Infinity) * share * BYTES_PER_TOKEN));
}

/** How many bytes each of a step's calls may hand to the model. */
export function resultLimit(window: number | undefined, calls: number): number {
  const share = Math.min(RESULT_SHARE, STEP_SHARE / calls);
  return Math.max(MIN_RESULT_BYTES, bytesWithin(window, share, MAX_RESULT_BYTES));
}
