import { extname } from 'node:path';

/** Each has a folder here, and is parsed only in the worker. `legacy` is the old Office formats and OpenDocument. */
export type DocumentFormat = 'word' | 'excel' | 'powerpoint' | 'pdf' | 'legacy';

/** A document is read whole, into the worker's memory. */
export const MAX_DOCUMENT_MEGABYTES = 100;

const IMAGE_SIGNATURE = /^(\x89PNG\r\n|\xFF\xD8\xFF|GIF8[79]a|RIFF.{4}WEBP)/s;

/** Office keeps both its old formats and its encrypted files in this container. */
const CONTAINER_SIGNATURE = '\xD0\xCF\x11\xE0';
export const SIGNATURE_BYTES = 16;

const EXTENSIONS: Record<DocumentFormat, string[]> = {
  word: ['.docx', '.docm', '.dotx'],
  excel: ['.xlsx', '.xlsm', '.xltx'],
  powerpoint: ['.pptx', '.pptm', '.potx'],
  pdf: ['.pdf'],
  legacy: ['.doc', '.xls', '.ppt', '.odt', '.ods', '.odp'],
};

/** Quick enough to try on every file of a large folder. */
export const DOCUMENT_NAME = new RegExp(`(\\${Object.values(EXTENSIONS).flat().join('|\\')})$`, 'i');

/** What a file of this name would be. */
export function formatByName(path: string): DocumentFormat | undefined {
  const extension = extname(path).toLowerCase();
  return (Object.keys(EXTENSIONS) as DocumentFormat[]).find((each) => EXTENSIONS[each].includes(extension));
}

/** Anything else is plain text, or binary. */
export function formatOf(path: string, head: Buffer): DocumentFormat | 'notebook' | 'image' | undefined {
  const start = head.toString('latin1', 0, SIGNATURE_BYTES);
  if (start === '') return undefined;
  if (IMAGE_SIGNATURE.test(start)) return 'image';
  if (start.startsWith('%PDF-')) return 'pdf';
  if (start.startsWith(CONTAINER_SIGNATURE)) return 'legacy';
  if (extname(path).toLowerCase() === '.ipynb') return 'notebook';

  // Web apps export text and HTML under the old names.
  const named = formatByName(path);
  return named === 'legacy' && !start.startsWith('PK') ? undefined : named;
}

export function documentFormatOf(path: string, head: Buffer): DocumentFormat | undefined {
  const format = formatOf(path, head);
  return format === 'notebook' || format === 'image' ? undefined : format;
}
