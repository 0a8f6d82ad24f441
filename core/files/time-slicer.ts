import { setImmediate as pause } from 'node:timers/promises';

/** Synchronous file calls are several times quicker, so long loops use them and pause this often. */
const SLICE_MS = 8;

/** Gives a function for a long synchronous loop, which returns a promise when it is time to let others run. */
export function timeSlicer(signal?: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now();

  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return pause(undefined, { signal }).then(() => void (since = performance.now()));
  };
}
