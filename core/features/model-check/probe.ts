import { randomInt } from 'node:crypto';
import type { Phrase } from '../../../resources/translations';
import { estimateRequest } from '../../model/estimate';
import { ModelError } from '../../model/model-error';
import { callsOf, makerOf, type Message, type Reply, type ToolSpec } from '../../model/protocol';
import type { Quirks } from '../../model/quirks';
import type { RemoteModel } from '../../model/remote-model';

/** The largest prompt that any vendor demands before it caches is 4,096 tokens. A line has about 16. */
const FILLER_LINES = 300;
const TOKENS_PER_LINE = 16;

/** Room to reason a little. */
const MAX_OUTPUT_TOKENS = 4096;

const TOOL: ToolSpec = {
  name: 'get_code',
  description: 'Gives the code of a door.',
  parameters: { type: 'object', properties: { door: { type: 'string' } }, required: ['door'] },
};

const ASK_FOR_CODE = `Call ${TOOL.name} for the front door. Then tell me the code, and count from 1 to 30.`;
const ASK_FOR_COLOURS = 'Name the colours of the three stripes in this image from left to right, in English.';

/** Green, yellow and blue stripes, 96 by 64 pixels. */
const STRIPES =
  'iVBORw0KGgoAAAANSUhEUgAAAGAAAABACAIAAABqVuVZAAAAc0lEQVR42u3QQQ0AIAwEwQu6UIwwbBQH/TV8ZrMKJjkZve7s2TX6itoAAQIECBAgQIAACRAgQIAAAQIESIAAAQIECBAgQAIECBAgQIAAAQIkQIAAAQIECBAgAQIECBAgQIAACRAgQIAAAQIECJAAAQL0owchb3m/sdOeEwAAAABJRU5ErkJggg==';
export const COLOURS = /green[^]*yellow[^]*blue/i;

export interface Answer extends Reply {
  /** How many pieces it came in, and when the first did. */
  pieces: number;
  firstMs: number;
  /** Our estimate of the request's tokens. */
  sent: number;
}

export interface Findings {
  first: Answer | ModelError;
  /** The answer to the tool's result, if the model called the tool. */
  second?: Answer | ModelError;
  image?: Answer | ModelError;
  /** What the tool gave. */
  code: string;
  window: number | undefined;
  quirks: Quirks;
  /** What had to be given up to get a request through. */
  warnings: Phrase[];
}

/** Makes at most three requests that succeed, each as a turn would make it. Nothing of the user's is sent. */
export async function probe(model: RemoteModel, signal: AbortSignal): Promise<Findings> {
  const code = String(randomInt(100_000, 1_000_000));
  const warnings: Phrase[] = [];
  const system = promptFor(await model.contextWindow());

  const ask = async (messages: Message[], prompt = system): Promise<Answer | ModelError> => {
    const request = {
      system: prompt,
      tools: [TOOL],
      messages,
      effort: 'low' as const,
      maxOutputTokens: MAX_OUTPUT_TOKENS,
    };
    const startedAt = Date.now();
    const seen = { pieces: 0, firstMs: 0, sent: estimateRequest(request) };
    const onToken = (): void => {
      if (seen.pieces++ === 0) seen.firstMs = Date.now() - startedAt;
    };

    try {
      const options = { signal, step: messages.length, onToken, readImage: async () => STRIPES };
      return { ...(await model.ask(request, options)), ...seen };
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;

      const adaptation = await model.adapt(error);
      if (adaptation?.warning) warnings.push(adaptation.warning);
      return adaptation ? ask(messages, prompt) : error;
    }
  };

  const question: Message = { role: 'user', text: ASK_FOR_CODE };
  const first = await ask([question]);
  const asked: Pick<Findings, 'second' | 'image'> = {};

  if (!(first instanceof ModelError)) {
    const results = callsOf(first.blocks).map(({ id }): Message => ({
      role: 'tool',
      callId: id,
      output: code,
      isError: false,
    }));
    const reply: Message = { role: 'assistant', blocks: first.blocks, maker: makerOf(model.identity) };
    if (results.length > 0) asked.second = await ask([question, reply, ...results]);

    const image = {
      name: 'stripes.png',
      file: 'stripes.png',
      mediaType: 'image/png' as const,
      bytes: STRIPES.length,
    };
    if (model.quirks.images)
      asked.image = await ask([{ role: 'user', text: ASK_FOR_COLOURS, images: [image] }], 'Be brief.');
  }
  return { first, ...asked, code, window: await model.contextWindow(), quirks: model.quirks, warnings };
}

/** Long enough to be cached, unless that would not fit. */
function promptFor(window = Infinity): string {
  const count = Math.min(FILLER_LINES, Math.floor(window / 2 / TOKENS_PER_LINE));
  const lines = Array.from(
    { length: count },
    (_, index) => `Line ${index + 1} is here only to make this prompt long enough to cache.`,
  );
  return ['This is a check of the connection. Do as the user says.', ...lines].join('\n');
}
