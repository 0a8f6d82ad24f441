import { Readable } from 'node:stream';
import { decodePDFRawStream, PDFBool, PDFDocument, PDFName, PDFRawStream } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { passages, read } from '../../../core/documents/pdf';
import { editPdf } from '../../../core/documents/pdf/edit';
import type { PdfEdit } from '../../../core/documents/pdf/edit/plan';
import { pdf, pdfLines } from '../../support/documents';
import { pdfForm } from '../../support/pdf-forms';

const edit = (bytes: Buffer, { pages, isTarget, ...changes }: Partial<PdfEdit & PdfEdit['sources'][0]>) =>
  editPdf({ sources: [{ name: 'a.pdf', bytes, pages, isTarget }], ...changes });

const streamsOf = ({ context }: PDFDocument) =>
  context
    .enumerateIndirectObjects()
    .map(([, each]) => (each instanceof PDFRawStream ? Buffer.from(decodePDFRawStream(each).decode()) : ''))
    .join();

test('a form is filled in, and read back with its names, values and choices', async () => {
  const about = '这是一段比较长的中文说明，需要在框内自动换行才能全部显示。';
  const { bytes } = await edit(await pdfForm(), {
    fields: { name: '张伟 Li', agree: true, pay: 'card', size: 'Large', about },
  });

  expect((await read(bytes, {})).split('\n').slice(1, 8)).toEqual([
    'Name  [Field "name" = "张伟 Li"]',
    '[Field "agree" = true]',
    '[Field "pay" choice "cash", not chosen]',
    '[Field "pay" choice "card", chosen]',
    '[Field "size" = "Large", of "Small", "Large"]',
    `[Field "about" = "${about}"]`,
    '[Fill in the fields with edit_pdf.]',
  ]);

  // Flattening turns what each field shows into the page's text.
  const flat = await PDFDocument.load(bytes);
  expect(flat.getForm().getDropdown('size').getSelected()).toEqual(['l']);
  flat.getForm().flatten({ updateFieldAppearances: false });
  expect(await read(Buffer.from(await flat.save()), {})).toMatch(/张伟 Li\nLarge\n这是一段.+\n.+\n.*显示。/);
});

test.each<[PdfEdit['fields'], string]>([
  [{ nome: 'x' }, 'no field "nome". Its fields are "name", "agree", "pay", "size", "about", "secret"'],
  [{ pay: 'cheque' }, 'takes one of "cash", "card"'],
  [{ size: 'Huge' }, 'takes one of "Small", "Large"'],
  [{ agree: 'perhaps' }, 'takes true or false'],
  [{ name: 'محمد' }, 'could not be shown'],
  [{ name: 'long '.repeat(40) }, 'too long to show'],
])('%j is refused', async (fields, message) => {
  await expect(edit(await pdfForm(), { fields })).rejects.toThrow(message);
});

test('a value that is cleared does not stay in the file', async () => {
  const [before, drawn] = [await pdfForm(), Buffer.from('1234').toString('hex')];
  const { bytes } = await edit(before, { fields: { secret: '' } });
  expect(streamsOf(await PDFDocument.load(before))).toContain(drawn);
  expect(streamsOf(await PDFDocument.load(bytes))).not.toContain(drawn);
});

test('merged forms keep their own values', async () => {
  const bytes = await pdfForm();
  const sources = ['a.pdf', 'b.pdf'].map((name) => ({ name, bytes }));
  const merged = await editPdf({ sources, fields: { name: 'Ann', name_2: 'Bo' } });

  expect(merged.notes).toContain('From b.pdf, the field "name" is now "name_2".');
  expect(await read(merged.bytes, {})).toMatch(/"name" = "Ann".*Page 3 of 4.*"name_2" = "Bo"/s);
});

test('pages are taken in any order and turned, and a wrong page is refused', async () => {
  const three = pdf(['One', 'Two', 'Three'].map((word) => pdfLines(word)));
  const { bytes } = await edit(three, { pages: '3-, 1', rotate: [{ degrees: -90, pages: '2' }] });

  expect(await read(bytes, {})).toBe('[Page 1 of 2]\nThree\n[Page 2 of 2]\nOne');
  expect((await PDFDocument.load(bytes)).getPages().map((page) => page.getRotation().angle)).toEqual([
    0, 270,
  ]);
  expect(await Readable.from(passages(bytes)).toArray()).toContainEqual({
    place: 'page 2',
    text: '[Turned by 270°]',
  });
  await expect(edit(three, { pages: '2-4' })).rejects.toThrow('which are 1-3');
});

test('nothing of a page that is left out stays in the file', async () => {
  const source = await PDFDocument.load(await pdfForm());
  const [{ context }, [first, second]] = [source, source.getPages()];
  second.node.addContentStream(context.register(context.stream('% SECRET text')));
  first.node.newXObject('Shared', context.register(context.stream('SECRET picture')));
  first.node.addAnnot(
    context.register(context.obj({ Subtype: 'Link', Rect: [0, 0, 9, 9], Dest: [second.ref, 'Fit'] })),
  );

  const taken = await PDFDocument.load((await edit(Buffer.from(await source.save()), { pages: '1' })).bytes);
  expect(streamsOf(taken)).not.toContain('SECRET');
  expect(
    taken
      .getForm()
      .getFields()
      .map((field) => field.getName()),
  ).toEqual(['name', 'agree', 'pay', 'size', 'about']);
});

test('a signed file is not changed in place, and a copy says that it is unsigned', async () => {
  const [signed, fields] = [await pdfForm({ isSigned: true }), { name: 'Ann' }];
  await expect(edit(signed, { fields, isTarget: true })).rejects.toThrow('digitally signed');
  expect(await edit(signed, { fields })).toMatchObject({ losesSignature: true });
});

test('a reader is told of a signature, though it shows on no page', async () => {
  expect(await read(await pdfForm({ isSigned: true }), {})).toContain('has a digital signature');
  expect(await read(await pdfForm(), {})).not.toContain('signature');
});

test('with Chinese in it, a form no longer asks readers to draw it, and all its values are drawn', async () => {
  const [source, request] = [await PDFDocument.load(await pdfForm()), PDFName.of('NeedAppearances')];
  source.getForm().acroForm.dict.set(request, PDFBool.True);
  source.getForm().getTextField('about').setText('Never drawn');
  const asking = Buffer.from(await source.save({ updateFieldAppearances: false }));

  const filled = await edit(asking, { fields: { name: '张伟' } });
  const sources = [filled.bytes, asking].map((bytes, at) => ({ name: `${at}.pdf`, bytes }));
  for (const { bytes } of [filled, await editPdf({ sources })]) {
    const flat = await PDFDocument.load(bytes);
    expect(flat.getForm().acroForm.dict.has(request)).toBe(false);
    flat.getForm().flatten({ updateFieldAppearances: false });
    expect(await read(Buffer.from(await flat.save()), {})).toMatch(/张伟.*Never drawn/s);
  }
});

test('a field for one line gets no line break', async () => {
  const { bytes } = await edit(await pdfForm(), { fields: { name: 'Ann\r\nLee' } });
  expect(await read(bytes, {})).toContain('"name" = "Ann Lee"');
});
