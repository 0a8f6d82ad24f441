import type OpenAI from 'openai';
import type { Block, Message, ModelEvent, Stop } from '../protocol';
import { dataUrl, StreamedError, type Adapter } from './adapter';
import { listOpenaiModels, openaiClient } from './openai-client';

type InputItem = OpenAI.Responses.ResponseInputItem;
type OutputItem = OpenAI.Responses.ResponseOutputItem;
type StreamEvent = OpenAI.Responses.ResponseStreamEvent;

const INCOMPLETE_REASONS: Record<string, Stop['reason'] | undefined> = {
  max_output_tokens: 'length',
  content_filter: 'refusal',
};

export const adapter: Adapter<OpenAI.Responses.ResponseCreateParamsStreaming> = {
  listKey: 'input',
  takesAnyId: false,
  // OpenAI takes them, but llama.cpp can refuse the whole request.
  takesImagesInResults: false,
  optional: [
    { path: 'tool_choice' },
    { path: 'reasoning.summary' },
    { path: 'reasoning.effort', isEffort: true },
    { path: 'include' },
    { path: 'max_output_tokens' },
    { path: 'store' },
    { path: 'reasoning' },
  ],

  body: ({ model, system, messages, tools, effort, maxOutputTokens, forbidsCalls }) => ({
    model,
    instructions: system,
    input: messages.flatMap(toWire),
    // Strict mode would demand every optional argument.
    tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', ...tool, strict: false })) : undefined,
    tool_choice: forbidsCalls && tools.length > 0 ? 'none' : undefined,
    reasoning: effort === 'off' ? { effort: 'none' } : { effort, summary: 'auto' },
    max_output_tokens: maxOutputTokens,
    // The log is the only copy of a session, so reasoning comes back to us sealed instead of staying with the vendor.
    store: false,
    include: ['reasoning.encrypted_content'],
    stream: true,
  }),

  send: (client, body, sending) => openaiClient(client).responses.create(body, sending).asResponse(),
  listModels: listOpenaiModels,

  reader() {
    const streamed = new Set<number>();
    return (frame) => eventsOf(frame as unknown as StreamEvent, streamed);
  },
};

function toWire(message: Message): InputItem[] {
  switch (message.role) {
    case 'user': {
      const { text, images = [] } = message;
      const parts = images.map((image) => ({
        type: 'input_image' as const,
        detail: 'auto' as const,
        image_url: dataUrl(image),
      }));
      return [
        { type: 'message', role: 'user', content: text ? [...parts, { type: 'input_text', text }] : parts },
      ];
    }
    case 'tool':
      return [{ type: 'function_call_output', call_id: message.callId, output: message.output }];
    case 'assistant':
      // A reasoning item must be followed by what it led to.
      return message.blocks
        .slice(0, message.blocks.findLastIndex(({ type }) => type !== 'reasoning') + 1)
        .flatMap(blockToWire);
  }
}

function blockToWire(block: Block): InputItem[] {
  switch (block.type) {
    case 'call':
      return [{ type: 'function_call', call_id: block.wireId, name: block.name, arguments: block.arguments }];
    case 'text': {
      const { raw = block.text, phase } = (block.replay ?? {}) as {
        raw?: string;
        phase?: 'commentary' | 'final_answer';
      };
      return [{ type: 'message', role: 'assistant', content: raw, phase }];
    }
    case 'reasoning': {
      // With nothing stored at the vendor, an item that has only an id refers to nothing.
      const item = block.replay?.item as OpenAI.Responses.ResponseReasoningItem | undefined;
      return item?.encrypted_content || item?.content?.length ? [item] : [];
    }
  }
}

/** `streamed` holds the items that have come in pieces, so that their closing events are not counted again. */
function* eventsOf(event: StreamEvent, streamed: Set<number>): Iterable<ModelEvent> {
  // llama.cpp leaves the index out, and sends its items one after the other.
  const index = 'output_index' in event ? event.output_index : undefined;
  const slot = index ?? -1;

  switch (event.type) {
    case 'response.output_item.added':
      streamed.delete(slot);
      if (event.item.type === 'function_call')
        yield { type: 'call', index, id: event.item.call_id, name: event.item.name };
      if (event.item.type === 'reasoning') yield { type: 'reasoning', index, text: '' };
      return;

    case 'response.output_text.delta':
    case 'response.refusal.delta':
      streamed.add(slot);
      yield { type: 'text', index, text: event.delta };
      return;

    case 'response.reasoning_summary_part.added':
      if (event.summary_index > 0) yield { type: 'reasoning', index, text: '\n\n' };
      return;

    case 'response.reasoning_summary_text.delta':
    case 'response.reasoning_text.delta':
      streamed.add(slot);
      yield { type: 'reasoning', index, text: event.delta };
      return;

    case 'response.function_call_arguments.delta':
      streamed.add(slot);
      yield { type: 'call', index, arguments: event.delta };
      return;

    case 'response.output_item.done':
      yield* closingEvents(event.item, index, streamed.has(slot));
      return;

    case 'response.completed':
    case 'response.incomplete':
      yield* endingEvents(event.response);
      return;

    case 'response.failed':
      throw new StreamedError(event.response.error ?? { message: 'response.failed' });

    default:
      if (event.type === 'error' || 'error' in event) throw new StreamedError(event);
  }
}

function* closingEvents(
  item: OutputItem,
  index: number | undefined,
  wasStreamed: boolean,
): Iterable<ModelEvent> {
  const unlessStreamed = (texts: string[]): string => (wasStreamed ? '' : texts.join('\n\n'));

  if (item.type === 'function_call') {
    // A call that was streamed has had all of it, and its name again could pass for the start of another.
    if (!wasStreamed)
      yield { type: 'call', index, id: item.call_id, name: item.name, arguments: item.arguments };
  }
  if (item.type === 'message') {
    const text = unlessStreamed(
      item.content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)),
    );
    yield { type: 'text', index, text, replay: { phase: item.phase } };
  }
  if (item.type === 'reasoning') {
    const { status: _status, ...sealed } = item;
    const text = unlessStreamed([...(item.summary ?? []), ...(item.content ?? [])].map((part) => part.text));
    yield { type: 'reasoning', index, text, replay: { item: sealed } };
  }
}

function* endingEvents({
  usage,
  status,
  incomplete_details: details,
}: OpenAI.Responses.Response): Iterable<ModelEvent> {
  if (usage) {
    const cacheRead = usage.input_tokens_details?.cached_tokens ?? 0;
    const cacheWrite = usage.input_tokens_details?.cache_write_tokens ?? 0;
    const input = Math.max(0, usage.input_tokens - cacheRead - cacheWrite);
    yield { type: 'usage', usage: { input, output: usage.output_tokens, cacheRead, cacheWrite } };
  }

  const raw = details?.reason ?? status ?? 'completed';
  yield {
    type: 'stop',
    stop: { reason: raw === 'completed' ? 'done' : (INCOMPLETE_REASONS[raw] ?? 'other'), raw },
  };
  yield { type: 'end' };
}
