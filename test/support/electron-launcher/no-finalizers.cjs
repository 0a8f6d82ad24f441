// Node 18 spins for ever if a finalizer falls due while it shuts down, which Node 20.19 does not. No program may count
// on a finalizer being run, so here none is registered: neither by the app, nor by Node's two parts that use them.
globalThis.FinalizationRegistry = class {
  register() {}
  unregister() {
    return false;
  }
};

AbortSignal.timeout = (ms) => {
  const controller = new AbortController();
  const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
  setTimeout(() => controller.abort(reason), ms).unref();
  return controller.signal;
};

// oxlint-disable-next-line typescript/unbound-method -- it is called with its target
const { addEventListener } = EventTarget.prototype;

// Node asks for a weak listener with a symbol among the options.
EventTarget.prototype.addEventListener = function (type, listener, options) {
  const isWeak = Object.getOwnPropertySymbols(options ?? {}).some((key) => key.description === 'kWeak');
  addEventListener.call(this, type, listener, isWeak ? { once: options.once } : options);
};
