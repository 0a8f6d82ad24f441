import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { edit, make, read } from '../../../core/documents/word';
import { convertAll } from '../../support/libreoffice';
import { missingPrograms } from '../../support/programs';
import { docx, field, item, numbering, paragraph, partsOf, run, table } from '../../support/word';

const RED = '<w:color w:val="FF0000"/>';
const box = `<w:txbxContent>${paragraph('Boxed words')}</w:txbxContent>`;
const shape = `<w:pict><v:shape><v:textbox>${box}</v:textbox></v:shape></w:pict>`;

const CONTRACT = docx(
  [
    paragraph('Terms', '<w:pStyle w:val="berschrift1"/>'),
    paragraph(
      `${run('The ')}${run('monthly fee', '<w:b/>')}${run(' is 1')}${run('00 euros.', RED)}<w:r><w:footnoteReference w:id="1"/></w:r>${run(' Tax is extra.', RED)}`,
    ),
    item('Term'),
    item(`<w:bookmarkStart w:id="5" w:name="renewal"/>${run('Renewal')}<w:bookmarkEnd w:id="5"/>`, 1),
    item('Notice'),
    table(['Item', 'Net'], ['Pens', '10'], ['Ink', '']),
    paragraph(
      `${run('See ')}<w:hyperlink r:id="link">${run('our site')}</w:hyperlink>${run(' and ')}${field('REF renewal', 'clause 1.1')}${run(' too.')}`,
    ),
    paragraph(`${run('Pay in ')}<w:ins w:id="6" w:author="Ann">${run('ninety long days')}</w:ins>`),
    paragraph(
      field('FORMCHECKBOX', '', '<w:ffData><w:checkBox><w:default w:val="0"/></w:checkBox></w:ffData>') +
        run(' Agreed by ') +
        `<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>${run('Click here')}</w:sdtContent></w:sdt>`,
    ),
    paragraph(
      `${run('Figure')}<w:r><mc:AlternateContent><mc:Choice Requires="v">${shape}</mc:Choice><mc:Fallback>${shape}</mc:Fallback></mc:AlternateContent></w:r>`,
    ),
    paragraph('Signed'),
  ].join(''),
  {
    styles: '<w:style w:type="paragraph" w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>',
    numbering: numbering(['decimal', '%1.'], ['decimal', '%1.%2']),
    header: paragraph('Acme draft'),
    footnotes: `<w:footnote w:id="1">${paragraph(`<w:r><w:footnoteRef/></w:r>${run(' Before tax.')}`)}</w:footnote>`,
  },
);

const REPORT = `# Sales 销售

## Summary

Sales **rose** by *a tenth*, to 10<sup>6</sup>. See [the site](https://example.com/) and \`code\`.

- One
    - Within
- Two

> 第三季度“很好”。

3. Third
4. Fourth

| Region | Sales |
| --- | --- |
| North | 1,200 |

\`\`\`
a *b*

  c
\`\`\`

---`;

async function edited(from: string, to: string, isTracked = false, file = CONTRACT) {
  const { bytes, notes } = await edit(file, { from, to, isForAll: false, isTracked });
  return { bytes, notes, text: await read(bytes, {}), xml: partsOf(bytes)['word/document.xml'] };
}

