import { MEGABYTE } from '../../files/text-file';
import type { OfficeFile } from '../office/office-file';
import { parseXml, type Element } from '../office/xml';

/** A read of some rows unpacks no more than this to reach what follows the last row. */
export const SKIM_CHARACTERS = 32 * MEGABYTE;
const MAX_FRAME_CHARACTERS = 16 * MEGABYTE;

const ROWS_START = /<((?:[\w.-]+:)?)sheetData\b[^>]*?(\/?)>/;

/** All of a sheet but its rows. */
export interface SheetFrame {
  root: Element | undefined;
  /** Unset if what follows the rows was left out. */
  lastRow?: number;
}

/** Steps over the rows without parsing them, which is many times faster. */
export async function sheetFrame(file: OfficeFile, part: string, limit = Infinity): Promise<SheetFrame> {
  const parsed = (xml: string): Element | undefined => parseXml(xml, part).documentElement ?? undefined;
  let [head, text, prefix] = ['', '', ''];
  let isInRows = false;
  let [lastRow, room] = [0, limit];

  for await (const chunk of file.chunks(part)) {
    text += chunk;
    room -= chunk.length;

    const start = head ? null : ROWS_START.exec(text);
    if (start) {
      [head, text] = [text.slice(0, start.index), text.slice(start.index + start[0].length)];
      [prefix, isInRows] = [start[1] ?? '', !start[2]];
    }

    if (isInRows) {
      const end = text.indexOf(`</${prefix}sheetData`);
      // A tag may be cut at the end of a chunk.
      const cut = end < 0 ? Math.max(0, text.lastIndexOf('<')) : end;
      lastRow = lastRowIn(text.slice(0, cut), prefix, lastRow);
      isInRows = end < 0 || !text.includes('>', end);
      text = text.slice(isInRows ? cut : text.indexOf('>', end) + 1);
    }

    if ((isInRows && room < 0) || text.length > MAX_FRAME_CHARACTERS)
      return { root: head ? parsed(`${head}</${prefix}worksheet>`) : undefined };
  }
  return { root: parsed(head + text), lastRow };
}

function lastRowIn(xml: string, prefix: string, before: number): number {
  let last = before;
  for (const [tag] of xml.matchAll(new RegExp(`<${prefix}row\\b[^>]*`, 'g')))
    last = Number(/\sr=["'](\d+)/.exec(tag)?.[1] ?? last + 1);
  return last;
}
