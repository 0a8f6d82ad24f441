import { randomUUID } from 'node:crypto';
import { rename, writeFile } from 'node:fs/promises';
import { PRIVATE_FILE } from '../../files/private-modes';
import { faultOf } from '../document-error';
import type { Passage } from '../format-module';

/** Of one document's text and places together. */
const MAX_TEXT_CHARACTERS = 100_000_000;

/** Why a document, or a part of it, cannot be searched. */
export type TextGap = 'encrypted' | 'damaged' | 'tooLarge' | 'noText' | 'somePages' | 'cut';

/** Writes an entry of the cache: its gap if it has one, the places, and last the text, with a passage to a line. */
export async function writeTextFiles(entry: string, passages: AsyncIterable<Passage>): Promise<void> {
  const [texts, places]: [string[], string[]] = [[], []];
  let room = MAX_TEXT_CHARACTERS;
  let gap: TextGap | undefined;

  try {
    for await (const { place, text, isUnread } of passages) {
      if (isUnread) gap = 'somePages';
      if (isUnread || text.trim() === '') continue;

      room -= place.length + text.length;
      if (room < 0) break;
      texts.push(asLine(text));
      places.push(asLine(place));
    }
    if (texts.length === 0) gap = 'noText';
    if (room < 0) gap = 'cut';
  } catch (error) {
    // That the file could not be opened says nothing of its content, and must not be remembered.
    if (error instanceof Error && 'syscall' in error) throw error;
    gap = texts.length > 0 ? 'cut' : faultOf(error);
  }

  const files = { ...(gap && { gap }), places: places.join(''), text: texts.join('') };
  for (const [ending, content] of Object.entries(files)) {
    const draft = `${entry}.${randomUUID()}`;
    await writeFile(draft, content, { mode: PRIVATE_FILE });
    await rename(draft, `${entry}.${ending}`);
  }
}

/** A space that does not break looks like any other, and is searched for as one. */
function asLine(text: string): string {
  return `${text.replace(/[\n\r\0\u00A0\u202F]/g, ' ')}\n`;
}
