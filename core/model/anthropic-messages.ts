import Anthropic, { type ClientOptions } from '@anthropic-ai/sdk';
import type { Adapter, Block, Endpoint, Message, ModelEvent, Stop, Transport, Usage } from './protocol';

/** The API demands a cap. Every current model allows this much. */
const DEFAULT_OUTPUT_TOKENS = 16_384;

const STOP_REASONS: Record<string, Stop['reason'] | undefined> = {
  end_turn: 'done',
  tool_use: 'done',
  stop_sequence: 'done',
  max_tokens: 'length',
};

/** The SDK adds `ANTHROPIC_CUSTOM_HEADERS`, which often holds a token, to requests for any URL. No option stops it. */
class Client extends Anthropic {
  constructor(options: ClientOptions) {
    super(options);
    const kept = Reflect.get(this, '_options') as ClientOptions;
    kept.defaultHeaders = options.defaultHeaders;
  }
}

export const adapter: Adapter = {
  async *stream(endpoint, request, transport) {
    const events = await client(endpoint, transport).messages.create(
      {
        model: request.model,
        max_tokens: request.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS,
        system: request.system,
        tools: request.tools.map(({ name, description, parameters }) => ({
          name,
          description,
          input_schema: { ...parameters, type: 'object' as const },
        })),
        messages: toWire(request.messages),
        stream: true,
      },
      { signal: transport.signal },
    );

    for await (const event of events) yield* eventsOf(event);
  },

  async listModels(endpoint, transport) {
    const page = await client(endpoint, transport).models.list({ limit: 1000 }, { signal: transport.signal });
    return page.data.map((model) => model.id);
  },
};

/** Every credential is explicit, so that the SDK takes none from the environment or from disk. */
function client({ baseUrl, apiKey }: Endpoint, { fetch }: Transport): Anthropic {
  return new Client({
    baseURL: baseUrl.replace(/\/v1$/, ''),
    apiKey: apiKey ?? 'none',
    authToken: null,
    defaultHeaders: apiKey ? {} : { Authorization: null, 'X-Api-Key': null },
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
    fetch,
  });
}

/** Roles must alternate, so results and the user's words after them share one message. */
function toWire(messages: Message[]): Anthropic.MessageParam[] {
  const wire: { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }[] = [];

  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = wire.at(-1);
    if (last?.role === role) last.content.push(...contentOf(message));
    else wire.push({ role, content: contentOf(message) });
  }
  return wire;
}

function contentOf(message: Message): Anthropic.ContentBlockParam[] {
  switch (message.role) {
    case 'user':
      return [{ type: 'text', text: message.text }];
    case 'tool':
      return [
        {
          type: 'tool_result',
          tool_use_id: message.callId,
          content: message.output,
          is_error: message.isError,
        },
      ];
    case 'assistant':
      return message.blocks.map(blockToWire);
  }
}

function blockToWire(block: Block): Anthropic.ContentBlockParam {
  if (block.type !== 'call') return { type: 'text', text: block.text };
  return { type: 'tool_use', id: block.wireId, name: block.name, input: JSON.parse(block.arguments) };
}

function* eventsOf(event: Anthropic.RawMessageStreamEvent): Iterable<ModelEvent> {
  if (event.type === 'message_start') yield { type: 'usage', usage: usageOf(event.message.usage) };

  if (event.type === 'content_block_start' && event.content_block.type === 'tool_use') {
    yield { type: 'call', index: event.index, id: event.content_block.id, name: event.content_block.name };
  }

  if (event.type === 'content_block_delta') {
    const { delta, index } = event;
    if (delta.type === 'text_delta') yield { type: 'text', text: delta.text };
    if (delta.type === 'thinking_delta') yield { type: 'reasoning', text: delta.thinking };
    if (delta.type === 'input_json_delta') yield { type: 'call', index, arguments: delta.partial_json };
  }

  if (event.type === 'message_delta') {
    const raw = event.delta.stop_reason;
    yield { type: 'usage', usage: usageOf(event.usage) };
    if (raw) yield { type: 'stop', stop: { reason: STOP_REASONS[raw] ?? 'other', raw } };
  }
}

function usageOf(usage: Partial<Anthropic.MessageDeltaUsage> | undefined): Partial<Usage> {
  const counts = {
    input: usage?.input_tokens,
    output: usage?.output_tokens,
    cacheRead: usage?.cache_read_input_tokens,
    cacheWrite: usage?.cache_creation_input_tokens,
  };
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => typeof count === 'number'));
}
