import { DocumentError } from '../../document-error';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../../office/xml';
import {
  areaName,
  areaOf,
  copiedFormula,
  mapReferences,
  MAX_ROWS,
  type Area,
  type Reference,
} from '../formula';
import type { Book } from './book';
import { partsOf, revise, setAttributes } from './elements';
import { freeze, frozenOf } from './formats';
import type { Grid, Row } from './grid';
import { refuseMoving } from './guards';
import { pivotSources, reviseOldDrawings, rewriteFormulas, rewriteWithin, type Home } from './references';

/** Excel takes one of these for damage when it is empty. */
const LISTS =
  /^(mergeCells|hyperlinks|dataValidations|conditionalFormattings|protectedRanges|ignoredErrors|sortState|sparklines|sparklineGroups|ext|extLst)$/;

/** Rows inserted before the row `at`, or with a negative count deleted from it on. */
class Move {
  constructor(
    readonly at: number,
    readonly count: number,
  ) {}

  /** A row that is deleted gives way to the one after it. */
  row(row: number): number {
    return row < this.at ? row : Math.min(Math.max(this.at, row + this.count), MAX_ROWS);
  }

  isGone(row: number): boolean {
    return row >= this.at && row < this.at - this.count;
  }

  area(area: Area): Area | undefined {
    if (area.top === 1 && area.bottom === MAX_ROWS) return area;

    const top = this.row(area.top);
    const last = this.isGone(area.bottom) ? this.at - 1 : this.row(area.bottom);
    return top > last ? undefined : { ...area, top, bottom: area.bottom === MAX_ROWS ? MAX_ROWS : last };
  }

  reference({ sheet, from, to }: Reference): Reference | undefined {
    if (from.row === undefined) return { sheet, from, to };

    const rows = [from.row, to?.row ?? from.row];
    const moved = this.area({ top: Math.min(...rows), bottom: Math.max(...rows), left: 1, right: 1 });
    if (!moved) return undefined;

    const [first, last] =
      from.row === Math.min(...rows) ? [moved.top, moved.bottom] : [moved.bottom, moved.top];
    return { sheet, from: { ...from, row: first }, to: to && { ...to, row: last } };
  }
}

export function refersTo(grid: Grid, { sheet }: Reference, home: Home): boolean {
  return sheet === undefined ? home.grid === grid : sheet.toLowerCase() === grid.sheet.name.toLowerCase();
}

/** Makes room for rows or deletes them, and keeps everything that names a row right. */
export function moveRows(book: Book, grid: Grid, at: number, count: number): void {
  refuseMoving(book, grid, at, count);
  if (grid.lastRow + count > MAX_ROWS)
    throw new DocumentError(`A sheet ends at row ${MAX_ROWS}. Add fewer rows.`);

  const { file } = book;
  const move = new Move(at, count);
  moveCells(grid, move);
  book.hasMovedRows = true;

  rebaseRules(grid.root, move);
  rewriteFormulas(book, (formula, home) =>
    mapReferences(formula, (each) => (refersTo(grid, each, home) ? move.reference(each) : each)),
  );

  moveAreas(grid.root, move);
  moveAnchors(grid.root, move);
  for (const part of partsOf(file, grid.sheet.part, 'table', 'comments', 'threadedComment', 'pivotTable'))
    revise(file, part, (root) => moveAreas(root, move));
  for (const part of partsOf(file, grid.sheet.part, 'drawing'))
    revise(file, part, (root) => moveAnchors(root, move));
  reviseOldDrawings(book, grid, (markup) => moveOldShapes(markup, move));

  for (const [part, source] of pivotSources(book)) {
    const area = attributeOf(source, 'sheet') === grid.sheet.name && areaOf(attributeOf(source, 'ref') ?? '');
    if (!area) continue;
    if (move.isGone(area.top))
      throw new DocumentError(
        `Row ${area.top} is the header of a pivot table's data. Delete only rows below it.`,
      );
    revise(file, part, () => source.setAttribute('ref', areaName(move.area(area) ?? area)));
  }

  moveBreaks(grid, move);
  const frozen = frozenOf(grid);
  if (at <= frozen.rows) freeze(grid, { ...frozen, rows: move.row(frozen.rows + 1) - 1 });
}

function moveCells(grid: Grid, move: Move): void {
  const rows: Row[] = [];
  grid.rows.forEach((row, number) => {
    if (!move.isGone(number) && number + move.count <= MAX_ROWS) rows[move.row(number)] = row;
  });

  for (const number of move.count > 0 ? [move.at] : [move.at - 1, move.at])
    if (number > 0) (rows[number] ??= { attributes: '', cells: [] }).isChanged = true;
  grid.rows = rows;
  grid.isChanged = true;

  grid.each(({ formula }) => {
    if (formula?.area) formula.area = move.area(formula.area);
  });
}

