import type OpenAI from 'openai';
import type { Effort } from '../../config/schema';
import { THINKING_BUDGETS } from '../effort';
import { isObject, type JsonObject } from '../json';
import { perMessage } from '../per-message';
import { callsOf, textOf, type Block, type Message, type ModelEvent, type Stop } from '../protocol';
import type { Quirks } from '../quirks';
import { CACHE_MARK, CACHE_MARK_PATH, dataUrl, StreamedError, type Adapter } from './adapter';
import { usageOf, type WireUsage } from './openai-chat-usage';
import { listOpenaiModels, openaiClient } from './openai-client';

const STOP_REASONS: Record<string, Stop['reason'] | undefined> = {
  stop: 'done',
  tool_calls: 'done',
  function_call: 'done',
  end_turn: 'done',
  eos: 'done',
  length: 'length',
  max_tokens: 'length',
  content_filter: 'refusal',
  sensitive: 'refusal',
  safety: 'refusal',
  recitation: 'refusal',
  blocklist: 'refusal',
  prohibited_content: 'refusal',
  spii: 'refusal',
  model_context_window_exceeded: 'overflow',
};

/** These end a stream that the server itself gave up on. */
const FAILED_REASONS = ['error', 'network_error', 'insufficient_system_resource', 'aborted', 'abort'];

type Level = Exclude<Effort, 'off'> | 'none';

const EFFORT_STYLES: Record<Quirks['effortStyle'], (level: Level, cap?: number) => JsonObject> = {
  reasoning_effort: (level) => ({ reasoning_effort: level }),
  reasoning: (level) => ({ reasoning: { effort: level } }),
  thinking: (level) =>
    level === 'none'
      ? { thinking: { type: 'disabled' } }
      : { thinking: { type: 'enabled' }, reasoning_effort: level },
  // With no budget, such a model thinks for as long as it can. A budget must be less than the output cap.
  enable_thinking: (level, cap = Infinity) => ({
    enable_thinking: level !== 'none',
    thinking_budget:
      level === 'low' || level === 'medium'
        ? Math.min(THINKING_BUDGETS[level], Math.ceil(cap / 2))
        : undefined,
  }),
  // Such a model always reasons, and takes a level that it does not know for its highest.
  low_or_high: (level) => ({ reasoning_effort: level === 'none' || level === 'low' ? 'low' : 'high' }),
};

/** Gemini's documented stand-in for the signature of a call that it did not make. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

/** For servers that demand reasoning with every reply, also one that had none. */
const NO_REASONING = '(none)';

type WireMessage = OpenAI.ChatCompletionMessageParam;

const keptWire = perMessage<WireMessage>();

export const adapter: Adapter<OpenAI.ChatCompletionCreateParamsStreaming> = {
  listKey: 'messages',
  takesAnyId: true,
  takesImagesInResults: false,
  optional: [
    ...['tool_choice', 'stream_options', 'max_tokens', 'max_completion_tokens'].map((path) => ({ path })),
    ...['tool_stream', 'thinking_budget', CACHE_MARK_PATH].map((path) => ({ path })),
    ...['reasoning_effort', 'enable_thinking', 'thinking', 'reasoning'].map((path) => ({
      path,
      isEffort: true,
    })),
  ],

  body({ model, system, messages, tools, effort, maxOutputTokens, forbidsCalls, quirks }) {
    const level = quirks.isEffortOff || effort === 'off' ? 'none' : effort;
    const variant = JSON.stringify(quirks);
    const isMarked = quirks.needsCacheMarks && !quirks.refusedParams.includes(CACHE_MARK_PATH);

    // A message that may get a mark is always in parts, so that only the mark changes from request to request.
    const shaped = (message: WireMessage): WireMessage => (isMarked ? inParts(message) : message);
    const wire = [
      shaped({ role: 'system', content: system }),
      ...messages.map((message) => keptWire(message, variant, () => shaped(toWire(message, quirks)))),
    ];
    // Writing to the cache costs extra, and nothing would read what a side request wrote.
    const isConversation = tools.length > 0 || messages.length > 1;

    return {
      model,
      messages: isMarked && isConversation ? withCacheMarks(wire) : wire,
      tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      tool_choice: forbidsCalls && tools.length > 0 ? 'none' : undefined,
      tool_stream: (quirks.needsToolStream && tools.length > 0) || undefined,
      stream: true,
      stream_options: { include_usage: true },
      [quirks.outputCap]: maxOutputTokens,
      ...(level && EFFORT_STYLES[quirks.effortStyle](level, maxOutputTokens)),
    };
  },

  send: (client, body, sending) => openaiClient(client).chat.completions.create(body, sending).asResponse(),
  listModels: listOpenaiModels,
  reader: () => eventsOf,
};

function inParts(message: WireMessage): WireMessage {
  if (message.role === 'assistant' || typeof message.content !== 'string') return message;
  return { ...message, content: [{ type: 'text', text: message.content }] } as WireMessage;
}

/** Marks the system prompt, the end of the last request and the end of this one. It copies, as kept messages are frozen. */
function withCacheMarks(messages: WireMessage[]): WireMessage[] {
  const places = [0, messages.findLastIndex(({ role }) => role === 'assistant') - 1, messages.length - 1];

  return messages.map((message, index) => {
    if (!places.includes(index) || !Array.isArray(message.content)) return message;

    const content = message.content.map((part, place, all) =>
      place === all.length - 1 ? { ...part, ...CACHE_MARK } : part,
    );
    return { ...message, content } as WireMessage;
  });
}

