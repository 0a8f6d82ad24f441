import { isValidFormat } from 'numfmt';
import { DocumentError } from '../../document-error';
import { attributeOf, childOf } from '../../office/xml';
import { cellName, MAX_COLUMNS, MAX_ROWS } from '../formula';
import type { Book } from './book';
import type { ChangeOf } from './changes';
import { emptyStyle, setColumn } from './columns';
import { addChild, ensureChild, removeChildren, setAttributes } from './elements';
import { takeAttributes, type Grid } from './grid';
import { refuseProtected } from './guards';
import type { Look } from './styles';
import { putCell, refuseLarge } from './write-cells';

interface Frozen {
  rows: number;
  columns: number;
}

export function formatCells(book: Book, change: ChangeOf<'format'>): void {
  const { action: _, sheet, range, border, width, ...look } = change;
  const { grid, area } = book.place({ sheet, range });
  refuseProtected(grid);
  if (look.number_format && !isValidFormat(look.number_format))
    throw new DocumentError(
      `"${look.number_format}" is not a number format. Put its words in double quotes.`,
    );

  // Whole columns and rows keep their style in one place, and only the cells that exist need their own.
  const isColumns = area.top === 1 && area.bottom === MAX_ROWS;
  const isRows = area.left === 1 && area.right === MAX_COLUMNS;
  const used = grid.rows.reduce((most, { cells }) => Math.max(most, cells.length - 1), 1);
  const { top, left } = area;
  const [bottom, right] = [isColumns ? grid.lastRow : area.bottom, isRows ? used : area.right];

  if (width)
    for (let column = left; column <= right; column++) setColumn(grid, column, { width, customWidth: 1 });
  if (!border && Object.values(look).every((each) => each === undefined)) {
    if (width) return;
    throw new DocumentError('Name a format to set, such as bold or number_format.');
  }
  refuseLarge({ top, left, bottom, right });

  const restyle = (style: number, row: number, column: number): number => {
    const edges = {
      left: column === left,
      right: column === right,
      top: row === top,
      bottom: row === bottom,
    };
    return book.styles.with(style, { ...look, sides: border && sidesOf(border, edges) });
  };

  for (let column = left; column <= right; column++) {
    const columnStyle = emptyStyle(grid, 0, column);
    for (let row = top; row <= (isColumns ? grid.rows.length - 1 : bottom); row++) {
      const cell = grid.cell(row, column);
      if (cell) cell.style = restyle(cell.style, row, column);
      else if (row <= bottom) {
        const own = grid.rows[row]?.attributes ? emptyStyle(grid, row, column) : columnStyle;
        putCell(grid, row, column, { style: restyle(own, row, column), value: null, isChanged: false });
      }
    }
    if (isColumns) setColumn(grid, column, { style: book.styles.with(columnStyle, look) });
  }

  for (let number = top; isRows && !isColumns && number <= bottom; number++) {
    const row = (grid.rows[number] ??= { attributes: '', cells: [] });
    const [{ s }, others] = takeAttributes(row.attributes, ['s', 'customFormat']);
    row.attributes = `${others} s="${book.styles.with(Number(s ?? 0), look)}" customFormat="1"`;
  }
  grid.isChanged = true;
}

function sidesOf(
  border: NonNullable<ChangeOf<'format'>['border']>,
  edges: Record<string, boolean>,
): Look['sides'] {
  const isEverywhere = border === 'all' || border === 'none';
  const sides = Object.keys(edges).filter(
    (side) => isEverywhere || (edges[side] && [side, 'outline'].includes(border)),
  );
  return Object.fromEntries(sides.map((side) => [side, border !== 'none']));
}

export function frozenOf({ root }: Grid): Frozen {
  const pane = childOf(root, 'sheetViews', 'sheetView', 'pane');
  const split = (name: string): number =>
    attributeOf(pane, 'state')?.startsWith('frozen') ? Number(attributeOf(pane, name) ?? 0) : 0;
  return { rows: split('ySplit'), columns: split('xSplit') };
}

export function freeze({ root }: Grid, { rows = 0, columns = 0 }: Partial<Frozen>): void {
  const views = ensureChild(root, 'sheetViews');
  const view = childOf(views, 'sheetView') ?? addChild(views, 'sheetView', { workbookViewId: 0 });
  removeChildren(view, 'pane', 'selection');
  view.removeAttribute('topLeftCell');
  if (rows + columns === 0) return;

  setAttributes(
    addChild(view, 'pane', { ...(columns > 0 && { xSplit: columns }), ...(rows > 0 && { ySplit: rows }) }),
    {
      topLeftCell: cellName({ row: rows + 1, column: columns + 1 }),
      activePane: (rows > 0 ? 'bottom' : 'top') + (columns > 0 ? 'Right' : 'Left'),
      state: 'frozen',
    },
  );
}
