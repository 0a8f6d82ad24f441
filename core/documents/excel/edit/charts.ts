import { posix } from 'node:path';
import { DocumentError } from '../../document-error';
import { addChart } from '../../office/chart-part';
import { XML_HEAD } from '../../office/office-file';
import {
  childOf,
  childrenOf,
  descendantsOf,
  elementsFrom,
  escapeXml,
  xmlSafe,
  type Element,
} from '../../office/xml';
import { areaName, MAX_ROWS, quoteSheet, type Area } from '../formula';
import { Resolver, placesIn } from '../recalculate/resolve';
import { placeName, type Book, type Place } from './book';
import type { ChangeOf } from './changes';
import { addChild, ensureChild, removeChildren, revise } from './elements';
import { cellArea, isFilled, type Cell, type Grid } from './grid';
import { refuseProtected } from './guards';
import { chartParts } from './references';
import { isStrict, setRelation } from './sheets';
import { shownText } from './tidy';

const DRAWING = 'http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing';
const MAX_POINTS = 10_000;
const MAX_SERIES = 20;

/** 16 by 9 cm in a drawing's units, and how many rows of the usual height that covers. */
const SIZE = 'cx="5760000" cy="3240000"';
const HEIGHT_IN_ROWS = 19;

const CACHES = { numRef: 'numCache', strRef: 'strCache', multiLvlStrRef: 'multiLvlStrCache' };

function cellsOf({ grid, area }: Place): (Cell | undefined)[] {
  const cells: (Cell | undefined)[] = [];
  for (
    let row = area.top;
    row <= Math.min(area.bottom, Math.max(grid.rows.length, area.top + MAX_POINTS));
    row++
  )
    for (let column = area.left; column <= area.right; column++) cells.push(grid.cell(row, column));
  return cells;
}

function fixed(grid: Grid, area: Area): string {
  return `${quoteSheet(grid.sheet.name)}!${areaName(area).replace(/[A-Z]+|\d+/g, '$$$&')}`;
}

function dataOf(book: Book, sheet: string | undefined, range: string): Place {
  const { grid, area } = book.place({ sheet, range });
  return { grid, area: area.bottom === MAX_ROWS ? { ...area, bottom: grid.lastRow } : area };
}

export function addSheetChart(book: Book, change: ChangeOf<'add_chart'>): void {
  const { type, title, stacked } = change;
  const { grid, area } = dataOf(book, change.sheet, change.range);
  const points = area.bottom - area.top;
  const left = change.categories ? area.left : area.left + 1;
  if (points < 1 || points > MAX_POINTS || left > area.right || area.right - left >= MAX_SERIES)
    throw new DocumentError(
      `A chart's range needs a header row and 1 to ${MAX_POINTS} rows, with a column of categories and 1 to ${MAX_SERIES} of numbers.`,
    );

  const columnOf = (column: number): Place => ({
    grid,
    area: { ...area, top: area.top + 1, left: column, right: column },
  });
  const labels = change.categories ? dataOf(book, grid.sheet.name, change.categories) : columnOf(area.left);
  if (labels.area.bottom - labels.area.top === points) labels.area.top++;
  if (cellsOf(labels).length !== points)
    throw new DocumentError(`categories must be ${points} cells, one for each row below the header.`);

  const columns = Array.from({ length: area.right - left + 1 }, (_, index) => columnOf(left + index));
  for (const place of type === 'scatter' ? [labels, ...columns] : columns)
    if (!cellsOf(place).some((cell) => cell?.formula || typeof cell?.value === 'number'))
      throw new DocumentError(
        `${placeName(place)} holds no numbers to draw. Give only numbers as range, and the labels as categories.`,
      );

  const beside =
    grid.rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(isFilled)), area.right) + 2;
  const target = change.at
    ? book.place({ sheet: change.sheet ?? grid.sheet.name, range: change.at })
    : undefined;
  const drawing = drawingOf(book, target?.grid ?? grid);
  const root = book.file.edit(drawing);
  // In the first row, a frozen header would cut it in two.
  const corner = target?.area ?? cellArea(Math.max(2, area.top, firstFreeRow(root, beside)), beside);

  // The formulas are not calculated yet. `refreshCharts` puts the values in.
  const before = new Set(chartParts(book));
  const first = cellsOf(columnOf(left))[0];
  const format = book.styles.formatOf(first?.style ?? 0);
  const graphic = addChart(
    book.file,
    drawing,
    {
      type,
      title,
      stacked,
      format: format === 'General' ? undefined : format,
      categories: cellsOf(labels).map((cell) =>
        type === 'scatter' ? Number(cell?.value) || 0 : shownText(book, cell),
      ),
      series: columns.map((place) => ({
        name: String(grid.cell(area.top, place.area.left)?.value ?? ''),
        values: cellsOf(place).map((cell) => (typeof cell?.value === 'number' ? cell.value : null)),
      })),
    },
    {
      cells: {
        categories: fixed(labels.grid, labels.area),
        series: columns.map((place) => ({
          name: fixed(grid, cellArea(area.top, place.area.left)),
          values: fixed(grid, place.area),
        })),
      },
    },
  );
  for (const part of chartParts(book)) if (!before.has(part)) book.newCharts.add(part);

  const id = Math.max(1, ...descendantsOf(root, 'cNvPr').map((each) => Number(each.getAttribute('id')))) + 1;
  const from = `<xdr:from><xdr:col>${corner.left - 1}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>${corner.top - 1}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:from>`;
  const names = `<xdr:nvGraphicFramePr><xdr:cNvPr id="${id}" name="Chart ${id - 1}" descr="${escapeXml(title ?? '')}"/><xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>`;
  const frame = `<xdr:graphicFrame macro="">${names}<xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>${graphic}</xdr:graphicFrame>`;
  const anchor = `<xdr:oneCellAnchor xmlns:xdr="${DRAWING}" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">${from}<xdr:ext ${SIZE}/>${frame}<xdr:clientData/></xdr:oneCellAnchor>`;
  for (const element of elementsFrom(anchor, root)) root.appendChild(element);

  book.notes.add(
    `The chart is at ${placeName({ grid: target?.grid ?? grid, area: cellArea(corner.top, corner.left) })}, and covers about ${HEIGHT_IN_ROWS} rows and 10 columns.`,
  );
}

