import { DocumentError } from '../../document-error';
import type { Written } from '../../format-module';
import { recalculate } from '../recalculate/recalculate';
import { appendRows, insertRows } from './add-rows';
import { Book } from './book';
import type { Change, SheetEdit } from './changes';
import { addSheetChart, refreshCharts } from './charts';
import { formatCells, freeze } from './formats';
import { moveRows } from './move-rows';
import { storeNewFormulas } from './new-formulas';
import { PivotWatch } from './pivots';
import { resultNotes } from './result-notes';
import { addSheet, renameSheet } from './sheets';
import { tidy } from './tidy';
import { clearCells, setCells } from './write-cells';

/** Applies all the changes in their order, or none. */
export async function editSheet({ file, changes }: SheetEdit): Promise<Written> {
  const book = file?.length ? await Book.open(file) : Book.blank();
  if (book.workbook.sheets.length === 0 && changes[0]?.action !== 'add_sheet')
    addSheet(book, { name: 'Sheet1' });
  const pivots = new PivotWatch(book);

  // The modules below give their reasons as whole sentences, which follow this.
  const explained = (step: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      throw new DocumentError(`was not ${file?.length ? 'changed' : 'written'}. ${step}${error.message}`);
    }
  };

  for (const [index, change] of changes.entries())
    explained(changes.length > 1 ? `Change ${index + 1} (${change.action}): ` : '', () =>
      apply(book, change),
    );
  explained('', () => storeNewFormulas(book));
  explained('', () => pivots.refuseNewHeaders());

  let results = recalculate(book);
  while (pivots.clearOutdated()) results = recalculate(book);
  tidy(book);
  refreshCharts(book);

  return { bytes: book.save(), notes: [...book.notes, ...pivots.notes(), ...resultNotes(book, results)] };
}

function apply(book: Book, change: Change): void {
  switch (change.action) {
    case 'set':
      return setCells(book, change);
    case 'clear':
      return clearCells(book, change);
    case 'format':
      return formatCells(book, change);
    case 'freeze':
      return freeze(book.grid(change.sheet), change);
    case 'append_rows':
      return appendRows(book, change);
    case 'insert_rows':
      return insertRows(book, change);
    case 'delete_rows':
      return moveRows(book, book.grid(change.sheet), change.row, -(change.count ?? 1));
    case 'add_sheet':
      return addSheet(book, change);
    case 'rename_sheet':
      return renameSheet(book, change);
    case 'add_chart':
      return addSheetChart(book, change);
  }
}
