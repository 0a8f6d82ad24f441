import { PDFArray, PDFDict, PDFDocument, PDFHexString, PDFName, PDFString } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { read } from '../../../core/documents/pdf';
import { editPdf } from '../../../core/documents/pdf/edit';
import type { PdfEdit } from '../../../core/documents/pdf/edit/plan';
import { openPdf, textFrom, withPage } from '../../../core/documents/pdf/pdfium';
import { pdfForm } from '../../support/pdf-forms';

const key = (name: string) => PDFName.of(name);

/** Pages i, 1 and 2. The first has links by name to the others. Chapter 二 is below chapter One. */
async function book(title: string) {
  const pdf = await PDFDocument.create();
  const { context, catalog } = pdf;
  const [contents, one, two] = [pdf.addPage(), pdf.addPage(), pdf.addPage()];
  const add = (entries) => context.register(context.obj(entries));
  pdf.setTitle(title);

  catalog.set(key('Dests'), context.obj({ one: [one.ref, 'Fit'] }));
  const named = { Kids: [add({ Names: [PDFString.of('two'), { D: [two.ref, 'Fit'] }] })] };
  catalog.set(key('Names'), context.obj({ Dests: named }));
  const toTwo = { A: { S: 'GoTo', D: PDFString.of('two') } };
  for (const way of [{ Dest: 'one' }, toTwo])
    contents.node.addAnnot(add({ Subtype: 'Link', Rect: [0, 0, 9, 9], ...way }));

  const below = add({ Title: PDFHexString.fromText('二'), ...toTwo });
  const top = add({ Title: PDFString.of('One'), Dest: [one.ref, 'Fit'], First: below, Last: below });
  catalog.set(key('Outlines'), add({ First: top, Last: top }));
  catalog.set(key('PageLabels'), context.obj({ Nums: [0, { S: 'r' }, 1, { S: 'D' }] }));
  await pdf.attach(Buffer.from(title), 'data.csv');
  return Buffer.from(await pdf.save());
}

/** As PDFium sees the result, which another library wrote. */
async function joined(...sources: PdfEdit['sources']) {
  const { bytes, notes } = await editPdf({ sources });
  const pdf = await openPdf(bytes);
  const { lib, document } = pdf;
  const pageOf = (place: number) => lib.FPDFDest_GetDestPageIndex(document, place) + 1;
  const upTo = (length: number) => Array.from({ length }, (_, index) => index);

  const bookmarksFrom = (item: number): string[] => {
    if (!item) return [];
    const title = textFrom(lib, (...to) => lib.FPDFBookmark_GetTitle(item, ...to));
    return [
      `${title} ${pageOf(lib.FPDFBookmark_GetDest(document, item))}`,
      ...bookmarksFrom(lib.FPDFBookmark_GetFirstChild(document, item)).map((each) => `> ${each}`),
      ...bookmarksFrom(lib.FPDFBookmark_GetNextSibling(document, item)),
    ];
  };
  const links = upTo(pdf.pageCount).flatMap((index) =>
    withPage(pdf, index + 1, ({ page }) =>
      upTo(lib.FPDFPage_GetAnnotCount(page))
        .map((at) => lib.FPDFAnnot_GetLink(lib.FPDFPage_GetAnnot(page, at)))
        .map((link) => `${index + 1} to ${pageOf(lib.FPDFLink_GetDest(document, link))}`),
    ),
  );

  const seen = {
    links,
    bookmarks: bookmarksFrom(lib.FPDFBookmark_GetFirstChild(document, 0)),
    labels: upTo(pdf.pageCount).map((at) =>
      textFrom(lib, (...to) => lib.FPDF_GetPageLabel(document, at, ...to)),
    ),
    title: textFrom(lib, (...to) => lib.FPDF_GetMetaText(document, 'Title', ...to)),
    attached: lib.FPDFDoc_GetAttachmentCount(document),
  };
  pdf.close();
  return { ...seen, bytes, notes: notes.join('\n') };
}

const [a, b] = [
  { name: 'a.pdf', bytes: await book('A') },
  { name: 'b.pdf', bytes: await book('B') },
];

test('merged files keep their own links, bookmarks, page labels and attachments', async () => {
  expect(await joined(a, b)).toMatchObject({
    links: ['1 to 2', '1 to 3', '4 to 5', '4 to 6'],
    bookmarks: ['One 2', '> 二 3', 'One 5', '> 二 6'],
    labels: ['i', '1', '2', 'i', '1', '2'],
    attached: 2,
    notes: 'Pages: 6.',
  });
});

