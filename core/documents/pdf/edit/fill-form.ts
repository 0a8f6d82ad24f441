import {
  PDFBool,
  PDFCheckBox,
  PDFDropdown,
  PDFHexString,
  PDFName,
  PDFOptionList,
  PDFRadioGroup,
  PDFTextField,
  type PDFDocument,
  type PDFField,
} from '@cantoo/pdf-lib';
import { DocumentError } from '../../document-error';
import { CHINESE_FONT, FieldPainter } from './field-painter';
import { dictAt, key, textOf } from './objects';
import type { PdfEdit } from './plan';
import { refusal } from './refusal';

type Fields = NonNullable<PdfEdit['fields']>;
type Value = Fields[string];

const MAX_LISTED = 150;
const OFF = PDFName.of('Off');

/** Gives notes for the model. */
export function fillForm(pdf: PDFDocument, values: Fields): string[] {
  const fields = pdf.catalog.getAcroForm() ? pdf.getForm().getFields() : [];
  if (fields.length === 0)
    throw refusal('it has no fields to fill in. Tell the user, and offer the answers in a new document');

  const names = fields.map((field) => field.getName());
  const unknown = Object.keys(values).filter((name) => !names.includes(name));
  if (unknown.length > 0)
    throw refusal(`it has no field ${listed(unknown)}. Its fields are ${listed(names)}`);

  const painter = new FieldPainter(pdf);
  for (const field of fields) {
    const value = Object.hasOwn(values, field.getName()) ? values[field.getName()] : undefined;
    if (value === undefined) continue;
    if (field.isReadOnly()) throw wrong(field, 'is read-only');

    if (field instanceof PDFTextField) fillText(field, value, painter);
    else if (field instanceof PDFCheckBox || field instanceof PDFRadioGroup) tick(field, value);
    else if (field instanceof PDFDropdown || field instanceof PDFOptionList) choose(field, value, painter);
    else throw wrong(field, 'is a button or a signature, which only the user can use');
  }

  const form = pdf.getForm();
  const notes = form.acroForm.dict.has(PDFName.of('CO'))
    ? ['Fields that the form calculates itself were not updated.']
    : [];
  if (form.hasXFA())
    notes.push("Its XFA copy of the form was removed, as Adobe Reader would show that copy's old values.");
  form.deleteXFA();
  return notes;
}

/**
 * A form may ask readers to draw its fields anew, as LibreOffice's do, and some readers then garble Chinese.
 * So where there is Chinese, all fields are drawn here and that request is withdrawn.
 */
export function settleAppearances(pdf: PDFDocument): void {
  const form = dictAt(pdf.catalog, 'AcroForm');
  if (form?.lookup(key('NeedAppearances')) !== PDFBool.True || !dictAt(form, 'DR', 'Font', CHINESE_FONT))
    return;

  const painter = new FieldPainter(pdf);
  for (const field of pdf.getForm().getFields()) {
    try {
      redraw(field, painter);
    } catch (error) {
      // A value that cannot be drawn here keeps the drawing that it has.
      if (!(error instanceof DocumentError)) throw error;
    }
  }
  form.delete(key('NeedAppearances'));
}

function redraw(field: PDFField, painter: FieldPainter): void {
  const isUndrawn = field.needsAppearancesUpdate();

  if (field instanceof PDFTextField) {
    const text = textOf(field.acroField.V()) ?? '';
    if (text || isUndrawn) painter.paint(field, text);
  } else if (field instanceof PDFDropdown || field instanceof PDFOptionList)
    choose(field, field.getSelected(), painter);
  else if (isUndrawn && (field instanceof PDFCheckBox || field instanceof PDFRadioGroup))
    field.defaultUpdateAppearances();
}

function listed(names: string[]): string {
  const more = names.length > MAX_LISTED ? ', and more that read_file shows' : '';
  return (
    names
      .slice(0, MAX_LISTED)
      .map((name) => JSON.stringify(name))
      .join(', ') + more
  );
}

function wrong(field: PDFField, fault: string): Error {
  return refusal(`the field "${field.getName()}" ${fault}`);
}

function fillText(field: PDFTextField, value: Value, painter: FieldPainter): void {
  if (typeof value === 'boolean' || Array.isArray(value)) throw wrong(field, 'takes text');
  // Some readers show only the first line of a field that is meant for one.
  const text = field.isMultiline() ? String(value) : String(value).replace(/\s*[\r\n]\s*/g, ' ');
  const most = field.getMaxLength() ?? Infinity;
  if (text.length > most) throw wrong(field, `takes at most ${most} characters`);

  field.setText(text);
  painter.paint(field, text);
}

/** Ticks with one name act as a group of choices too. */
function tick(field: PDFCheckBox | PDFRadioGroup, value: Value): void {
  const widgets = field.acroField.getWidgets();
  const exported = field.acroField.getExportValues();
  const choices = widgets.map(
    (widget, index) => (exported?.[index] ?? widget.getOnValue())?.decodeText() ?? 'Yes',
  );
  const isSingle = new Set(choices).size === 1;

  const index = isSingle && String(value) === 'true' ? 0 : choices.indexOf(String(value));
  if (index === -1 && !['false', ''].includes(String(value)))
    throw wrong(field, isSingle ? 'takes true or false' : `takes one of ${listed(choices)}`);

  const state = index === -1 ? OFF : (widgets[index]?.getOnValue() ?? PDFName.of('Yes'));
  field.acroField.dict.set(PDFName.of('V'), state);
  for (const widget of widgets)
    widget.setAppearanceState((widget.getOnValue() ?? state) === state ? state : OFF);
  if (widgets.some((widget) => !widget.getOnValue())) field.defaultUpdateAppearances();
}

function choose(field: PDFDropdown | PDFOptionList, value: Value, painter: FieldPainter): void {
  const options = field.acroField.getOptions().map((option) => ({
    stored: option.value.decodeText(),
    shown: (option.display ?? option.value).decodeText(),
  }));
  const wanted = [value].flat().map(String).filter(Boolean);
  if (wanted.length > 1 && !field.isMultiselect()) throw wrong(field, 'takes only one choice');

  const chosen = wanted.map((text) => {
    const option =
      options.find(({ shown }) => shown === text) ?? options.find(({ stored }) => stored === text);
    if (option) return option;
    if (field instanceof PDFDropdown && field.isEditable()) return { stored: text, shown: text };
    throw wrong(field, `takes one of ${listed(options.map(({ shown }) => shown))}`);
  });

  const { dict } = field.acroField;
  const store = (form: 'stored' | 'shown'): void => {
    const [first = PDFHexString.fromText(''), ...more] = chosen.map((option) =>
      PDFHexString.fromText(option[form]),
    );
    dict.set(PDFName.of('V'), more.length > 0 ? dict.context.obj([first, ...more]) : first);
  };

  // The library draws the value that is stored, where a reader shows that choice's label.
  store('shown');
  painter.paint(
    field,
    (field instanceof PDFDropdown ? chosen : options).map(({ shown }) => shown).join('\n'),
  );
  store('stored');
  dict.delete(PDFName.of('I'));
}
