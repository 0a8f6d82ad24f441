import {
  decodePDFRawStream,
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFHexString,
  PDFName,
  PDFNull,
  PDFObjectCopier,
  PDFPage,
  PDFPageLeaf,
  PDFRawStream,
  PDFRef,
  PDFString,
  type PDFObject,
} from '@cantoo/pdf-lib';

interface Source {
  name: string;
  pdf: PDFDocument;
  indexes: number[];
}

const key = (name: string): PDFName => PDFName.of(name);

/** What belongs to a whole file, by its key in the catalog. */
const NOT_COPIED = { Outlines: 'bookmarks', Names: 'attachments and named links', Dests: 'named links' };

/** A new file of these pages, whose forms still work. The sources are spoiled. */
export async function joinPages(sources: Source[]): Promise<{ pdf: PDFDocument; notes: string[] }> {
  const joined = await PDFDocument.create({ updateMetadata: false });
  const notes: string[] = [];
  const fieldNames = new Set<string>();

  for (const { name, pdf, indexes } of sources) {
    const pages = indexes.map((index) => pdf.getPage(index));
    dropOtherPages(pdf, pages);
    const copier = PDFObjectCopier.for(pdf.context, joined.context);

    for (const page of pages) {
      const ref = copier.copy(page.ref);
      joined.addPage(PDFPage.of(joined.context.lookup(ref) as PDFPageLeaf, ref, joined));
    }

    notes.push(...copyForm(pdf, joined, copier, fieldNames).map((renamed) => `From ${name}, ${renamed}.`));
    copyLayers(pdf, joined, copier);
    const lost = Object.entries(NOT_COPIED).filter(([entry]) => pdf.catalog.has(key(entry)));
    if (lost.length > 0)
      notes.push(`Not copied from ${name}: any ${lost.map(([, what]) => what).join(', ')}.`);
  }
  return { pdf: joined, notes };
}

function listAt(dict: PDFDict | undefined, name: string): PDFObject[] {
  const list = dict?.lookup(key(name));
  return list instanceof PDFArray ? list.asArray() : [];
}

/** A link, a field or a shared list of pictures would otherwise bring along, unseen, what the user chose to leave out. */
function dropOtherPages(pdf: PDFDocument, kept: PDFPage[]): void {
  const { context } = pdf;
  const others = pdf.getPages().filter((page) => !kept.includes(page));
  if (others.length === 0) return;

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

/** Fields of one name would share one value, so a later file's are renamed. Gives a phrase for each. */
function copyForm(
  source: PDFDocument,
  joined: PDFDocument,
  copier: PDFObjectCopier,
  taken: Set<string>,
): string[] {
  const form = source.catalog.AcroForm();
  const refs = listAt(form, 'Fields')
    .map(copier.copy)
    .filter((ref) => ref instanceof PDFRef);
  if (!form || refs.length === 0) return [];

  const target = joined.catalog.getOrCreateAcroForm();
  for (const entry of ['DA', 'DR', 'NeedAppearances'].map(key)) {
    const value = form.get(entry);
    if (value && !target.dict.has(entry)) target.dict.set(entry, copier.copy(value));
  }

  const earlier = new Set(taken);
  return refs.flatMap((ref) => {
    const field = joined.context.lookup(ref);
    if (!(field instanceof PDFDict)) return [];
    target.addField(ref);

    const name = field.lookupMaybe(key('T'), PDFString, PDFHexString)?.decodeText() ?? '';
    let free = name;
    for (let number = 2; earlier.has(free); number++) free = `${name}_${number}`;
    taken.add(free);
    if (free === name) return [];

    field.set(key('T'), PDFHexString.fromText(free));
    return [`the field "${name}" is now "${free}"`];
  });
}

/** Without these lists, a hidden layer would show. */
function copyLayers(source: PDFDocument, joined: PDFDocument, copier: PDFObjectCopier): void {
  const [own, earlier] = [source, joined].map(({ catalog }) =>
    catalog.lookupMaybe(key('OCProperties'), PDFDict),
  );
  if (!own) return;

  const hidden = (layers?: PDFDict): PDFObject[] => listAt(layers?.lookupMaybe(key('D'), PDFDict), 'OFF');
  const all = [...listAt(earlier, 'OCGs'), ...listAt(own, 'OCGs').map(copier.copy)];
  const off = [...hidden(earlier), ...hidden(own).map(copier.copy)];
  joined.catalog.set(key('OCProperties'), joined.context.obj({ OCGs: all, D: { OFF: off } }));
}
