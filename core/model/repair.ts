import { isObject, parseJson, wellFormed } from './json';
import { perMessage } from './per-message';
import { callsOf, imagesOf, stubImages, type Block, type Call, type Image, type Message } from './protocol';
import type { Quirks } from './quirks';
import { PORTABLE_NAME, shortHash, wireNameOf } from './repair-tools';

/** Providers refuse a request past about 32 MB or 100 images, however few tokens it has. */
const MAX_IMAGE_BYTES = 15_000_000;
const MAX_IMAGES = 100;

const LOST_RESULT = 'The result of this call was lost. Its outcome is unknown.';

/** Who a request is for. */
export interface Target {
  maker: string;
  quirks: Quirks;
  /** Whether the protocol takes any text as a call's id. */
  takesAnyId: boolean;
  takesImagesInResults: boolean;
}

type Assistant = Extract<Message, { role: 'assistant' }>;
type Result = Extract<Message, { role: 'tool' }>;

interface Repaired {
  reply: Assistant | undefined;
  calls: Call[];
}

const keptReply = perMessage<Repaired>();
const keptResult = perMessage<Result>();

/**
 * The one repair pass. It turns any history into one that the target accepts: each call is followed
 * by exactly one result, nothing is blank or malformed, and only a block's maker gets its reasoning
 * and signatures. It is deterministic, so requests still only grow.
 */
export function repairMessages(history: Message[], target: Target): Message[] {
  const fitted = fitImages(history, target.quirks);
  const results = new Map<string, Result>();
  for (const message of fitted) if (message.role === 'tool') results.set(message.callId, message);

  const variant = JSON.stringify(target);
  const usedIds = new Set<string>();
  let repaired: Message[] = [];

  for (const message of fitted) {
    if (message.role === 'user' && (message.text.trim() || message.images?.length)) {
      repaired.push({ ...message, text: message.text.trim() ? message.text.toWellFormed() : '' });
    }
    if (message.role !== 'assistant') continue;

    // A reply comes out the same in any history, unless one before it has taken the id of one of its calls.
    const alone = keptReply(message, variant, () => repairReply(message, target, new Set()));
    const clashes = alone.calls.some(({ wireId }) => usedIds.has(wireId));
    const { reply, calls } = clashes ? repairReply(message, target, usedIds) : alone;

    for (const { wireId } of calls) usedIds.add(wireId);
    if (!reply) continue;
    if (repaired.length === 0)
      repaired.push({ role: 'user', text: '(The start of this conversation was lost.)' });
    repaired.push(reply);

    const answers = calls.map((call) => {
      const result = results.get(call.id);
      return keptResult(result ?? call, call.wireId, () => repairResult(call, result));
    });
    repaired.push(...(target.takesImagesInResults ? answers : withImagesAfter(answers)));
  }

  if (!target.quirks.tools) repaired = repaired.map(callsAsText);

  const last = repaired.at(-1);
  if (!last || (last.role === 'assistant' && !last.isPaused))
    repaired.push({ role: 'user', text: 'Continue.' });
  return target.quirks.alternates || !target.quirks.tools ? alternate(repaired) : repaired;
}

/** Keeps the newest images that fit. */
function fitImages(history: Message[], quirks: Quirks): Message[] {
  if (!quirks.images) return stubImages(history, () => false, 'this model takes no images');

  const kept = new Set<Image>();
  let bytes = 0;
  for (const image of imagesOf(history).toReversed()) {
    bytes += image.bytes;
    if (bytes <= MAX_IMAGE_BYTES && kept.size < MAX_IMAGES) kept.add(image);
  }
  return stubImages(history, (image) => kept.has(image), 'the request had no room for it');
}

function repairResult({ wireId }: Call, result: Result | undefined): Result {
  const { output = LOST_RESULT, isError = true, images } = result ?? {};
  return {
    role: 'tool',
    callId: wireId,
    output: output.trim() ? output.toWellFormed() : '(no output)',
    isError,
    images,
  };
}

/** Nothing may come between a step's results, so one message after them all carries their images. */
function withImagesAfter(results: Result[]): Message[] {
  const images = imagesOf(results);
  if (images.length === 0) return results;

  const names = JSON.stringify(images.map(({ name }) => name));
  return [
    ...results.map(({ images: _images, ...result }) => result),
    { role: 'user', text: `[These images are from the results above, not from the user: ${names}]`, images },
  ];
}

