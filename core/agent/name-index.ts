import { clipBytes } from '../workspace/bounded-text';
import { bytesWithin } from './token-budget';

const INDEX_SHARE = 0.04;
const MAX_INDEX_BYTES = 12_000;

/** Less of a description than this says nothing. */
const MIN_DESCRIPTION_BYTES = 30;

/** Lists what the model can choose from. With little room the descriptions get shorter, then go, and at last the names are cut. */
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
