import { DocumentError } from '../document-error';
import type { DrawingOrder } from '../drawing';
import type { Part } from '../format-module';
import { cellName, quoteSheet } from './formula';
import { select, WHOLE_SHEET } from './selection';
import { openWorkbook } from './workbook';

interface SheetView extends Pick<DrawingOrder, 'index' | 'corner'> {
  /** Such as `Costs!A1`. */
  start: string;
}

/** Where a picture of a workbook starts: at `range`, on the sheet numbered `page`, or on the first that is not hidden. */
export async function sheetView(bytes: Buffer, { range, page }: Part): Promise<SheetView> {
  const workbook = await openWorkbook(bytes);
  const { sheets } = workbook;
  const usual = page ? sheets[page - 1] : (sheets.find(({ isHidden }) => !isHidden) ?? sheets[0]);

  const { sheet, area } = range ? select(workbook, range) : { sheet: usual, area: WHOLE_SHEET };
  if (!sheet) throw new DocumentError(`ends at sheet ${sheets.length}. Name a sheet in range.`);

  return {
    index: sheets.indexOf(sheet),
    corner: { row: area.top, col: area.left },
    start: `${quoteSheet(sheet.name)}!${cellName({ row: area.top, column: area.left })}`,
  };
}
