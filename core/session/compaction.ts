import { z } from 'zod';
import { isObject, parseJson } from '../model/json';
import { stubImages, type Block, type Message } from '../model/protocol';
import { clip } from '../workspace/bounded-text';

/** A message, and what compaction needs to know of it. */
export type Entry = Message & {
  /** The number of the event that it came from. */
  seq: number;
  /** `request` is what the user wrote, and `recap` stands for what has been dropped. A `kept` result is never trimmed. */
  origin?: 'request' | 'recap' | 'kept';
};

/** What one compaction does to the model's context. Each number is the `seq` of an event. */
export const compactionSchema = z.object({
  /** Up to here, long results and arguments are shortened and images go. */
  trimmedThrough: z.int(),
  /** Messages up to `through` make way for `recap`, except those in `except`, which follow it. */
  dropped: z.object({ through: z.int(), except: z.array(z.int()), recap: z.string() }).optional(),
});
export type Compaction = z.infer<typeof compactionSchema>;

/** How much of a trimmed result or argument is kept. Logs depend on this, so it cannot change. */
export const TRIMMED_LENGTH = 200;
const TRIMMED = '[The rest was trimmed to save room.]';

/** The context after a compaction. Both the fold and whoever plans one use this, so they cannot disagree. */
export function applyCompaction(messages: Entry[], { trimmedThrough, dropped }: Compaction): Entry[] {
  const isLeft = ({ seq }: Entry): boolean =>
    !dropped || seq > dropped.through || dropped.except.includes(seq);
  const left = messages
    .filter(isLeft)
    .map((entry) => disowned(entry.seq <= trimmedThrough ? trimmed(entry) : entry));

  return dropped ? [{ role: 'user', text: dropped.recap, seq: 0, origin: 'recap' }, ...left] : left;
}

/**
 * Without a `maker`, a reply is sent as if another model had written it: without its reasoning and
 * signatures, which are bound to all that came before them.
 */
export function disowned(entry: Entry): Entry {
  return entry.role === 'assistant' ? { role: 'assistant', blocks: entry.blocks, seq: entry.seq } : entry;
}

function trimmed(entry: Entry): Entry {
  if (entry.role === 'assistant') return { ...entry, blocks: entry.blocks.map(withShortArguments) };
  if (entry.origin === 'kept') return entry;

  const shortened = entry.role === 'tool' ? { ...entry, output: short(entry.output) } : entry;
  return stubImages([shortened], () => false, 'it was trimmed to save room')[0] ?? shortened;
}

function short(text: string): string {
  return text.length <= 2 * TRIMMED_LENGTH ? text : `${clip(text, TRIMMED_LENGTH)}\n${TRIMMED}`;
}

function withShortArguments(block: Block): Block {
  const parsed =
    block.type === 'call' && block.arguments.length > 2 * TRIMMED_LENGTH && parseJson(block.arguments);
  if (block.type !== 'call' || !isObject(parsed)) return block;

  const json = JSON.stringify(parsed, (_, value: unknown) =>
    typeof value === 'string' ? short(value) : value,
  );
  return { ...block, arguments: json };
}
