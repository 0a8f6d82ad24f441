import { extname } from 'node:path';
import { DocumentError, encrypted } from './document-error';
import { notebookText } from './notebook';

type OfficeFormat = 'word' | 'excel' | 'powerpoint';
export type DocumentFormat = 'pdf' | 'notebook' | 'office-container' | OfficeFormat;

const IMAGE_SIGNATURE = /^(\x89PNG\r\n|\xFF\xD8\xFF|GIF8[79]a|RIFF.{4}WEBP)/s;

/** Office keeps both its old formats and its encrypted files in this container. */
const CONTAINER_SIGNATURE = '\xD0\xCF\x11\xE0';
const SIGNATURE_BYTES = 16;

const BY_EXTENSION: Record<string, DocumentFormat | undefined> = {
  '.pdf': 'pdf',
  '.ipynb': 'notebook',
  '.docx': 'word',
  '.docm': 'word',
  '.xlsx': 'excel',
  '.xlsm': 'excel',
  '.pptx': 'powerpoint',
  '.pptm': 'powerpoint',
};

/** Anything else is plain text, or binary. */
export function formatOf(path: string, head: Buffer): DocumentFormat | 'image' | undefined {
  const start = head.toString('latin1', 0, SIGNATURE_BYTES);
  if (start === '') return undefined;
  if (IMAGE_SIGNATURE.test(start)) return 'image';
  if (start.startsWith('%PDF-')) return 'pdf';
  if (start.startsWith(CONTAINER_SIGNATURE)) return 'office-container';
  return BY_EXTENSION[extname(path).toLowerCase()];
}

/** A document's text, made as it is asked for. A damaged notebook has none, and is best read as it is. */
export async function documentText(
  format: DocumentFormat,
  bytes: Buffer,
  firstPage: number,
  signal: AbortSignal,
): Promise<AsyncIterable<string> | Iterable<string> | undefined> {
  switch (format) {
    case 'pdf':
      return (await import('./pdf')).pdfText(bytes, firstPage, signal);
    case 'notebook':
      return notebookText(bytes.toString('utf8'));
    case 'word':
      return (await import('./word')).wordText(bytes);
    case 'excel':
      return (await import('./excel')).excelText(bytes);
    case 'powerpoint':
      return (await import('./powerpoint')).powerPointText(bytes);
    case 'office-container':
      if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw encrypted();
      throw new DocumentError('is in an old Office format. Ask the user for it as .docx, .xlsx or .pptx.');
  }
}
