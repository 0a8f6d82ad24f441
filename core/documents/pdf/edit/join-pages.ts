import { PDFBool, PDFDocument, PDFObjectCopier, PDFPage, type PDFPageLeaf } from '@cantoo/pdf-lib';
import { dropOtherPages } from './drop-pages';
import { copyForm } from './join-forms';
import { Navigation, writeBookmarks, writePageLabels, type Bookmark } from './navigation';
import { copyNamed, dictAt, ensureDict, key, listAt, namedIn, type Copying, type Source } from './objects';
import { refusal } from './refusal';

/** What the catalog says of a whole file: how it opens, its language and its colours in print. */
const SETTINGS = ['ViewerPreferences', 'PageLayout', 'PageMode', 'Lang', 'OutputIntents'];

/** A new file of these pages, with their forms, links and bookmarks. The sources are spoiled. */
export async function joinPages(
  pages: { source: Source; index: number }[],
): Promise<{ pdf: PDFDocument; notes: string[] }> {
  const joined = await PDFDocument.create({ updateMetadata: false });
  const sources = [...new Set(pages.map(({ source }) => source))];
  const main = sources.length === 1 ? sources[0] : sources.find(({ isTarget }) => isTarget);
  const copies = new Map<Source, Copying['copy']>();
  const bookmarks: Bookmark[] = [];
  const notes: string[] = [];

  for (const given of sources) {
    const { name, pdf, indexes } = given;
    if (pdf.catalog.lookup(key('NeedsRendering')) === PDFBool.True)
      throw refusal(
        `${name} is an XFA form, whose real pages only Adobe Reader makes. Ask the user to print it to a PDF there`,
      );

    const source = { ...given, copy: PDFObjectCopier.for(pdf.context, joined.context).copy };
    const navigation = new Navigation(source);
    navigation.detachLinks();
    const { losesFields } = dropOtherPages(source);
    for (const index of indexes) source.copy(pdf.getPage(index).ref);
    navigation.attachLinks();
    copies.set(given, source.copy);

    bookmarks.push(...navigation.bookmarks());
    notes.push(...copyForm(source, joined, !losesFields));
    copyLayers(source, joined);
    if (given === main) copyProperties(source, joined, sources.length === 1);
    if (given === sources.find((each) => each.name === name)) notes.push(...copyAttachments(source, joined));

    if (navigation.cutLinks > 0)
      notes.push(
        `Links in ${name} that led to pages that are not here were removed: ${navigation.cutLinks}.`,
      );
    if (pdf.catalog.has(key('StructTreeRoot')))
      notes.push(`Not copied from ${name}: its tags for screen readers.`);
  }

  for (const { source, index } of pages) {
    const ref = (copies.get(source) as Copying['copy'])(source.pdf.getPage(index).ref);
    joined.addPage(PDFPage.of(joined.context.lookup(ref) as PDFPageLeaf, ref, joined));
  }
  writeBookmarks(joined, bookmarks);
  writePageLabels(joined, pages);
  return { pdf: joined, notes };
}

/** The title and the author among them. `Metadata` may claim a standard such as PDF/A, which another file's pages need not meet. */
function copyProperties({ pdf, copy }: Copying, joined: PDFDocument, isAlone: boolean): void {
  const { Info } = pdf.context.trailerInfo;
  if (Info) joined.context.trailerInfo.Info = copy(Info);

  for (const entry of [...SETTINGS, ...(isAlone ? ['Metadata'] : [])].map(key)) {
    const value = pdf.catalog.get(entry);
    if (value) joined.catalog.set(entry, copy(value));
  }
}

/** They belong to the whole file, so whoever is sent a few of its pages must not get them. */
function copyAttachments(source: Copying, joined: PDFDocument): string[] {
  const { name, pdf, indexes, isTarget, copy } = source;
  const count = namedIn(pdf, 'EmbeddedFiles').length;
  if (count === 0) return [];
  if (!isTarget && indexes.length < pdf.getPageCount())
    return [`Not copied from ${name}, as only some of its pages were taken: its attached files (${count}).`];

  copyNamed(source, joined, 'EmbeddedFiles');
  // An electronic invoice names its data here.
  const associated = [...listAt(joined.catalog, 'AF'), ...listAt(pdf.catalog, 'AF').map(copy)];
  if (associated.length > 0) joined.catalog.set(key('AF'), joined.context.obj(associated));
  return [];
}

/** Without these lists, a hidden layer would show, and a watermark that is only for print would not be printed. */
function copyLayers({ pdf, copy }: Copying, joined: PDFDocument): void {
  const own = dictAt(pdf.catalog, 'OCProperties');
  if (!own) return;

  const [layers, view] = [listAt(own, 'OCGs'), dictAt(own, 'D')];
  const startsOff = view?.lookup(key('BaseState')) === key('OFF');
  const hidden = startsOff
    ? layers.filter((each) => !listAt(view, 'ON').includes(each))
    : listAt(view, 'OFF');

  const all = ensureDict(joined.catalog, 'OCProperties');
  const lists = [
    { holder: all, name: 'OCGs', added: layers },
    { holder: ensureDict(all, 'D'), name: 'OFF', added: hidden },
    ...['AS', 'Order', 'RBGroups', 'Locked'].map((name) => ({
      holder: ensureDict(all, 'D'),
      name,
      added: listAt(view, name),
    })),
  ];
  for (const { holder, name, added } of lists)
    holder.set(key(name), joined.context.obj([...listAt(holder, name), ...added.map(copy)]));
}
