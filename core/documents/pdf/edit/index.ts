import {
  degrees,
  EncryptedPDFError,
  ParseSpeeds,
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFName,
  PDFRef,
  PDFSignature,
  PDFStream,
  type PDFContext,
  type PDFObject,
} from '@cantoo/pdf-lib';
import type { Written } from '../../format-module';
import { fillForm, settleAppearances } from './fill-form';
import { joinPages } from './join-pages';
import type { Source } from './objects';
import type { PdfEdit } from './plan';
import { refusal } from './refusal';

export async function editPdf({
  sources,
  rotate = [],
  fields,
}: PdfEdit): Promise<Written & { losesSignature: boolean }> {
  const opened: Source[] = [];
  const order: { source: Source; index: number }[] = [];
  let losesSignature = false;

  for (const { name, bytes, pages, isTarget } of sources) {
    // A file that is listed again for other pages, as around an inserted one, stays one file with one form.
    let source = opened.findLast((each) => each.name === name);
    const wanted = source ? indexesOf(pages, source.pdf.getPageCount(), name) : [];
    if (!source || source.indexes.some((index) => wanted.includes(index))) {
      source = { name, isTarget, pdf: await load(name, bytes), indexes: [] };
      opened.push(source);
    }

    if (removeSignatures(source.pdf)) {
      if (isTarget)
        throw refusal(
          `${name} is digitally signed, and any change would break the signature. To make an unsigned copy, give a new file_path, and this file in from`,
        );
      losesSignature = true;
    }
    for (const index of indexesOf(pages, source.pdf.getPageCount(), name)) {
      source.indexes.push(index);
      order.push({ source, index });
    }
  }

  // A whole file keeps all that it has.
  const [first, second] = opened;
  const isWhole = !second && first?.indexes.join() === first?.pdf.getPageIndices().join();
  const { pdf, notes } =
    first && isWhole ? { pdf: first.pdf, notes: [] as string[] } : await joinPages(order);

  for (const turn of rotate) {
    for (const page of indexesOf(turn.pages, pdf.getPageCount(), 'the result').map((index) =>
      pdf.getPage(index),
    ))
      page.setRotation(degrees((page.getRotation().angle + turn.degrees + 360) % 360));
  }
  if (fields) notes.push(...fillForm(pdf, fields));
  settleAppearances(pdf);

  await pdf.flush();
  dropUnused(pdf.context);
  const bytes = Buffer.from(await pdf.save({ updateFieldAppearances: false, objectsPerTick: Infinity }));
  return { bytes, notes: [`Pages: ${pdf.getPageCount()}.`, ...notes], losesSignature };
}

async function load(name: string, bytes: Buffer): Promise<PDFDocument> {
  try {
    const pdf = await PDFDocument.load(bytes, {
      updateMetadata: false,
      preserveXFA: true,
      parseSpeed: ParseSpeeds.Fastest,
    });
    if (pdf.getPageCount() > 0) return pdf;
  } catch (error) {
    if (error instanceof EncryptedPDFError)
      throw refusal(
        `${name} is encrypted, or protected against changes. Ask the user for a copy that is not`,
      );
  }
  throw refusal(`${name} is damaged, or is not a PDF`);
}

/** Says if there were any. One that no longer fits its file would make readers warn of tampering. */
function removeSignatures(pdf: PDFDocument): boolean {
  pdf.catalog.delete(PDFName.of('Perms'));
  const fields = pdf.catalog.getAcroForm() ? pdf.getForm().getFields() : [];
  const signed = fields.filter((field) => field instanceof PDFSignature && field.acroField.V());

  for (const { acroField } of signed) {
    acroField.dict.delete(PDFName.of('V'));
    for (const widget of acroField.getWidgets()) widget.dict.delete(PDFName.of('AP'));
  }
  return signed.length > 0;
}

/** A field's earlier value would otherwise stay in the file, unseen. */
function dropUnused(context: PDFContext): void {
  const used = new Set<PDFObject | undefined>([context.trailerInfo.Root, context.trailerInfo.Info]);

  for (const object of used) {
    if (object instanceof PDFRef) used.add(context.lookup(object));
    if (object instanceof PDFStream) used.add(object.dict);
    if (object instanceof PDFDict) for (const value of object.values()) used.add(value);
    if (object instanceof PDFArray) for (const value of object.asArray()) used.add(value);
  }
  for (const [ref] of context.enumerateIndirectObjects()) if (!used.has(ref)) context.delete(ref);
}

function indexesOf(pages: string | undefined, count: number, name: string): number[] {
  const indexes = (pages?.trim() || '1-').split(',').flatMap((part) => {
    const [, from, dash, to] = /^\s*(\d+)\s*(?:([-–])\s*(\d*))?\s*$/.exec(part) ?? [];
    const [first, last] = [Number(from), Number(dash ? to || count : from)];
    if (![first, last].every((page) => page >= 1 && page <= count))
      throw refusal(`"${part.trim()}" is not among the pages of ${name}, which are 1-${count}`);

    return Array.from(
      { length: Math.abs(last - first) + 1 },
      (_, step) => first - 1 + step * Math.sign(last - first),
    );
  });

  if (new Set(indexes).size < indexes.length)
    throw refusal(`"${pages}" names a page twice. To repeat a page, list its file again in from`);
  return indexes;
}
