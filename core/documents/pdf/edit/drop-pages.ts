import {
  decodePDFRawStream,
  PDFArray,
  PDFDict,
  PDFNull,
  PDFRawStream,
  PDFRef,
  type PDFObject,
} from '@cantoo/pdf-lib';
import { dictsAt, key, listAt, type Source } from './objects';

/** A link, a field or a shared list of pictures would otherwise bring along, unseen, what the user chose to leave out. */
export function dropOtherPages({ pdf, indexes }: Source): { losesFields: boolean } {
  const { context } = pdf;
  const kept = indexes.map((index) => pdf.getPage(index));
  const others = pdf.getPages().filter((page) => !kept.includes(page));
  if (others.length === 0) return { losesFields: false };

  const losesFields = others.some(({ node }) =>
    dictsAt(node, 'Annots').some((each) => each.lookup(key('Subtype')) === key('Widget')),
  );

  for (const { ref, node } of others)
    for (const each of [...listAt(node, 'Annots'), ref])
      if (each instanceof PDFRef) context.assign(each, PDFNull);

  const withWidgets = (fields: PDFObject[]): PDFObject[] =>
    fields.filter((ref) => {
      const field = context.lookup(ref);
      if (!(field instanceof PDFDict)) return false;
      if (!field.has(key('Kids'))) return true;

      const kids = withWidgets(listAt(field, 'Kids'));
      field.set(key('Kids'), context.obj(kids));
      return kids.length > 0;
    });
  const form = pdf.catalog.AcroForm();
  form?.set(key('Fields'), context.obj(withWidgets(listAt(form, 'Fields'))));

  for (const { node } of kept) {
    const contents = node.Contents();
    const streams =
      contents instanceof PDFArray ? contents.asArray().map((ref) => context.lookup(ref)) : [contents];
    const resources = usedResources(node.Resources(), streams, new Set());
    if (resources) node.set(key('Resources'), resources);
  }
  return { losesFields };
}

/** Without the pictures and drawings that these streams do not draw. */
function usedResources(
  resources: PDFDict | undefined,
  streams: unknown[],
  visited: Set<unknown>,
): PDFDict | undefined {
  const objects = resources?.lookup(key('XObject'));
  if (!resources || !(objects instanceof PDFDict)) return resources;

  const used = objects.context.obj({});
  const queue = new Set(streams);
  for (const stream of queue) {
    if (!(stream instanceof PDFRawStream)) continue;
    const text = Buffer.from(decodePDFRawStream(stream).decode()).toString('latin1');

    for (const [, name = ''] of text.matchAll(/\/([^\s/[\]()<>]+)\s+Do\b/g)) {
      const [ref, drawn] = [objects.get(key(name)), objects.lookup(key(name))];
      if (ref) used.set(key(name), ref);
      if (!(drawn instanceof PDFRawStream) || drawn.dict.get(key('Subtype')) !== key('Form')) continue;

      // A drawing with no resources of its own uses the page's.
      const own = drawn.dict.lookupMaybe(key('Resources'), PDFDict);
      if (!own) queue.add(drawn);
      else if (!visited.has(drawn))
        drawn.dict.set(key('Resources'), usedResources(own, [drawn], visited.add(drawn)) ?? own);
    }
  }

  const copy = resources.clone();
  copy.set(key('XObject'), used);
  return copy;
}
