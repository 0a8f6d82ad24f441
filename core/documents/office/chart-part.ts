import { posix } from 'node:path';
import type { Chart } from '../chart';
import { CHART, chartMarkup, DRAWING, type ChartCells } from './chart-markup';
import { OfficeFile, RELATIONSHIPS, XML_HEAD } from './office-file';
import { escapeXml } from './xml';

const TYPES = 'application/vnd.openxmlformats-officedocument';
const SPREADSHEET = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

interface ChartOptions {
  /** For a chart in a workbook. Any other chart gets a workbook of its own, which Edit Data opens. */
  cells?: ChartCells;
  /** Of its labels, in points. */
  fontSize?: number;
}

/**
 * Adds a chart that `owner` refers to, and gives the `<a:graphic>` markup that shows it there, which declares its own
 * prefixes. `chart-text.ts` reads charts.
 */
export function addChart(file: OfficeFile, owner: string, chart: Chart, options: ChartOptions = {}): string {
  const folder = posix.dirname(file.mainPart);
  const part = file.freeName(posix.join(folder, 'charts/chart#.xml'));

  let workbookId: string | undefined;
  if (!options.cells) {
    const workbook = file.freeName(posix.join(folder, 'embeddings/Microsoft_Excel_Sheet#.xlsx'));
    file.put(workbook, workbookOf(chart), `${TYPES}.spreadsheetml.sheet`);
    workbookId = file.relate(part, 'package', workbook);
  }

  const markup = chartMarkup(chart, {
    cells: options.cells ?? cellsOf(chart),
    fontSize: options.fontSize ?? 10,
    hasTheme: file.related(file.mainPart, 'theme') !== undefined,
    workbookId,
  });
  file.put(part, markup, `${TYPES}.drawingml.chart+xml`);

  const reference = `<c:chart xmlns:c="${CHART}" xmlns:r="${RELATIONSHIPS}" r:id="${file.relate(owner, 'chart', part)}"/>`;
  return `<a:graphic xmlns:a="${DRAWING}"><a:graphicData uri="${CHART}">${reference}</a:graphicData></a:graphic>`;
}

/** A chart has fewer series than the alphabet has letters. */
function letterOf(column: number): string {
  return String.fromCodePoint(65 + column);
}

function cellsOf({ categories, series }: Chart): ChartCells {
  const below = (letter: string): string => `Sheet1!$${letter}$2:$${letter}$${categories.length + 1}`;
  const letters = series.map((_, index) => letterOf(index + 1));

  return {
    categories: below('A'),
    series: letters.map((letter) => ({ name: `Sheet1!$${letter}$1`, values: below(letter) })),
  };
}

function workbookOf({ categories, series }: Chart): Buffer {
  const rows = [
    [null, ...series.map(({ name }) => name)],
    ...categories.map((category, index) => [category, ...series.map(({ values }) => values[index] ?? null)]),
  ].map((values, row) => {
    const cells = values.map((value, column) => cellOf(`${letterOf(column)}${row + 1}`, value));
    return `<row r="${row + 1}">${cells.join('')}</row>`;
  });

  const file = OfficeFile.blank();
  file.relate('', 'officeDocument', 'xl/workbook.xml');
  const id = file.relate('xl/workbook.xml', 'worksheet', 'xl/worksheets/sheet1.xml');
  file.put(
    'xl/workbook.xml',
    `${XML_HEAD}<workbook xmlns="${SPREADSHEET}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets><sheet name="Sheet1" sheetId="1" r:id="${id}"/></sheets></workbook>`,
    `${TYPES}.spreadsheetml.sheet.main+xml`,
  );
  file.put(
    'xl/worksheets/sheet1.xml',
    `${XML_HEAD}<worksheet xmlns="${SPREADSHEET}"><sheetData>${rows.join('')}</sheetData></worksheet>`,
    `${TYPES}.spreadsheetml.worksheet+xml`,
  );
  return file.save();
}

function cellOf(address: string, value: string | number | null): string {
  if (value === null) return '';
  if (typeof value === 'number') return `<c r="${address}"><v>${value}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(value)}</t></is></c>`;
}
