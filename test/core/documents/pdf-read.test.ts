import { Readable } from 'node:stream';
import { PDFDocument, PDFHexString } from '@cantoo/pdf-lib';
import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { passages, read } from '../../../core/documents/pdf';
import { renderPages } from '../../../core/documents/pdf/render';
import { chinesePdf, pdf, pdfLines } from '../../support/documents';

const at = (x: number, y: number, text: string, size = 10) =>
  `BT /F1 ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;
const rule = (y: number) => `70 ${y} 460 0.5 re f\n`;
const linesOf = async (...content: string[]) =>
  (await read(pdf([content.join('')]), {})).split('\n').slice(1);

test('empty cells keep their columns, also under a header that is aligned otherwise', async () => {
  const lines = await linesOf(
    at(72, 700, 'Item') + at(200, 700, 'In') + at(300, 700, 'Out'),
    at(72, 685, 'Tea') + at(240, 685, '12'),
    at(72, 670, 'Jam') + at(305, 670, '7'),
    at(305, 655, '9'),
    at(72, 640, 'Next heading'),
  );
  expect(lines).toEqual([
    '| Item | In | Out |',
    '| Tea | 12 |  |',
    '| Jam |  | 7 |',
    '|  |  | 9 |',
    'Next heading',
  ]);
});

test('a ruled table of long cells stays a table, and a wrapped cell stays in its row', async () => {
  const [term, meaning] = ['The term that is being defined', 'What the parties take it to mean'];
  const lines = await linesOf(
    ...[712, 695, 665, 645].map(rule),
    at(72, 700, 'Term') + at(300, 700, 'Meaning'),
    at(72, 683, term) + at(300, 683, meaning) + at(300, 671, 'here'),
    at(72, 652, term) + at(300, 652, meaning),
    at(300, 630, 'A caption'),
  );
  expect(lines).toEqual([
    '| Term | Meaning |',
    `| ${term} | ${meaning} here |`,
    `| ${term} | ${meaning} |`,
    'A caption',
  ]);
});

test.each(['down', 'across'])('two columns that are drawn %s are read one after the other', async (way) => {
  const [left, right] = ['left', 'right'].map((side) =>
    [1, 2, 3, 4].map((n) => `and so the ${side} column goes on, line ${n}`),
  );
  const drawn = [left, right].map((lines, side) =>
    lines.map((line, n) => at(72 + side * 250, 700 - n * 12, line)),
  );
  const body = way === 'down' ? drawn.flat() : drawn[0].map((line, n) => line + drawn[1][n]);
  const title = 'A title that is long enough to run across both of the columns';

  expect(await linesOf(at(150, 730, title, 14), ...body)).toEqual([title, ...left, ...right]);
});

test('raised and struck text are told from plain, and pictures and charts are named', async () => {
  const lines = await linesOf(
    at(72, 700, '10') + at(83.2, 704, '6', 6),
    at(72, 680, '100 80') + '72 682.5 16.5 0.5 re f\n',
    'q 50 0 0 50 72 500 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n',
    '72 300 20 50 re f 102 300 20 70 re f 132 300 20 30 re f',
  );
  expect(lines).toEqual(['10⁶', '~~100~~ 80', expect.stringMatching(/^\[Left out: 1 picture; drawings/)]);
});

test('a comment comes with its author and the text that it marks', async () => {
  const file = await PDFDocument.load(pdf([pdfLines('Pay now', 'Or later')]));
  const mark = {
    Subtype: 'Highlight',
    Rect: [70, 715, 130, 733],
    QuadPoints: [70, 733, 130, 733, 70, 715, 130, 715],
  };
  const said = { T: PDFHexString.fromText('Ann'), Contents: PDFHexString.fromText('太早') };
  file.getPage(0).node.addAnnot(file.context.register(file.context.obj({ ...mark, ...said })));

  expect(await read(Buffer.from(await file.save()), {})).toContain(
    'Or later\n[Highlight by Ann on "Pay now": 太早]',
  );
});

test('Chinese in a font that is not embedded is read, page by page', async () => {
  const found = [];
  for await (const passage of passages(chinesePdf('季度报告', '第二页'))) found.push(passage);
  expect(found).toEqual([
    { place: 'page 1', text: '季度报告' },
    { place: 'page 2', text: '第二页' },
  ]);
});

test('a search is told of a page that has no text to give', async () => {
  const found = await Readable.from(passages(pdf(['0 0 99 99 re f', '']))).toArray();
  expect(found).toMatchObject([{ place: 'page 1', isUnread: true }]);
});

test('a long file is read only as far as the lines that are wanted', async () => {
  const text = await read(pdf(['One', 'Two', 'Three'].map((word) => pdfLines(word))), { lines: 2 });
  expect(text).toBe('[Page 1 of 3]\nOne\n[Page 2 of 3]\nTwo');
});

test('a page is drawn in its own colours at a bounded size, and Chinese is drawn or said to be missing', async () => {
  const [red] = (await renderPages(pdf(['1 0 0 rg 0 0 612 792 re f']), [1])).images;
  const image = await Jimp.fromBuffer(red);
  expect([image.height, image.getPixelColor(9, 9)]).toEqual([1568, 0xff0000ff]);

  const { images, lacksFont } = await renderPages(chinesePdf('季度', ''), [1, 2]);
  expect(images[0].equals(images[1])).toBe(lacksFont);
});
