import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { CHART_TYPES } from '../../../core/documents/chart';
import { read as readWorkbook } from '../../../core/documents/excel';
import { OfficeFile } from '../../../core/documents/office/office-file';
import { edit, make } from '../../../core/documents/powerpoint';
import { editSlides, type SlideEdit } from '../../../core/documents/powerpoint/edit-slides';
import { deck, expectWhole, linesOf, partsOf, patched, replaceIn, SLIDE } from '../../support/decks';
import { convertAll } from '../../support/libreoffice';
import { missingPrograms } from '../../support/programs';

const MAIN = 'ppt/presentation.xml';
const photo = await new Jimp({ width: 40, height: 20, color: 0x3366ffff }).getBuffer('image/jpeg');
const images = { 'shop.jpg': photo };

const chart = (type: string) =>
  `\`\`\`chart\n{type: ${type}, title: 销售, categories: [1, 2], series: [{name: R&D, values: [3, 4.5]}]}\n\`\`\``;
const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index + 1));

const DECK = `# Bakery
The year in review
Notes: Welcome
---
# Results
---
## Sales
- Up **18%**
  1. Hotels
  2. Markets

${chart('column')}
---
## 店面
![The shop](shop.jpg)
---
## Costs
| Item | Sum |
|---|---|
| Rent | <100> |
Notes: Secret`;

async function changed(bytes: Buffer, given: Partial<SlideEdit> & Pick<SlideEdit, 'action'>) {
  const written = await editSlides(bytes, { slides: [], content: '', images: new Map(), ...given });
  await expectWhole(written.bytes);
  return written;
}

