import { vi } from 'vitest';

const PATIENCE = { timeout: 15_000, interval: 5 };

/** Waits until the condition gives something truthy, and gives that. */
export function until<T>(condition: () => T) {
  return vi.waitUntil(condition, PATIENCE);
}

/** Waits until the assertions hold. */
export function eventually(assertions: () => unknown) {
  return vi.waitFor(assertions, PATIENCE);
}

/** A promise that the test settles, to hold a stream or a tool at one point. */
export function latch<T = void>() {
  let open: (value: T) => void;
  const opened = new Promise<T>((resolve) => (open = resolve));
  return { opened, open };
}
