import { diffArrays } from 'diff';
import { notChanged, type Piece } from '../office/text-edit';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { changeText } from './change-text';
import { freshProperties, type Editing } from './editing';
import { baseOf, textOf, type Cell, type WordLine } from './lines';
import { ancestorOf, contentOf, create, putAfter, putBefore, remove, setAttribute, valueOf } from './markup';
import { roomOf } from './page';
import { removeBlock } from './remove-block';
import { tableMarkup } from './write-table';

const NONE = new Set<Piece>();

/** The cells of a row as `read` shows it. */
export function cellsIn(row: string): string[] {
  const cells = row
    .trim()
    .replace(/^\|/, '')
    .replace(/(?<!\\)\|$/, '')
    .split(/(?<!\\)\|/);
  return cells.map((cell) => cell.replace(/^ | $/g, ''));
}

export function changeRow(
  editing: Editing,
  { part, cells = [] }: WordLine,
  texts: string[],
  skipped: ReadonlySet<Piece>,
): void {
  if (texts.length !== cells.length) throw wrongWidth(cells.length, texts.length);

  for (const [index, cell] of cells.entries()) {
    const old = textOf(cell.pieces.filter((piece) => !skipped.has(piece)));
    const given = texts[index] ?? '';
    if (given.trim() === old.trim() || (!cell.element && !given.trim())) continue;

    const [paragraph] = contentOf(cell.element, ['p']);
    if (!paragraph)
      throw notChanged(
        `Column ${index + 1} is part of a merged cell there. Put the text into the first of the merged cells.`,
      );

    // A line break in the cell stays one, and otherwise <br> starts a paragraph.
    const hasBreaks = cell.pieces.some(({ role, text }) => role === 'sign' && text === '<br>');
    const to = withoutNumbers(cell, old === old.trim() ? given.trim() : given);
    const pieces = cell.pieces
      .filter(({ item }) => !item)
      .map((piece) => (piece.role === 'break' && !hasBreaks ? { ...piece, text: '\n' } : piece));
    const first = ancestorOf(pieces.find(({ node }) => node)?.node, 'p') ?? paragraph;
    changeText(
      editing,
      { part, paragraph: first, pieces },
      hasBreaks ? to : to.replaceAll('<br>', '\n'),
      skipped,
    );
  }
}

function withoutNumbers({ pieces }: Cell, text: string): string {
  const patterns = pieces.flatMap(({ item }) => item?.pattern ?? []);
  return patterns.length > 0
    ? text.replace(new RegExp(`(?<=^|<br>)(?:${patterns.join('|')})(?: +|$)`, 'g'), '')
    : text;
}

function wrongWidth(columns: number, given: number): Error {
  return notChanged(
    `The table has ${columns} columns, and a new row has ${given}. Write a | within a cell as \\|. To add or remove a column, give every row of the table in both strings.`,
  );
}

function rowsOf({ text }: Editing, row: Element | undefined): WordLine[] {
  const table = ancestorOf(row, 'tbl');
  return text.lines.filter(({ cells, element }) => cells && ancestorOf(element, 'tbl') === table);
}

/** Adds a row that is formatted like the nearest ordinary one. */
export function addRow(
  editing: Editing,
  near: WordLine,
  texts: string[],
  place: (row: Element) => void,
): Element {
  const rows = rowsOf(editing, near.element);
  const width = rows[0]?.cells?.length ?? 0;
  if (texts.length !== width) throw wrongWidth(width, texts.length);

  // The header and a row of totals are not ordinary.
  const at = rows.findIndex(({ place: own }) => own === near.place);
  const cost = ({ cells = [], pieces }: WordLine, index: number): number =>
    Math.abs(index - at) +
    rows.length *
      (4 * Number(cells.some(({ element }) => !element)) +
        2 * Number(index === 0) +
        Number(pieces.some(({ text }) => text === '**')));
  const costs = rows.map(cost);
  const model = rows[costs.indexOf(costs.reduce((one, other) => Math.min(one, other)))];
  if (!model?.element) throw wrongWidth(width, texts.length);

  const row = create('<w:tr/>', model.element);
  for (const child of [childOf(model.element, 'tblPrEx')?.cloneNode(true), freshProperties(model.element)])
    if (child) row.appendChild(child);
  remove(...['tblHeader', 'gridBefore', 'gridAfter'].map((name) => childOf(row, 'trPr', name)));
  place(row);
  editing.inserted(row);

  let last: Cell | undefined;
  for (const [index, cell] of (model.cells ?? []).entries()) {
    const text = texts[index]?.trim() ?? '';
    const previous = childOf(childrenOf(row, 'tc').at(-1), 'tcPr');
    last = cell.element ? cell : last;

    if (text === '[merged left]' && previous) widen(previous);
    else addCell(editing, near.part, last ?? cell, text, (element) => row.appendChild(element));
  }

  const below = contentOf(ancestorOf(row, 'tbl'), ['tr']).find((_, index, all) => all[index - 1] === row);
  if (descendantsOf(below, 'vMerge').some((each) => attributeOf(each, 'val') !== 'restart'))
    throw notChanged(
      'A row cannot be added in the middle of a merged cell. Add it above or below the merged rows.',
    );
  return row;
}

function widen(properties: Element): void {
  const span = Number(valueOf(properties, 'gridSpan') ?? 1) + 1;
  remove(childOf(properties, 'gridSpan'), childOf(properties, 'tcW'));
  const next = childrenOf(properties).find(({ localName }) => localName !== 'cnfStyle') ?? null;
  properties.insertBefore(create(`<w:gridSpan w:val="${span}"/>`, properties), next);
}

