import { decodePDFRawStream, PDFDocument, PDFName, PDFRawStream } from '@cantoo/pdf-lib';
import { DocumentError } from '../../document-error';
import { CHECK_LAYOUT } from '../../drawing';
import type { Written } from '../../format-module';

/** Chromium writes text as hexadecimal glyph numbers, four digits each. Glyph 0 is the box for a character that no font has. */
const MISSING_GLYPH = /<(?:[\dA-F]{4})*?0000(?:[\dA-F]{4})*> Tj/;

/** Refuses a PDF that shows boxes for text, and gives it the title that an old Chromium leaves out. */
export async function finishPdf({ bytes, title }: { bytes: Buffer; title: string }): Promise<Written> {
  const pdf = await PDFDocument.load(bytes, { updateMetadata: false });

  for (const [index, { node }] of pdf.getPages().entries()) {
    const stream = node.lookup(PDFName.of('Contents'));
    if (
      stream instanceof PDFRawStream &&
      MISSING_GLYPH.test(Buffer.from(decodePDFRawStream(stream).decode()).toString('latin1'))
    )
      throw new DocumentError(
        `was not written, because this computer has no font for some characters on page ${index + 1}. Leave out emoji and rare signs, or offer the user a .docx.`,
      );
  }

  pdf.setTitle(title);
  pdf.setCreator('Cairn');
  const notes = [`Pages: ${pdf.getPageCount()}. ${CHECK_LAYOUT}`];
  return { bytes: Buffer.from(await pdf.save()), notes };
}
