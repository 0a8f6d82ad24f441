import OpenAI, { type ClientOptions } from 'openai';
import {
  callsOf,
  textOf,
  type Adapter,
  type Endpoint,
  type Message,
  type ModelEvent,
  type Stop,
  type Transport,
} from './protocol';

const STOP_REASONS: Record<string, Stop['reason'] | undefined> = {
  stop: 'done',
  tool_calls: 'done',
  length: 'length',
};

/** Compatible servers leave out or add fields as they please. */
interface Delta extends OpenAI.ChatCompletionChunk.Choice.Delta {
  reasoning_content?: string | null;
  reasoning?: string | null;
}

/** The SDK adds `OPENAI_CUSTOM_HEADERS`, which often holds a token, to requests for any URL. No option stops it. */
class Client extends OpenAI {
  constructor(options: ClientOptions) {
    super(options);
    this._options.defaultHeaders = options.defaultHeaders;
  }
}

export const adapter: Adapter = {
  async *stream(endpoint, request, transport) {
    const tools = request.tools.map((tool) => ({ type: 'function' as const, function: tool }));
    const chunks = await client(endpoint, transport).chat.completions.create(
      {
        model: request.model,
        messages: [{ role: 'system', content: request.system }, ...request.messages.map(toWire)],
        tools: tools.length > 0 ? tools : undefined,
        max_completion_tokens: request.maxOutputTokens,
        stream: true,
        stream_options: { include_usage: true },
      },
      { signal: transport.signal },
    );

    for await (const chunk of chunks) yield* eventsOf(chunk);
  },

  async listModels(endpoint, transport) {
    const page = await client(endpoint, transport).models.list({ signal: transport.signal });
    return page.data.map((model) => model.id);
  },
};

/** Every credential is explicit, so that the SDK takes none from the environment. */
function client({ baseUrl, apiKey }: Endpoint, { fetch }: Transport): OpenAI {
  return new Client({
    baseURL: baseUrl,
    apiKey: apiKey ?? 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: apiKey ? {} : { Authorization: null },
    maxRetries: 0,
    logLevel: 'off',
    fetch,
  });
}

function toWire(message: Message): OpenAI.ChatCompletionMessageParam {
  switch (message.role) {
    case 'user':
      return { role: 'user', content: message.text };
    case 'tool':
      return { role: 'tool', tool_call_id: message.callId, content: message.output };
    case 'assistant': {
      const calls = callsOf(message.blocks).map((call) => ({
        id: call.wireId,
        type: 'function' as const,
        function: { name: call.name, arguments: call.arguments },
      }));
      const content = textOf(message.blocks) || null;
      return { role: 'assistant', content, tool_calls: calls.length > 0 ? calls : undefined };
    }
  }
}

function* eventsOf({ choices, usage }: Partial<OpenAI.ChatCompletionChunk>): Iterable<ModelEvent> {
  const choice = choices?.[0];
  const delta: Delta = choice?.delta ?? {};

  const reasoning = delta.reasoning_content || delta.reasoning;
  if (reasoning) yield { type: 'reasoning', text: reasoning };
  if (delta.content) yield { type: 'text', text: delta.content };

  for (const call of delta.tool_calls ?? [])
    yield { type: 'call', index: call.index, id: call.id, ...call.function };

  const raw = choice?.finish_reason;
  if (raw) yield { type: 'stop', stop: { reason: STOP_REASONS[raw] ?? 'other', raw } };

  if (usage) {
    const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0;
    const input = (usage.prompt_tokens ?? 0) - cacheRead;
    yield { type: 'usage', usage: { input, output: usage.completion_tokens ?? 0, cacheRead } };
  }
}
