import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readTable, type TableSource } from '../../../core/documents/tables/read-table';
import { csvOf } from '../../../core/documents/tables/write-rows';
import { sheetData, workbook } from '../../support/workbooks';

async function read(file: string | Buffer, options: Partial<TableSource> = {}) {
  const { json, report } = await readTable({ file: Buffer.from(file), ...options });
  return { ...JSON.parse(json), report: report.join('\n') };
}

test.each<[string, string | Buffer]>([
  ['commas', 'Item,Cost\nTea,"1,200.50"\nRent,-3\n'],
  ['semicolons and decimal commas', 'Item;Cost\r\nTea;1.200,50\r\nRent;-3\r\n'],
  ['UTF-16 and tabs', iconv.encode('Item\tCost\nTea\t1 200,5\nRent\t3-', 'utf16le', { addBOM: true })],
  ['a named delimiter', "sep=|\nItem|Cost\nTea|CHF 1'200.50\nRent|−3"],
  ['currency signs', 'Item,Cost\nTea,"$1,200.50"\nRent,($3.00)'],
  [
    'a title, a total and a remark',
    'Costs\n\nItem;Cost\nTea;1200,5 €\nRent;-3 €\nSumme;1197,5 €\nFrom the bank',
  ],
  ['a repeated header and empty lines', 'Item,Cost,\nTea,1200.5,\n,,\nItem,Cost,\nRent,-3,\n\n'],
])('a table with %s gives the same rows', async (_, file) => {
  expect(await read(file)).toMatchObject({
    columns: ['Item', 'Cost'],
    rows: [
      ['Tea', 1200.5],
      ['Rent', -3],
    ],
  });
});

test.each([
  ['007\n12', ['007', '12'], 'text'],
  ['12345678901234567\n1', ['12345678901234567', '1'], 'text'],
  ['1,5\n2,25', [1.5, 2.25], 'decimal comma'],
  ['"1,234"\n5', [1234, 5], 'AMBIGUOUS: 1,234 was read as 1234'],
  ['１２．５\n￥3', [12.5, 3], 'number'],
  ['7%\n10%', [0.07, 0.1], '5% is 0.05'],
  ['$1\n€2', [1, 2], 'mixes $ and €'],
  ['1\nn/a\n2', [1, 'n/a', 2], '"n/a" in row 3'],
  ['1/2/2024\n13/2/2024', ['2024-02-01', '2024-02-13'], 'date'],
  ['1/2/2024\n3/2/2024', ['1/2/2024', '3/2/2024'], 'AMBIGUOUS'],
])('the column %j is read as %j, and the report says how', async (cells, values, said) => {
  const { rows, report } = await read(`Value\n${cells}`);
  expect([rows.flat(), report]).toEqual([values, expect.stringContaining(said)]);
});

test('the caller can settle the decimal mark and the header', async () => {
  expect((await read('a;b\nx;1,234', { decimal: '.' })).rows).toEqual([['x', 1234]]);
  expect(await read('a,b\nc,d\nx,1', { header_row: 2 })).toMatchObject({
    columns: ['c', 'd'],
    rows: [['x', 1]],
  });
});

test('a first row of data is no header, but one of years is', async () => {
  expect(await read('Tea,1\nRent,2')).toMatchObject({
    columns: ['A', 'B'],
    rows: [
      ['Tea', 1],
      ['Rent', 2],
    ],
  });
  expect((await read('Item,2024\nRent,2')).columns).toEqual(['Item', '2024']);
});

test('subtotals are left out, and a firm called Total is not', async () => {
  const { rows, report } = await read(
    'Firm,Sum\nA,1\nB,2\nSubtotal,3\nC,4\nTotal,9\nSubtotal,13\nGrand total,16',
  );
  expect(rows.map(([firm]) => firm)).toEqual(['A', 'B', 'C', 'Total']);
  expect(report).toMatch(/kept as data.*row 6 \(Total \| 9\)/);
});

test('rows that cannot be told apart are refused, and shifted ones are named', async () => {
  await expect(read('a,b\n"x,1\ny,2')).rejects.toThrow('stray quote in row 2');
  expect((await read('a,b\nx,1\ny,z,2\nw,3')).report).toMatch(/may be shifted: row 3/);
});

test('a sheet gives exact numbers, dates and padded ids', async () => {
  const styled = (style: number, value: number) => `<c s="${style}"><v>${value}</v></c>`;
  const rows = [['Report'], ['Zip', 'Day', 'Share'], [styled(1, 2134), styled(2, 45323), styled(3, 0.075)]];
  const file = workbook({ A: sheetData([]), B: sheetData(rows) }, { formats: ['00000', 'd-mmm', '0%'] });

  expect((await read(file, { format: 'excel', range: 'B' })).rows).toEqual([['02134', '2024-02-01', 0.075]]);
  await expect(read(file, { format: 'excel' })).rejects.toThrow('has several sheets');
});

test('a CSV holds no formula, and keeps its negative numbers', () => {
  const json = JSON.stringify([['=1+1', '@A1', '-2+A1', -1.5, '-3', '-']]);
  expect(csvOf({ json, delimiter: ';', decimal: ',' }).text).toBe("'=1+1;'@A1;'-2+A1;-1,5;-3;-\n");
});
