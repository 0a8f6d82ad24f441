import { expect, test } from 'vitest';
import { passages, read } from '../../../core/documents/excel/read';
import { sheetData, workbook } from '../../support/workbooks';

const linesOf = async (bytes: Buffer, range?: string) => (await read(bytes, { range })).split('\n');
const numbered = (count: number) =>
  sheetData([['Id', 'Name'], ...Array.from({ length: count }, (_, at) => [at, `n${at}`])]);

test.each([
  ['[h]:mm', 1, '24:00'],
  ['[h]:mm', 1.520833333333333, '36:30'],
  ['h:mm', 1.0625, '1:30 (25:30)'],
  ['00000', 2134, '02134'],
  ['0.0%', 0.075, '7.5%'],
  ['0%', 0.075, '8% (exactly 0.075)'],
  ['#,##0,"k"', 1234567, '1,235k (exactly 1234567)'],
  ['0;[Red]0', -5, '5 (exactly -5)'],
  [';;;', 5, '(exactly 5)'],
  ['dd/mm/yyyy', 45323, '01/02/2024 (2024-02-01)'],
  ['m/d/yyyy', 45323.5, '2024-02-01 12:00'],
  ['General', 0.30000000000000004, '0.3'],
])('in the format %s, %d is read as %s', async (code, value, text) => {
  const bytes = workbook({ A: sheetData([[`<c s="1"><v>${value}</v></c>`]]) }, { formats: [code] });
  expect(await linesOf(bytes, 'A1')).toEqual(['[Sheet A]', `A1: ${text}`]);
});

test('dates may count from 1904', async () => {
  const extras = { formats: ['yyyy-mm-dd'], settings: '<workbookPr date1904="1"/>' };
  const bytes = workbook({ A: sheetData([['<c s="1"><v>42735</v></c>']]) }, extras);
  expect(await linesOf(bytes, 'A')).toContain('A1: 2021-01-01');
});

test('text is read whole, whatever way it is stored', async () => {
  const strings = ['<r><rPr><strike/></rPr><t>100</t></r><r><t>80</t></r>'];
  const row = ['<![CDATA[a<b]]>', 'one_x000D_\ntwo _x005F_x0041_', '<c t="s"><v>0</v></c>', '12', '=A1'];
  expect(await linesOf(workbook({ A: sheetData([row]) }, { strings }), 'A')).toContain(
    'A1: a<b | B1: one↵two _x0041_ | C1: ~~100~~80 | D1: 12 (text) | E1: =A1 (text)',
  );
});

test('a filled-down formula is given for its own cell, and one with no value says so', async () => {
  const first = '<c><f t="shared" si="0" ref="B1:B2">A1*$A$1</f><v>4</v></c>';
  const rows = [
    [2, first],
    [3, '<c><f t="shared" si="0"/><v>6</v></c>', '<c><f>B2</f></c>'],
  ];
  expect(await linesOf(workbook({ A: sheetData(rows) }), 'B2:C2')).toContain(
    'B2: 6 (=A2*$A$1) | C2: [not calculated] (=B2)',
  );
});

const BUSY = workbook(
  {
    'My data': `<cols><col min="2" max="3" hidden="1"/></cols><sheetData><row r="2" hidden="1"><c r="B2"><v>1</v></c></row></sheetData>
<mergeCells><mergeCell ref="B2:B3"/></mergeCells><hyperlinks><hyperlink ref="B2" location="Old!A1"/></hyperlinks>`,
    Old: sheetData([['Gone']]),
  },
  {
    hidden: ['Old'],
    settings: '<definedNames><definedName name="Rate">Old!$A$1</definedName></definedNames>',
    related: {
      comments: `<comments><authors><author>Ann</author></authors><commentList><comment ref="A9" authorId="0"><text><t>Check</t></text></comment>
<comment ref="B2"><text><t>[Threaded comment]</t></text></comment></commentList></comments>`,
      threadedComment: `<all><threadedComment ref="B2" done="1"><text>Why?</text></threadedComment><threadedComment ref="B2" parentId="1"><text>Tax</text></threadedComment></all>`,
      drawing: `<wsDr><twoCellAnchor><from><col>4</col><row>8</row></from><sp><txBody><p><r><t>Draft</t></r></p></txBody></sp></twoCellAnchor></wsDr>`,
    },
  },
);

test('a small workbook opens whole, with what is hidden or lies beside its cells', async () => {
  expect(await linesOf(BUSY)).toEqual([
    "[Sheets: 'My data' B2; Old (hidden) A1]",
    '[Names: Rate = Old!$A$1]',
    "[Sheet 'My data']",
    '[Hidden columns: B:C]',
    '[Hidden row] B2: 1',
    '[Merged: B2:B3]',
    '[Comment on B2, resolved: Why?]',
    '[Reply on B2: Tax]',
    '[Comment on A9 by Ann: Check]',
    '[Text box at E9: Draft]',
    '[Link at B2: Old!A1]',
    '[Sheet Old (hidden)]',
    'A1: Gone',
    expect.stringMatching(/range.*edit_sheet.*calculate/),
  ]);
});

test('a range may be a name, and a wrong one is answered with the sheets', async () => {
  expect(await linesOf(BUSY, 'rate')).toContain('A1: Gone');
  await expect(linesOf(BUSY, 'New!A1')).rejects.toThrow("give a sheet ('My data', Old)");
});

test('each cell and each comment is a passage with its place', async () => {
  const found = [];
  for await (const passage of passages(BUSY)) found.push(passage);
  expect(found).toContainEqual({ place: 'Old!A1', text: 'Gone' });
  expect(found).toContainEqual({ place: "'My data'!A9", text: '[Comment on A9 by Ann: Check]' });
});

test('a large workbook opens with the size and the first rows of each sheet, and can be read on to its end', async () => {
  const bytes = workbook({ Big: `<dimension ref="A1"/>${numbered(3000)}`, Small: numbered(20) });
  const lines = await linesOf(bytes);
  expect(lines[0]).toBe('[Sheets: Big A1:B3001; Small A1:B21]');
  expect(lines).toEqual(expect.arrayContaining(['A1: Id | B1: Name', 'A21: 19 | B21: n19']));

  const rows = [];
  const nextIn = (page: string[]) => /Read on with range (.*)]/.exec(page.join('\n'))?.[1];
  for (let page = lines, range; (range = nextIn(page));) rows.push(...(page = await linesOf(bytes, range)));
  expect(rows.filter((line) => line.startsWith('A'))).toHaveLength(3001 - 12);
  expect(await read(bytes, { wholeUpTo: 1e6 })).toContain('B3001: n2999');
});

test('a range near the top does not parse the rest', async () => {
  const bytes = workbook({ A: numbered(10_000).replace('n9999', '<broken') });
  expect(await linesOf(bytes, 'A2:A2')).toEqual(['[Sheet A]', 'A2: 0']);
  await expect(linesOf(bytes, 'A10001')).rejects.toThrow('is damaged');
});
