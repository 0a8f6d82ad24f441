import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { make } from '../../../core/documents/excel';
import type { Change } from '../../../core/documents/excel/edit/changes';
import { startEngine } from '../../support/engine';
import { differingParts, edited, opened, patched, replaceIn } from '../../support/sheet-edits';
import { sheetData, workbook } from '../../support/workbooks';

const SHEET = 'xl/worksheets/sheet1.xml';
const CHART = 'xl/charts/chart1.xml';

/** A header, three rows with a formula each, and a total in row 5. A second sheet and a chart read them. */
async function costs() {
  const rows = [
    ['Item', 'Net', 'Gross'],
    ['Rent', '$100', '=B2*2'],
    ['Food', '$20', '=B3*2'],
    ['Fuel', '$3', '=B4*2'],
    ['Total', '=SUM(B2:B4)', '=SUM(C2:C4)'],
  ];
  return edited(
    undefined,
    { action: 'add_sheet', name: 'Costs', rows },
    { action: 'add_sheet', name: 'Other', rows: [['=Costs!B5', '=Costs!$B$3', '=A1', '="Costs!B3"']] },
    { action: 'add_chart', type: 'column', range: 'Costs!A1:B4', at: 'Costs!E7' },
  );
}

const TABLE =
  '<table displayName="Sales" ref="A1:C3"><autoFilter ref="A1:C3"/><tableColumns><tableColumn name="Item"/><tableColumn name="Unit price"/><tableColumn name="Twice"><calculatedColumnFormula>B2*2</calculatedColumnFormula></tableColumn></tableColumns></table>';

function withTable() {
  const twice = '<c><f>Sales[[#This Row],[Unit price]]*2</f><v>2</v></c>';
  const rows = [
    ['Item', 'Unit price', 'Twice'],
    ['a', 1, twice],
    ['b', 1, twice],
  ];
  const sums = ['<c><f>SUM(Sales[Twice])</f><v>4</v></c>', '<c><f>SUM(S!B2:B3)</f><v>2</v></c>'];
  return workbook({ S: sheetData(rows), T: sheetData([sums]) }, { related: { table: TABLE } });
}

async function made(content: string) {
  return opened((await make({ content, images: new Map() })).bytes);
}

test('decimal commas between semicolons are refused, and not misread', async () => {
  await expect(made('Name;Sum\nA;1,250\nB;3')).rejects.toThrow('1,250 can be read in two ways');
  expect((await made('Name;Sum\nA, B;1.25')).values).toMatchObject({ A2: 'A, B', B2: 1.25 });
});

test('rows that are appended below a total are said to be left out of it', async () => {
  const append: Change = { action: 'append_rows', sheet: 'Sheet1', rows: [['Gas', 5]] };
  const notesAfter = async (csv: string) => (await edited((await made(csv)).bytes, append)).notes;

  expect(await notesAfter('Item,Net\nRent,1\nFood,2\nTotal,=SUM(B2:B3)')).toContain(
    'below the total in row 4',
  );
  expect(await notesAfter('Item,Net,Sum\nRent,1,=SUM(B$2:B2)\nFood,2,=SUM(B$2:B3)')).not.toContain('total');
});

test('strings are taken as typed, and text stays text', async () => {
  const inputs = [
    '02134',
    "'=not a formula",
    '12.5%',
    '2024-02-29',
    '2024-02-30',
    '1234567890123456',
    '36:30',
    'a<&\r_x0041_',
    '7',
  ];
  const { values, formats, formulas } = await edited(
    undefined,
    { action: 'set', range: 'A1', rows: [inputs] },
    { action: 'append_rows', rows: [['=1+1', "'7", '7', 7, true]], as_text: true },
  );

  expect(Object.values(values)).toEqual([
    '02134',
    '=not a formula',
    0.125,
    45_351,
    '2024-02-30',
    '1234567890123456',
    36.5 / 24,
    'a<&\r_x0041_',
    7,
    '=1+1',
    "'7",
    '7',
    7,
    true,
  ]);
  expect(formats).toMatchObject({ C1: '0.0%', D1: 'yyyy-mm-dd', G1: '[h]:mm' });
  expect(formulas).toEqual({});
});

