import { DocumentError } from '../document-error';
import { areaOf, MAX_COLUMNS, MAX_ROWS, quoteSheet, unquoteSheet, type Area } from './formula';
import { sheetNamed, type Sheet, type Workbook } from './workbook';

export const WHOLE_SHEET: Area = { top: 1, left: 1, bottom: MAX_ROWS, right: MAX_COLUMNS };

export interface Selection {
  sheet: Sheet;
  area: Area;
}

/** What a range means: a sheet, `Sheet!A1:D50` or a defined name. With one sheet of cells, its name can be left out. */
export function select(workbook: Workbook, range = ''): Selection {
  const whole = sheetNamed(workbook, range) ?? sheetNamed(workbook, unquoteSheet(range));
  if (whole) return { sheet: whole, area: WHOLE_SHEET };

  const text =
    workbook.names.find(({ name }) => name.toLowerCase() === range.toLowerCase())?.formula ?? range;
  const mark = text.lastIndexOf('!');
  const cells = text.slice(mark + 1).trim();
  const area = cells ? areaOf(cells) : WHOLE_SHEET;

  const [only, another] = workbook.sheets.filter(({ kind, isHidden }) => kind === 'worksheet' && !isHidden);
  const unnamed = another ? undefined : only;
  const sheet = mark < 0 ? unnamed : sheetNamed(workbook, unquoteSheet(text.slice(0, mark)));
  if (sheet && area) return { sheet, area };

  const names = workbook.sheets.map(({ name }) => quoteSheet(name));
  throw new DocumentError(
    `${range ? `has no range ${range}` : 'has several sheets'}. As range, give a sheet (${names.join(', ')}), or cells such as ${names[0]}!A1:D50.`,
  );
}

export function overlaps(one: Area, other: Area): boolean {
  return (
    one.top <= other.bottom && other.top <= one.bottom && one.left <= other.right && other.left <= one.right
  );
}