function repairReply(message: Assistant, target: Target, usedIds: Set<string>): Repaired {
  const isOwn = message.maker === target.maker;

  // Such a model numbers its calls afresh in each reply, but within one no id may repeat.
  const numbersAfresh = isOwn && target.quirks.callIds === 'own' && target.takesAnyId;
  const taken = numbersAfresh ? new Set<string>() : usedIds;

  const blocks = (isOwn ? message.blocks : portableBlocks(message.blocks)).flatMap((block): Block[] => {
    if (block.type === 'call') return [repairCall(block, wireIdOf(block, isOwn, target, taken))];
    return block.type === 'reasoning' || block.text.trim() || block.replay?.raw ? [wellFormed(block)] : [];
  });

  // Reasoning that led to nothing is refused on its own.
  const saysSomething = blocks.some(
    (block) => block.type === 'call' || (block.type === 'text' && block.text.trim()),
  );
  const reply = { role: 'assistant', blocks, isPaused: isOwn && message.isPaused } as const;
  return { reply: saysSomething ? reply : undefined, calls: callsOf(blocks) };
}

/** A reply as any other model may see it: no reasoning, and nothing that was meant for its maker. */
function portableBlocks(blocks: Block[]): Block[] {
  return blocks.filter((block) => block.type !== 'reasoning').map(({ replay: _replay, ...block }) => block);
}

/** A model gets its own ids back where it can. Any other id is made from ours, which is unique. */
function wireIdOf(
  { id, wireId }: Call,
  isOwn: boolean,
  { quirks, takesAnyId }: Target,
  usedIds: Set<string>,
): string {
  const isNine = quirks.callIds === 'nine';
  const isLegal = isNine
    ? /^[a-z\d]{9}$/i.test(wireId)
    : PORTABLE_NAME.test(wireId) || (takesAnyId && /^[!-~]{1,64}$/.test(wireId));

  let chosen = isOwn && isLegal && !usedIds.has(wireId) ? wireId : undefined;
  for (let seed = id; chosen === undefined; seed += '_') {
    const made = isNine ? shortHash(seed, 9) : seed;
    if (!usedIds.has(made)) chosen = made;
  }

  usedIds.add(chosen);
  return chosen;
}

/** Servers parse old calls again, so arguments that were cut or malformed go back as `{}`. */
function repairCall(call: Call, wireId: string): Call {
  const parsed = parseJson(call.arguments);
  const hasSurrogates = !call.arguments.isWellFormed() || /\\ud[89a-f]/i.test(call.arguments);

  let json = isObject(parsed) ? call.arguments : '{}';
  if (isObject(parsed) && hasSurrogates) json = JSON.stringify(wellFormed(parsed));
  return { ...call, wireId, name: wireNameOf(call.name), arguments: json, replay: wellFormed(call.replay) };
}

/** A model with no tools can still read what another model did with them. */
function callsAsText(message: Message): Message {
  if (message.role === 'tool')
    return { role: 'user', text: `[Result of the call]\n${message.output}`, images: message.images };
  if (message.role === 'user') return message;

  const asText = (block: Block): Block =>
    block.type === 'call' ? { type: 'text', text: `\n[Called ${block.name} ${block.arguments}]` } : block;
  return { ...message, blocks: message.blocks.map(asText) };
}

function alternate(messages: Message[]): Message[] {
  const merged: Message[] = [];

  for (const message of messages) {
    const last = merged.at(-1);

    if (last?.role === 'user' && message.role === 'user') {
      const images = [...(last.images ?? []), ...(message.images ?? [])];
      merged[merged.length - 1] = { role: 'user', text: `${last.text}\n\n${message.text}`.trim(), images };
    } else if (last?.role === 'assistant' && message.role === 'assistant') {
      merged[merged.length - 1] = { ...message, blocks: [...last.blocks, ...message.blocks] };
    } else if (last?.role === 'tool' && message.role === 'user') {
      merged.push({ role: 'assistant', blocks: [{ type: 'text', text: 'Understood.' }] }, message);
    } else merged.push(message);
  }
  return merged;
}
