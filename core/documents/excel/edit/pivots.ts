import { createHash } from 'node:crypto';
import { DocumentError } from '../../document-error';
import { attributeOf, childOf, childrenOf, type Element } from '../../office/xml';
import { areaOf, cellName, mapReferences, unquoteSheet } from '../formula';
import { ErrorValue, NA } from '../recalculate/values';
import { WHOLE_SHEET } from '../selection';
import { isOn } from '../stream-xml';
import { placeName, someOf, type Book, type Place } from './book';
import { partsOf } from './elements';
import { isFilled } from './grid';
import { pivotSources } from './references';

/** Excel names each range or table that its data model takes in with this. */
const MODEL_NAME = '_xlcn.';

interface Pivot extends Place {
  cache: string;
  /** The cells beside and below its labels. */
  figures: Place['area'];
}

interface Data extends Place {
  /** Whether it is just these cells, under a header. Otherwise it lies somewhere among them. */
  isExact: boolean;
}

function pivotsOf({ file, grids }: Book): Pivot[] {
  return grids.flatMap((grid) =>
    partsOf(file, grid.sheet.part, 'pivotTable').flatMap((part) => {
      const location = childOf(file.xml(part), 'location');
      const area = areaOf(attributeOf(location, 'ref') ?? '');
      const cache = file.related(part, 'pivotCacheDefinition');
      if (!area || !cache) return [];

      const [down = 0, across = 0] = ['Row', 'Col'].map(
        (name) => Number(attributeOf(location, `firstData${name}`)) || 0,
      );
      const top = Math.min(area.top + down, area.bottom);
      return { grid, area, cache, figures: { ...area, top, left: Math.min(area.left + across, area.right) } };
    }),
  );
}

/** The pivot tables whose figures an edit, now or earlier, has left for Excel. */
export function pivotsToRefresh(book: Book): Place[] {
  return pivotsOf(book).filter(({ grid, cache, figures }) => {
    let lacksFigures = false;
    grid.each(({ value }) => (lacksFigures ||= value === NA), figures);
    return lacksFigures && isOn(attributeOf(book.file.xml(cache), 'refreshOnLoad'));
  });
}

/** We cannot work out a pivot table. So when its data changes, its figures go, and Excel is asked to refresh it on opening. */
export class PivotWatch {
  private readonly before = new Map<string, { digest: string; headers: string[] }>();
  private readonly outdated: Pivot[] = [];

  constructor(private readonly book: Book) {
    for (const cache of new Set(pivotsOf(book).map((pivot) => pivot.cache))) {
      const data = dataOf(book, cache);
      this.before.set(cache, { digest: digestOf(data), headers: headersOf(data).map(({ text }) => text) });
    }
  }

  /** A refresh would silently drop that column from the pivot table. */
  refuseNewHeaders(): void {
    for (const [cache, { headers }] of this.before)
      for (const [index, { name, text }] of headersOf(dataOf(this.book, cache)).entries())
        if (headers[index] && headers[index].toLowerCase() !== text.toLowerCase())
          throw new DocumentError(
            `${name} is a header by which a pivot table finds its data. Leave it as "${headers[index]}", and ask the user to rename it in Excel.`,
          );
  }

  /** Says if there were any, as formulas may read them. */
  clearOutdated(): boolean {
    const { book, before } = this;
    const caches = [...before]
      .filter(([cache, { digest }]) => digest !== digestOf(dataOf(book, cache)))
      .map(([cache]) => cache);

    for (const cache of caches) {
      before.delete(cache);
      book.file.edit(cache).setAttribute('refreshOnLoad', '1');
    }
    for (const pivot of pivotsOf(book).filter(({ cache }) => caches.includes(cache))) {
      this.outdated.push(pivot);
      // Previews and Excel's Protected View refresh nothing, and show what the cells hold.
      pivot.grid.each((cell) => {
        if (typeof cell.value !== 'number') return;
        Object.assign(cell, { value: NA, stored: undefined, isChanged: true });
        pivot.grid.isChanged = true;
      }, pivot.figures);
    }
    return caches.length > 0;
  }

