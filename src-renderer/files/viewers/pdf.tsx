import './pdf.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { observer } from 'mobx-react-lite';
import { TextLayer, type PDFDocumentProxy, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react';
import { CommandError } from '../../../core/mirror/client';
import { formatBytes, t } from '../../app/language';
import { problemOf } from '../../app/use-action';
import { Placeholder } from '../../controls/placeholder';
import { useWidth } from '../use-width';
import type { ViewerProps } from '../viewer-table';
import { openPdf } from './open-pdf';
import { useSelection } from './use-selection';
import { Foot, Pager, placeOf, Unshown, Zoom } from './viewer-controls';

const MARGIN = 12;

/** Between pages, as a share of their width, so that the whole document scales alike. */
const GAP = 0.025;

/** Safari draws nothing on a larger canvas. */
const MAX_CANVAS_PIXELS = 16_000_000;

/** While the pane is being resized, a page is only stretched. */
const REDRAW_DELAY_MS = 80;

interface Opened {
  pdf: PDFDocumentProxy;
  /** The first page's height over its width, which stands for the others' until they are loaded. */
  shape: number;
}

export const PdfViewer = observer(function PdfViewer(props: ViewerProps): ReactElement {
  const { file } = props;
  const [loaded, setLoaded] = useState<Opened | { error: unknown }>();
  const open = useEffectEvent((fail: (error: unknown) => void) => openPdf(file, fail));

  useEffect(() => {
    let isCurrent = true;
    const fail = (error: unknown): void => {
      if (isCurrent) setLoaded({ error });
    };
    const { opened, close } = open(fail);

    opened
      .then(async (pdf) => ({ pdf, shape: shapeOf(await pdf.getPage(1)) }))
      .then((ready) => isCurrent && setLoaded(ready), fail);
    return () => {
      isCurrent = false;
      close();
    };
  }, [file.stamp]);

  if (file.size === 0) return <Unshown file={file} why="viewer.noRows" />;
  if (!loaded) return <Placeholder view={{}} />;
  if ('pdf' in loaded) return <Pages {...props} {...loaded} />;

  const { error } = loaded;
  if (error instanceof CommandError) return <Placeholder view={{ failure: problemOf(error) }} />;
  const isLocked = error instanceof Error && error.name === 'PasswordException';
  return <Unshown file={file} why={isLocked ? 'viewer.locked' : 'viewer.damaged'} />;
});

const Pages = observer(function Pages({ file, onSelect, pdf, shape }: ViewerProps & Opened): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const [shapes, setShapes] = useState<Record<number, number>>({});
  const width = Math.max(0, Math.floor((useWidth(scroller) - 2 * MARGIN) * zoom));

  const gap = width * GAP;
  const list = useVirtualizer({
    count: pdf.numPages,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (width || 400) * (shapes[index] ?? shape) + gap,
    paddingStart: gap,
    scrollPaddingStart: gap,
    overscan: 1,
  });
  useEffect(() => list.measure(), [list, width, shapes, shape]);

  // The reader stays at the same place in the document when its pages change size.
  const scale = useRef(width);
  useEffect(() => {
    const [element, factor] = [scroller.current, width / (scale.current || width)];
    const top = (list.scrollOffset ?? 0) * factor;
    scale.current = width;
    if (top > 0) requestAnimationFrame(() => element?.scrollTo({ top }));
  }, [list, width]);

  useSelection(scroller, onSelect, (range) => {
    const layers = [...(scroller.current?.querySelectorAll<HTMLElement>('[data-page]') ?? [])];
    const pages = layers
      .filter((each) => range.intersectsNode(each))
      .map(({ dataset }) => Number(dataset.page));
    return pages.length > 0 ? placeOf('page', Math.min(...pages), Math.max(...pages)) : undefined;
  });

  const items = width > 0 ? list.getVirtualItems() : [];
  const [offset, height] = [list.scrollOffset ?? 0, list.scrollRect?.height ?? 0];
  const isAtEnd = offset > 0 && offset + height >= list.getTotalSize() - 1;
  const current = isAtEnd
    ? pdf.numPages - 1
    : (items.find(({ end }) => end > offset + 4 * MARGIN)?.index ?? 0);

  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it can scroll */}
      <div ref={scroller} className="viewer-pdf" tabIndex={0}>
        <div style={{ width: width + 2 * MARGIN, height: list.getTotalSize() }}>
          {items.map(({ index, start, size }) => (
            <div
              key={index}
              className="pdf-page"
              style={{ top: start, left: MARGIN, width, height: size - gap }}
            >
              <Page
                pdf={pdf}
                number={index + 1}
                width={width}
                onShape={(own) =>
                  own !== (shapes[index] ?? shape) && setShapes((all) => ({ ...all, [index]: own }))
                }
              />
            </div>
          ))}
        </div>
      </div>
      <Foot facts={[formatBytes(file.size)]}>
        <Zoom factor={zoom} onZoom={setZoom} />
        <Pager
          label={t('viewer.page')}
          index={current}
          count={pdf.numPages}
          onGo={(index) => list.scrollToIndex(index, { align: 'start' })}
        />
      </Foot>
    </>
  );
});

