import type { Alignment } from '../outline';
import { CELL_MARGIN, type Design } from './design';

/** The width of a wide, bold letter in a table, in twentieths of a point. */
const LETTER = 145;
/** A longer word may be broken, so that one address does not squeeze the other columns. */
const MAX_WORD = 18;
const MAX_LINE = 60;
/** A row with more text may be split between pages. */
const MAX_WHOLE_ROW = 600;

const WIDE = /[\u2E80-\uD7FF\uFF00-\uFF60]/g;
const NUMBER = /^[-+−(]?[$€£¥]?\s?[-+−]?\d[\d.,\s]*(%|[kKmM万亿元€])?\)?$/;

export interface TableDraft {
  /** Each cell's plain text, and the markup of its runs. The first row is the header. */
  rows: { text: string; runs: string }[][];
  alignments?: (Alignment | undefined)[];
  style?: string;
}

export function tableMarkup(design: Design, { rows, alignments, style }: TableDraft, room: number): string {
  const columns = (rows[0] ?? []).map((_, index) => rows.map((row) => row[index]?.text ?? ''));
  const widths = widthsOf(columns, room);
  const sides = columns.map(([, ...texts], index) => {
    const filled = texts.filter((text) => /[\p{L}\p{N}]/u.test(text));
    const isNumeric = index > 0 && filled.length > 0 && filled.every((text) => NUMBER.test(text));
    return alignments?.[index] ?? (isNumeric ? 'right' : 'left');
  });

  const body = rows.map((row, number) => {
    const keep = number === 0 || number === rows.length - 2 ? '<w:keepNext/>' : '';
    const cells = row.map(({ runs }, index) => {
      const side = sides[index] === 'left' ? '' : `<w:jc w:val="${sides[index]}"/>`;
      return `<w:tc><w:tcPr><w:tcW w:w="${widths[index]}" w:type="dxa"/></w:tcPr><w:p><w:pPr><w:pStyle w:val="${design.style('Table Text')}"/>${keep}${side}</w:pPr>${runs}</w:p></w:tc>`;
    });
    const isShort = row.reduce((sum, { text }) => sum + text.length, 0) < MAX_WHOLE_ROW;
    return `<w:tr><w:trPr>${isShort ? '<w:cantSplit/>' : ''}${number === 0 ? '<w:tblHeader/>' : ''}</w:trPr>${cells.join('')}</w:tr>`;
  });

  const look =
    '<w:tblLook w:val="0420" w:firstRow="1" w:lastRow="0" w:firstColumn="0" w:lastColumn="0" w:noHBand="0" w:noVBand="1"/>';
  const grid = widths.map((width) => `<w:gridCol w:w="${width}"/>`).join('');
  return `<w:tbl><w:tblPr><w:tblStyle w:val="${style ?? design.style('Report Table')}"/><w:tblW w:w="5000" w:type="pct"/>${look}</w:tblPr><w:tblGrid>${grid}</w:tblGrid>${body.join('')}</w:tbl>`;
}

/** Each column gets room for its longest word, and what is left goes to those with the longest text. */
function widthsOf(columns: string[][], room: number): number[] {
  const longest = (texts: string[], most: number): number =>
    2 * CELL_MARGIN +
    LETTER *
      Math.min(
        most,
        texts.reduce((length, text) => Math.max(length, text.replace(WIDE, '..').length), 2),
      );
  const sum = (widths: number[]): number => widths.reduce((total, width) => total + width, 0);

  const least = columns.map((texts) =>
    longest(
      texts.flatMap((text) => text.split(/\s|(?<=[\u2E80-\uD7FF]{4})/)),
      MAX_WORD,
    ),
  );
  const most = columns.map((texts) => longest(texts, MAX_LINE));
  const share = Math.min(1, Math.max(0, (room - sum(least)) / (sum(most) - sum(least) || 1)));

  const widths = least.map((width, index) => width + share * ((most[index] ?? 0) - width));
  return widths.map((width) => Math.floor((width * room) / sum(widths)));
}
