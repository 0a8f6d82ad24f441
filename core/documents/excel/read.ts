import { clip } from '../../workspace/bounded-text';
import type { Part, Passage } from '../format-module';
import { attributeOf, childOf } from '../office/xml';
import { cellText } from './cell-text';
import { rowsOf } from './cells';
import { areaName, areaOf, cellName, MAX_COLUMNS, MAX_ROWS, quoteSheet, type Area } from './formula';
import { overlaps, select, WHOLE_SHEET, type Selection } from './selection';
import { sheetFrame, SKIM_CHARACTERS, type SheetFrame } from './sheet-frame';
import { hiddenColumnsIn, mergesIn, notesOn } from './sheet-notes';
import { openWorkbook, type Sheet, type Workbook } from './workbook';

/** A workbook is shown whole if it fits in this. Otherwise its sheets share it, each with its first rows. */
const OPENING_BYTES = 24_000;
const FIRST_ROWS = 12;
const RANGE_BYTES = 36_000;
const MAX_LISTED = 50;

const NEXT_STEPS =
  '[Read a part with range. Change cells with edit_sheet. For sums, counts and lookups over rows, use calculate.]';

interface Rows {
  lines: { row: number; text: string }[];
  /** Around the cells in those lines. */
  used?: Area;
  /** The first row that did not fit. */
  next?: number;
}

export async function read(bytes: Buffer, { range, wholeUpTo }: Part): Promise<string> {
  const workbook = await openWorkbook(bytes, { marksRuns: true });
  if (!range) return (await opening(workbook, wholeUpTo)).join('\n');

  const selection = select(workbook, range);
  const rows = await readRows(workbook, selection, wholeUpTo ?? RANGE_BYTES);
  const frame = await frameOf(workbook, selection.sheet, SKIM_CHARACTERS);
  const lines = sheetLines(workbook, selection, rows, frame, wholeUpTo ?? RANGE_BYTES / 4);
  return [`[Sheet ${titleOf(selection.sheet)}]`, ...lines].join('\n');
}

export async function* passages(bytes: Buffer): AsyncIterable<Passage> {
  const workbook = await openWorkbook(bytes, { marksRuns: true });

  for (const sheet of workbook.sheets) {
    const name = quoteSheet(sheet.name);
    yield { place: name, text: `[Sheet ${titleOf(sheet)}]` };
    if (!workbook.file.has(sheet.part)) continue;

    for await (const { cells } of rowsOf(workbook, sheet))
      for (const cell of cells) {
        const text = cellText(cell, workbook);
        if (text) yield { place: `${name}!${cellName(cell)}`, text };
      }
    for (const { area, text } of notesOn(workbook, sheet, (await frameOf(workbook, sheet)).root))
      yield { place: area ? `${name}!${areaName(area)}` : name, text };
  }
}

async function opening(workbook: Workbook, wholeUpTo?: number): Promise<string[]> {
  const room = wholeUpTo ?? OPENING_BYTES;
  const share = room / workbook.sheets.length;

  const sheets = [];
  for (const sheet of workbook.sheets) {
    const rows = await readRows(workbook, { sheet, area: WHOLE_SHEET }, room);
    const size = rows.next
      ? Infinity
      : rows.lines.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
    sheets.push({ sheet, rows, size, frame: await frameOf(workbook, sheet) });
  }

  const isSmall = sheets.reduce((sum, { size }) => sum + size, 0) <= room;
  const bodies = sheets.flatMap(({ sheet, rows, size, frame }) => {
    const isWhole = wholeUpTo || isSmall || size <= share;
    const shown = isWhole ? rows : firstOf(rows, share);
    const lines = sheetLines(
      workbook,
      { sheet, area: WHOLE_SHEET },
      shown,
      frame,
      wholeUpTo ?? share / 2,
      true,
    );
    return [`[Sheet ${titleOf(sheet)}]`, ...lines];
  });

  const sizes = sheets.map(({ sheet, rows, frame }) => titleOf(sheet) + sizeOf(rows, frame));
  const names = workbook.names
    .filter(({ name, isHidden }) => !isHidden && !name.startsWith('_xl'))
    .map(({ name, formula }) => `${name} = ${clip(formula, 200)}`);
  return [
    `[Sheets: ${sizes.join('; ')}]`,
    ...listed('Names', names),
    ...(workbook.file.related(workbook.part, 'vbaProject') ? ['[Not shown: macros]'] : []),
    ...bodies,
    ...(wholeUpTo ? [] : [NEXT_STEPS]),
  ];
}

function titleOf({ name, kind, isHidden }: Sheet): string {
  const marks = [kind === 'chartsheet' && 'a chart', isHidden && 'hidden'].filter(Boolean);
  return quoteSheet(name) + (marks.length > 0 ? ` (${marks.join(', ')})` : '');
}