interface PageProps {
  pdf: PDFDocumentProxy;
  number: number;
  width: number;
  onShape: (shape: number) => void;
}

const Page = observer(function Page({ pdf, number, width, onShape }: PageProps): ReactElement {
  const holder = useRef<HTMLDivElement>(null);
  const [hasFailed, setFailed] = useState(false);
  const tellShape = useEffectEvent(onShape);

  useEffect(() => {
    const stop = new AbortController();
    const draw = async (): Promise<void> => {
      const page = await pdf.getPage(number);
      stop.signal.throwIfAborted();
      tellShape(shapeOf(page));

      const layers = await drawPage(page, width, stop.signal);
      stop.signal.throwIfAborted();
      holder.current?.replaceChildren(...layers);
      setFailed(false);
    };

    // A document that has been replaced fails too, and its page stays until the new one's is drawn.
    const fail = (): void =>
      setFailed((earlier) => earlier || !(stop.signal.aborted || pdf.loadingTask.destroyed));
    const timer = setTimeout(() => void draw().catch(fail), holder.current?.firstChild ? REDRAW_DELAY_MS : 0);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [pdf, number, width]);

  return (
    <>
      <div ref={holder} />
      {hasFailed && <p>{t('viewer.badPage')}</p>}
    </>
  );
});

function shapeOf(page: PDFPageProxy): number {
  const { width, height } = page.getViewport({ scale: 1 });
  return height / width;
}

/** Gives its picture, and over that its text, which is invisible and can be selected. */
async function drawPage(page: PDFPageProxy, width: number, signal: AbortSignal): Promise<HTMLElement[]> {
  const scale = width / page.getViewport({ scale: 1 }).width;
  const viewport = page.getViewport({ scale });
  const density = Math.min(devicePixelRatio, Math.sqrt(MAX_CANVAS_PIXELS / (width * viewport.height)));
  const dense = page.getViewport({ scale: scale * density });

  const canvas = Object.assign(document.createElement('canvas'), {
    width: dense.width,
    height: dense.height,
  });
  const container = Object.assign(document.createElement('div'), { className: 'pdf-text' });
  container.dataset.page = String(page.pageNumber);
  container.style.setProperty('--total-scale-factor', String(scale * page.userUnit));

  const drawing = page.render({ canvas, viewport: dense });
  const text = new TextLayer({ textContentSource: page.streamTextContent(), container, viewport });
  signal.addEventListener('abort', () => {
    drawing.cancel();
    text.cancel();
    page.cleanup();
  });

  await Promise.all([drawing.promise, text.render()]);
  return [canvas, container];
}
