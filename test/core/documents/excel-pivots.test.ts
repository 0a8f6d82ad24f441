import { expect, test } from 'vitest';
import { read } from '../../../core/documents/excel';
import type { Change } from '../../../core/documents/excel/edit/changes';
import { edited, patched } from '../../support/sheet-edits';
import { sheetData, workbook } from '../../support/workbooks';

const formula = (text: string, value: number) => `<c><f>${text}</f><v>${value}</v></c>`;
const RANGE = 'sheet="Data" ref="A1:B3"';

/** A pivot table at Sums!A1:B3 adds up the prices of Data, which depend on the rate in Sums!D1. */
function withPivot(source = RANGE) {
  const sums = [
    ['Year', 'Sum', '', 1],
    [2025, 30],
    ['Total', 30, '', formula('B3*2', 60)],
  ];
  const data = [
    ['Year', 'Price'],
    [2025, 10],
    [2025, formula('20*Sums!D1', 20)],
  ];
  const names = { Cells: 'Data!$A$1:$B$3', Growing: 'OFFSET(Data!$A$1,0,0,COUNTA(Data!$A:$A),2)' };
  const defined = Object.entries(names).map(
    ([name, text]) => `<definedName name="${name}">${text}</definedName>`,
  );
  const bytes = workbook(
    { Sums: sheetData(sums), Data: sheetData(data) },
    {
      related: { pivotTable: '<p><location ref="A1:B3" firstDataRow="1" firstDataCol="1"/></p>' },
      settings: `<definedNames>${defined.join('')}</definedNames>`,
    },
  );

  return patched(bytes, (file) => {
    file.put('cache.xml', `<cache><cacheSource><worksheetSource ${source}/></cacheSource></cache>`);
    for (const owner of ['book.xml', 'pivotTable.xml'])
      file.relate(owner, 'pivotCacheDefinition', 'cache.xml');
    file.put('table.xml', '<table displayName="Prices" ref="A1:B3"/>');
    if (source.includes('Prices')) file.relate('1.xml', 'table', 'table.xml');
  });
}

const PRICE: Change = { action: 'set', range: 'Data!B2', value: 99 };

test.each<[string, Change]>([
  [RANGE, PRICE],
  [RANGE, { action: 'set', range: 'Sums!D1', value: 2 }],
  [RANGE, { action: 'delete_rows', sheet: 'Data', row: 2 }],
  [RANGE, { action: 'append_rows', sheet: 'Data', rows: [[2026, 5]] }],
  ['name="Prices"', PRICE],
  ['name="Cells"', PRICE],
  ['name="Growing"', { action: 'set', range: 'Data!B4', value: 5 }],
])('a pivot table of %s shows no old figure after %j', async (source, change) => {
  const { bytes, file, notes } = await edited(await withPivot(source), change);
  const text = await read(bytes, { range: 'Sums' });

  expect(text).toContain('A2: 2025 | B2: #N/A\nA3: Total | B3: #N/A | D3: [not calculated]');
  expect(text).toContain('which Excel refreshes on opening');
  expect(file.text('cache.xml')).toContain('refreshOnLoad="1"');
  expect(notes).toContain('The data of these pivot tables changed: Sums!A1:B3.');
});

test.each<Change>([
  { action: 'set', range: 'Data!D2', value: 1 },
  { action: 'set', range: 'Data!B2', value: 10 },
  { action: 'format', range: 'Data!A1:B3', bold: true },
  { action: 'insert_rows', sheet: 'Data', row: 1 },
  { action: 'rename_sheet', sheet: 'Data', name: 'Prices' },
])('a pivot table keeps its figures after %j', async (change) => {
  const { values, file, notes } = await edited(await withPivot(), change);
  expect([values.B2, values.D3]).toEqual([30, 60]);
  expect(file.text('cache.xml') + notes).not.toMatch(/refresh/);
});

test('appended rows join the data, and cells that are written below it are named', async () => {
  const appended = await edited(await withPivot(), {
    action: 'append_rows',
    sheet: 'Data',
    rows: [[2026, 5]],
  });
  expect(appended.file.text('cache.xml')).toContain('ref="A1:B4"');

  const written = await edited(await withPivot(), { action: 'set', range: 'Data!B4', value: 5 });
  expect(written.notes).toContain('leave out the cells that were written below their data');
});

test('a later formula takes no value from a pivot table that is yet to be refreshed', async () => {
  const { bytes } = await edited(await withPivot(), PRICE);
  const { values, notes } = await edited(bytes, { action: 'set', range: 'Sums!F1', value: '=IFERROR(B3,0)' });
  expect(values.F1).toBeUndefined();
  expect(notes).toContain('yet to be refreshed');
});

test('a header of the data is not changed, since a refresh would drop its column', async () => {
  await expect(edited(await withPivot(), { action: 'set', range: 'Data!B1', value: 'Cost' })).rejects.toThrow(
    'B1 is a header by which a pivot table',
  );
});
