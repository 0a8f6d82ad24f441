import { MEGABYTE } from '../../../files/text-file';
import { DocumentError } from '../../document-error';
import { OfficeFile, XML_HEAD } from '../../office/office-file';
import { attributeOf, childOf, childrenOf } from '../../office/xml';
import { areaName, areaOf, quoteSheet, unquoteSheet, type Area } from '../formula';
import { unescapeText } from '../stream-xml';
import { workbookOf, type Workbook } from '../workbook';
import { partsOf } from './elements';
import { Grid } from './grid';
import { SPREADSHEET_TYPE, Styles } from './styles';

/** All sheets are held in memory, since a formula on any of them may be affected. This is about 3 million cells. */
const MAX_SHEETS_MEGABYTES = 120;

const SPREADSHEET = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

export interface Place {
  grid: Grid;
  area: Area;
}

export interface Table extends Place {
  part: string;
  name: string;
  columns: string[];
  /** Without the header and the totals. */
  body: Area;
}

/** A workbook that is being changed. */
export class Book {
  readonly grids: Grid[] = [];
  readonly styles: Styles;
  readonly file: OfficeFile;
  readonly notes = new Set<string>();
  /** Sheets that were added with a table, whose formats and widths wait for its values. */
  readonly untidy = new Set<Grid>();
  /** Chart parts whose caches are to be filled, whether or not their cells changed. */
  readonly newCharts = new Set<string>();
  hasMovedRows = false;

  private stringsBefore = new Set<number>();

  private constructor(readonly workbook: Workbook) {
    this.file = workbook.file;
    this.styles = new Styles(workbook);
  }

  static blank(): Book {
    const file = OfficeFile.blank();
    file.put(
      'xl/workbook.xml',
      `${XML_HEAD}<workbook xmlns="${SPREADSHEET}"><bookViews><workbookView/></bookViews><sheets/></workbook>`,
      `${SPREADSHEET_TYPE}.sheet.main+xml`,
    );
    file.relate('', 'officeDocument', 'xl/workbook.xml');

    const book = new Book(workbookOf(file));
    book.styles.with(0, {});
    return book;
  }

  static async open(bytes: Buffer): Promise<Book> {
    const book = new Book(workbookOf(await OfficeFile.open(bytes)));
    const { workbook, file } = book;
    if (file.relations('').some(({ kind }) => kind === 'origin'))
      throw new DocumentError(
        'is digitally signed, and any change would void that. Ask the user for an unsigned copy.',
      );

    const sheets = workbook.sheets.filter(({ kind }) => /worksheet|macrosheet/i.test(kind));
    const texts: string[] = [];
    let room = MAX_SHEETS_MEGABYTES * MEGABYTE;
    for (const { part } of sheets) {
      let text = '';
      for await (const chunk of file.chunks(part)) {
        text += chunk;
        if ((room -= chunk.length) < 0)
          throw new DocumentError(
            `has over ${MAX_SHEETS_MEGABYTES} MB of cells, which is too much to change. Write the results to a new workbook.`,
          );
      }
      texts.push(text);
    }

    const source = { strings: await workbook.strings(), is1904: workbook.is1904 };
    book.grids.push(...sheets.map((sheet, index) => new Grid(sheet, texts[index] ?? '', source)));
    book.stringsBefore = book.stringsInUse();
    return book;
  }

  find(name: string): Grid | undefined {
    return this.grids.find(({ sheet }) => sheet.name.toLowerCase() === name.toLowerCase());
  }

  /** The sheet that a change names. It may name none where there is only one. */
  grid(name: string | undefined): Grid {
    const grids = this.grids.filter(({ sheet }) => sheet.kind === 'worksheet');
    const [first, second] = grids;
    const found = name === undefined ? !second && first : (this.find(name) ?? this.find(unquoteSheet(name)));
    if (found && grids.includes(found)) return found;

    const names = grids.map(({ sheet }) => JSON.stringify(sheet.name)).join(', ');
    const problem = name === undefined ? 'Name the sheet' : `There is no sheet of cells named "${name}"`;
    throw new DocumentError(`${problem}. The workbook has ${names}.`);
  }

  place({ sheet, range }: { sheet?: string; range: string }): Place {
    const split = range.lastIndexOf('!');
    const area = areaOf(range.slice(split + 1).trim());
    if (!area) throw new DocumentError(`"${range}" is not a range. Write it as B2, Costs!A1:D9, C:C or 1:1.`);
    return { grid: this.grid(split < 0 ? sheet : range.slice(0, split)), area };
  }

  tables(grid: Grid): Table[] {
    return partsOf(this.file, grid.sheet.part, 'table').flatMap((part) => {
      const root = this.file.xml(part);
      const area = areaOf(attributeOf(root, 'ref') ?? '');
      if (!area) return [];

      const top = area.top + Number(attributeOf(root, 'headerRowCount') ?? 1);
      const bottom = area.bottom - Number(attributeOf(root, 'totalsRowCount') ?? 0);
      const columns = childrenOf(childOf(root, 'tableColumns')).map((each) =>
        unescapeText(attributeOf(each, 'name') ?? ''),
      );
      const name = attributeOf(root, 'displayName') ?? '';
      return [{ grid, part, name, area, columns, body: { ...area, top, bottom } }];
    });
  }

  save(): Buffer {
    const { file, workbook } = this;
    for (const grid of this.grids) {
      const xml = grid.changedXml();
      if (xml) file.put(grid.sheet.part, xml);
    }
    this.eraseUnusedStrings();

    // Excel rebuilds this list of formulas, but takes a wrong one for damage.
    const chain = file.relations(workbook.part).find(({ kind }) => kind === 'calcChain');
    if (chain && this.grids.some(({ isChanged }) => isChanged)) {
      file.remove(chain.target);
      file.unrelate(workbook.part, chain.id);
    }
    return file.save();
  }

  private stringsInUse(): Set<number> {
    const used = new Set<number>();
    for (const grid of this.grids)
      grid.each(({ stored }) => {
        if (stored?.type === 's') used.add(Number(/>\s*(\d+)/.exec(stored.markup)?.[1]));
      });
    return used;
  }

  /** Text that was removed from its last cell must not travel on inside the file. */
  private eraseUnusedStrings(): void {
    const used = this.stringsInUse();
    const isGone = (index: number): boolean => this.stringsBefore.has(index) && !used.has(index);
    const part = this.file.related(this.workbook.part, 'sharedStrings');
    if (!part || ![...this.stringsBefore].some(isGone)) return;

    let index = 0;
    const erased = this.file
      .text(part)
      .replace(/^(<\?xml[^>]*encoding=["'])[^"']*/, '$1UTF-8')
      .replace(/<(\w+:|)si\s*(?:\/>|>.*?<\/\1si\s*>)/gs, (item, p: string) =>
        isGone(index++) ? `<${p}si><${p}t/></${p}si>` : item,
      );
    this.file.put(part, erased);
  }
}

export function placeName({ grid, area }: Place): string {
  return `${quoteSheet(grid.sheet.name)}!${areaName(area)}`;
}

/** The first few of a list, for a note. */
export function someOf(items: string[], most = 10): string {
  const rest = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(', ') + rest;
}