const EDITS = [
  [
    'monthly fee is 100 euros. Tax',
    'yearly fee is 900 euros. VAT',
    'The **yearly fee** is 900 euros.[^1] VAT is',
  ],
  ['**monthly fee** is', 'monthly fee **is**', 'The monthly fee **is** 100'],
  ['00 euros.', '00 euros. Always.', 'euros.[^1] Always. Tax'],
  ['euros. Tax is extra.', 'euros.\nTax is extra.', 'euros.[^1]\n\nTax is extra.'],
  ['ninety long days', 'ninety long days\nNext', 'ninety long days]\n\nNext\n'],
  ['Acme draft', 'Acme final\nSecond line', '[Header]\nAcme final\n\nSecond line\n\n[Body]'],
  ['[^1]: Before tax', '[^1]: After tax', '[^1]: After tax.'],
  ['Boxed words', 'Framed words', '[Text box 1]\nFramed words'],
  ['Notice', 'Notice\nFees', '2. Notice\n3. Fees\n'],
  ['2. Notice', '    1.2 Exit\n2. Law\n3. Notice', '    1.1 Renewal\n    1.2 Exit\n2. Law\n3. Notice'],
  ['    1.1 Renewal\n', '', '1. Term\n2. Notice'],
  ['2. Notice', 'Notice', '1.1 Renewal\n\nNotice\n'],
  [
    'Signed',
    '# Annex\n\nText\n\n- a\n  - b\n- c\n\n1. d\n2. e\n\nSigned',
    '# Annex\n\nText\n\n- a\n    - b\n- c\n1. d\n2. e\n\nSigned',
  ],
  ['Signed', '## Signed', '\n## Signed\n'],
  ['Signed', 'Signed\n| a | b |\n|---|---|\n| 1 | 2 |', 'Signed\n\n| a | b |\n| --- | --- |\n| 1 | 2 |'],
  ['| Ink | |', '| Ink | 5 |\n| **Total** | 15 |', '| Ink | 5 |\n| **Total** | 15 |'],
  ['| Pens | 10 |\n', '', '| --- | --- |\n| Ink | |'],
  ['Pens', 'Pens\nBlue', '| Pens<br>Blue | 10 |'],
  ['| Ink | |', '| Ink | |\nBelow', '| Ink | |\n\nBelow\n\nSee'],
  ['our site', 'our new site now', '[our new site](https://example.com/) now and'],
  ['(https://example.com/)', '(https://b.example/x)', 'See [our site](https://b.example/x) and'],
  [
    '[our site](https://example.com/) and',
    'our site [and](https://c.example/)',
    'See our site [and](https://c.example/) clause',
  ],
  ['long days', 'short days', '[inserted by Ann: ninety ]short[inserted by Ann:  days]'],
  ['☐ Agreed by [empty field: Click here]', '☒ Agreed by Bo Li', '☒ Agreed by Bo Li\n'],
];

test.each(EDITS)('%j becomes %j', async (from, to, expected) => {
  const { text, xml } = await edited(from, to);

  expect(text).toContain(expected);
  expect(xml.match(/<w:bookmark(Start|End)/g)).toHaveLength(2);
});

test('an edit keeps the formatting of each word, and every other part', async () => {
  const { bytes, xml } = await edited('Tax is extra', 'Tax is included');

  expect(xml).toContain(run(' Tax is included.', RED));
  expect({ ...partsOf(bytes), 'word/document.xml': '' }).toEqual({
    ...partsOf(CONTRACT),
    'word/document.xml': '',
  });
});

test('paragraphs that are split or joined keep their formatting', async () => {
  const split = await edited('euros. Tax', 'euros.\nTax');
  const joined = await edited('euros.\nTax is extra.', 'euros. Tax is extra.', false, split.bytes);

  expect(split.xml).toContain(`<w:p>${run('Tax is extra.', RED)}</w:p>`);
  expect(joined.text).toBe(await read(CONTRACT, {}));
});

test("a new heading has the document's own style, and both copies of a text box change", async () => {
  expect((await edited('Signed', '# End')).xml).toContain(
    paragraph('End', '<w:pStyle w:val="berschrift1"/>'),
  );
  expect((await edited('Boxed', 'Framed')).xml).not.toContain('Boxed');
});

test('a column is added when every row is given', async () => {
  const to = '| Item | Qty | Net |\n| --- | --- | --- |\n| Pens | 2 | 10 |\n| Ink | 1 | |';
  const { text, xml } = await edited('| Item | Net |\n| --- | --- |\n| Pens | 10 |\n| Ink | |', to);

  expect(text).toContain(to);
  expect(xml.match(/<w:gridCol w:w="1333"/g)).toHaveLength(3);
});

test('lines are added in order within code and after it', async () => {
  const { bytes } = await make({ content: REPORT, images: new Map() });
  const to = '  c\nd *e*\n```\n\nAfter';

  expect((await edited('  c\n```', to, false, bytes)).text).toContain(to);
});

test('a footnote goes with its number', async () => {
  const { bytes, text } = await edited('euros.[^1]', 'euros.');

  expect(text).not.toContain('[^1]');
  expect(partsOf(bytes)['word/footnotes.xml']).not.toContain('Before tax');
});

test('tracked changes mark words, paragraphs and rows, each with an id of its own', async () => {
  const words = await edited('is extra.\n1. Term', 'is included.\nNew', true);
  const { text, xml } = await edited('| Pens | 10 |\n| Ink | |', '| Pens | 10 |', true, words.bytes);
  const ids = xml.match(/w:id="\d+" w:author/g);

  expect(text).toContain('Tax is [deleted by Cairn: extra][inserted by Cairn: included].');
  expect(text).toContain('| [row deleted by Cairn] [deleted by Cairn: Ink] | |');
  expect(xml).toContain('<w:delText xml:space="preserve">extra</w:delText>');
  expect(new Set(ids).size).toBe(ids.length);
});

