// Runs first in every previewed page, and tells the window what happens there. The page can forge or silence all of
// it, so nothing here is a guard, and the window checks whatever it is told.
(() => {
  const { src, dataset } = document.currentScript;
  document.currentScript.remove();

  // A frame inside the page has the page for its parent.
  const holder = parent;
  if (holder === window || holder.parent !== top || holder === top || Symbol.for('cairn') in window) return;
  window[Symbol.for('cairn')] = true;

  const MAX_TEXT = 2000;
  const SETTLE_MS = 80;

  const tell = (message) => holder.postMessage(message, '*');
  const log = (level, text) => tell({ type: 'log', level, text: text.slice(0, MAX_TEXT) });
  const here = () => location.pathname + location.search + location.hash;

  /** Puts `before` ahead of a method of the browser's. By giving `false`, it skips the method. */
  function spyOn(owner, name, before) {
    const original = owner[name];
    owner[name] = function (...args) {
      return before.apply(this, args) === false ? undefined : original.apply(this, args);
    };
  }

  function describe(value) {
    try {
      if (value instanceof Error)
        return value.stack?.includes(value.message) ? value.stack : `${String(value)}\n${value.stack ?? ''}`;
      if (value instanceof Element) return value.cloneNode().outerHTML;
      return typeof value === 'object' ? JSON.stringify(value) : String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  }

  function format([first, ...rest]) {
    const fill = (mark) => (mark === '%c' ? (rest.shift(), '') : describe(rest.shift()));
    const start =
      typeof first === 'string' && rest.length > 0 ? first.replace(/%[sdifoOc]/g, fill) : describe(first);
    return [start, ...rest.map(describe)].join(' ');
  }

  function reportErrors() {
    for (const [name, level] of Object.entries({ log: 'log', info: 'log', warn: 'warn', error: 'error' }))
      spyOn(console, name, (...args) => log(level, args.length > 0 ? format(args) : ''));

    addEventListener('unhandledrejection', ({ reason }) =>
      log('error', `Uncaught (in promise) ${describe(reason)}`),
    );
    addEventListener('error', ({ error, message, filename, lineno }) => {
      const hasPlace = filename && typeof error?.stack === 'string' && error.stack.includes(filename);
      log('error', hasPlace ? `Uncaught ${describe(error)}` : `${message}\n    at ${filename}:${lineno}`);
    });
  }

  function reportRequests() {
    // One failure is seen in several ways, and only some of them know its status.
    const failures = new Map();
    const fail = (address, status) => {
      const url = new URL(address, document.baseURI).href.slice(0, MAX_TEXT);
      if (!failures.has(url)) {
        setTimeout(() => {
          tell({ type: 'failed', url, status: failures.get(url) });
          failures.delete(url);
        }, SETTLE_MS);
      }
      failures.set(url, status || failures.get(url) || 0);
    };

    const onElementError = ({ target }) => {
      const address = target instanceof Element && (target.currentSrc || target.src || target.href);
      if (typeof address === 'string' && address) fail(address);
    };
    addEventListener('error', onElementError, true);

    new PerformanceObserver((list) => {
      for (const { name, responseStatus } of list.getEntries())
        if (responseStatus >= 400) fail(name, responseStatus);
    }).observe({ type: 'resource' });

    const fetch = window.fetch.bind(window);
    window.fetch = async (input, ...rest) => {
      try {
        const response = await fetch(input, ...rest);
        if (response.status >= 400) fail(response.url, response.status);
        return response;
      } catch (error) {
        if (error?.name !== 'AbortError') fail(input?.url ?? input);
        throw error;
      }
    };

    spyOn(XMLHttpRequest.prototype, 'open', function (_, url) {
      this.addEventListener('error', () => fail(url));
      this.addEventListener('load', () => this.status >= 400 && fail(url, this.status));
    });

    addEventListener('securitypolicyviolation', ({ blockedURI, effectiveDirective }) =>
      tell({ type: 'blocked', url: blockedURI, directive: effectiveDirective }),
    );
  }

  function reportNavigation() {
    const moved = (replaces) => queueMicrotask(() => tell({ type: 'moved', path: here(), replaces }));
    spyOn(history, 'pushState', () => moved(false));
    spyOn(history, 'replaceState', () => moved(true));
    addEventListener('popstate', () => moved(false));

    const isElsewhere = (url) => /^(https?|mailto):/.test(url) && new URL(url).origin !== location.origin;
    const go = (url) => (isElsewhere(url) ? tell({ type: 'link', url }) : location.assign(url));

    window.open = (url) => (url && go(new URL(url, document.baseURI).href), null);
    addEventListener('click', (event) => {
      const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement && each.href);
      if (
        !link ||
        event.defaultPrevented ||
        !(isElsewhere(link.href) || /^_(blank|top|parent)$/.test(link.target))
      )
        return;
      event.preventDefault();
      go(link.href);
    });

    // Otherwise the browser's own error page would take the place of this one.
    window.navigation?.addEventListener('navigate', (event) => {
      if (!event.cancelable || !isElsewhere(event.destination.url)) return;
      event.preventDefault();
      go(event.destination.url);
    });
  }

  /** Gives a function that scrolls back, as soon as the page has grown enough and unless the user scrolls first. */
  function keepScroll() {
    const places = {};
    let wanted = {};
    let timer;

    const nameOf = ({ localName, id, classList }) =>
      localName +
      (id ? `#${CSS.escape(id)}` : Array.from(classList, (name) => `.${CSS.escape(name)}`).join(''));
    const onScroll = ({ target }) => {
      const box = target === document ? document.scrollingElement : target;
      places[target === document ? '' : nameOf(box)] = [box.scrollLeft, box.scrollTop];
      timer ??= setTimeout(() => {
        timer = undefined;
        const json = JSON.stringify({ ...places, ...wanted });
        if (json.length <= MAX_TEXT) tell({ type: 'scrolled', places: json });
      }, SETTLE_MS);
    };
    addEventListener('scroll', onScroll, true);
    for (const type of ['wheel', 'pointerdown', 'keydown']) addEventListener(type, () => (wanted = {}), true);

    const restore = (tries) => {
      for (const [name, [left, top]] of Object.entries(wanted)) {
        const box = name ? document.querySelector(name) : document.scrollingElement;
        box?.scrollTo({ left, top, behavior: 'instant' });
        if (box && Math.abs(box.scrollTop - top) < 2 && document.readyState === 'complete')
          delete wanted[name];
      }
      // A hidden pane has no height, and waits until it is shown.
      const left = innerHeight > 0 && document.readyState === 'complete' ? tries - 1 : tries;
      if (left === 0) wanted = {};
      else if (Object.keys(wanted).length > 0) setTimeout(restore, 30, left);
    };
    return (json) => {
      wanted = JSON.parse(json);
      restore(100);
    };
  }

  /** The frame may open no dialogs, so the window shows their words. Gives a function that answers OK to the last question. */
  function replaceDialogs() {
    let clicked;
    let asker;
    let isConfirmed = false;
    addEventListener('click', (event) => (clicked = event.composedPath()[0]), true);

    window.alert = (text = '') => tell({ type: 'dialog', text: String(text), asks: false });
    window.prompt = (text) => (window.alert(text), null);
    window.confirm = (text = '') => {
      if (isConfirmed) return true;
      asker = clicked;
      tell({ type: 'dialog', text: String(text), asks: asker !== undefined });
      return false;
    };

    return () => {
      isConfirmed = true;
      asker?.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, composed: true }));
      isConfirmed = false;
    };
  }

  // A page that focuses a field as it loads would take the keyboard from the message box.
  spyOn(HTMLElement.prototype, 'focus', () => document.hasFocus());

  // For browsers that do not know the header that turns it off.
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) delete window[name];

  reportErrors();
  reportRequests();
  reportNavigation();
  const scrollBack = keepScroll();
  const confirm = replaceDialogs();

  addEventListener('message', (event) => {
    if (event.source !== top && event.source !== holder) return;
    event.stopImmediatePropagation();

    const { type, places, isOn } = event.data;
    if (type === 'scroll') scrollBack(places);
    if (type === 'confirm') confirm();
    if (type === 'pick')
      void import(new URL('picker.js', src)).then(({ default: setPicking }) => setPicking(isOn, tell));
  });
  tell({ type: 'shown', path: here(), note: dataset.note });
})();
