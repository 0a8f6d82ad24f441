import { expect, test } from 'vitest';
import { columnName } from '../../core/documents/excel/formula';
import { parseTable } from '../../core/documents/tables/parse-table';

const HEADER = ['Item', 'Price'];

test.each([
  ['commas and quotes', 'Item,Price\n"Tea, ""green""\nloose",007\n', 0, ['Tea, "green"\nloose', '007']],
  ['semicolons and decimal commas', 'Item;Price\nTea;1,50\nJam;2,25\n', 0, ['Tea', '1,50']],
  ['tabs', 'Item\tPrice\nTea, green\t1\n', 0, ['Tea, green', '1']],
  ['a title above the header', 'Sales, 2026, all shops\n\nItem;Price\nTea;1\n', 2, ['Tea', '1']],
  ['a title padded with empty cells', 'Sales,\n,\nItem,Price\nTea,1\n', 2, ['Tea', '1']],
  ["Excel's line that names the delimiter", 'sep=|\nItem|Price\nTea|1\n', 0, ['Tea', '1']],
])('a table is read with %s', (_, text, header, first) => {
  const { rows, headerRow, columnCount } = parseTable(text);
  expect([headerRow, columnCount, rows[header], rows[header + 1]]).toEqual([header, 2, HEADER, first]);
});

test('an empty file has no rows, and columns are named as in a spreadsheet', () => {
  expect(parseTable('').rows).toEqual([]);
  expect([1, 26, 27, 703].map(columnName)).toEqual(['A', 'Z', 'AA', 'AAA']);
});