function drawingOf(book: Book, grid: Grid): string {
  const { file, workbook } = book;
  refuseProtected(grid);
  if (isStrict(book))
    throw new DocumentError(
      'A chart cannot be added to the Strict format. Ask the user to save it as an ordinary workbook.',
    );

  const own = file.related(grid.sheet.part, 'drawing');
  if (own && childOf(grid.root, 'drawing')) return own;

  const part = file.freeName(posix.join(posix.dirname(workbook.part), 'drawings/drawing#.xml'));
  file.put(
    part,
    `${XML_HEAD}<xdr:wsDr xmlns:xdr="${DRAWING}"/>`,
    'application/vnd.openxmlformats-officedocument.drawing+xml',
  );
  setRelation(book, ensureChild(grid.root, 'drawing'), file.relate(grid.sheet.part, 'drawing', part));
  return part;
}

/** Below whatever is drawn at or beyond a column. */
function firstFreeRow(drawing: Element, column: number): number {
  const ends = descendantsOf(drawing, 'from').map((from) => {
    const to = childOf(from.parentNode as Element, 'to');
    const number = (corner: Element, name: string): number => Number(childOf(corner, name)?.textContent) + 1;
    if (to && number(to, 'col') < column) return 1;
    return to ? number(to, 'row') + 2 : number(from, 'row') + HEIGHT_IN_ROWS;
  });
  return Math.max(1, ...ends);
}

/** A chart keeps a copy of its cells' values, which is all that most viewers draw. */
export function refreshCharts(book: Book): void {
  const resolver = new Resolver(book);
  const isTouched = ({ grid, area }: Place): boolean =>
    grid.rows
      .slice(area.top, area.bottom + 1)
      .some(
        ({ isChanged, cells }) =>
          isChanged || cells.slice(area.left, area.right + 1).some((cell) => cell.isChanged),
      );

  for (const part of chartParts(book))
    revise(book.file, part, (root) => {
      for (const [name, cache] of Object.entries(CACHES))
        for (const reference of descendantsOf(root, name)) {
          const node = resolver.parse(childOf(reference, 'f')?.textContent ?? '');
          const isLost = node.kind === 'constant' && book.hasMovedRows;
          if (!book.newCharts.has(part) && !isLost && !placesIn(node).some(isTouched)) continue;

          const place = node.kind === 'cells' && name !== 'multiLvlStrRef' ? node : undefined;
          if (place && childOf(reference, cache)) fillCache(book, ensureChild(reference, cache), place);
          else removeChildren(reference, cache);
        }
    });
}

function fillCache(book: Book, cache: Element, place: Place): void {
  const cells = cellsOf(place);
  const rest = childrenOf(cache, 'extLst');
  removeChildren(cache, 'ptCount', 'pt');
  addChild(cache, 'ptCount', { val: cells.length });

  for (const [idx, cell] of cells.entries()) {
    const number = typeof cell?.value === 'number' ? String(cell.value) : '';
    const text = cache.localName === 'numCache' ? number : shownText(book, cell);
    if (text) addChild(addChild(cache, 'pt', { idx }), 'v').textContent = xmlSafe(text);
  }
  for (const element of rest) cache.appendChild(element);
}
