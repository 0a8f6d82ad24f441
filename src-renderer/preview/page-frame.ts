import { readMessage, type PageMessage } from './page-messages';

/** No popups, dialogs, downloads or navigation of the window. The origin that the page keeps is its own, never Cairn's. */
const SANDBOX = 'allow-scripts allow-same-origin allow-forms';

/** The old page stays until the new one has loaded, or for this long. */
const SWAP_MS = 600;

/** A frame that gets the focus this soon after a key has taken it, and was not given it. */
const TYPING_MS = 600;

export type FrameEvent = PageMessage | { type: 'loaded' };

/**
 * Holds a page, two frames deep. Only the policy of the document around a frame decides where that frame may go, and the
 * window's must admit any preview. So the page lies in an empty frame of ours, whose policy names one origin.
 */
export class PageFrame {
  private readonly holder = document.createElement('iframe');
  private readonly ready: Promise<Document>;
  private readonly closing = new AbortController();
  private page: HTMLIFrameElement | undefined;

  constructor(
    parent: HTMLElement,
    readonly origin: string,
    title: string,
    private readonly onEvent: (event: FrameEvent) => void,
  ) {
    if (new URL(origin).origin !== origin || origin === location.origin)
      throw new Error('A preview needs an origin of its own');

    this.holder.title = title;
    this.holder.srcdoc = '<!doctype html>';
    this.ready = new Promise((resolve) =>
      this.holder.addEventListener(
        'load',
        () => this.holder.contentDocument && resolve(this.furnish(this.holder.contentDocument)),
        { once: true },
      ),
    );
    parent.append(this.holder);
    this.keepKeyboard();
  }

  /** A new frame each time leaves no entry in the tab's history, and works on a page that hangs. */
  async open(url: string): Promise<void> {
    const inner = await this.ready;
    const page = inner.createElement('iframe');
    const old = this.page;
    this.page = page;

    const swap = (): void => {
      if (this.page !== page) return;
      const hadFocus = inner.hasFocus() && inner.activeElement === old;
      for (const other of inner.querySelectorAll('iframe')) if (other !== page) other.remove();
      page.style.opacity = '1';
      if (hadFocus) this.focus();
    };
    page.addEventListener('load', () => this.page === page && (swap(), this.onEvent({ type: 'loaded' })));
    setTimeout(swap, SWAP_MS);

    page.title = this.holder.title;
    page.setAttribute('sandbox', SANDBOX);
    page.style.cssText =
      'position: fixed; inset: 0; width: 100%; height: 100%; border: 0; background: #fff; opacity: 0';
    page.src = url;
    inner.body.append(page);
  }

  send(message: object): void {
    this.page?.contentWindow?.postMessage(message, this.origin);
  }

  focus(): void {
    this.page?.focus();
  }

  close(): void {
    this.closing.abort();
    this.holder.remove();
    this.page = undefined;
  }

  private furnish(inner: Document): Document {
    const policy = Object.assign(inner.createElement('meta'), {
      httpEquiv: 'Content-Security-Policy',
      content: `frame-src ${this.origin}`,
    });
    inner.head.append(policy);

    inner.addEventListener('securitypolicyviolation', ({ blockedURI }) =>
      this.onEvent({ type: 'link', url: blockedURI }),
    );
    inner.defaultView?.addEventListener('message', ({ source, origin, data }) => {
      const message = source === this.page?.contentWindow && origin === this.origin && readMessage(data);
      if (message) this.onEvent(message);
    });
    return inner;
  }

  private keepKeyboard(): void {
    const { signal } = this.closing;
    let typed: { target: EventTarget | null; timeStamp: number } | undefined;

    addEventListener('input', (event) => (typed = event), { signal });
    addEventListener('keydown', ({ key }) => key === 'Tab' && (typed = undefined), { signal });
    addEventListener('pointerdown', () => (typed = undefined), { signal });

    const giveBack = (): void => {
      const isTaken =
        document.activeElement === this.holder &&
        performance.now() - (typed?.timeStamp ?? -Infinity) < TYPING_MS;
      if (isTaken && typed?.target instanceof HTMLElement) typed.target.focus();
    };
    addEventListener('blur', () => setTimeout(giveBack), { signal });
  }
}
