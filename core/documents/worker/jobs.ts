import { readFile } from 'node:fs/promises';
import { DocumentError } from '../document-error';
import type { SheetEdit } from '../excel/edit/changes';
import type { Draft, FormatModule, Part, Passage, TextEdit } from '../format-module';
import type { DocumentFormat } from '../formats';
import type { SlideEdit } from '../powerpoint/edit-slides';
import type { TableSource } from '../tables/read-table';
import type { RowsToSave } from '../tables/save-rows';
import type { CsvDraft } from '../tables/write-rows';
import type { PdfEdit } from '../pdf/edit/plan';

/** A large file is better given by its path, so that its bytes do not pass through the engine's process. */
export interface Source {
  format: DocumentFormat;
  file: Buffer | string;
}

const FORMATS: Record<DocumentFormat, () => Promise<FormatModule>> = {
  word: () => import('../word'),
  excel: () => import('../excel'),
  powerpoint: () => import('../powerpoint'),
  pdf: () => import('../pdf'),
  legacy: () => import('../legacy'),
};

const MAX_COMPARED_PASSAGES = 1_000_000;

const NO_EDIT: Partial<Record<DocumentFormat, string>> = {
  excel: 'is a workbook. Change it with edit_sheet.',
  pdf: 'is a PDF, whose text cannot be changed. Fill in its form with edit_pdf, or edit the file that it was made from.',
};
const OLD_FORMAT = 'is in a format that can only be read. Write a new .docx, .xlsx or .pptx beside it.';

function bytesOf({ file }: Pick<Source, 'file'>): Promise<Buffer> | Buffer {
  return typeof file === 'string' ? readFile(file) : file;
}

async function* passagesOf(source: Source): AsyncIterable<Passage> {
  yield* (await FORMATS[source.format]()).passages(await bytesOf(source));
}

/** A version that does not exist has none. */
async function allPassages(source: Source | undefined, limit = Infinity): Promise<Passage[]> {
  const found: Passage[] = [];
  for await (const passage of source ? passagesOf(source) : [])
    if (passage.text.trim() !== '' && found.push(passage) >= limit) break;
  return found;
}

/** All that the worker does. Each job loads its own code. */
export const JOBS = {
  read: async (source: Source & Part) => (await FORMATS[source.format]()).read(await bytesOf(source), source),

  passages: (source: Source & { limit?: number }) => allPassages(source, source.limit),

  textFiles: async (source: Source & { entry: string }) =>
    (await import('./text-files')).writeTextFiles(source.entry, passagesOf(source)),

  async compare({ before, after }: { before?: Source; after?: Source }) {
    const { diffPassages } = await import('./diff-passages');
    const mayHaveCells = ['excel', 'legacy'].includes((after ?? before)?.format ?? '');
    const current = await allPassages(after, MAX_COMPARED_PASSAGES + 1);
    const old = await allPassages(before, MAX_COMPARED_PASSAGES + 1).catch(() => undefined);
    if (Math.max(current.length, old?.length ?? 0) > MAX_COMPARED_PASSAGES)
      throw new DocumentError('is too long to compare.');

    const diff = diffPassages(old ?? [], current, mayHaveCells);
    return old ? diff : { ...diff, document: 'oldUnread' as const };
  },

  async edit(source: Source & TextEdit) {
    const format = await FORMATS[source.format]();
    if (!format.edit) throw new DocumentError(NO_EDIT[source.format] ?? OLD_FORMAT);
    return format.edit(await bytesOf(source), source);
  },

  async make(draft: Draft & Pick<Source, 'format'>) {
    const format = await FORMATS[draft.format]();
    if (!format.make) throw new DocumentError(OLD_FORMAT);
    return format.make(draft);
  },

  editSheet: async (edit: SheetEdit) => (await import('../excel/edit')).editSheet(edit),
  editSlides: async (edit: SlideEdit & { file: Buffer }) =>
    (await import('../powerpoint/edit-slides')).editSlides(edit.file, edit),
  table: async (source: TableSource) => (await import('../tables/read-table')).readTable(source),
  saveRows: async (rows: RowsToSave) => (await import('../tables/save-rows')).saveRows(rows),
  csv: async (draft: CsvDraft) => (await import('../tables/write-rows')).csvOf(draft),

  async text({ format, file, encoding }: TableSource) {
    const { documentText, plainText } = await import('../tables/read-text');
    const bytes = await bytesOf({ file });
    return format ? documentText((await FORMATS[format]()).passages(bytes)) : plainText(bytes, encoding);
  },
  renderPages: async (source: Source & { pages: number[] }) =>
    (await import('../pdf/render')).renderPages(await bytesOf(source), source.pages),
  sheetView: async (source: Source & Part) =>
    (await import('../excel/sheet-view')).sheetView(await bytesOf(source), source),

  printable: async (draft: Draft) => (await import('../pdf/make/page')).printableOf(draft),
  finishPdf: async (printed: { bytes: Buffer; title: string }) =>
    (await import('../pdf/make/finish')).finishPdf(printed),
  editPdf: async (edit: PdfEdit) => (await import('../pdf/edit')).editPdf(edit),

  imagesIn: async (markdown: string) => (await import('../outline')).imagesIn(markdown),
};
