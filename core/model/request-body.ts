import type { Protocol } from '../config/schema';
import type { Refusal } from './adaptations';
import { dropRefused, type Adapter } from './adapters/adapter';
import { nearestEffort } from './effort';
import { loadAdapter } from './exchange';
import { perMessage } from './per-message';
import {
  imagesOf,
  makerOf,
  stubImages,
  type AskOptions,
  type Message,
  type ModelIdentity,
  type ModelRequest,
} from './protocol';
import { NO_QUIRKS, type Quirks } from './quirks';
import { repairMessages } from './repair';
import { repairTools } from './repair-tools';

const NO_TOOLS_NOTE = 'You have no tools in this conversation. If a task needs them, say so.';

const keptTools = perMessage<ReturnType<typeof repairTools>>();

export interface RequestBody extends Pick<Refusal, 'params' | 'tools'> {
  adapter: Adapter;
  body: object;
}

/** What goes over the wire. It may depend only on what the log records, so that a step's request can be rebuilt. */
export async function requestBody(
  identity: ModelIdentity & { protocol: Protocol },
  request: ModelRequest,
  readImage: AskOptions['readImage'],
): Promise<RequestBody> {
  const quirks: Quirks = { ...NO_QUIRKS, ...identity.quirks };
  const adapter = await loadAdapter(identity.protocol);

  const tools = keptTools(request.tools, JSON.stringify(quirks), () => repairTools(request.tools, quirks));
  const messages = repairMessages(request.messages, {
    maker: makerOf(identity),
    quirks,
    takesAnyId: adapter.takesAnyId,
    takesImagesInResults: adapter.takesImagesInResults,
  });
  const isToolless = request.tools.length > 0 && !quirks.tools;
  const cap =
    identity.outputLimit ??
    request.maxOutputTokens ??
    quirks.defaultOutputTokens ??
    adapter.defaultOutputTokens;
  const effort = nearestEffort(request.effort, quirks.refusedEfforts);

  const body = adapter.body({
    model: quirks.servedAs ?? identity.model,
    system: (isToolless ? `${request.system}\n\n${NO_TOOLS_NOTE}` : request.system).toWellFormed(),
    tools: tools.map(({ realName: _realName, ...spec }) => spec),
    messages: await withImageData(messages, readImage),
    effort,
    forbidsCalls: request.forbidsCalls,
    maxOutputTokens: cap && Math.min(cap, quirks.maxOutputTokens ?? cap, request.room ?? cap),
    quirks,
  });
  Object.assign(body, quirks.extraBody);

  return {
    adapter,
    body,
    params: dropRefused(body, adapter.optional, quirks, effort),
    tools: tools.map(({ name, realName }) => ({ wireName: name, name: realName })),
  };
}

async function withImageData(messages: Message[], readImage: AskOptions['readImage']): Promise<Message[]> {
  const files = new Map(
    await Promise.all(
      imagesOf(messages).map(async (image) => [image.file, await readImage?.(image)] as const),
    ),
  );
  if (files.size === 0) return messages;

  return stubImages(messages, ({ file }) => files.get(file) !== undefined, 'its file has gone').map(
    (message) =>
      message.role !== 'assistant'
        ? { ...message, images: message.images?.map((image) => ({ ...image, data: files.get(image.file) })) }
        : message,
  );
}
