import { attributeOf, partOf, relationsOf, tagsNamed, tagsOf, type Tag } from './office-xml';
import { ZipArchive } from './zip-archive';

const WORKBOOK = 'xl/workbook.xml';
const STRINGS = 'xl/sharedStrings.xml';
const STYLES = 'xl/styles.xml';

/** The built-in number formats that show a date or a time, East Asian ones included. */
const DATE_FORMAT_IDS = /^(1[4-9]|2[0-27-9]|3[0-6]|4[57]|5[0-8])$/;

/** A date is a count of days from one of these. */
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
const SECONDS_A_DAY = 86_400;
const LAST_DAY = 2_957_003;

/** Excel allows no more in a cell, and many cells can repeat one shared string. */
const MAX_CELL_LENGTH = 32_767;

interface Workbook {
  strings: string[];
  /** By a cell's style number. */
  isDate: boolean[];
  epoch: number;
}

/** A line for each row, with each cell that holds something under its own name: `A1: Rent | C1: 900`. */
export async function* excelText(bytes: Buffer): AsyncIterable<string> {
  const zip = new ZipArchive(bytes);
  const xml = await zip.text(WORKBOOK);
  const relations = await relationsOf(zip, WORKBOOK);

  const workbook = {
    strings: zip.has(STRINGS) ? await sharedStrings(await zip.text(STRINGS)) : [],
    isDate: zip.has(STYLES) ? await dateStyles(await zip.text(STYLES)) : [],
    epoch: /date1904="(1|true)"/.test(xml) ? EPOCH_1904 : EPOCH_1900,
  };

  for (const sheet of await tagsNamed(xml, 'sheet')) {
    yield `[Sheet ${attributeOf(sheet, 'name')}]\n`;
    yield* sheetText(await zip.text(partOf(sheet, relations)), workbook);
  }
}

async function* sheetText(xml: string, workbook: Workbook): AsyncIterable<string> {
  let cell: { tag: Tag; value: string; formula: string } | undefined;
  let separator = '';

  for await (const tags of tagsOf(xml)) {
    for (const tag of tags) {
      if (tag.name === 'c') cell = { tag, value: '', formula: '' };
      if (tag.name === '/row' && separator) {
        yield '\n';
        separator = '';
      }
      if (!cell) continue;

      if (tag.name === 'v' || tag.name === 't') cell.value += tag.text;
      if (tag.name === 'f' && tag.text) cell.formula = ` (=${tag.text})`;
      if (tag.name !== '/c') continue;

      if (cell.value || cell.formula) {
        const value = valueOf(cell.tag, cell.value, workbook).slice(0, MAX_CELL_LENGTH);
        const name = attributeOf(cell.tag, 'r');
        yield `${separator}${name ? `${name}: ` : ''}${value.replace(/[\r\n]+/g, ' ')}${cell.formula}`;
        separator = ' | ';
      }
      cell = undefined;
    }
  }
}

function valueOf(cell: Tag, value: string, { strings, isDate, epoch }: Workbook): string {
  const type = attributeOf(cell, 't') ?? 'n';
  if (type === 's') return strings[Number(value)] ?? '';
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';

  const days = Number.parseFloat(value);
  const isDay = type === 'n' && isDate[Number(attributeOf(cell, 's') ?? 0)] && days >= 0 && days <= LAST_DAY;
  if (!isDay) return value;

  const moment = new Date(epoch + Math.round(days * SECONDS_A_DAY) * 1000);
  const [date = '', time = ''] = moment.toISOString().split(/[T.]/);
  if (days < 1) return time;
  return Number.isInteger(days) ? date : `${date} ${time}`;
}

async function sharedStrings(xml: string): Promise<string[]> {
  const strings: string[] = [];
  let current = '';
  let isPronunciation = false;

  for await (const tags of tagsOf(xml)) {
    for (const { name, text } of tags) {
      if (name === 'rPh' || name === '/rPh') isPronunciation = name === 'rPh';
      if (name === 'si') current = '';
      if (name === 't' && !isPronunciation) current += text;
      if (name === '/si') strings.push(current);
    }
  }
  return strings;
}

async function dateStyles(xml: string): Promise<boolean[]> {
  const customDates = new Set<string | undefined>();
  const styles: boolean[] = [];
  let isOfCells = false;

  for await (const tags of tagsOf(xml)) {
    for (const tag of tags) {
      const id = attributeOf(tag, 'numFmtId');
      if (tag.name === 'numFmt' && showsDate(attributeOf(tag, 'formatCode') ?? '')) customDates.add(id);
      if (tag.name === 'cellXfs' || tag.name === '/cellXfs') isOfCells = tag.name === 'cellXfs';
      if (tag.name === 'xf' && isOfCells) styles.push(customDates.has(id) || DATE_FORMAT_IDS.test(id ?? ''));
    }
  }
  return styles;
}

/** Letters that are quoted, escaped or bracketed are not date fields, and `[h]` is a duration. */
function showsDate(code: string): boolean {
  return !/\[[hms]+\]/i.test(code) && /[ydh]/i.test(code.replace(/"[^"]*"|\\.|\[[^[\]]*\]/g, ''));
}
