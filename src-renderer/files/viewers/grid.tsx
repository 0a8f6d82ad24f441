/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/interactive-supports-focus -- a <table> cannot leave out the cells that are not in view, and the keys go to the grid */
import { useVirtualizer } from '@tanstack/react-virtual';
import {
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
} from 'react';
import { columnName } from '../../../core/documents/excel/formula';
import type { Table } from '../../../core/documents/tables/parse-table';
import { isTouch } from '../../app/appearance';
import type { ViewerProps } from '../viewer-table';
import { placeOf } from './viewer-controls';

const ROW_HEIGHT = 26;
const WIDTHS = { least: 64, most: 320, character: 7.5, padding: 20 };
const MEASURED_ROWS = 100;

/** More does not fit in a cell, or in the tip over it. */
const SHOWN_CHARACTERS = 1000;

const NUMBER = /^\s*[-+(]?\p{Sc}?\s?\d[\d.,\s]*[%)\p{Sc}]?\s*$/u;

type Cell = [row: number, column: number];

const MOVES: Record<string, Cell | undefined> = {
  ArrowDown: [1, 0],
  ArrowUp: [-1, 0],
  ArrowRight: [0, 1],
  ArrowLeft: [0, -1],
  PageDown: [15, 0],
  PageUp: [-15, 0],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

interface Props extends Pick<ViewerProps, 'onSelect'> {
  label: string;
  table: Table;
  hasHeader: boolean;
  /** The number of the table's first row. */
  firstRow: number;
}

/** A spreadsheet to look at. Dragging, Shift and a click on a heading select cells. */
export function Grid({ label, table, hasHeader, firstRow, onSelect }: Props): ReactElement {
  const { rows, columnCount } = table;
  const headerRow = hasHeader ? table.headerRow : -1;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const [selection, setSelection] = useState<{ anchor: Cell; head: Cell }>();

  const gutter = WIDTHS.padding + WIDTHS.character * String(firstRow + rows.length).length;
  const widths = useMemo(() => widthsOf(table, headerRow), [table, headerRow]);
  const getScrollElement = (): HTMLElement | null => scroller.current;
  // oxlint-disable-next-line react/incompatible-library -- the React compiler is not in use
  const down = useVirtualizer({
    getScrollElement,
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 6,
  });
  const across = useVirtualizer({
    getScrollElement,
    horizontal: true,
    count: columnCount,
    estimateSize: (column) => widths[column] ?? WIDTHS.least,
    paddingStart: gutter,
    scrollPaddingStart: gutter,
  });
  useEffect(() => across.measure(), [across, widths]);

  const [top, bottom] = spanOf(selection, 0);
  const [left, right] = spanOf(selection, 1);
  const selectedText = useMemo(() => {
    const textOf = (row: string[]): string => row.slice(left, right + 1).join('\t');
    return top < 0
      ? undefined
      : () =>
          rows
            .slice(top, bottom + 1)
            .map(textOf)
            .join('\n');
  }, [rows, top, bottom, left, right]);

  useEffect(() => {
    const [from, to] = [columnName(left + 1) + (top + firstRow), columnName(right + 1) + (bottom + firstRow)];
    onSelect(selectedText && (() => ({ text: selectedText(), place: placeOf('cell', from, to) })));
    return () => onSelect(undefined);
  }, [onSelect, selectedText, firstRow, top, bottom, left, right]);

  const select = (anchor: Cell, head: Cell, isExtended: boolean): void =>
    setSelection({ anchor: isExtended && selection ? selection.anchor : anchor, head });

  /** A finger cannot drag without scrolling, so a second tap extends a selection of one cell. */
  const pointer = (anchor: Cell, head = anchor): Record<string, (event: MouseEvent) => void> => ({
    onMouseDown: ({ shiftKey, button }) =>
      button === 0 && select(anchor, head, shiftKey || (isTouch.get() && top === bottom && left === right)),
    onMouseEnter: ({ buttons }) =>
      buttons === 1 && document.activeElement === scroller.current && select(anchor, head, true),
  });

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (event.key === 'a' && (event.ctrlKey || event.metaKey))
      select([0, 0], [rows.length - 1, columnCount - 1], false);
    else if (event.key === 'Escape' && selection) setSelection(undefined);
    else if (move) {
      const [row, column] = selection ? [selection.head[0] + move[0], selection.head[1] + move[1]] : [0, 0];
      const head: Cell = [
        Math.max(0, Math.min(rows.length - 1, row)),
        Math.max(0, Math.min(columnCount - 1, column)),
      ];
      select(head, head, event.shiftKey);
      down.scrollToIndex(head[0]);
      across.scrollToIndex(head[1]);
    } else return;
    event.preventDefault();
  };

  const [shownRows, columns] = [down.getVirtualItems(), across.getVirtualItems()];
  const [cursorRow, cursorColumn] = selection?.head ?? [];
  const showsCursor =
    shownRows.some(({ index }) => index === cursorRow) && columns.some(({ index }) => index === cursorColumn);
  const names = (down.scrollOffset ?? 0) > (headerRow + 0.5) * ROW_HEIGHT ? rows[headerRow] : undefined;
  const width = across.getTotalSize();

  return (
    <div
      ref={scroller}
      className="viewer-grid"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-readonly
      aria-multiselectable
      aria-rowcount={rows.length + 1}
      aria-colcount={columnCount + 1}
      aria-activedescendant={showsCursor ? cursorId : undefined}
      onKeyDown={onKeyDown}
      onCopy={(event) => {
        if (!selectedText) return;
        event.clipboardData.setData('text/plain', selectedText());
        event.preventDefault();
      }}
    >
      <div style={{ width, height: down.getTotalSize() }}>
        <div role="row" className="grid-head" aria-rowindex={1} style={{ height: ROW_HEIGHT }}>
          <span className="grid-number" aria-hidden style={{ width: gutter }} />
          {columns.map(({ index, start, size }) => (
            <span
              key={index}
              role="columnheader"
              aria-colindex={index + 2}
              style={{ left: start, width: size }}
              {...pointer([0, index], [rows.length - 1, index])}
            >
              {names?.[index] || columnName(index + 1)}
            </span>
          ))}
        </div>

        {shownRows.map(({ index: row, start: y }) => (
          <div
            key={row}
            role="row"
            aria-rowindex={row + 2}
            className={row <= headerRow ? `grid-${row < headerRow ? 'title' : 'header'}` : undefined}
            style={{ top: y, width, height: ROW_HEIGHT }}
          >
            <span
              role="rowheader"
              className="grid-number"
              style={{ width: gutter }}
              {...pointer([row, 0], [row, columnCount - 1])}
            >
              {row + firstRow}
            </span>
            {columns.map(({ index: column, start, size }) => {
              const text = rows[row]?.[column]?.slice(0, SHOWN_CHARACTERS) ?? '';
              return (
                <span
                  key={column}
                  id={row === cursorRow && column === cursorColumn ? cursorId : undefined}
                  role="gridcell"
                  aria-colindex={column + 2}
                  aria-selected={row >= top && row <= bottom && column >= left && column <= right}
                  className={NUMBER.test(text) ? 'is-number' : undefined}
                  title={widthOf(text) > size ? text : undefined}
                  style={{ left: start, width: size }}
                  {...pointer([row, column])}
                >
                  {text}
                </span>
              );
            })}
          </div>
        ))}
      </div>
    </div>
  );
}

function spanOf(selection: { anchor: Cell; head: Cell } | undefined, axis: 0 | 1): [number, number] {
  const ends = selection ? [selection.anchor[axis], selection.head[axis]] : [-1];
  return [Math.min(...ends), Math.max(...ends)];
}

/** Chinese characters are about twice as wide as Latin letters. */
function widthOf(text: string): number {
  return WIDTHS.padding + WIDTHS.character * (text.length + (text.match(/[\u2e80-\uffef]/g)?.length ?? 0));
}

function widthsOf({ rows }: Table, headerRow: number): number[] {
  const widths: number[] = [];

  for (const row of rows.slice(Math.max(0, headerRow), headerRow + MEASURED_ROWS)) {
    for (const [column, text] of row.entries())
      widths[column] = Math.min(
        WIDTHS.most,
        Math.max(widths[column] ?? WIDTHS.least, widthOf(text.slice(0, 50))),
      );
  }
  return widths;
}
