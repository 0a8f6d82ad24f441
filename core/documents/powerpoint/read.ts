import { DocumentError } from '../document-error';
import type { Part, Passage } from '../format-module';
import { lineText } from '../office/text-edit';
import { openDeck, slidesOf } from './deck';
import { deckLines } from './slide-text';

export async function read(bytes: Buffer, { page = 1, range }: Part): Promise<string> {
  if (range)
    throw new DocumentError('is not a workbook. Read it without range, and give page to start at a slide.');

  const file = await openDeck(bytes);
  const count = slidesOf(file).length;
  if (page > Math.max(count, 1)) throw new DocumentError(`ends at slide ${count}. Use a smaller page.`);
  return deckLines(file, page).map(lineText).join('\n');
}

/** Without the marks of emphasis, which would keep a search from finding a phrase. */
export async function* passages(bytes: Buffer): AsyncIterable<Passage> {
  for (const { place, lead, pieces, source } of deckLines(await openDeck(bytes)))
    if (place)
      yield { place, text: lineText({ lead, pieces: pieces.filter(({ isMark }) => !isMark || !source) }) };
}
