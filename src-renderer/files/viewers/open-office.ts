import type { OfficeKind, Opening, Order, Report } from '../../office-frame/messages';
import { endingOf, type ShownFile } from '../viewer-table';
import { readRange } from './read-range';

const PARSERS = import.meta.glob<string>(
  '../../../node_modules/@silurus/ooxml/dist/{docx,xlsx,pptx}_parser_bg.wasm',
  {
    query: '?url&no-inline',
    import: 'default',
    eager: true,
    exhaustive: true,
  },
);

/** The frame's variables, and the window's that they take their values from. */
const COLOURS = {
  line: 'line',
  'ooxml-xlsx-chrome-background': 'panel',
  'ooxml-xlsx-chrome-surface': 'surface',
  'ooxml-xlsx-chrome-surface-muted': 'inset',
  'ooxml-xlsx-chrome-border': 'line-strong',
  'ooxml-xlsx-chrome-text': 'text',
  'ooxml-xlsx-chrome-text-muted': 'muted',
  'ooxml-xlsx-chrome-accent': 'accent',
  'ooxml-xlsx-chrome-selection-background': 'accent-soft',
};

export function kindOf(name: string): OfficeKind {
  return ({ d: 'docx', x: 'xlsx' } as const)[endingOf(name).charAt(0)] ?? 'pptx';
}

export interface OfficeFrame {
  /** Fails if the file or the viewer cannot be loaded. */
  sent: Promise<void>;
  send: (order: Order) => void;
  close: () => void;
}

/**
 * Draws a document in a sandboxed frame, which has no origin and a policy with no network. Only the document around a frame
 * can stop its navigation, so it lies in an empty frame of ours, which forbids that before the document is handed over.
 */
export function openOffice(
  parent: HTMLElement,
  file: ShownFile,
  index: number,
  onReport: (report: Report) => void,
): OfficeFrame {
  const kind = kindOf(file.name);
  const { port1: port, port2: theirs } = new MessageChannel();
  const send = (order: Order): void => port.postMessage(order);
  port.addEventListener('message', ({ data }: MessageEvent<Report>) => onReport(data));
  port.start();

  const theme = new MutationObserver(() => send({ type: 'style', style: frameStyle() }));
  theme.observe(document.documentElement, { attributeFilter: ['data-theme'] });

  const holder = Object.assign(document.createElement('iframe'), {
    title: file.name,
    srcdoc: '<!doctype html>',
  });
  const sent = Promise.all([frameIn(parent, holder), readRange(file), parserOf(kind)]).then(
    ([frame, bytes, parser]) => {
      const opening: Opening = {
        kind,
        document: bytes.buffer as ArrayBuffer,
        parser,
        index,
        style: frameStyle(),
      };
      frame?.postMessage(opening, '*', [theirs, opening.document, parser]);
    },
  );

  const close = (): void => {
    theme.disconnect();
    port.close();
    holder.remove();
  };
  return { sent, send, close };
}

async function frameIn(parent: HTMLElement, holder: HTMLIFrameElement): Promise<Window | null> {
  await loaded(parent, holder);
  const inner = holder.contentDocument;
  if (!inner) return null;

  const frame = Object.assign(inner.createElement('iframe'), { title: holder.title });
  frame.setAttribute('sandbox', 'allow-scripts');
  frame.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; border: 0';
  frame.src = new URL('office-frame.html', location.href).href;
  await loaded(inner.body, frame);

  const policy = { httpEquiv: 'Content-Security-Policy', content: "frame-src 'none'" };
  inner.head.append(Object.assign(inner.createElement('meta'), policy));
  return frame.contentWindow;
}

function loaded(parent: HTMLElement, frame: HTMLIFrameElement): Promise<unknown> {
  return new Promise((resolve) => {
    frame.addEventListener('load', resolve, { once: true });
    parent.append(frame);
  });
}

async function parserOf(kind: OfficeKind): Promise<ArrayBuffer> {
  const [, url = ''] = Object.entries(PARSERS).find(([path]) => path.includes(`/${kind}_`)) ?? [];
  return (await fetch(url)).arrayBuffer();
}

function frameStyle(): string {
  const own = getComputedStyle(document.documentElement);
  return [
    ...Object.entries(COLOURS).map(([name, token]) => `--${name}: ${own.getPropertyValue(`--${token}`)}`),
    `background: ${own.getPropertyValue('--inset')}`,
    `font-family: ${own.getPropertyValue('--font')}`,
    `color-scheme: ${own.colorScheme}`,
  ].join('; ');
}
