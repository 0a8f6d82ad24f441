import { clipBytes } from '../workspace/bounded-text';
import { bytesWithin } from './token-budget';

const INDEX_SHARE = 0.04;
const MAX_INDEX_BYTES = 12_000;

/** A shorter description is useless, and is left out. */
const MIN_DESCRIPTION_BYTES = 30;

/** Lists what the model can choose from. To fit, it shortens descriptions, then drops them, then drops names. */
export function nameIndex(
  entries: { name: string; description: string }[],
  window: number | undefined,
): string {
  const bytes = bytesWithin(window, INDEX_SHARE, MAX_INDEX_BYTES);

  for (let room = bytes; room >= MIN_DESCRIPTION_BYTES; room = Math.floor(room * 0.8)) {
    const list = entries
      .map(({ name, description }) => `- ${name}: ${clipBytes(description, room)}`)
      .join('\n');
    if (Buffer.byteLength(list) <= bytes) return list;
  }
  return clipBytes(entries.map(({ name }) => name).join(', '), bytes);
}
