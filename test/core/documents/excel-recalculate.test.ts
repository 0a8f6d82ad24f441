import { expect, test } from 'vitest';
import type { Change } from '../../../core/documents/excel/edit/changes';
import { convertAll } from '../../support/libreoffice';
import { missingPrograms } from '../../support/programs';
import { edited, opened, patched, replaceIn } from '../../support/sheet-edits';
import { sheetData, workbook } from '../../support/workbooks';
import { DATA, FORMULAS } from './excel-formulas';

const SHEET = 'xl/worksheets/sheet1.xml';
const set = (range: string, value: string | number): Change => ({ action: 'set', range, value });
const formula = (text: string, value: number) => `<c><f>${text}</f><v>${value}</v></c>`;

async function calculated(is1904: boolean) {
  const blank = await patched((await edited(undefined)).bytes, (file) => {
    if (is1904) replaceIn(file, 'xl/workbook.xml', '<bookViews', '<workbookPr date1904="1"/><bookViews');
  });
  return edited(
    blank,
    { action: 'set', range: 'A1', rows: DATA },
    { action: 'set', range: 'F1', rows: FORMULAS.map(([text]) => [`=${text}`]) },
    { action: 'add_chart', type: 'column', range: 'C1:C5', categories: 'A2:A5', title: '金额' },
  );
}

function resultsIn(values: Record<string, unknown>) {
  const rounded = (value: unknown) => (typeof value === 'number' ? Number(value.toPrecision(12)) : value);
  return FORMULAS.map(([text], index) => [text, rounded(values[`F${index + 1}`])]);
}

test.each([false, true])('formulas get the values of Excel’s rules (1904: %s)', async (is1904) => {
  const { values } = await calculated(is1904);
  expect(resultsIn(values)).toEqual(FORMULAS);
  expect(values.B2).toBe(is1904 ? 43_860 : 45_322);
});

test.skipIf(missingPrograms('soffice'))(
  'LibreOffice calculates the same values from scratch',
  { timeout: 90_000 },
  async () => {
    const withoutValues = async (is1904: boolean) =>
      patched((await calculated(is1904)).bytes, (file) =>
        replaceIn(file, SHEET, /<\/f><v>[^<]*<\/v>/g, '</f>'),
      );

    const files = await convertAll(
      { 'a.xlsx': await withoutValues(false), 'b.xlsx': await withoutValues(true) },
      'xlsx',
    );
    for (const bytes of Object.values(files)) {
      const { values, file } = await opened(bytes as Buffer);
      expect(resultsIn(values)).toEqual(FORMULAS);
      expect(file.text(file.names().find((name) => name.startsWith('xl/charts/chart')) ?? '')).toContain(
        '金额',
      );
    }
  },
);

test('a change reaches formulas on other sheets, through names and across sheets, and no others', async () => {
  const file = workbook(
    {
      Jan: sheetData([[1, formula('A1*2', 2), formula('MYSTERY(5)', 7), formula('C1+A1', 8)]]),
      Feb: sheetData([[10]]),
      Sum: sheetData([[formula('SUM(Jan:Feb!A1)', 11), formula('Double+1', 3)]]),
    },
    { settings: '<definedNames><definedName name="Double">Jan!$B$1</definedName></definedNames>' },
  );
  const { values, notes } = await edited(file, set('Jan!A1', 5));

  expect(values).toMatchObject({ B1: 10, C1: 7, D1: 12, 'Sum!A1': 15, 'Sum!B1': 11 });
  expect(notes).toBe('Calculated: Jan!B1 = 10; Jan!D1 = 12; Sum!A1 = 15; Sum!B1 = 11.');
});

test.each([
  ['MYSTERY(A1)', 'the function MYSTERY'],
  ['[1]Other!A1+A1', 'a link to another file'],
  ['INDIRECT("A"&amp;1)', 'the function INDIRECT'],
  ['A1+C1', 'a circular reference'],
  ['SUM(A1:A2*2)', 'a range where one value is expected'],
  ['A1+"1/2/2024"', 'values on which programs disagree'],
  ['MATCH(A1,{9,1,7})', 'values on which programs disagree'],
])('%s is left without a value, and so is what reads it through IFERROR', async (text, reason) => {
  const before = workbook({
    S: sheetData([[1, formula(text, 3), formula('IFERROR(B1,0)', 3), formula('A1', 1)]]),
  });
  const { values, notes, file } = await edited(before, set('A1', 5));

  expect(values).toEqual({ A1: 5, D1: 5 });
  expect(notes).toContain(`Left for Excel to calculate on opening (${reason}): S!`);
  expect(notes).toMatch(/Left.*S!B1/);
  expect(notes).toMatch(/Left.*S!C1/);
  expect(file.text('book.xml')).toContain('fullCalcOnLoad="1"');
});

