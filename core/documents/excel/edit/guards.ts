import { DocumentError } from '../../document-error';
import { attributeOf, childOf, childrenOf } from '../../office/xml';
import { areaName, areaOf, cellName, MAX_COLUMNS, type Area } from '../formula';
import { isOn } from '../stream-xml';
import { placeName, type Book, type Place } from './book';
import type { Input } from './changes';
import { partsOf } from './elements';
import { contains, overlaps, type Grid } from './grid';

function isProtected({ root }: Grid): boolean {
  return isOn(attributeOf(childOf(root, 'sheetProtection'), 'sheet'));
}

export function refuseProtected(grid: Grid): void {
  if (isProtected(grid))
    throw new DocumentError(
      `The sheet "${grid.sheet.name}" is protected. Ask the user to unprotect it (Review, Unprotect Sheet), or use another sheet.`,
    );
}

/** A protected form still lets its unlocked cells be filled in. */
export function refuseLocked(book: Book, grid: Grid, styles: Iterable<number>): void {
  if (isProtected(grid) && [...styles].some((style) => book.styles.isLocked(style))) refuseProtected(grid);
}

function areasOf(refs: (string | undefined)[]): Area[] {
  return refs.flatMap((ref) => areaOf(ref ?? '') ?? []);
}

export function mergedAreas({ root }: Grid): Area[] {
  return areasOf(childrenOf(childOf(root, 'mergeCells')).map((each) => attributeOf(each, 'ref')));
}

function refusePivots({ file }: Book, grid: Grid, isHit: (area: Area) => boolean): void {
  const locations = partsOf(file, grid.sheet.part, 'pivotTable').map((part) =>
    childOf(file.xml(part), 'location'),
  );
  const area = areasOf(locations.map((each) => attributeOf(each, 'ref'))).find(isHit);
  if (area)
    throw new DocumentError(
      `${placeName({ grid, area })} is a pivot table, which Excel fills in. Change its source data, or use other cells.`,
    );
}

function refuseArrays(grid: Grid, isSplit: (area: Area) => boolean): void {
  grid.each(({ formula }) => {
    if (formula?.area && isSplit(formula.area))
      throw new DocumentError(
        `${placeName({ grid, area: formula.area })} is filled by one array formula, so a part of it cannot change. Clear all of it first, or use other cells.`,
      );
  });
}

/** `inputAt` gives what a cell is to hold: `null` for nothing, and `undefined` if it stays. */
export function refuseWriting(
  book: Book,
  { grid, area }: Place,
  inputAt: (row: number, column: number) => Input | undefined,
): void {
  refusePivots(book, grid, (pivot) => overlaps(pivot, area));
  refuseArrays(grid, (array) => overlaps(array, area) && !contains(area, array));

  for (const merged of mergedAreas(grid).filter((each) => overlaps(each, area)))
    for (let row = Math.max(merged.top, area.top); row <= Math.min(merged.bottom, area.bottom); row++)
      for (let column = merged.left; column <= merged.right; column++)
        if ((row > merged.top || column > merged.left) && (inputAt(row, column) ?? '') !== '')
          throw new DocumentError(
            `${cellName({ row, column })} is hidden in the merged cells ${areaName(merged)}. Write to their first cell.`,
          );

  for (const { name, area: whole, body, columns } of book.tables(grid)) {
    if (body.bottom < whole.bottom && overlaps(area, { ...whole, top: whole.bottom }))
      throw new DocumentError(
        `Row ${whole.bottom} holds the totals of the table ${name}, which Excel manages. Put the formula outside the table.`,
      );

    for (const [index, header] of body.top > whole.top ? columns.entries() : []) {
      const input = inputAt(whole.top, whole.left + index);
      if (input !== undefined && input !== header && input !== `'${header}`)
        throw new DocumentError(
          `${cellName({ row: whole.top, column: whole.left + index })} is a header of the table ${name}, by which formulas refer to its column. Leave it as "${header}", and ask the user to rename it in Excel.`,
        );
    }
  }
}

/** `count` is negative for rows that are deleted. */
export function refuseMoving(book: Book, grid: Grid, at: number, count: number): void {
  const gone = { top: at, bottom: at - count - 1, left: 1, right: MAX_COLUMNS };
  const isHit = (area: Area): boolean =>
    count > 0 ? area.top < at && at <= area.bottom : overlaps(area, gone);

  refuseProtected(grid);
  refusePivots(book, grid, isHit);
  refuseArrays(grid, (area) => isHit(area) && !contains(gone, area));
  grid.each(({ formula }) => {
    if (formula?.attributes.includes('dataTable'))
      throw new DocumentError(
        'The sheet has a what-if data table, so its rows cannot move. Append rows instead.',
      );
  });

  for (const { name, area, body } of count < 0 ? book.tables(grid) : [])
    if (overlaps(area, gone) && (gone.top < body.top || gone.bottom > body.bottom || contains(gone, body)))
      throw new DocumentError(
        `The table ${name} must keep its header, its totals and one row. Delete only some of rows ${body.top} to ${body.bottom}, and clear the rest.`,
      );
}