/** The size that a sheet states can be wrong, so it only tells of columns that start further down. */
function sizeOf({ used, next }: Rows, { root, lastRow }: SheetFrame): string {
  if (!used) return '';
  if (!next) return ` ${areaName(used)}`;

  const stated = areaOf(attributeOf(childOf(root, 'dimension'), 'ref') ?? '');
  const right = Math.max(used.right, stated?.right ?? 0);
  return ` ${areaName({ ...used, right, bottom: lastRow ?? stated?.bottom ?? MAX_ROWS })}`;
}

function frameOf({ file }: Workbook, { part }: Sheet, limit?: number): Promise<SheetFrame> | SheetFrame {
  return file.has(part) ? sheetFrame(file, part, limit) : { root: undefined, lastRow: 0 };
}

/** A line for each row, with each cell that holds something under its own name: `A1: Rent | C1: 900`. */
async function readRows(workbook: Workbook, { sheet, area }: Selection, bytes: number): Promise<Rows> {
  const rows: Rows = { lines: [] };
  if (!workbook.file.has(sheet.part)) return rows;
  let room = bytes;

  for await (const { number, isHidden, cells } of rowsOf(workbook, sheet)) {
    if (number > area.bottom) break;
    if (number < area.top) continue;

    const texts: string[] = [];
    for (const cell of cells) {
      const { column } = cell;
      const text = column >= area.left && column <= area.right && cellText(cell, workbook);
      if (!text) continue;
      if (room < 0 && texts.length === 0) return { ...rows, next: number };
      if (room < -bytes) {
        texts.push(`[The row goes on at ${cellName(cell)}.]`);
        break;
      }

      texts.push(`${cellName(cell)}: ${text}`);
      room -= Buffer.byteLength(texts.at(-1) ?? '') + 3;
      const { top = number, left = column, right = column } = rows.used ?? {};
      rows.used = { top, bottom: number, left: Math.min(left, column), right: Math.max(right, column) };
    }
    if (texts.length > 0)
      rows.lines.push({ row: number, text: (isHidden ? '[Hidden row] ' : '') + texts.join(' | ') });
  }
  return rows;
}

function firstOf({ lines, next }: Rows, bytes: number): Rows {
  const first = fitting(lines.slice(0, FIRST_ROWS), bytes);
  const header = lines.slice(0, 1).map(({ row, text }) => ({ row, text: clip(text, Math.max(bytes, 200)) }));
  return { lines: first.length > 0 ? first : header, next: lines[first.length]?.row ?? next };
}

function fitting<Line extends { text: string }>(lines: Line[], bytes: number): Line[] {
  let room = bytes;
  return lines.filter(({ text }) => (room -= Buffer.byteLength(text)) >= 0);
}

/** An opening lists the notes of the whole sheet. A range lists those among the rows that it shows. */
function sheetLines(
  workbook: Workbook,
  { sheet, area }: Selection,
  { lines, next }: Rows,
  { root, lastRow }: SheetFrame,
  noteBytes: number,
  isOpening = false,
): string[] {
  if (!workbook.file.has(sheet.part)) return ['[Its content is missing from the file.]'];

  const shown = { ...area, bottom: next ? next - 1 : area.bottom };
  const merges = mergesIn(root).filter((merge) => overlaps(merge, shown));
  const notes = notesOn(workbook, sheet, root).filter(
    (note) => isOpening || (note.area ? overlaps(note.area, shown) : area.top === 1),
  );
  const fitted = fitting(
    notes.map(({ text }) => ({ text: clip(text, Math.max(noteBytes / 2, 200)) })),
    noteBytes,
  );

  const bottom = Math.min(area.bottom, lastRow ?? MAX_ROWS);
  const rest =
    next && (area.right === MAX_COLUMNS ? `${next}:${bottom}` : areaName({ ...area, top: next, bottom }));
  return [
    ...listed('Hidden columns', hiddenColumnsIn(root, area)),
    ...lines.map(({ text }) => text),
    lines.length === 0 && sheet.kind === 'worksheet' && '[No cell holds anything.]',
    ...listed('Merged', merges.map(areaName)),
    ...fitted.map(({ text }) => text),
    fitted.length < notes.length &&
      `[${notes.length - fitted.length} more lines of comments, links or charts. A range shows those within it.]`,
    lastRow === undefined && '[This sheet is too large to look for merged cells and links.]',
    rest && `[More rows follow. Read on with range ${quoteSheet(sheet.name)}!${rest}]`,
  ].filter((line) => typeof line === 'string');
}

function listed(label: string, items: string[]): string[] {
  const more = items.length > MAX_LISTED ? `, and ${items.length - MAX_LISTED} more` : '';
  return items.length > 0 ? [`[${label}: ${items.slice(0, MAX_LISTED).join(', ')}${more}]`] : [];
}
