import { DocumentError, faultOf } from '../../documents/document-error';
import type { Passage } from '../../documents/format-module';
import { documentFormatOf, MAX_DOCUMENT_MEGABYTES } from '../../documents/formats';
import { runJob } from '../../documents/run-job';
import { MEGABYTE } from '../../files/text-file';
import type { Source } from './source';

/** They cross the mirror as one message. */
const MAX_SHOWN_PASSAGES = 20_000;
const MAX_SHOWN_CHARACTERS = 2_000_000;

const HEAD_BYTES = 16;

/** A `plain` file only has a document's name. */
export type DocumentText =
  | { kind: 'read'; passages: Passage[]; isCut: boolean }
  | { kind: 'plain' }
  | { kind: 'locked' | 'damaged' | 'tooLarge' };

export async function readDocumentText({ size, read }: Source, path: string): Promise<DocumentText> {
  const format = documentFormatOf(path, await read(0, HEAD_BYTES));
  if (!format) return { kind: 'plain' };
  if (size > MAX_DOCUMENT_MEGABYTES * MEGABYTE) return { kind: 'tooLarge' };

  try {
    const all = await runJob('passages', {
      format,
      file: await read(0, size),
      limit: MAX_SHOWN_PASSAGES + 1,
    });
    let room = MAX_SHOWN_CHARACTERS;
    const passages = all.slice(0, MAX_SHOWN_PASSAGES).filter(({ text }) => (room -= text.length) >= 0);
    return { kind: 'read', passages, isCut: passages.length < all.length };
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    const fault = faultOf(error);
    return { kind: fault === 'encrypted' ? 'locked' : fault };
  }
}