/** Passes the areas that elements apply to through `change`. An element that is left with none is removed. */
export function rewriteAreas(
  root: Element,
  change: (area: Area, element: Element) => Area | undefined,
): void {
  for (const element of [root, ...descendantsOf(root, '*')]) {
    const attribute = ['sqref', 'ref'].find((name) => element.hasAttribute(name));
    const child = childOf(element, 'sqref');
    const list = attribute ? element.getAttribute(attribute) : child?.textContent;
    if (!list || element.localName === 'selection') continue;

    const kept = list.split(/\s+/).flatMap((name) => {
      const area = areaOf(name);
      const changed = area && change(area, element);
      if (!area || (changed && areaName(changed) === areaName(area))) return [name];
      return changed ? [areaName(changed)] : [];
    });

    if (kept.length === 0) removeEntry(element);
    else if (attribute) element.setAttribute(attribute, kept.join(' '));
    else if (child) child.textContent = kept.join(' ');
  }
}

function moveAreas(root: Element, move: Move): void {
  rewriteAreas(root, (area, { localName }) => {
    const moved = move.area(area);
    const isOneCell = moved?.top === moved?.bottom && moved?.left === moved?.right;
    return localName === 'mergeCell' && isOneCell ? undefined : moved;
  });
}

function removeEntry(element: Element): void {
  const list = element.parentNode as Element | null;
  if (!list) return;
  list.removeChild(element);

  const { length } = childrenOf(list);
  if (list.hasAttribute('count')) setAttributes(list, { count: length });
  if (length === 0 && LISTS.test(list.localName ?? ''))
    removeEntry(list.localName === 'sparklines' ? (list.parentNode as Element) : list);
}

/** A rule's formula is written for its first cell. If that cell goes, it is rewritten for the first that stays. */
function rebaseRules(root: Element, move: Move): void {
  for (const rule of ['conditionalFormatting', 'dataValidation'].flatMap((name) =>
    descendantsOf(root, name),
  )) {
    const list = attributeOf(rule, 'sqref') ?? childOf(rule, 'sqref')?.textContent ?? '';
    const areas = list.split(/\s+/).flatMap((name) => areaOf(name) ?? []);
    const kept = areas.filter((area) => move.area(area));
    if (kept.length === 0) continue;

    const firstKept = Math.min(...kept.map(({ top }) => (move.isGone(top) ? move.at - move.count : top)));
    const isWholeColumn = areas.some(({ top, bottom }) => top === 1 && bottom === MAX_ROWS);
    const down =
      firstKept -
      Math.min(...areas.map(({ top }) => top)) -
      (isWholeColumn && move.at === 1 ? Math.max(move.count, 0) : 0);
    const right = Math.min(...kept.map(({ left }) => left)) - Math.min(...areas.map(({ left }) => left));
    if (down > 0 || right > 0) rewriteWithin(rule, (formula) => copiedFormula(formula, down, right));
  }
}

/** Pictures, charts and controls keep their size, and move with their first row. Anchors count rows from 0. */
function moveAnchors(root: Element, move: Move): void {
  for (const from of descendantsOf(root, 'from')) {
    const anchor = from.parentNode as Element;
    const top = Number(childOf(from, 'row')?.textContent) + 1;
    if (attributeOf(anchor, 'editAs') === 'absolute') continue;

    for (const row of [childOf(from, 'row'), childOf(anchor, 'to', 'row')])
      if (row) row.textContent = String(Number(row.textContent) + move.row(top) - top);
  }
}

function moveOldShapes(markup: string, move: Move): string {
  return markup.replace(/<(\w+):shape\s[^>]*(?<!\/)>.*?<\/\1:shape>/gs, (shape) => {
    const noted = /:Row>\s*(\d+)/.exec(shape)?.[1];
    const anchor = /:Anchor>([^<]+)/.exec(shape)?.[1]?.split(',').map(Number) ?? [];
    const row = Number(noted ?? anchor[2] ?? 0) + 1;
    if (noted && move.isGone(row)) return '';

    const down = move.row(row) - row;
    if (down === 0) return shape;

    const moved = anchor.map((value, index) =>
      index === 2 || index === 6 ? Math.max(0, value + down) : value,
    );
    return shape
      .replace(/:Row>\s*\d+/, `:Row>${row - 1 + down}`)
      .replace(/:Anchor>[^<]+/, `:Anchor>${moved.join(', ')}`);
  });
}

/** A page break's id is the row above it. */
function moveBreaks({ root }: Grid, move: Move): void {
  const list = childOf(root, 'rowBreaks');
  if (!list) return;

  for (const each of childrenOf(list)) {
    const below = Number(attributeOf(each, 'id')) + 1;
    if (move.isGone(below - 1)) list.removeChild(each);
    else setAttributes(each, { id: move.row(below) - 1 });
  }
  const manual = childrenOf(list).filter((each) => each.hasAttribute('man'));
  setAttributes(list, { count: childrenOf(list).length, manualBreakCount: manual.length });
}
