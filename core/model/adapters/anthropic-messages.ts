import Anthropic from '@anthropic-ai/sdk';
import { THINKING_BUDGETS } from '../effort';
import type { Block, Image, Message, ModelEvent, Stop } from '../protocol';
import {
  CACHE_MARK,
  CACHE_MARK_PATH,
  SDK_OPTIONS,
  StreamedError,
  type Adapter,
  type ClientOptions,
  type WireRequest,
} from './adapter';

/** The API demands a cap. A model that allows less says so, and that is remembered. */
const DEFAULT_OUTPUT_TOKENS = 32_000;

const MIN_THINKING_BUDGET = 1024;

const STOP_REASONS: Record<string, Stop['reason'] | undefined> = {
  end_turn: 'done',
  tool_use: 'done',
  stop_sequence: 'done',
  max_tokens: 'length',
  pause_turn: 'pause',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
};

type Body = Anthropic.MessageCreateParamsStreaming;

interface WireMessage {
  role: 'user' | 'assistant';
  content: Anthropic.ContentBlockParam[];
}

export const adapter: Adapter<Body> = {
  listKey: 'messages',
  takesAnyId: false,
  takesImagesInResults: true,
  defaultOutputTokens: DEFAULT_OUTPUT_TOKENS,
  optional: [
    { path: 'tool_choice' },
    { path: 'tools.eager_input_streaming' },
    { path: CACHE_MARK_PATH },
    { path: 'system.cache_control' },
    { path: 'thinking.display' },
    { path: 'output_config.effort', isEffort: true },
    { path: 'output_config', isEffort: true },
    { path: 'thinking', isEffort: true },
  ],

  body(request) {
    const { model, system, tools, maxOutputTokens: maxTokens = DEFAULT_OUTPUT_TOKENS } = request;
    const wireTools = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' as const },
      // Without this, the API holds back each argument until it is whole, which for a file takes minutes.
      eager_input_streaming: true,
    }));

    return {
      model,
      max_tokens: maxTokens,
      system: [{ type: 'text', text: system, ...CACHE_MARK }],
      tools: wireTools.length > 0 ? wireTools : undefined,
      tool_choice: request.forbidsCalls && wireTools.length > 0 ? { type: 'none' } : undefined,
      messages: withCacheMarks(toWire(request.messages)),
      stream: true,
      ...thinkingOf(request, maxTokens),
    };
  },

  send: (options, body, sending) => client(options).messages.create(body, sending).asResponse(),
  listModels: (options, signal) => client(options).models.list({ limit: 1000 }, { signal }).asResponse(),

  reader() {
    const wholeInputs = new Map<number, unknown>();
    return (frame) => eventsOf(frame as unknown as Anthropic.RawMessageStreamEvent, wholeInputs);
  },
};

function client({ baseURL, fetch }: ClientOptions): Anthropic {
  // The SDK adds `/v1` to every path, and not every compatible server has one.
  const rooted: typeof fetch = (url, init) =>
    fetch((url as string).replace(`${baseURL}/v1/`, `${baseURL}/`), init);
  return new Anthropic({
    ...SDK_OPTIONS,
    baseURL,
    fetch: rooted,
    authToken: null,
    streamIdleTimeout: null,
    openTelemetry: false,
  });
}

function thinkingOf(
  { effort, quirks: { thinking } }: WireRequest,
  maxTokens: number,
): Pick<Body, 'thinking' | 'output_config'> {
  if (thinking === 'none' || (!effort && thinking !== 'always')) return {};
  if (effort === 'off') return { thinking: { type: 'disabled' } };

  // Newer models hide their thinking unless asked.
  if (thinking !== 'enabled')
    return { thinking: { type: 'adaptive', display: 'summarized' }, output_config: effort && { effort } };

  const budget = Math.min(THINKING_BUDGETS[effort ?? 'medium'], Math.floor(maxTokens / 2));
  return budget < MIN_THINKING_BUDGET ? {} : { thinking: { type: 'enabled', budget_tokens: budget } };
}

/** Roles must alternate, so results and the user's words after them share one message. */
function toWire(messages: Message[]): WireMessage[] {
  const wire: WireMessage[] = [];

  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = wire.at(-1);
    if (last?.role === role) last.content.push(...contentOf(message));
    else wire.push({ role, content: contentOf(message) });
  }
  return wire;
}

/**
 * Marks the end of this request for the next one, and the end of the last one for this. With the
 * system prompt that makes three of the four marks allowed, which leaves one for a relay.
 */
