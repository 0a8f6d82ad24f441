import { PDFBool, PDFDict, PDFHexString, PDFRef, type PDFDocument } from '@cantoo/pdf-lib';
import {
  copyNamed,
  dictAt,
  dictsAt,
  ensureDict,
  freeName,
  key,
  listAt,
  textOf,
  type Copying,
} from './objects';

function nameOf(field: PDFDict): string {
  return textOf(field.lookup(key('T'))) ?? '';
}

/** Adds a file's form to that of `joined`. With `isWhole`, none of its fields was left out. Gives notes for the model. */
export function copyForm(source: Copying, joined: PDFDocument, isWhole: boolean): string[] {
  const { name, pdf, copy } = source;
  const form = dictAt(pdf.catalog, 'AcroForm');
  const refs = listAt(form, 'Fields')
    .filter((ref) => ref instanceof PDFRef)
    .map(copy);
  if (!form || refs.length === 0) return [];

  const target = joined.catalog.getOrCreateAcroForm();
  copyDefaults(source, form, target.dict);

  // Fields of one name would share one value, so a later file's are renamed.
  const earlier = new Set(dictsAt(target.dict, 'Fields').map(nameOf));
  const taken = new Set([...earlier, ...dictsAt(form, 'Fields').map(nameOf)]);
  const notes = refs.flatMap((ref) => {
    const field = joined.context.lookup(ref);
    if (!(field instanceof PDFDict)) return [];
    target.addField(ref);

    for (const entry of ['DA', 'Q'].map(key)) {
      const usual = form.get(entry);
      if (usual && !field.has(entry)) field.set(entry, copy(usual));
    }

    const own = nameOf(field);
    if (!earlier.has(own)) return [];
    const free = freeName(own, taken);
    field.set(key('T'), PDFHexString.fromText(free));
    return [`From ${name}, the field "${own}" is now "${free}".`];
  });

  // A script finds its fields by name, and so would add up another file's, or too few.
  const calculated = listAt(form, 'CO');
  const mayCalculate = isWhole && notes.length === 0;
  if (calculated.length > 0 && mayCalculate)
    target.dict.set(key('CO'), joined.context.obj([...listAt(target.dict, 'CO'), ...calculated.map(copy)]));
  else if (calculated.length > 0)
    notes.push(
      `The form of ${name} no longer calculates, as fields were renamed or left out. Tell the user.`,
    );

  copyNamed(source, joined, 'JavaScript');
  return notes;
}

function copyDefaults({ copy }: Copying, form: PDFDict, target: PDFDict): void {
  const look = form.get(key('DA'));
  if (look && !target.has(key('DA'))) target.set(key('DA'), copy(look));
  if (form.lookup(key('NeedAppearances')) === PDFBool.True) target.set(key('NeedAppearances'), PDFBool.True);

  for (const [name, font] of dictAt(form, 'DR', 'Font')?.entries() ?? []) {
    const fonts = ensureDict(target, 'DR', 'Font');
    if (!fonts.has(name)) fonts.set(name, copy(font));
  }
}