test('an edit refreshes the chart, drops the calculation chain, and leaves other parts byte for byte', async () => {
  const before = await patched((await costs()).bytes, (file) => {
    for (const [kind, part] of [
      ['vbaProject', 'xl/vbaProject.bin'],
      ['calcChain', 'xl/calcChain.xml'],
    ]) {
      file.put(part, '<x/>');
      file.relate('xl/workbook.xml', kind, part);
    }
  });
  const { file } = await opened(before);

  const renamed = await edited(before, { action: 'set', range: 'Costs!A2', value: 'Lease' });
  expect(differingParts(file, renamed.file)).toEqual([
    'xl/_rels/workbook.xml.rels',
    'xl/calcChain.xml',
    CHART,
    SHEET,
  ]);
  expect(renamed.file.text(CHART)).toContain('<c:v>Lease</c:v>');

  const { file: after } = await edited(before, { action: 'set', range: 'Costs!B2', value: '=C3+2' });
  expect(after.text(CHART)).toContain('<c:pt idx="0"><c:v>42</c:v>');
});

test('a row inserted above a total looks like its neighbours, gets their formula and is summed', async () => {
  const { bytes } = await costs();
  const { values, formulas, formats, notes } = await edited(bytes, {
    action: 'insert_rows',
    sheet: 'Costs',
    row: 5,
    rows: [['Tax', 1000]],
  });

  expect(formulas).toMatchObject({ C5: 'B5*2', B6: 'SUM(B2:B5)', 'Other!A1': 'Costs!B6' });
  expect(values).toMatchObject({ C6: 2246, 'Other!C1': 1123 });
  expect(formats.B5).toBe('"$"#,##0');
  expect(notes).toContain('These end at row 4, and so leave out the new rows: a chart.');
});

test('a row inserted below the header is summed too, and does not look like the header', async () => {
  const { bytes } = await costs();
  const { values, formulas, formats } = await edited(bytes, {
    action: 'insert_rows',
    sheet: 'Costs',
    row: 2,
    rows: [['Tax', 1000]],
  });

  expect(formulas).toMatchObject({ C2: 'B2*2', B6: 'SUM(B2:B5)' });
  expect(values.C6).toBe(2246);
  expect(formats.B2).toBe('"$"#,##0');
});

test('a running balance goes on through an inserted row, and both ranges of a total grow', async () => {
  const { values } = await edited(
    undefined,
    {
      action: 'set',
      range: 'A1',
      rows: [
        ['In', 'Balance'],
        [1, 1],
      ],
    },
    { action: 'set', range: 'A3:A4', value: 2 },
    { action: 'set', range: 'B3:B4', value: '=B2+A3' },
    { action: 'set', range: 'B5', value: '=SUMPRODUCT(A2:A4,B2:B4)' },
    { action: 'insert_rows', row: 4, rows: [[10]] },
    { action: 'insert_rows', row: 6, rows: [[1]] },
  );
  expect(values).toMatchObject({ B4: 13, B5: 15, B6: 16, B7: 1 + 6 + 130 + 30 + 16 });
});

test('deleting a row shrinks ranges, and what named it becomes an error that is reported', async () => {
  const { values, formulas, notes, file } = await edited((await costs()).bytes, {
    action: 'delete_rows',
    sheet: 'Costs',
    row: 3,
  });

  expect(formulas).toMatchObject({ B4: 'SUM(B2:B3)', 'Other!B1': 'Costs!#REF!', 'Other!D1': '"Costs!B3"' });
  expect(values).toMatchObject({ B4: 103, 'Other!B1': '#REF!' });
  expect(notes).toContain('Error #REF! in Other!B1.');
  expect(file.text(CHART)).toMatch(/Costs!\$B\$2:\$B\$3.*<c:ptCount val="2"\/>/);
  expect(file.text('xl/drawings/drawing1.xml')).toContain('<xdr:row>5</xdr:row>');
});

