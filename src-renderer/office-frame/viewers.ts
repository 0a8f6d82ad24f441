import { chartEx } from '@silurus/ooxml/chart-ex';
import { DocxScrollViewer } from '@silurus/ooxml/docx';
import { PptxScrollViewer } from '@silurus/ooxml/pptx';
import { XlsxViewer, type XlsxRangeSelectionContext } from '@silurus/ooxml/xlsx';
import { math } from './equations';
import type { OfficeKind, Report, Selected } from './messages';

interface Shown {
  viewer: Pick<XlsxViewer, 'load' | 'getScale' | 'setScale'>;
  go: (index: number) => void;
  count: () => number;
}

type Tell = (report: Report) => void;

const PAGES = { enableTextSelection: true, gap: 12, pageShadow: '0 0 0 1px var(--line)' };

/** A quoted range keeps its empty cells, up to this many in a row. */
const MAX_EMPTY_CELLS = 50;

// oxlint-disable-next-line typescript/explicit-function-return-type -- each viewer has its own type for these
function shared(wasmUrl: string, tell: Tell) {
  const onError = (): void => tell({ type: 'partial' });
  return { wasmUrl, chartEx, math, enableHyperlinks: false, onError, onPartFailure: onError };
}

export const VIEWERS: Record<OfficeKind, (holder: HTMLElement, wasmUrl: string, tell: Tell) => Shown> = {
  docx(holder, wasmUrl, tell) {
    const viewer = new DocxScrollViewer(holder, {
      ...shared(wasmUrl, tell),
      ...PAGES,
      progressiveLayout: true,
      showTrackedChanges: true,
      onVisiblePageChange: (index, count) => tell({ type: 'at', index, count }),
      onSelectionContextChange: (context) =>
        tell({
          type: 'selected',
          selected: context?.kind === 'text' ? onPages(context, context.pageIndexes) : undefined,
        }),
    });
    return { viewer, go: (index) => viewer.scrollToPage(index), count: () => viewer.pageCount };
  },

  pptx(holder, wasmUrl, tell) {
    const viewer = new PptxScrollViewer(holder, {
      ...shared(wasmUrl, tell),
      ...PAGES,
      onVisibleSlideChange: (index, count) => tell({ type: 'at', index, count }),
      onSelectionContextChange: (context) =>
        tell({
          type: 'selected',
          selected: context?.kind === 'text' ? onPages(context, context.slideIndexes) : undefined,
        }),
    });
    return { viewer, go: (index) => viewer.scrollToSlide(index), count: () => viewer.slideCount };
  },

  xlsx(holder, wasmUrl, tell) {
    const viewer = new XlsxViewer(holder, {
      ...shared(wasmUrl, tell),
      showZoomSlider: false,
      hiddenSheetMode: 'dim',
      onSheetChange: (index, count) => tell({ type: 'at', index, count }),
      onSelectionContextChange: (context) =>
        tell({ type: 'selected', selected: context?.kind === 'range' ? inCells(context) : undefined }),
    });
    return { viewer, go: (index) => void viewer.goToSheet(index), count: () => viewer.sheetCount };
  },
};

function onPages(
  { text, truncated }: { text: string; truncated: boolean },
  indexes: readonly number[],
): Selected {
  return { text, from: `${Math.min(...indexes) + 1}`, to: `${Math.max(...indexes) + 1}`, isCut: truncated };
}

/** The smallest block that holds every selected value, with tabs between its cells. */
function inCells({ cells, sheetName, truncated }: XlsxRangeSelectionContext): Selected | undefined {
  const filled = cells.filter(({ displayText }) => displayText !== '');
  if (filled.length === 0) return undefined;

  const [rows, columns] = [
    filled.map(({ address }) => address.row),
    filled.map(({ address }) => address.col),
  ];
  const [top, left] = [Math.min(...rows), Math.min(...columns)];
  let [row, column, text] = [top, left, ''];

  for (const { address, displayText } of filled.sort(
    (a, b) => a.address.row - b.address.row || a.address.col - b.address.col,
  )) {
    if (address.row > row) column = left;
    text += '\n'.repeat(Math.min(address.row - row, MAX_EMPTY_CELLS));
    text +=
      '\t'.repeat(Math.min(address.col - column, MAX_EMPTY_CELLS)) + displayText.replace(/[\t\n\r]+/g, ' ');
    [row, column] = [address.row, address.col];
  }

  const to = `${lettersOf(Math.max(...columns))}${row}`;
  return { text, from: `${lettersOf(left)}${top}`, to, sheet: sheetName, isCut: truncated };
}

function lettersOf(column: number): string {
  return column > 0
    ? lettersOf(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26))
    : '';
}
