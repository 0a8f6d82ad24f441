import { lineText, notChanged } from '../../office/text-edit';
import { attributeOf, childOf, childrenOf, type Element } from '../../office/xml';
import { isOn } from '../deck';
import { detach } from '../remove-slides';
import { isCovered, type Cell, type Source } from '../slide-text';
import { copyOf, create, rewriteCell, type Site } from './rewrite-runs';

const MERGED = 'Rows cannot be added or removed among merged cells. Add the slide anew with edit_slides.';

export function isRow(text: string): boolean {
  return /^\s*\|.*\|\s*$/.test(text);
}

function cellTexts(to: string, count: number): string[] {
  const texts = to
    .trim()
    .split(/(?<!\\)\|/)
    .slice(1, -1);
  if (isRow(to) && texts.length === count) return texts.map((text) => text.trim());
  throw notChanged(
    `Each row of this table is one line of ${count} cells, as in "|${' text |'.repeat(count)}". Write a line break as <br> and a bar as \\|. For other columns, add the slide anew with edit_slides.`,
  );
}

function bodyOf(cell: Element): Element {
  const body =
    childOf(cell, 'txBody') ?? (cell.insertBefore(create('txBody', cell), cell.firstChild) as Element);
  for (const name of ['bodyPr', 'p']) if (!childOf(body, name)) body.appendChild(create(name, cell));
  return body;
}

export function changeRow(cells: Cell[], to: string, site: Site): void {
  for (const [index, text] of cellTexts(to, cells.length).entries()) {
    const { element, paragraphs, pieces } = cells[index] as Cell;
    if (text === lineText({ pieces: pieces.filter((piece) => !site.skipped.has(piece)) }).trim()) continue;
    if (isCovered(element))
      throw notChanged('A merged cell has no text of its own. Change the cell that it is merged with.');

    rewriteCell(paragraphs.length > 0 ? paragraphs : childrenOf(bodyOf(element), 'p'), pieces, text, site);
  }
}

function resize(frame: Element, row: Element, sign: 1 | -1): void {
  const size = childOf(frame, 'xfrm', 'ext');
  const height = Number(attributeOf(size, 'cy')) + sign * Number(attributeOf(row, 'h'));
  if (height > 0) size?.setAttribute('cy', String(height));
}

/** Gives the new row, which looks like its neighbour, but never like the header. */
export function addRow(
  { shape, element: neighbour }: Source,
  isBefore: boolean,
  to: string,
  site: Site,
): Element {
  const table = neighbour.parentNode as Element;
  const rows = childrenOf(table, 'tr');
  const at = rows.indexOf(neighbour) + Number(!isBefore);
  if (childrenOf(rows[at], 'tc').some((cell) => isOn(cell, 'vMerge'))) throw notChanged(MERGED);

  const row = copyOf(rows[Math.max(at - 1, 1)] ?? neighbour);
  const cells = childrenOf(row, 'tc');
  detach(childOf(row, 'extLst'));

  for (const [index, text] of cellTexts(to, cells.length).entries()) {
    if (/^\[merged (left|up)]$/.test(text)) throw notChanged(MERGED);
    const cell = cells[index] as Element;
    for (const name of ['id', 'rowSpan', 'gridSpan', 'hMerge', 'vMerge']) cell.removeAttribute(name);
    rewriteCell(childrenOf(bodyOf(cell), 'p'), [], text, site);
  }
  table.insertBefore(row, rows[at] ?? null);
  resize(shape, row, 1);
  return row;
}

export function removeRow({ shape, element: row }: Source): void {
  if (childrenOf(row, 'tc').some((cell) => isOn(cell, 'vMerge') || Number(attributeOf(cell, 'rowSpan')) > 1))
    throw notChanged(MERGED);
  if (childrenOf(row.parentNode as Element, 'tr').length === 1)
    throw notChanged('A table must keep one row. To lose it, add the slide anew with edit_slides.');

  detach(row);
  resize(shape, row, -1);
}
