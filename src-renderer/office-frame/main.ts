import { drawPage } from './draw-page';
import type { Opening, Order, Report } from './messages';
import { VIEWERS } from './viewers';

/** In an opaque origin a module worker does not start from a blob. Refusing that makes the library use a `data:` address. */
globalThis.Worker = class extends Worker {
  constructor(address: string | URL, options?: WorkerOptions) {
    if (String(address).startsWith('blob:')) throw new Error('A worker needs a data: address here');
    super(address, options);
  }
};

function addressOf(parser: ArrayBuffer): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.readAsDataURL(new Blob([parser], { type: 'application/wasm' }));
  });
}

async function show(opening: Opening, port: MessagePort): Promise<void> {
  const report = (message: Report): void => port.postMessage(message);
  const root = document.documentElement;
  const holder = document.body.appendChild(document.createElement('main'));
  holder.style.cssText = 'position: fixed; inset: 0';
  root.style.cssText = opening.style;

  try {
    const { viewer, go, count } = VIEWERS[opening.kind](holder, await addressOf(opening.parser), report);
    await viewer.load(opening.document);
    if (opening.index > 0) go(Math.min(opening.index, count() - 1));

    port.addEventListener('message', ({ data: order }: MessageEvent<Order>) => {
      if (order.type === 'go') go(order.index);
      if (order.type === 'style') root.style.cssText = order.style;
      if (order.type === 'zoom') viewer.setScale(order.factor * viewer.getScale());
    });
    port.start();
    report({ type: 'shown' });
  } catch {
    report({ type: 'failed' });
  }
}

// Only the engine opens this page outside a frame.
if (top === self) Object.assign(globalThis, { drawPage });

addEventListener('message', ({ source, data, ports: [port] }: MessageEvent<Opening>) => {
  if (port && source === top && top !== self && !document.querySelector('main')) void show(data, port);
});