test('all that names a row moves with it, or goes with it', async () => {
  const shared = [
    '<c><f t="shared" si="0" ref="B2:B3">A2+1</f><v>3</v></c>',
    '<c><f t="shared" si="0"/><v>4</v></c>',
  ];
  const rest =
    '<autoFilter ref="A1:B3"/><mergeCells count="1"><mergeCell ref="C2:D2"/></mergeCells><conditionalFormatting sqref="A2:A3"><cfRule><formula>$A2&gt;$A$1</formula></cfRule></conditionalFormatting><dataValidations count="2"><dataValidation sqref="B2"/><dataValidation sqref="B3"><formula1>$A$3</formula1></dataValidation></dataValidations><hyperlinks><hyperlink ref="A3" location="S!B3"/></hyperlinks>';
  const box = (row: number) =>
    `<v:shape id="s"><x:Anchor>1, 0, ${row}, 0, 3, 0, 9, 0</x:Anchor><br><x:Row>${row}</x:Row></v:shape>`;
  const before = workbook(
    { S: sheetData([[1], [2, shared[0]], [3, shared[1]]]) + rest },
    {
      settings: '<definedNames><definedName name="All">S!$A$1:$A$3</definedName></definedNames>',
      related: {
        comments: '<comments><commentList><comment ref="A2"/><comment ref="A3"/></commentList></comments>',
        vmlDrawing: box(1) + box(2),
      },
    },
  );
  const { sheet, file, formulas } = await edited(before, { action: 'delete_rows', row: 2 });

  expect(formulas).toEqual({ B2: 'A2+1' });
  expect(sheet.split('</sheetData>')[1]).toBe(
    '<autoFilter ref="A1:B2"/><conditionalFormatting sqref="A2"><cfRule><formula>$A2&gt;$A$1</formula></cfRule></conditionalFormatting><dataValidations count="1"><dataValidation sqref="B2"><formula1>$A$2</formula1></dataValidation></dataValidations><hyperlinks><hyperlink ref="A2" location="S!B2"/></hyperlinks></worksheet>',
  );
  expect(file.text('book.xml')).toContain('S!$A$1:$A$2');
  expect(file.text('comments.xml')).toContain('<commentList><comment ref="A2"/></commentList>');
  expect(file.text('vmlDrawing.xml')).toBe(box(1).replace('9', '8'));
});

test('a table takes in appended rows, and its columns can be named in formulas', async () => {
  const { file, values, formulas } = await edited(withTable(), {
    action: 'append_rows',
    sheet: 'S',
    rows: [
      ['c', 5],
      ['d', 1, '=[@[Unit price]]*100'],
    ],
  });
  expect(file.text('table.xml')).toContain('ref="A1:C5"><autoFilter ref="A1:C5"/>');
  expect(formulas.C5).toBe('Sales[[#This Row],[Unit price]]*100');
  expect(values).toMatchObject({ C4: 10, 'T!A1': 114, 'T!B1': 8 });
});

test('a renamed sheet is renamed in formulas and charts, but not in text', async () => {
  const { formulas, file } = await edited((await costs()).bytes, {
    action: 'rename_sheet',
    sheet: 'costs',
    name: "Jo's 成本",
  });

  expect(formulas).toMatchObject({ 'Other!A1': "'Jo''s 成本'!B5", 'Other!D1': '"Costs!B3"' });
  expect(file.text(CHART)).toContain("'Jo''s 成本'!$B$2:$B$4");
});

test('a format changes only what it names, and a column is split from its neighbours', async () => {
  const before = await patched((await costs()).bytes, (file) =>
    replaceIn(file, SHEET, /<cols>.*<\/cols>/, '<cols><col min="1" max="3" width="12"/></cols>'),
  );
  const { sheet, file, formats } = await edited(
    before,
    { action: 'format', range: 'Costs!B:B', italic: true, fill: '#ffee00', border: 'all', width: 30 },
    { action: 'freeze', sheet: 'Costs', rows: 1, columns: 1 },
  );

  expect(formats.B2).toBe('"$"#,##0');
  expect(sheet).toMatch(
    /<col min="1" max="1" width="12"\/><col min="2" max="2" width="30"[^>]*><col min="3" max="3" width="12"\/>/,
  );
  expect(sheet).toContain(
    '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>',
  );
  expect(file.text('xl/styles.xml')).toMatch(/<font><b\/><i\/><sz.*rgb="FFFFEE00"/);
});

test('cleared text does not stay in the file', async () => {
  const cell = (index: number) => `<c t="s"><v>${index}</v></c>`;
  const before = workbook(
    { S: sheetData([[cell(0), cell(1), cell(1)]]) },
    { strings: ['<t>Secret</t>', '<t>Kept</t>'] },
  );
  const { file, values } = await edited(before, { action: 'clear', range: 'A1:B1' });

  expect(values).toEqual({ C1: 'Kept' });
  expect(file.text('strings.xml')).not.toContain('Secret');
});