function addCell(
  editing: Editing,
  part: string,
  model: Cell,
  text: string,
  place: (cell: Element) => void,
): void {
  const root = editing.text.file.xml(part);
  const [cell, paragraph] = [create('<w:tc/>', root), create('<w:p/>', root)];
  const properties = freshProperties(contentOf(model.element, ['p'])[0]);

  cell.appendChild(freshProperties(model.element) ?? create('<w:tcPr/>', root));
  remove(...['vMerge', 'hMerge', 'gridSpan'].map((name) => childOf(cell, 'tcPr', name)));
  if (properties) paragraph.appendChild(properties);
  cell.appendChild(paragraph);
  place(cell);

  editing.inserted(paragraph);
  changeText(
    editing,
    { part, paragraph, pieces: [], base: baseOf(model.pieces) },
    withoutNumbers(model, text).replaceAll('<br>', '\n'),
    NONE,
  );
}

export function addTable(
  editing: Editing,
  part: string,
  rows: string[][],
  place: (table: Element) => void,
): Element {
  const { file } = editing.text;
  const width = rows[0]?.length ?? 0;
  const odd = rows.find((row) => row.length !== width);
  if (odd) throw wrongWidth(width, odd.length);

  const room = roomOf(childOf(file.xml(file.mainPart), 'body', 'sectPr')).width;
  const draft = { rows: rows.map((row) => row.map((text) => ({ text: text.trim(), runs: '' }))) };
  const table = create(tableMarkup(editing.design, draft, room), file.xml(part));
  place(table);

  const texts = rows.flat();
  for (const row of childrenOf(table, 'tr')) editing.inserted(row);
  for (const [index, paragraph] of descendantsOf(table, 'p').entries()) {
    editing.inserted(paragraph);
    changeText(editing, { part, paragraph, pieces: [] }, texts[index]?.trim() ?? '', NONE);
  }
  return table;
}

export function removeRow(editing: Editing, row: Element): void {
  const rows = contentOf(ancestorOf(row, 'tbl'), ['tr']);
  const merges = (each?: Element): (string | undefined)[] =>
    descendantsOf(each, 'vMerge').map((one) => attributeOf(one, 'val'));

  if (
    !editing.isTracked &&
    merges(row).includes('restart') &&
    merges(rows[rows.indexOf(row) + 1]).some((kind) => kind !== 'restart')
  )
    throw notChanged(
      'That row starts a cell that is merged with those below. Remove all of the merged rows, or empty its cells.',
    );
  removeBlock(editing, row);
}

/** Adds or removes columns, if every row of a table gets the same new width. Says whether it did. */
export function changeColumns(
  editing: Editing,
  changed: Map<WordLine, string[]>,
  near: WordLine,
  skipped: ReadonlySet<Piece>,
): boolean {
  const width = changed.get(near)?.length;
  if (width === near.cells?.length) return false;

  const rows = rowsOf(editing, near.element);
  const [header] = rows;
  if (!header || rows.length < 2 || rows.some((row) => changed.get(row)?.length !== width)) return false;
  if (editing.isTracked || rows.some(({ cells }) => cells?.some(({ element }) => !element)))
    throw notChanged(
      'Columns cannot be added or removed with track, or in a table with merged cells. Remove the table, and add a new one in a second edit.',
    );

  // For each new column, the old one that it is.
  const sources: (number | undefined)[] = [];
  const titles = (header.cells ?? []).map(({ pieces }) =>
    textOf(pieces.filter((piece) => !skipped.has(piece))).trim(),
  );
  let [at, gone]: [number, number[]] = [0, []];
  for (const { added, removed, value } of diffArrays(
    titles,
    changed.get(header)?.map((text) => text.trim()) ?? [],
  )) {
    const old = added ? [] : value.map(() => at++);
    if (!removed) sources.push(...(added ? value.map(() => gone.shift()) : old));
    gone = removed ? old : [];
  }
  const modelOf = (index: number): number =>
    sources.slice(0, index + 1).findLast((each) => each !== undefined) ?? 0;

  const grid = childOf(ancestorOf(header.element, 'tbl'), 'tblGrid');
  const oldWidths = titles.map(
    (_, index) => Number(attributeOf(childrenOf(grid, 'gridCol')[index], 'w')) || 1000,
  );
  const shares = sources.map((_, index) => oldWidths[modelOf(index)] ?? 0);
  const sum = (all: number[]): number => all.reduce((total, each) => total + each, 0);
  const widths = shares.map((share) => Math.floor((share * sum(oldWidths)) / sum(shares)));
  remove(...childrenOf(grid));
  for (const each of widths) grid?.appendChild(create(`<w:gridCol w:w="${each}"/>`, grid));

  for (const row of rows) {
    const [cells, texts] = [row.cells ?? [], changed.get(row) ?? []];
    let last: Element | undefined;

    for (const [index, source] of sources.entries()) {
      const [cell = { pieces: [] }, text = ''] = [cells[modelOf(index)], texts[index]];
      const place = (element: Element): void => {
        last = last ? putAfter(last, element) : putBefore(cells[0]?.element ?? element, element);
      };
      if (source === undefined) addCell(editing, row.part, cell, text.trim(), place);
      else {
        changeRow(editing, { ...row, cells: [cell] }, [text], skipped);
        last = cell.element;
      }
      setAttribute(childOf(last, 'tcPr', 'tcW'), 'w', widths[index] ?? 0);
      setAttribute(childOf(last, 'tcPr', 'tcW'), 'type', 'dxa');
    }
    for (const [index, { element }] of cells.entries())
      if (element && !sources.includes(index)) removeBlock(editing, element);
    changed.delete(row);
  }
  return true;
}
