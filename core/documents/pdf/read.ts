import { DocumentError } from '../document-error';
import type { Part, Passage } from '../format-module';
import { annotationsOf } from './annotations';
import { drawingsOf, emptyBoxes, rulesOf } from './drawings';
import { turned } from './geometry';
import { openPdf, textFrom, withPage, type OpenPage, type OpenPdf } from './pdfium';
import { glyphsOf, piecesOf, UNKNOWN } from './pieces';
import { inReadingOrder } from './reading-order';

/** A scanner may stamp a line or two of real text on its picture. */
const MAX_STAMP_CHARACTERS = 100;

/** Fewer shapes are bullets and rounded corners. */
const MIN_DRAWING_SHAPES = 3;

const FULL_XFA_FORM = 2;

interface PageText {
  lines: string[];
  /** What the lines leave out. */
  notes: string[];
  hasFields?: boolean;
  isDamaged?: boolean;
  /** Why the page can only be read from its image. */
  hindrance?: string;
}

export async function read(
  bytes: Buffer,
  { page = 1, range, lines: wanted = Infinity }: Part,
): Promise<string> {
  if (range) throw new DocumentError('is not a workbook. Read it without range.');
  const pdf = await openPdf(bytes);

  try {
    refuseMissingPage(pdf, page);
    const all = notesOn(pdf);
    let hasFields = false;

    for (let number = page; number <= pdf.pageCount && all.length <= wanted; number++) {
      const { lines, notes, hindrance, hasFields: isForm } = pageText(pdf, number);
      all.push(
        `[Page ${number} of ${pdf.pageCount}${hindrance ? `: ${hindrance}` : ''}]`,
        ...lines,
        ...notes,
      );
      if (isForm && !hasFields) all.push('[Fill in the fields with edit_pdf.]');
      hasFields ||= isForm ?? false;
    }
    return all.join('\n');
  } finally {
    pdf.close();
  }
}

export async function* passages(bytes: Buffer): AsyncIterable<Passage> {
  const pdf = await openPdf(bytes);

  try {
    for (let number = 1; number <= pdf.pageCount; number++) {
      const { lines, isDamaged, hindrance = isDamaged && 'damaged' } = pageText(pdf, number);
      // So that a comparison shows what the text cannot.
      const degrees = pdf.lib.EPDF_GetPageRotationByIndex(pdf.document, number - 1) * 90;
      if (degrees > 0) yield { place: `page ${number}`, text: `[Turned by ${degrees}°]` };
      if (hindrance)
        yield { place: `page ${number}`, text: `[Not readable as text: ${hindrance}]`, isUnread: true };
      for (const text of lines) yield { place: `page ${number}`, text };
    }
  } finally {
    pdf.close();
  }
}

export function refuseMissingPage({ pageCount }: OpenPdf, page: number): void {
  if (page > pageCount) throw new DocumentError(`ends at page ${pageCount}. Use a smaller page.`);
}

function notesOn({ lib, document }: OpenPdf): string[] {
  const attached = Array.from({ length: lib.FPDFDoc_GetAttachmentCount(document) }, (_, index) => {
    const attachment = lib.FPDFDoc_GetAttachment(document, index);
    return JSON.stringify(textFrom(lib, (...to) => lib.FPDFAttachment_GetName(attachment, ...to)));
  });

  const notes = attached.length > 0 ? [`[Left out: the attached ${attached.join(', ')}.]`] : [];
  // A signature need not show on any page.
  const isSigned = Array.from({ length: lib.FPDF_GetSignatureCount(document) }).some(
    (_, index) => lib.FPDFSignatureObj_GetByteRange(lib.FPDF_GetSignatureObject(document, index), 0, 0) > 0,
  );
  if (isSigned) notes.push('[It has a digital signature, which Cairn does not verify.]');
  if (lib.FPDF_GetFormType(document) === FULL_XFA_FORM)
    notes.push('[Left out: its XFA form, which only Adobe Reader shows.]');
  return notes;
}

function pageText(pdf: OpenPdf, number: number): PageText {
  const found = withPage(pdf, number, (open) => {
    const text = open.lib.FPDFText_LoadPage(open.page);
    try {
      return textOf(open, text);
    } finally {
      open.lib.FPDFText_ClosePage(text);
    }
  });
  return found ?? { lines: [], notes: ['[This page is damaged, and is left out.]'], isDamaged: true };
}

function textOf(open: OpenPage, text: number): PageText {
  const drawings = drawingsOf(open);
  const { fields, comments, links } = annotationsOf(open, text);
  const groups = [...glyphsOf(open, text)].sort(([, one], [, other]) => other.length - one.length);
  if (groups.length === 0) groups.push([0, []]);

  // Text at another angle than most, such as a watermark, follows the rest.
  const layers = groups.map(([angle, glyphs], index) => {
    const rules = rulesOf(drawings, angle);
    const placed = (index === 0 ? fields : []).map((field) => {
      const { left, right, top, bottom } = turned(field.corners, angle);
      const baseline = Math.min((top + bottom) / 2 + 3, top + 14);
      return { text: field.text, left, right, baseline, size: 12, order: glyphs.length };
    });
    return { angle, rules, pieces: [...piecesOf(glyphs, rules), ...placed] };
  });
  const body = layers.flatMap(({ pieces, rules }) => inReadingOrder(pieces, rules));
  const bars = emptyBoxes(drawings, layers[0]?.pieces ?? [], layers[0]?.angle ?? 0);

  const characters = groups.flatMap(([, glyphs]) => glyphs);
  const unknown = characters.filter((glyph) => glyph.text === UNKNOWN).length;
  const { pictures, cover, curves, boxes } = drawings;

  let hindrance: string | undefined;
  if (cover > 0.5 && characters.length < MAX_STAMP_CHARACTERS) hindrance = 'a scan';
  else if (characters.length === 0 && pictures + curves + boxes.length > 0) hindrance = 'pictures only';
  else if (unknown > characters.length / 4) hindrance = 'its fonts do not name their letters';

  const leftOut = [
    pictures > 0 && (pictures === 1 ? '1 picture' : `${pictures} pictures`),
    curves + bars >= MIN_DRAWING_SHAPES && 'drawings, whose labels may be among the text',
    unknown > 0 && `the characters shown as ${UNKNOWN}`,
  ].filter(Boolean);

  const unseen = [...new Set(links)].filter((link) => !body.some((line) => line.includes(link)));
  const lines = [...body, ...comments, ...unseen.map((link) => `[Link: ${link.replace(/\s/g, ' ')}]`)];
  const notes = leftOut.length > 0 ? [`[Left out: ${leftOut.join('; ')}. See the page with as_image.]`] : [];

  if (hindrance) return { lines, notes: [], hindrance, hasFields: fields.length > 0 };
  return { lines, notes: lines.length > 0 ? notes : ['[This page is blank.]'], hasFields: fields.length > 0 };
}
