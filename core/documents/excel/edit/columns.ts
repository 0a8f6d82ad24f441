import { attributeOf, childOf, childrenOf, type Element } from '../../office/xml';
import { addChild, ensureChild, setAttributes } from './elements';
import { takeAttributes, type Grid } from './grid';

const DEFAULT_WIDTH = 9.14;

function spanOf(element: Element): [number, number] {
  return [Number(attributeOf(element, 'min')), Number(attributeOf(element, 'max'))];
}

export function columnAt({ root }: Grid, column: number): Element | undefined {
  return childrenOf(childOf(root, 'cols')).find(
    (each) => spanOf(each)[0] <= column && column <= spanOf(each)[1],
  );
}

export function widthOf(grid: Grid, column: number): number {
  const usual = attributeOf(childOf(grid.root, 'sheetFormatPr'), 'defaultColWidth');
  return Number(attributeOf(columnAt(grid, column), 'width') ?? usual ?? DEFAULT_WIDTH);
}

/** The style that a cell shows while the file has no such cell. */
export function emptyStyle(grid: Grid, row: number, column: number): number {
  const [{ s }] = takeAttributes(grid.rows[row]?.attributes, ['s']);
  return Number(s ?? attributeOf(columnAt(grid, column), 'style') ?? 0);
}

/** Entries may not overlap, so one that spans several columns is split first. */
export function setColumn(grid: Grid, column: number, attributes: Record<string, number>): void {
  const width = widthOf(grid, column);
  const list = ensureChild(grid.root, 'cols');
  const next = childrenOf(list).find((each) => spanOf(each)[0] > column) ?? null;
  const entry = columnAt(grid, column) ?? addChild(list, 'col', { min: column, max: column, width });
  const [min, max] = spanOf(entry);

  const copy = (): Element => entry.cloneNode(true) as Element;
  if (min < column) list.insertBefore(setAttributes(copy(), { max: column - 1 }), next);
  list.insertBefore(entry, next);
  if (max > column) list.insertBefore(setAttributes(copy(), { min: column + 1 }), next);
  setAttributes(entry, { min: column, max: column, ...attributes });
}
