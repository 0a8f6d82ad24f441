import type { Corners } from './geometry';
import { floatsOf, textFrom, type OpenPage } from './pdfium';

const [LINK, POPUP, WIDGET] = [2, 16, 20];
const IS_HIDDEN = 2;

/** By PDFium's number for each kind. */
const TEXT_MARKS: Record<number, string> = {
  9: 'Highlight',
  10: 'Underline',
  11: 'Underline',
  12: 'Strike-out',
};
const OTHER_MARKS: Record<number, string> = {
  1: 'Comment',
  3: 'Text box',
  13: 'Stamp',
  14: 'Insertion',
  17: 'Attached file',
};

const FIELD = { button: 1, checkbox: 2, radio: 3, dropdown: 4, list: 5, signature: 7 };
const IS_READ_ONLY = 1;

export interface Annotations {
  /** They are shown where they lie, as only the words beside a field say what it is for. */
  fields: { text: string; corners: Corners }[];
  comments: string[];
  links: string[];
}

export function annotationsOf(open: OpenPage, text: number): Annotations {
  const { lib, page, document } = open;
  const found: Annotations = { fields: [], comments: [], links: [] };

  for (let index = 0; index < lib.FPDFPage_GetAnnotCount(page); index++) {
    const annotation = lib.FPDFPage_GetAnnot(page, index);
    const kind =
      lib.FPDFAnnot_GetFlags(annotation) & IS_HIDDEN ? POPUP : lib.FPDFAnnot_GetSubtype(annotation);

    if (kind === WIDGET) {
      const field = fieldText(open, annotation);
      lib.FPDFAnnot_GetRect(annotation, lib.scratch);
      const [x1, y1, x2, y2] = floatsOf(lib);
      if (field) found.fields.push({ text: field, corners: [x1, y1, x2, y2] });
    } else if (kind === LINK) {
      const action = lib.FPDFLink_GetAction(lib.FPDFAnnot_GetLink(annotation));
      const address = textFrom(lib, (...to) => lib.FPDFAction_GetURIPath(document, action, ...to), 'utf8');
      if (address) found.links.push(address);
    } else if (kind !== POPUP && annotation) found.comments.push(commentText(open, text, annotation, kind));

    lib.FPDFPage_CloseAnnot(annotation);
  }
  return found;
}

function fieldText({ lib, form }: OpenPage, widget: number): string | undefined {
  const type = lib.FPDFAnnot_GetFormFieldType(form, widget);
  if (type === FIELD.button || type < 0) return undefined;

  const [name = '', label, value, own] = [
    lib.FPDFAnnot_GetFormFieldName,
    lib.FPDFAnnot_GetFormFieldAlternateName,
    lib.FPDFAnnot_GetFormFieldValue,
    lib.FPDFAnnot_GetFormFieldExportValue,
  ].map((get) => textFrom(lib, (...to) => get(form, widget, ...to)));

  const isGroup = type === FIELD.radio || lib.FPDFAnnot_GetFormControlCount(form, widget) > 1;
  const isTicked = lib.FPDFAnnot_IsChecked(form, widget);
  let state = `= ${JSON.stringify(value)}`;

  if (type === FIELD.signature) state = lib.FPDFAnnot_HasKey(widget, 'V') ? 'signed' : 'for a signature';
  else if (type === FIELD.checkbox || type === FIELD.radio)
    state = isGroup
      ? `choice ${JSON.stringify(own)}, ${isTicked ? 'chosen' : 'not chosen'}`
      : `= ${isTicked}`;
  else if (type === FIELD.dropdown || type === FIELD.list) {
    const choices = Array.from({ length: lib.FPDFAnnot_GetOptionCount(form, widget) }, (_, index) =>
      JSON.stringify(textFrom(lib, (...to) => lib.FPDFAnnot_GetOptionLabel(form, widget, index, ...to))),
    );
    const chosen = choices.filter((_, index) => lib.FPDFAnnot_IsOptionSelected(form, widget, index));
    state = `= ${chosen.join(' and ') || JSON.stringify(value)}, of ${choices.join(', ')}`;
  }

  const about = label && label !== name ? ` (${label.replace(/\s+/g, ' ')})` : '';
  const lock = lib.FPDFAnnot_GetFormFieldFlags(form, widget) & IS_READ_ONLY ? ', read-only' : '';
  return `[Field ${JSON.stringify(name)}${about} ${state}${lock}]`;
}

function commentText({ lib }: OpenPage, text: number, annotation: number, kind: number): string {
  const [author, contents] = ['T', 'Contents'].map((key) =>
    textFrom(lib, (...to) => lib.FPDFAnnot_GetStringValue(annotation, key, ...to)),
  );

  const marked: string[] = [];
  for (let index = 0; TEXT_MARKS[kind] && index < lib.FPDFAnnot_CountAttachmentPoints(annotation); index++) {
    lib.FPDFAnnot_GetAttachmentPoints(annotation, index, lib.scratch);
    const [x1, y1, x2, , , y2] = floatsOf(lib);
    // Only the middle of the line, as a mark often touches its neighbours.
    const box = [Math.min(x1, x2) + 1, (y1 + y2) / 2 + 1, Math.max(x1, x2) - 1, (y1 + y2) / 2 - 1] as const;
    marked.push(
      textFrom(lib, (to, size) => lib.FPDFText_GetBoundedText(text, ...box, to, size / 2) * 2).trim(),
    );
  }

  const parts = [
    TEXT_MARKS[kind] ?? OTHER_MARKS[kind] ?? 'Drawn mark',
    author && ` by ${author}`,
    marked.length > 0 ? ` on "${marked.join(' ')}"` : '',
    contents && `: ${contents}`,
  ];
  return `[${parts.join('').replace(/\s+/g, ' ')}]`;
}