const array = workbook({ S: sheetData([['<c><f t="array" ref="A1:A2">B1:B2</f><v>0</v></c>'], [0]]) });
const pivot = workbook({ S: sheetData([]) }, { related: { pivotTable: '<p><location ref="A1:B4"/></p>' } });
const locked = workbook({ S: `${sheetData([[1]])}<sheetProtection sheet="1"/>` });
const merged = workbook({ S: `${sheetData([[1]])}<mergeCells><mergeCell ref="A1:B1"/></mergeCells>` });

test.each<[string, Buffer, Change]>([
  ['one array formula', array, { action: 'set', range: 'A2', value: 1 }],
  ['one array formula', array, { action: 'insert_rows', row: 2 }],
  ['is a pivot table', pivot, { action: 'clear', range: 'B:B' }],
  ['is a pivot table', pivot, { action: 'delete_rows', row: 4 }],
  ['is protected', locked, { action: 'set', range: 'A1', value: 2 }],
  ['is protected', locked, { action: 'append_rows', rows: [[2]] }],
  ['Write to their first cell', merged, { action: 'set', range: 'B1', value: 2 }],
  ['is a header of the table', withTable(), { action: 'set', range: 'S!B1', value: 'Cost' }],
  ['must keep its header', withTable(), { action: 'delete_rows', sheet: 'S', row: 1 }],
  ['Name the sheet. The workbook has "S", "T".', withTable(), { action: 'clear', range: 'A1' }],
  ['already a sheet', merged, { action: 'add_sheet', name: 's' }],
  ['does not allow the name', merged, { action: 'rename_sheet', name: 'a/b' }],
  ['Name a smaller range', merged, { action: 'set', range: 'A2:Z999999', value: 1 }],
])('a change is refused: %s', async (reason, file, change) => {
  await expect(edited(file, change)).rejects.toThrow(reason);
});

test('a signed workbook is refused', async () => {
  const type = 'http://schemas.openxmlformats.org/package/2006/relationships/digital-signature/origin';
  const signed = await patched(merged, (file) => file.relate('', type, '_xmlsignatures/origin.sigs'));
  await expect(edited(signed, { action: 'clear', range: 'A1' })).rejects.toThrow('is digitally signed');
});

test('CSV becomes a calculated table with a frozen header, formats and fitted widths', async () => {
  const { values, formats, sheet } = await made(
    'Name,Zip,Amount,Due,Note\n中华人民共和国,02134,12000.50,2025-01-31,=IF(C2>1,"a, b","c")\n"Lee, ""J""",10001,3,=D2+1,"=LEN(""x,y"")"\nTotal,,=SUM(C2:C3)\n',
  );

  expect(values).toMatchObject({ B2: '02134', E2: 'a, b', A3: 'Lee, "J"', D3: 45_689, E3: 3, C4: 12_003.5 });
  expect(formats).toMatchObject({ B3: 'General', C4: '#,##0.00', D3: 'yyyy-mm-dd' });
  expect(sheet).toContain('<pane ySplit="1"');
  expect(sheet).toContain('<col min="1" max="1" width="16.5"');
});

test.each([
  ['a,b\nx,1,200', 'Row 2 has more cells than the header'],
  ['a,b\nx,"=IF(A1="y",1,2)"', 'A quoted cell in row 2 does not end'],
  ['| a | b |\n|---|---|', 'Markdown table'],
])('CSV that would be misread is refused: %j', async (content, reason) => {
  await expect(made(content)).rejects.toThrow(reason);
});

test('edit_sheet applies all of its changes or none', async () => {
  const { call, project } = await startEngine({ mode: 'edits' });
  await call('write_file', { file_path: 'a.xlsx', content: 'Net,Gross\n2,=A2*2' });
  const edit = async (...changes: Change[]) =>
    (await call('edit_sheet', { file_path: 'a.xlsx', changes })).output;

  expect(await edit({ action: 'set', range: 'A2', value: 4 })).toContain('Calculated: Sheet1!B2 = 8.');
  expect(
    await edit({ action: 'set', range: 'A2', value: 5 }, { action: 'clear', range: 'nowhere' }),
  ).toContain('a.xlsx was not changed. Change 2 (clear): "nowhere" is not a range.');
  expect((await opened(readFileSync(join(project, 'a.xlsx')))).values.A2).toBe(4);
});
