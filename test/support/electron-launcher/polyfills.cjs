// Built-ins of current Electron that Electron 25 lacks and core-js does not cover.
// Runs in the main process and in every page.
for (const Body of [globalThis.Response, globalThis.Request, globalThis.Blob]) {
  if (!Body) continue;
  Body.prototype.bytes ??= async function () {
    return new Uint8Array(await this.arrayBuffer());
  };
}

// oxlint-disable-next-line typescript/unbound-method -- it is only tested for
AbortSignal.any ??= (signals) => {
  const controller = new AbortController();
  for (const signal of signals) {
    const abort = () => controller.abort(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true, signal: controller.signal });
  }
  return controller.signal;
};