async function titlesOf(bytes: Buffer) {
  return (await linesOf(bytes)).flatMap((line) => /^(?:# |\[Section ")(\w+)/.exec(line)?.[1] ?? []).join(' ');
}

test('Markdown becomes slides, each in the layout that suits it', async () => {
  const bytes = await deck(DECK, images);

  expect(await linesOf(bytes)).toEqual([
    '[Slide 1 of 5, layout "Title Slide"]',
    '# Bakery',
    'The year in review',
    '[Notes]',
    'Welcome',
    '[Slide 2 of 5, layout "Section Header"]',
    '# Results',
    '[Slide 3 of 5, layout "Two Content"]',
    '# Sales',
    '- Up **18%**',
    '  1. Hotels',
    '  2. Markets',
    '[Chart: column, "销售"]',
    'Categories: 1 | 2',
    'Series "R&D": 3 | 4.5',
    '[Slide 4 of 5, layout "Title and Content"]',
    '# 店面',
    '[Picture: The shop]',
    '[Slide 5 of 5, layout "Title and Content"]',
    '# Costs',
    '[Table]',
    '| Item | Sum |',
    '| Rent | <100> |',
    '[Notes]',
    'Secret',
  ]);
  await expectWhole(bytes);

  const file = await OfficeFile.open(bytes);
  expect(file.text('ppt/slides/slide4.xml')).toMatch(/lang="zh-CN".*type="slidenum"/);
  expect(await readWorkbook(file.bytes(file.related('ppt/charts/chart1.xml', 'package') ?? ''), {})).toMatch(
    /R&D[^]*4\.5/,
  );
});

test('slides are read in the order of the deck, and not of their parts', async () => {
  const { bytes } = await changed(await deck('# a\n# b'), { action: 'move', slides: [2, 1] });

  expect(partsOf(bytes)[SLIDE]).toContain('<a:t>a</a:t>');
  expect(await titlesOf(bytes)).toBe('b a');
});

test('without rules, headings start the slides', async () => {
  expect(await titlesOf(await deck('# Deck\nBy me\n## One\n- a\n### Part\n## Two\n- b'))).toBe(
    'Deck One Two',
  );
});

test('long lists, tables and paragraphs continue on further slides, and lose nothing', async () => {
  const items = numbered(30, (number) => `${number}. Item`);
  const rows = numbered(30, (number) => `| Row ${number} |`);
  const prose = numbered(900, (number) => `word${number}`).join(' ');
  const content = [
    '# List',
    ...items,
    '---',
    '# Table',
    '| Head |',
    '|-|',
    ...rows,
    '---',
    '# Prose',
    prose,
  ].join('\n');

  const { bytes, notes } = await make({ content, images: new Map() });
  const lines = await linesOf(bytes);
  expect(lines.filter((line) => line.endsWith('Item'))).toEqual(items);
  expect(lines.filter((line) => line.startsWith('| Row'))).toEqual(rows);
  expect(lines.filter((line) => line.startsWith('word')).join('')).toBe(prose);
  expect(lines.filter((line) => line === '| Head |')).toHaveLength(3);
  expect(lines).toContain('# List (continued)');
  expect(notes).toContain('"List" did not fit on one slide, and takes slides 1 to 3.');
});

test('a photo that its camera marked as turned is turned on the slide', async () => {
  const exif = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');
  const turned = Buffer.concat([photo.subarray(0, 2), exif, photo.subarray(2)]);
  const file = await OfficeFile.open(await deck('![](a.jpg)', { 'a.jpg': turned }));

  expect(file.text(SLIDE)).toContain('rot="5400000"');
  expect(file.bytes('ppt/media/image1.jpeg')).toEqual(photo);
});

test.each([
  ['', 'has no slides'],
  ['Layout: Fancy\n# A', 'name one of "Title Slide"'],
  [`# ${'Long '.repeat(400)}`, 'too long'],
  [`| a |\n|-|\n| ${'long '.repeat(3000)} |`, 'shorter cells'],
  ['![](a.svg)', 'Convert it first'],
  ['# A\n---\n'.repeat(301), 'more than 300'],
])('bad content %# is refused', async (content, reason) => {
  await expect(deck(content, { 'a.svg': Buffer.from('<svg width="1" height="1"/>') })).rejects.toThrow(
    reason,
  );
});

test('a deck in the style of another has its design and nothing of its slides', async () => {
  const style = await patched(await deck(DECK, images), (file) => {
    replaceIn(file, 'ppt/slideLayouts/slideLayout2.xml', /type="obj"(.*)Title and Content/, '$1House style');
    file.put(
      MAIN,
      file.text(MAIN),
      'application/vnd.openxmlformats-officedocument.presentationml.template.main+xml',
    );
  });
  const bytes = await deck('# New\n- Point', {}, style);

  expect(await linesOf(bytes)).toEqual(['[Slide 1 of 1, layout "House style"]', '# New', '- Point']);
  expect(Object.entries(partsOf(bytes)).join()).not.toMatch(/Bakery|Secret|chart1|image1|template\.main/);
  await expectWhole(bytes);
  await expect(deck('# New', {}, Buffer.from('text'))).rejects.toThrow('style_from is not');
});

test('slides are added where asked, in a named layout, and the others stay byte for byte', async () => {
  const bytes = await deck(DECK, images);
  const content = 'Layout: two content\n# Choice\n## For\n- a\n## Against\n- b';
  const added = await changed(bytes, { action: 'add', after: 1, content });

  expect((await linesOf(added.bytes, 2)).slice(0, 3)).toEqual([
    '[Slide 2 of 6, layout "Two Content"]',
    '# Choice',
    'For',
  ]);
  expect(added.notes).toContain('3. Results');
  const before = partsOf(bytes);
  const differing = Object.keys(before).filter((name) => before[name] !== partsOf(added.bytes)[name]);
  expect(differing.toSorted()).toEqual(['[Content_Types].xml', 'ppt/_rels/presentation.xml.rels', MAIN]);
});

test('removed slides leave nothing behind, but for a picture that another uses', async () => {
  const bytes = await patched(await deck(`${DECK}\n---\n![](shop.jpg)`, images), (file) => {
    const link = `<a:hlinkClick r:id="${file.relate(SLIDE, 'slide', 'ppt/slides/slide5.xml')}"/>`;
    replaceIn(file, SLIDE, '</a:rPr>', `${link}</a:rPr>`);
    const { id } = file.relations(MAIN).find(({ target }) => target.endsWith('slide5.xml')) ?? {};
    const show = `<p:custShowLst><p:custShow name="Short" id="0"><p:sldLst><p:sld r:id="${id}"/></p:sldLst></p:custShow></p:custShowLst>`;
    replaceIn(file, MAIN, '<p:defaultTextStyle>', `${show}<p:defaultTextStyle>`);
  });
  expect(await linesOf(bytes)).toContain('# [Bakery](slide 5)');

  const removed = await changed(bytes, { action: 'remove', slides: [3, 4, 5] });
  expect(Object.entries(partsOf(removed.bytes)).join()).not.toMatch(
    /Secret|Rent|Hotels|chart1|xlsx|hlinkClick/,
  );
  expect(Object.keys(partsOf(removed.bytes))).toContain('ppt/media/image1.jpeg');
  expect(removed.notes[0]).toBe('Links to what was removed are gone from slide 1.');
});

test('a copy of a slide has its own notes, chart and workbook, and outlives the original', async () => {
  const { bytes, notes } = await changed(await deck(DECK, images), {
    action: 'duplicate',
    slides: [3, 4, 5],
  });
  const count = (pattern: RegExp) => Object.keys(partsOf(bytes)).filter((name) => pattern.test(name)).length;
  expect([/chart\d+\.xml$/, /\.xlsx$/, /notesSlide\d+\.xml$/, /\.jpeg$/].map(count)).toEqual([2, 2, 3, 1]);
  expect(notes[0]).toContain('The copies start at slide 6');

  const last = (await linesOf(bytes, 8)).join('\n');
  const from = last.slice(0, last.indexOf('Secret') + 6);
  const edited = await edit(bytes, { from, to: `${from}s`, isForAll: false, isTracked: false });
  expect((await linesOf(edited.bytes)).filter((line) => line.startsWith('Secret'))).toEqual([
    'Secret',
    'Secrets',
  ]);

  const removed = await changed(bytes, { action: 'remove', slides: [3, 4, 5] });
  expect(await linesOf(removed.bytes)).toEqual(await linesOf(await deck(DECK, images)));
  expect(removed.notes).toContain('Removed: 3. Sales; 4. 店面; 5. Costs');
});

test('a text box within a chart is read', async () => {
  const bytes = await patched(await deck(chart('pie')), (file) => {
    file.put(
      'ppt/drawings/d.xml',
      '<userShapes><txBody><p><r><t>Not audited</t></r></p></txBody></userShapes>',
    );
    file.relate('ppt/charts/chart1.xml', 'chartUserShapes', 'ppt/drawings/d.xml');
  });
  expect(await linesOf(bytes)).toContain('Text box: Not audited');
});

test.each<[Parameters<typeof changed>[1], string]>([
  [{ action: 'duplicate', slides: [2] }, 'X a b b Y c d e'],
  [{ action: 'move', slides: [5], after: 1 }, 'X a e b Y c d'],
  [{ action: 'move', slides: [1] }, 'X b Y c d e a'],
  [{ action: 'move', slides: [3, 4, 5], after: 0 }, 'Y c d e X a b'],
  [{ action: 'move', slides: [1, 5, 2, 3, 4] }, 'X a e b Y c d'],
  [{ action: 'add', content: '# new', after: 2 }, 'X a b new Y c d e'],
  [{ action: 'remove', slides: [3] }, 'X a b Y d e'],
])('sections follow %j', async (given, order) => {
  const section = (name: string, ids: number[]) =>
    `<s:section name="${name}"><s:sldIdLst>${ids.map((id) => `<s:sldId id="${id}"/>`).join('')}</s:sldIdLst></s:section>`;
  const list = `<s:sectionLst xmlns:s="urn:sections">${section('X', [256, 257])}${section('Y', [258, 259, 260])}</s:sectionLst>`;
  const bytes = await patched(await deck('# a\n# b\n# c\n# d\n# e'), (file) =>
    replaceIn(
      file,
      MAIN,
      '</p:presentation>',
      `<p:extLst><p:ext>${list}</p:ext></p:extLst></p:presentation>`,
    ),
  );

  const { bytes: result } = await changed(bytes, given);
  const idsIn = (prefix: string) =>
    partsOf(result)[MAIN].match(new RegExp(`(?<=<${prefix}:sldId id=")\\d+`, 'g'));
  expect(await titlesOf(result)).toBe(order);
  expect(idsIn('s')).toEqual(idsIn('p'));
});

test.skipIf(missingPrograms('soffice'))(
  'LibreOffice opens what was made and changed, with every chart',
  async () => {
    const made = await deck(DECK, images);
    const added = await changed(made, { action: 'add', content: CHART_TYPES.map(chart).join('\n---\n') });
    const edited = await edit(added.bytes, {
      from: 'Markets',
      to: 'Fairs\n- Online',
      isForAll: false,
      isTracked: false,
    });
    const removed = await changed(edited.bytes, { action: 'remove', slides: [1] });

    const files = await convertAll({ 'made.pptx': made, 'changed.pptx': removed.bytes }, 'fodp');
    expect(String(files['made.pptx'])).toMatch(/Bakery[^]*Welcome[^]*Hotels[^]*店面[^]*Rent/);
    expect(String(files['changed.pptx'])).toMatch(/Fairs[^]*Online/);
    expect(
      String(files['changed.pptx'])
        .match(/(?<=<chart:chart [^>]*class="chart:)\w+/g)
        ?.join(' '),
    ).toBe('bar bar bar line area circle ring scatter');
  },
  60_000,
);
