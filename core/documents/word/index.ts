import { DocumentError } from '../document-error';
import type { Part, Passage } from '../format-module';
import { OfficeFile } from '../office/office-file';
import { lineText } from '../office/text-edit';
import { textOf, type WordPiece } from './lines';
import { WordText } from './read';

export { edit } from './edit';
export { make } from './make';

export async function read(bytes: Buffer, { page, range }: Part): Promise<string> {
  if (range) throw new DocumentError('is not a workbook. Read it without range.');
  if (page && page > 1) throw new DocumentError('has no fixed pages. Read it with offset instead of page.');

  return new WordText(await OfficeFile.open(bytes)).lines.map(lineText).join('\n');
}

export async function* passages(bytes: Buffer): AsyncIterable<Passage> {
  for (const { place, item, pieces, cells } of new WordText(await OfficeFile.open(bytes)).lines) {
    const number = item && item.label !== '-' ? `${item.label} ` : '';
    const found = cells?.map((cell, index) => ({
      place: `${place}, column ${index + 1}`,
      text: cell.element ? searchable(cell.pieces).replaceAll('\\|', '|') : '',
    })) ?? [{ place, text: number + searchable(pieces), number }];

    yield* found.filter((passage) => place && passage.text);
  }
}

/** Without the marks of bold, italics and code, which would break a phrase that is searched for. */
function searchable(pieces: WordPiece[]): string {
  const kept = pieces.filter(({ role, text }) => role !== 'emphasis' || !/[*`]/.test(text));
  return textOf(kept).replaceAll('<br>', ' ').trim();
}