function toWire(message: Message, quirks: Quirks): WireMessage {
  switch (message.role) {
    case 'user': {
      const { text, images = [] } = message;
      const parts = images.map((image) => ({
        type: 'image_url' as const,
        image_url: { url: dataUrl(image) },
      }));
      if (parts.length === 0) return { role: 'user', content: text };
      return { role: 'user', content: text ? [...parts, { type: 'text', text }] : parts };
    }
    case 'tool':
      return { role: 'tool', tool_call_id: message.callId, content: message.output };
    case 'assistant':
      return replyToWire(message.blocks, quirks);
  }
}

function replyToWire(blocks: Block[], quirks: Quirks): OpenAI.ChatCompletionAssistantMessageParam {
  const calls = callsOf(blocks).map((call, index) => ({
    // Of a batch, only the first call is signed.
    ...(index === 0 &&
      quirks.signatures === 'extra_content' && {
        extra_content: { google: { thought_signature: NO_SIGNATURE } },
      }),
    ...call.replay,
    id: call.wireId,
    type: 'function' as const,
    function: { name: call.name, arguments: call.arguments },
  }));

  const texts = blocks.flatMap((block) =>
    block.type === 'text' ? [(block.replay?.raw as string | undefined) ?? block.text] : [],
  );
  const reasoning = reasoningToWire(blocks, quirks);

  if (calls[0] && quirks.signatures === 'reasoning_details') {
    reasoning.reasoning_details ??= [
      { type: 'reasoning.encrypted', format: 'google-gemini-v1', id: calls[0].id, data: NO_SIGNATURE },
    ];
  }
  return {
    role: 'assistant',
    content: texts.join('') || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    ...reasoning,
  };
}

/** Reasoning goes back under the name that it came with. What came inside the text is there already. */
function reasoningToWire(blocks: Block[], { reasoningReplay }: Quirks): JsonObject {
  if (reasoningReplay === 'strip') return {};

  const thoughts = blocks.filter((block) => block.type === 'reasoning' && block.replay);
  const text = textOf(thoughts, 'reasoning');
  const { field, details } = thoughts[0]?.replay ?? {};

  return {
    ...(text && typeof field === 'string' && { [field]: text }),
    ...(Array.isArray(details) && { reasoning_details: joinDetails(details) }),
    ...(reasoningReplay === 'require' && { reasoning_content: text || NO_REASONING }),
  };
}

/** A router streams one signed block in many pieces, and wants it back whole. */
function joinDetails(pieces: unknown[]): JsonObject[] {
  const joined: JsonObject[] = [];

  for (const piece of pieces.filter(isObject)) {
    const last = joined.at(-1);
    const field = piece.type === 'reasoning.summary' ? 'summary' : 'text';
    const continues =
      last &&
      last.type === piece.type &&
      last.index === piece.index &&
      piece.type !== 'reasoning.encrypted' &&
      !last.signature;

    if (continues) Object.assign(last, piece, { [field]: [last[field], piece[field]].join('') });
    else joined.push({ ...piece });
  }
  return joined;
}

/** Compatible servers leave out, rename and add fields as they please. */
interface Chunk {
  error?: unknown;
  usage?: WireUsage | null;
  choices?: {
    delta?: WireDelta;
    message?: WireDelta;
    finish_reason?: string | null;
    usage?: WireUsage;
    error?: unknown;
  }[];
}

interface WireDelta {
  /** Mistral sends a list of parts. */
  content?: string | { text?: string; thinking?: { text?: string }[] }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: unknown[] | null;
  tool_calls?:
    | { index?: number; id?: string; type?: string; function?: { name?: string; arguments?: unknown } }[]
    | null;
}

function* eventsOf(chunk: Chunk): Iterable<ModelEvent> {
  const choice = chunk.choices?.[0];
  const raw = choice?.finish_reason;
  if (chunk.error || choice?.error) throw new StreamedError(chunk.error ?? choice?.error);
  if (raw && FAILED_REASONS.includes(raw)) throw new StreamedError({ message: `finish_reason: ${raw}` });

  // A server that ignores `stream` sends one whole message.
  yield* deltaEvents(choice?.delta ?? choice?.message ?? {});
  // Gemini adds its own word after a colon.
  if (raw)
    yield {
      type: 'stop',
      stop: { reason: STOP_REASONS[raw.toLowerCase().replace(/:.*/, '')] ?? 'other', raw },
    };

  const usage = chunk.usage ?? choice?.usage;
  if (usage) yield { type: 'usage', usage: usageOf(usage) };
}

function* deltaEvents(delta: WireDelta): Iterable<ModelEvent> {
  const field = (['reasoning_content', 'reasoning'] as const).find((name) => delta[name]);
  const details = delta.reasoning_details?.length ? delta.reasoning_details : undefined;
  if (field || details)
    yield { type: 'reasoning', text: (field && delta[field]) ?? '', replay: { field, details } };

  const content = delta.content || delta.refusal;
  for (const part of typeof content === 'string' ? [{ text: content }] : (content ?? [])) {
    if (part.text) yield { type: 'text', text: part.text };
    if ('thinking' in part)
      yield { type: 'reasoning', text: (part.thinking ?? []).map(({ text }) => text).join('') };
  }

  for (const { index, id, type: _type, function: called, ...replay } of delta.tool_calls ?? []) {
    const given = called?.arguments ?? '';
    const json = typeof given === 'string' ? given : JSON.stringify(given);
    yield { type: 'call', index, id, name: called?.name, arguments: json, replay };
  }
}