test('the zeros of a program that cannot calculate are not believed', async () => {
  const sheets = { S: sheetData([[2, formula('A1*2', 0), formula('MYSTERY()', 0)]]) };
  const file = workbook(sheets, { settings: '<calcPr fullCalcOnLoad="1"/>' });

  const { values } = await edited(file, set('D1', '=B1+1'), set('E1', '=C1+1'));
  expect([values.D1, values.E1]).toEqual([5, undefined]);
});

test('the zeros that XlsxWriter leaves are not read as results', async () => {
  const sheets = { S: sheetData([[0, formula('A1+2', 0), formula('A1+3', 3)]]) };
  const read = async (flag: string) =>
    (await opened(workbook(sheets, { settings: `<calcPr calcId="124519" ${flag}/>` }))).values;

  expect(await read('fullCalcOnLoad="1"')).toEqual({ A1: 0, C1: 3 });
  expect(await read('')).toEqual({ A1: 0, B1: 0, C1: 3 });
});

test('a spilling formula is marked as one, and nothing is calculated from the cells that it may fill', async () => {
  const { sheet, file, values, formulas } = await edited(
    undefined,
    { action: 'set', range: 'A1', rows: [['x', '=sort(unique(A1:A2))', '=LET(n, 2, n*ROWS(B1#))'], ['y']] },
    set('E9', '=COUNTA(B2:B3)'),
  );
  expect(formulas.B1).toBe('_xlfn._xlws.SORT(_xlfn.UNIQUE(A1:A2))');
  expect(formulas.C1).toBe('_xlfn.LET(_xlpm.n, 2, _xlpm.n*ROWS(_xlfn.ANCHORARRAY(B1)))');
  expect(sheet).toContain('<c r="B1" cm="1"><f t="array" ref="B1">');
  expect(file.text('xl/metadata.xml')).toContain('fDynamic="1"');
  expect(values).toEqual({ A1: 'x', A2: 'y' });
});

test('codes and months that only look like dates can be counted', async () => {
  const rows = [['A-1', '2024-01', '=COUNTIF(A:A,A1)+COUNTIF(B:B,"2024-01")']];
  expect((await edited(undefined, { action: 'set', range: 'A1', rows })).values.C1).toBe(2);
});

test('errors are named, and XLOOKUP is calculated', async () => {
  const { notes, formulas } = await edited(
    undefined,
    {
      action: 'set',
      range: 'A1',
      rows: [
        ['a', 0],
        ['b', 0],
        ['c', 4],
      ],
    },
    set('C1:C3', '=8/B1'),
    set('D1', '=XLOOKUP("C",A:A,C:C)&XLOOKUP("z",A1:A3,B1:B3,"-")'),
  );
  expect(notes).toBe('Calculated: Sheet1!D1 = 2-; Sheet1!C3 = 2.\nError #DIV/0! in Sheet1!C1:C2.');
  expect(formulas.D1).toMatch(/^_xlfn\.XLOOKUP/);
});

test('a chain of 5,000 formulas is calculated from its far end', async () => {
  const { values } = await edited(undefined, set('A1:A5000', '=A2+1'));
  expect(values.A1).toBe(5000);
});

test.each([
  ['=SUM(A1:A3', 'lacks a )'],
  ['=IF(A1;1;2)', 'needs commas'],
  ['=ROUND(A1)', 'gives ROUND the wrong number of arguments'],
  ['=Costs!A1', 'names the sheet "Costs", which is not there'],
  ['=not a formula', 'start it with an apostrophe'],
  ['=WEBSERVICE(A1)', 'reaches outside the workbook'],
  ['=[Other.xlsx]Sheet1!A1', 'links to another file'],
])('%s is refused', async (text, problem) => {
  await expect(edited(undefined, set('B1', text))).rejects.toThrow(problem);
});

test("a new formula counts from today's date, and an edit that calculates nothing leaves the saved one", async () => {
  const file = workbook({ Due: sheetData([[formula('TODAY()', 40_000), formula('A1+1', 40_001)]]) });

  expect((await edited(file, set('C1', '=B1-TODAY()'))).values.C1).toBe(1);
  expect((await edited(file, set('C1', 'Note'))).values).toMatchObject({ A1: 40_000, B1: 40_001 });
});
