import type { Book } from '../edit/book';
import { cellArea, isFilled, type Cell, type Grid } from '../edit/grid';
import { MAX_COLUMNS, MAX_ROWS, type Address, type Area } from '../formula';
import { OF_PLACE } from './evaluate';
import { FUNCTIONS, shapeOf } from './functions';
import { Readers } from './readers';
import { nodesIn, Resolver } from './resolve';
import type { Node } from './syntax';
import { REF } from './values';

/** These find their cells only as they are calculated. */
const BLIND = /^(INDIRECT|OFFSET|CELL|GETPIVOTDATA)$/;

/** What these gave when the file was saved is out of date. */
const OF_CLOCK = /^(TODAY|NOW)$/;

export interface Located extends Address {
  grid: Grid;
  cell: Cell;
  node: Node;
  /** For a formula that gives several values, the cells that it fills or may come to fill. */
  fills?: Area;
  isAffected?: boolean;
}

/** All the formulas of a workbook, with those marked whose value the changes may have altered. */
export function formulasOf(book: Book): Located[] {
  const resolver = new Resolver(book);
  const names = new Set(book.workbook.names.map(({ name }) => name.toUpperCase()));
  const readers = new Readers<Located>();
  const [formulas, affected, blind]: [Located[], Located[], Located[]] = [[], [], []];

  const dated: Located[] = [];

  const affect = (formula: Located): void => {
    if (!formula.isAffected) affected.push(formula);
    formula.isAffected = true;
  };

  for (const grid of book.grids.filter(({ sheet }) => sheet.kind === 'worksheet'))
    grid.each((cell, row, column) => {
      if (!cell.formula) return;
      const formula: Located = {
        grid,
        row,
        column,
        cell,
        node: resolver.parse(cell.formula.text, { grid, row, column }),
      };
      formula.fills = filledBy(formula);
      formulas.push(formula);

      for (const node of nodesIn(formula.node)) {
        const name = node.kind === 'call' ? node.name : '';
        const isOfPlace =
          OF_PLACE.test(name) || name === 'sheets' || (node.kind === 'constant' && node.value === REF);
        // SUMIF stretches a range to sum that is smaller than the range that it tests.
        const isBlind =
          BLIND.test(name) ||
          names.has(name) ||
          (node.kind === 'unknown' && node.isBlind) ||
          isStretched(node);

        if (node.kind === 'cells') readers.add(node, formula);
        if (isBlind) blind.push(formula);
        if (OF_CLOCK.test(name)) dated.push(formula);
        if (cell.isChanged || (isOfPlace && book.hasMovedRows)) affect(formula);
      }
    });

  let isAnyChanged = false;
  const spread = (grid: Grid, area: Area): void => {
    isAnyChanged = true;
    readers.take({ grid, area }, affect);
  };

  for (const grid of book.grids.filter(({ isChanged }) => isChanged))
    grid.rows.forEach(({ isChanged, cells }, row) => {
      if (isChanged) spread(grid, { top: row, bottom: row, left: 1, right: MAX_COLUMNS });
      else cells.forEach((cell, column) => cell.isChanged && spread(grid, cellArea(row, column)));
    });

  if (isAnyChanged) blind.forEach(affect);
  if (affected.length > 0) dated.forEach(affect);
  for (const { grid, row, column, fills } of affected) spread(grid, fills ?? cellArea(row, column));
  return formulas;
}

function isStretched(node: Node): boolean {
  if (node.kind !== 'call' || !/^(SUM|AVERAGE)IF$/.test(node.name)) return false;
  const [tested, , summed] = node.given.map((each) =>
    each.kind === 'cells'
      ? `${each.area.bottom - each.area.top},${each.area.right - each.area.left}`
      : undefined,
  );
  return summed !== undefined && summed !== tested;
}

function filledBy({ grid, cell, node }: Located): Area | undefined {
  const area = cell.formula?.area;
  if (!area) return undefined;

  const isSeveral = area.top < area.bottom || area.left < area.right;
  if (!/\bcm=/.test(cell.attributes)) return isSeveral ? area : undefined;

  const isKnown = nodesIn(node).every((each) => each.kind !== 'call' || FUNCTIONS.has(each.name));
  if (!isSeveral && isKnown && !shapeOf(node).isMany) return undefined;

  // It spills as far as it needs, but not over a cell that holds something.
  const { top, left } = area;
  let below = area.bottom + 1;
  while (below < grid.rows.length && !isFilled(grid.cell(below, left))) below++;
  const beside =
    grid.rows[top]?.cells.findIndex((each, column) => column > area.right && isFilled(each)) ?? -1;
  return {
    top,
    left,
    bottom: below < grid.rows.length ? below - 1 : MAX_ROWS,
    right: beside < 0 ? MAX_COLUMNS : beside - 1,
  };
}
