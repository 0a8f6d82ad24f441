import { chartEx } from '@silurus/ooxml/chart-ex';
import { DocxDocument } from '@silurus/ooxml/docx';
import { PptxPresentation } from '@silurus/ooxml/pptx';
import { XlsxWorkbook } from '@silurus/ooxml/xlsx';
import type { Drawing, DrawingOrder } from '../../core/view-models/types';
import { math } from './equations';

/** The longer side. Providers shrink a larger image. */
const PAGE_PIXELS = 1568;

const SHEET_SIZE = { width: PAGE_PIXELS, height: 980, dpr: 1 };
/** More than fit, also where some are narrow or hidden. */
const SHEET_CELLS = { rows: 500, cols: 100 };

interface Opened {
  file: { partFailures: readonly unknown[] };
  count: number;
  draw: (canvas: HTMLCanvasElement) => Promise<void>;
}

function fitted(width: number, height: number): { width: number; dpr: number } {
  return { width: Math.ceil(PAGE_PIXELS * Math.min(1, width / height)), dpr: 1 };
}

const OPENERS: Record<DrawingOrder['kind'], (bytes: ArrayBuffer, order: DrawingOrder) => Promise<Opened>> = {
  async docx(bytes, { parser, index }) {
    const file = await DocxDocument.load(bytes, { wasmUrl: parser, chartEx, math, showTrackedChanges: true });
    await file.waitUntilLayoutComplete();

    const draw: Opened['draw'] = (canvas) => {
      const { widthPt, heightPt } = file.pageSize(index);
      return file.renderPage(canvas, index, { ...fitted(widthPt, heightPt), showTrackedChanges: true });
    };
    return { file, count: file.pageCount, draw };
  },

  async pptx(bytes, { parser, index }) {
    const file = await PptxPresentation.load(bytes, { wasmUrl: parser, chartEx, math });
    const size = fitted(file.slideWidth, file.slideHeight);
    return { file, count: file.slideCount, draw: (canvas) => file.renderSlide(canvas, index, size) };
  },

  async xlsx(bytes, { parser, index, corner }) {
    const file = await XlsxWorkbook.load(bytes, { wasmUrl: parser, chartEx, math });
    const cells = { row: 1, col: 1, ...corner, ...SHEET_CELLS };
    return {
      file,
      count: file.sheetCount,
      draw: (canvas) => file.renderViewport(canvas, index, cells, SHEET_SIZE),
    };
  },
};

/** Draws one page, slide or sheet for the model. The engine calls it in a hidden window, which it then closes. */
export async function drawPage(order: DrawingOrder): Promise<Drawing> {
  const bytes = await (await fetch(`data:;base64,${order.document}`)).arrayBuffer();
  const { file, count, draw } = await OPENERS[order.kind](bytes, order);
  if (order.index >= count) return { count, isPartial: false };

  const canvas = document.createElement('canvas');
  await draw(canvas);
  return { count, png: canvas.toDataURL().split(',')[1], isPartial: file.partFailures.length > 0 };
}