test('a document with Track Changes on is edited with them', async () => {
  const file = docx(paragraph('Old'), { settings: '<w:trackRevisions/>' });
  expect((await edited('Old', 'New', false, file)).text).toBe(
    '[deleted by Cairn: Old][inserted by Cairn: New]',
  );
});

test.each([
  ['and clause 1.1 too', 'too', 'a field that Word calculates'],
  ['| Pens | 10 |', '| Pens | 2 | 10 |', 'has 2 columns'],
  ['| Pens | 10 |', '| Pens | 10 |\nText', 'between the rows'],
  ['Signed', 'Signed ![logo](a.png)', 'cannot add'],
  ['2. Notice', '7. Notice', 'list numbers'],
  ['Figure[text box 1]', 'Figure', 'was kept'],
  ['[text box 1]', '[text frame]', 'cannot add, move or change'],
  ['[Header]', '[Top]', 'not text of the document'],
  ['Tax is extre.', 'x', 'The nearest text is'],
])('%j to %j is refused', async (from, to, reason) => {
  await expect(edited(from, to)).rejects.toThrow(reason);
});

test('a new document reads back as its Markdown', async () => {
  const { bytes } = await make({ content: REPORT, images: new Map() });

  expect(await read(bytes, {})).toBe(`${REPORT}\n\n[Footer]\n[page number]`);
  expect(partsOf(bytes)['word/document.xml']).toContain('<w:tblHeader/>');
  expect(partsOf(bytes)['word/styles.xml']).toContain('w:eastAsia="zh-CN"');
});

test("a new document takes another's styles, page and header, and none of its text", async () => {
  const { bytes, notes } = await make({ content: '# One\n\n# Two', images: new Map(), style: CONTRACT });
  const parts = partsOf(bytes);

  expect(await read(bytes, {})).toBe('[Header]\nAcme draft\n\n[Body]\n# One\n\n# Two');
  expect(parts['word/document.xml']).toMatch(/"berschrift1".*w:w="12240"/);
  expect(Object.values(parts).join()).not.toMatch(/Before tax|euros|example\.com/);
  expect(notes.join()).toContain('Acme draft');
});

async function illustrated() {
  const picture = await new Jimp({ width: 2000, height: 10 }).getBuffer('image/png');
  const chart = '{type: column, title: Sales, categories: [Q1], series: [{name: North, values: [3]}]}';
  const content = `![Wide](a.png)\n\n\`\`\`chart\n${chart}\n\`\`\`\n\n${REPORT}`;
  return (await make({ content, images: new Map([['a.png', picture]]) })).bytes;
}

test('a picture is as wide as the text at most, and a chart is native', async () => {
  const bytes = await illustrated();

  expect(partsOf(bytes)['word/document.xml']).toContain(`<wp:extent cx="${9026 * 635}" cy="28658"/>`);
  expect(await read(bytes, {})).toMatch(
    /^!\[Wide]\(image1.png\)\n\n\[Chart: column, "Sales"]\n.*Q1\n.*North": 3/,
  );
});

test.skipIf(missingPrograms('soffice'))(
  'LibreOffice opens what is made and edited',
  async () => {
    const editedAll = async (isTracked: boolean) => {
      let file = CONTRACT;
      for (const [from, to] of [0, 5, 9, 14, 15, 20, 23].map((index) => EDITS[index]))
        file = (await edited(from, to, isTracked, file)).bytes;
      return file;
    };
    const styled = await make({ content: REPORT, images: new Map(), style: CONTRACT });
    const files = {
      'made.docx': await illustrated(),
      'styled.docx': styled.bytes,
      'edited.docx': await editedAll(false),
      'tracked.docx': await editedAll(true),
    };
    const texts = await convertAll(files, 'txt:Text (encoded):UTF8');

    expect(Object.values(texts).map(String)).toEqual(
      ['4. Fourth', '第三季度', '1.2 Exit', 'Bo Li'].map((text) => expect.stringContaining(text)),
    );
  },
  60_000,
);

test('a footnote in Markdown stays in the text, even one that looks like an address', async () => {
  const content = 'So it is.[^1]\n\n[^1]: Smith\n\n```\n[^2]: code\n```';
  const { bytes } = await make({ content, images: new Map() });
  expect(await read(bytes, {})).toContain(content);
});