function withCacheMarks(messages: WireMessage[]): WireMessage[] {
  for (const { content } of messages.filter(({ role }) => role === 'user').slice(-2))
    Object.assign(content.at(-1) ?? {}, CACHE_MARK);
  return messages;
}

function contentOf(message: Message): Anthropic.ContentBlockParam[] {
  switch (message.role) {
    case 'user':
      return partsOf(message.text, message.images);
    case 'tool':
      return [
        {
          type: 'tool_result',
          tool_use_id: message.callId,
          content: message.images?.length ? partsOf(message.output, message.images) : message.output,
          is_error: message.isError,
        },
      ];
    case 'assistant':
      return message.blocks.flatMap(blockToWire);
  }
}

function partsOf(
  text: string,
  images: Image[] = [],
): (Anthropic.ImageBlockParam | Anthropic.TextBlockParam)[] {
  const parts = images.map(({ mediaType, data = '' }): Anthropic.ImageBlockParam => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data },
  }));
  return text ? [...parts, { type: 'text', text }] : parts;
}

function blockToWire(block: Block): Anthropic.ContentBlockParam[] {
  const { raw, signature, redacted } = (block.replay ?? {}) as Record<string, string | undefined>;

  switch (block.type) {
    case 'text':
      return [{ type: 'text', text: raw ?? block.text }];
    case 'call':
      return [{ type: 'tool_use', id: block.wireId, name: block.name, input: JSON.parse(block.arguments) }];
    case 'reasoning':
      if (redacted) return [{ type: 'redacted_thinking', data: redacted }];
      return signature ? [{ type: 'thinking', thinking: block.text, signature }] : [];
  }
}

/** `wholeInputs` holds what a call opened with. Some relays send it all there, and no pieces after. */
function* eventsOf(
  event: Anthropic.RawMessageStreamEvent,
  wholeInputs: Map<number, unknown>,
): Iterable<ModelEvent> {
  switch (event.type) {
    case 'message_start':
      yield usageEvent(event.message?.usage);
      return;

    case 'content_block_start': {
      const { index, content_block: block } = event;
      if (block.type === 'text') yield { type: 'text', index, text: block.text ?? '' };
      if (block.type === 'thinking')
        yield {
          type: 'reasoning',
          index,
          text: block.thinking ?? '',
          replay: { signature: block.signature || undefined },
        };
      if (block.type === 'redacted_thinking')
        yield { type: 'reasoning', index, text: '', replay: { redacted: block.data } };
      if (block.type === 'tool_use') {
        wholeInputs.set(index, block.input);
        yield { type: 'call', index, id: block.id, name: block.name };
      }
      return;
    }

    case 'content_block_delta': {
      const { index, delta } = event;
      if (delta.type === 'text_delta') yield { type: 'text', index, text: delta.text };
      if (delta.type === 'thinking_delta') yield { type: 'reasoning', index, text: delta.thinking };
      if (delta.type === 'signature_delta')
        yield { type: 'reasoning', index, text: '', replay: { signature: delta.signature } };
      if (delta.type === 'input_json_delta' && delta.partial_json) {
        wholeInputs.delete(index);
        yield { type: 'call', index, arguments: delta.partial_json };
      }
      return;
    }

    case 'content_block_stop':
      if (wholeInputs.has(event.index))
        yield {
          type: 'call',
          index: event.index,
          arguments: JSON.stringify(wholeInputs.get(event.index) ?? {}),
        };
      return;

    case 'message_delta': {
      const { stop_reason: reason, stop_details: details } = event.delta;
      const raw = [reason, details?.category, details?.explanation].filter(Boolean).join(': ');
      yield usageEvent(event.usage);
      if (reason) yield { type: 'stop', stop: { reason: STOP_REASONS[reason] ?? 'other', raw } };
      return;
    }

    case 'message_stop':
      yield { type: 'end' };
      return;

    default:
      if ('error' in event) throw new StreamedError(event);
  }
}

function usageEvent(usage: Partial<Anthropic.MessageDeltaUsage> | undefined): ModelEvent {
  return {
    type: 'usage',
    usage: {
      // A relay may close with zeros for the counts that it gave at the start.
      input: usage?.input_tokens || undefined,
      output: usage?.output_tokens,
      cacheRead: usage?.cache_read_input_tokens || undefined,
      cacheWrite: usage?.cache_creation_input_tokens || undefined,
    },
  };
}