test('a file that loses a page loses only what led there', async () => {
  expect(await joined({ ...a, pages: '1,3', isTarget: true })).toMatchObject({
    links: ['1 to 2'],
    bookmarks: ['二 2'],
    labels: ['i', '2'],
    title: 'A',
    attached: 1,
    notes: expect.stringContaining('were removed: 1.'),
  });
});

test('a page that is taken out of a file does not bring its attachments', async () => {
  expect(await joined({ ...a, pages: '2' })).toMatchObject({
    attached: 0,
    notes: expect.stringContaining('its attached files (1)'),
  });
});

test('a file stays one around a page that is put into it', async () => {
  const around = (file: PdfEdit['sources'][0]) =>
    joined({ ...file, pages: '1' }, { ...b, pages: '2' }, { ...file, pages: '2-' });

  expect(await around({ ...a, isTarget: true })).toMatchObject({
    links: ['1 to 3', '1 to 4'],
    title: 'A',
    attached: 1,
  });
  const form = { name: 'form.pdf', bytes: await calculating() };
  expect(calculatedIn(await PDFDocument.load((await around(form)).bytes))).toEqual(['name']);
});

test('a long chain of links from page to page is copied', async () => {
  const pdf = await PDFDocument.create();
  const pages = Array.from({ length: 1500 }, () => pdf.addPage());
  for (const [index, next] of pages.slice(1).entries())
    pages[index].node.addAnnot(
      pdf.context.register(pdf.context.obj({ Subtype: 'Link', Dest: [next.ref, 'Fit'] })),
    );

  const sources = [{ name: 'long.pdf', bytes: Buffer.from(await pdf.save({ objectsPerTick: Infinity })) }, a];
  expect((await editPdf({ sources })).notes).toEqual(['Pages: 1503.']);
});

async function formWith(change: (pdf: PDFDocument) => void) {
  const pdf = await PDFDocument.load(await pdfForm());
  change(pdf);
  return Buffer.from(await pdf.save());
}

function calculating() {
  return formWith((pdf) =>
    pdf.getForm().acroForm.dict.set(key('CO'), pdf.context.obj([pdf.getForm().getField('name').ref])),
  );
}

function calculatedIn(pdf: PDFDocument) {
  const order = pdf.getForm().acroForm.dict.lookupMaybe(key('CO'), PDFArray)?.asArray() ?? [];
  return order.map((ref) => pdf.context.lookup(ref, PDFDict).lookup(key('T'), PDFHexString).decodeText());
}

test('a form goes on calculating, unless it would do so with other or fewer fields', async () => {
  const bytes = await calculating();
  const twice = await joined({ name: 'one.pdf', bytes }, { name: 'two.pdf', bytes });
  expect(calculatedIn(await PDFDocument.load(twice.bytes))).toEqual(['name']);
  expect(twice.notes).toContain('The form of two.pdf no longer calculates');
  expect((await joined({ name: 'one.pdf', bytes, pages: '1' })).notes).toContain('no longer calculates');
});

test('a renamed field does not take the name of another in its own form', async () => {
  const bytes = await formWith((pdf) => pdf.getForm().getField('secret').acroField.setPartialName('name_2'));
  const merged = await joined({ name: 'one.pdf', bytes: await pdfForm() }, { name: 'two.pdf', bytes });
  expect(await read(merged.bytes, { page: 3 })).toMatch(/"name_3" = "".*"name_2" = "1234"/s);
});

test('an XFA form, whose pages only say to wait, is not merged', async () => {
  const bytes = await formWith(({ catalog, context }) =>
    catalog.set(key('NeedsRendering'), context.obj(true)),
  );
  await expect(joined(a, { name: 'xfa.pdf', bytes })).rejects.toThrow('xfa.pdf is an XFA form');
});

test('a layer that starts hidden stays hidden', async () => {
  const bytes = await formWith(({ catalog, context }) => {
    const [shown, hidden] = ['Shown', 'Hidden'].map((Name) => context.register(context.obj({ Name })));
    catalog.set(
      key('OCProperties'),
      context.obj({ OCGs: [shown, hidden], D: { BaseState: 'OFF', ON: [shown] } }),
    );
  });
  const { catalog } = await PDFDocument.load((await joined(a, { name: 'layers.pdf', bytes })).bytes);
  const off = catalog
    .lookup(key('OCProperties'), PDFDict)
    .lookup(key('D'), PDFDict)
    .lookup(key('OFF'), PDFArray);
  expect([off.size(), off.lookup(0, PDFDict).get(key('Name'))]).toEqual([1, key('Hidden')]);
});