  notes(): string[] {
    const { book, outdated } = this;
    const short = pivotsOf(book).filter(({ cache }) => dataOf(book, cache).some(hasNewRowBelow));
    const names = (pivots: Pivot[]): string => someOf(pivots.map(placeName));

    return [
      outdated.length > 0 &&
        `The data of these pivot tables changed: ${names(outdated)}. Their figures are #N/A until Excel refreshes them, which it does on opening once editing is enabled, unless their sheet is protected. Tell the user. For the new figures, use calculate on the data.`,
      short.length > 0 &&
        `These pivot tables leave out the cells that were written below their data: ${names(short)}. Rows from append_rows are taken in.`,
    ].filter((note) => note !== false);
  }
}

function dataOf(book: Book, cache: string): Data[] {
  const own = pivotSources(book).filter(([part]) => part === cache);
  if (own.length > 0) return own.flatMap(([, source]) => sourceData(book, source));

  const isOfModel = childrenOf(childOf(book.file.xml(cache), 'cacheHierarchies')).length > 0;
  const names = book.workbook.names.filter(({ name }) => isOfModel && name.startsWith(MODEL_NAME));
  return names.flatMap(({ formula }) => namedData(book, formula));
}

function sourceData(book: Book, source: Element): Data[] {
  const [name, sheet = '', ref = ''] = ['name', 'sheet', 'ref'].map((each) => attributeOf(source, each));
  const [grid, area] = [book.find(sheet), areaOf(ref)];
  if (grid && area) return [{ grid, area, isExact: source.localName === 'worksheetSource' }];

  const defined = book.workbook.names.filter((each) => each.name.toLowerCase() === name?.toLowerCase());
  const formulas = defined.length > 0 ? defined.map(({ formula }) => formula) : [name ?? ''];
  return name ? formulas.flatMap((formula) => namedData(book, formula)) : [];
}

/** `formula` is a table's name, a range, or anything else that a name can stand for. */
function namedData(book: Book, formula: string): Data[] {
  const table = book.grids
    .flatMap((grid) => book.tables(grid))
    .find(({ name }) => name.toLowerCase() === formula.replace(/\[.*/, '').toLowerCase());
  if (table) return [{ grid: table.grid, area: { ...table.area, bottom: table.body.bottom }, isExact: true }];

  const [, sheet = '', cells = ''] = /^(.*)!([^!]*)$/.exec(formula) ?? [];
  const [grid, area] = [book.find(unquoteSheet(sheet)), areaOf(cells.replaceAll('$', ''))];
  if (grid && area) return [{ grid, area, isExact: true }];

  const named = new Set<Place['grid'] | undefined>();
  mapReferences(formula, (reference) => {
    if (reference.sheet) named.add(book.find(reference.sheet));
    return reference;
  });
  return book.grids
    .filter((each) => named.size === 0 || named.has(each))
    .map((each) => ({ grid: each, area: WHOLE_SHEET, isExact: false }));
}

/** Of the values alone, so that a new format, or a move of all the data, is no change. */
function digestOf(data: Data[]): string {
  const hash = createHash('sha256');
  for (const { grid, area } of data)
    grid.each(({ value }, row, column) => {
      const shown = value instanceof ErrorValue ? value.message : JSON.stringify(value);
      if (value !== null) hash.update(`${row - area.top},${column - area.left},${shown};`);
    }, area);
  return hash.digest('hex');
}

function headersOf(data: Data[]): { name: string; text: string }[] {
  return data.flatMap(({ grid, area: { top, left, right }, isExact }) =>
    Array.from({ length: isExact ? right - left + 1 : 0 }, (_, offset) => {
      const cell = grid.cell(top, left + offset);
      const text = cell?.formula ? '' : String(cell?.value ?? '');
      return { name: cellName({ row: top, column: left + offset }), text };
    }),
  );
}

function hasNewRowBelow({ grid, area }: Data): boolean {
  const row = grid.rows[area.bottom + 1]?.cells.slice(area.left, area.right + 1) ?? [];
  return row.some((cell) => cell.isChanged && !cell.formula && isFilled(cell));
}
