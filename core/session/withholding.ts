import { z } from 'zod';
import { imagesOf, stubImages, textOf } from '../model/protocol';
import { disowned, type Entry } from './compaction';
import type { Conversation } from './conversation';

/** What can be kept from a provider that refuses a request and does not say why. Each loses more than the one before. */
export const withheldSchema = z.enum(['images', 'newest', 'results', 'older']);
export type Withheld = z.infer<typeof withheldSchema>;

const REFUSED = 'the provider refused it';

const NOTES = {
  result:
    '[Left out: the provider refused something in the results of this step. The call did run. Get what you need one call at a time, or in smaller parts.]',
  request: `[A message of the user's was left out: ${REFUSED}.]`,
  results:
    'The provider refused the conversation, so your earlier calls and their results were left out. They did run: check what is done before you repeat any.',
  older:
    'The provider refused the conversation, so all but the latest request was left out. Some of it may be done: check before you repeat anything, and ask the user for what you lack.',
};

type Context = Pick<Conversation, 'messages' | 'currentRequest' | 'notes'>;

/** The messages without that part. Logs depend on what this gives, so it cannot change. */
export function withhold(context: Context, what: Withheld): Entry[] {
  if (what === 'newest') return withoutNewest(context);

  const messages = stubImages(context.messages, () => false, REFUSED);
  if (what === 'images') return imagesOf(context.messages).length > 0 ? messages.map(unsigned) : messages;

  const notes = new Set(Object.values(context.notes).map((text) => `<note>${text}</note>`));
  const kept = messages.flatMap((entry): Entry[] => {
    if (entry.role === 'user') {
      const isCurrent = context.currentRequest.includes(entry.seq) || notes.has(entry.text);
      return isCurrent || what === 'results' ? [entry] : [];
    }
    const text = entry.role === 'assistant' && what === 'results' ? textOf(entry.blocks) : '';
    return text ? [{ role: 'assistant', blocks: [{ type: 'text', text }], seq: entry.seq }] : [];
  });

  const hasResults = messages.some(({ role }) => role === 'tool');
  if (what === 'results' ? !hasResults : kept.length === messages.length) return messages;
  return [...kept, { role: 'user', text: `<note>${NOTES[what]}</note>`, seq: messages.at(-1)?.seq ?? 0 }];
}

/** All before the latest reply was once accepted, so what follows it is the likeliest cause. */
function withoutNewest({ messages, currentRequest }: Context): Entry[] {
  const answered = messages.findLastIndex((entry) => entry.role === 'assistant' && entry.blocks.length > 0);

  return messages.map((entry, index): Entry => {
    if (entry.role === 'assistant') return unsigned(entry);
    if (index < answered) return entry;
    if (entry.role === 'tool') return { ...entry, output: NOTES.result, images: undefined };

    const isEarlier = entry.origin === 'request' && !currentRequest.includes(entry.seq);
    return isEarlier ? { role: 'user', text: NOTES.request, seq: entry.seq } : entry;
  });
}

/** A signature is bound to all that came before it, and may itself be the cause. */
function unsigned(entry: Entry): Entry {
  return entry.role === 'assistant' && entry.blocks.some(({ replay }) => replay) ? disowned(entry) : entry;
}
