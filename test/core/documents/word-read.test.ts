import { expect, test } from 'vitest';
import { passages, read } from '../../../core/documents/word';
import { docx, field, item, numbering, paragraph, run, table } from '../../support/word';

const symbol = (font: string, code: string) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
const math = (text: string) => `<m:r><m:t>${text}</m:t></m:r>`;

test.each([
  [
    run('5 ') + symbol('Symbol', 'F06D') + run('g ') + run('\uF0B3 a', '<w:rFonts w:ascii="Symbol"/>'),
    '5 µg ≥ α',
  ],
  [
    ['F0FE', 'F0FD', 'F0A8', 'F0FC', 'F0E0', 'F04A', 'F0FF']
      .map((code) => symbol('Wingdings', code))
      .join(''),
    '☑☒☐✓→☺[symbol 255 of Wingdings]',
  ],
  [run('100', '<w:strike/>') + run('80', '<w:strike w:val="0"/>'), '~~100~~80'],
  [run('10') + run('6', '<w:vertAlign w:val="superscript"/>'), '10<sup>6</sup>'],
  [run('Name: ', '<w:b/>') + run('Ann') + run('!', '<w:vanish/>'), '**Name:** Ann[hidden: !]'],
  [`<m:oMath><m:f><m:num>${math('1')}</m:num><m:den>${math('2')}</m:den></m:f></m:oMath>`, '$\\frac{1}{2}$'],
  [
    `<w:del w:author="Ann"><w:r><w:delText>30</w:delText></w:r></w:del><w:ins w:author="Bo">${run('90')}</w:ins>`,
    '[deleted by Ann: 30][inserted by Bo: 90]',
  ],
  [
    field('FORMCHECKBOX', '', '<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>') +
      field('FORMTEXT', 'Ann'),
    '☒[field: Ann]',
  ],
  [
    field('REF x', 'Table 1') + field('HYPERLINK "https://a.example"', 'here'),
    'Table 1[here](https://a.example)',
  ],
  [
    '<w:r><w:object><v:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>',
    '[embedded Excel.Sheet.12, whose content is left out]',
  ],
])('a paragraph is read truly (%#)', async (runs, text) => {
  expect(await read(docx(paragraph(runs)), {})).toBe(text);
});

test('clauses have the numbers that Word shows', async () => {
  const levels = numbering(['chineseCounting', '第%1条'], ['decimal', '%2.'], ['lowerRoman', '(%2-%3)']);
  const body =
    item('a').repeat(11) + item('b', 1) + item('c', 2) + item('d', 1) + item('e', 2) + item('f', 0, 2);

  expect((await read(docx(body, { numbering: levels }), {})).split('\n').slice(10)).toEqual([
    '第十一条 a',
    '    1. b',
    '        (1-i) c',
    '    2. d',
    '        (2-i) e',
    '第一条 f',
  ]);
});

test('merged cells keep their columns, and a table in a cell follows its own', async () => {
  const cell = (format: string, text: string) => `<w:tcPr>${format}</w:tcPr>${paragraph(text)}`;
  const body = table(
    ['a|b', table(['inner']) + paragraph(''), cell('<w:vMerge w:val="restart"/>', 'c')],
    [cell('<w:gridSpan w:val="2"/>', 'Total'), cell('<w:vMerge/>', '')],
  );

  expect(await read(docx(body), {})).toBe(
    '| a\\|b | [table 2] | c |\n| --- | --- | --- |\n| Total | [merged left] | [merged up] |\n\n[Table 2, which is in a cell above]\n| inner |\n| --- |',
  );
});

test('what lies around the body is read too, and each passage has a place', async () => {
  const references = '<w:r><w:footnoteReference w:id="7"/></w:r><w:r><w:commentReference w:id="0"/></w:r>';
  const file = docx(
    paragraph('Fees', '<w:pStyle w:val="Heading1"/>') +
      paragraph(run('Pay ') + run('now', '<w:b/>') + references) +
      table(['a', 'b']),
    {
      header: paragraph(
        '<w:r><w:pict><v:shape id="PowerPlusWaterMarkObject1"><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>',
      ),
      footer: paragraph(field('PAGE', '4')),
      footnotes: `<w:footnote w:id="7">${paragraph('Or later')}</w:footnote>`,
      comments: `<w:comment w:id="0" w:author="Ann">${paragraph('Why?')}</w:comment>`,
    },
  );
  const found: string[] = [];
  for await (const { place, text } of passages(file)) found.push(`${place}: ${text}`);

  expect(await read(file, {})).toContain(
    '[Header]\n[watermark: DRAFT]\n\n[Body]\n# Fees\n\nPay **now**[^1][comment by Ann: Why?]',
  );
  expect(found).toEqual([
    'header: [watermark: DRAFT]',
    'heading "Fees": Fees',
    'paragraph 1 under "Fees": Pay now[^1][comment by Ann: Why?]',
    'table 1, row 1, column 1: a',
    'table 1, row 1, column 2: b',
    'footnote 1: Or later',
    'footer: [page number]',
  ]);
});
