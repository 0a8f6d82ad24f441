import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { translate } from '../../resources/translations';
import { refusalOf, until } from './engine';
import { writeFiles } from './scratch';

// Cheap ways past the limits of docs/limits.md, at their real values.

export const MB = 2 ** 20;

export function many<T>(length: number, make: (index: number) => T) {
  return Array.from({ length }, (_, index) => make(index));
}

/** A file of this size that takes no room on the disk. */
export function sparseFile(folder: string, name: string, size: number) {
  writeFiles(folder, { [name]: '' });
  truncateSync(join(folder, name), size);
  return join(folder, name);
}

/** What the user reads of work that is refused. */
export async function wordsOf(work: Promise<unknown>) {
  const message = await refusalOf(work);
  return message && translate('en', message);
}

/** Gives a function that waits for a timer of exactly this length and makes it due. Other timers run as ever. */
export function watchDeadlines() {
  const spy = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => spy.mockRestore());

  return async (ms: number) => {
    // The model's stream has timers too, which have been cleared by the time that its call runs.
    const isLive = (index: number) => !spy.mock.results[index].value['_destroyed'];
    const [expire] = await until(() =>
      spy.mock.calls.findLast(([, delay], index) => delay === ms && isLive(index)),
    );
    spy.mockClear();
    expire();
  };
}

/** Takes over the clock that the web's tools count their time on, and gives a function that moves it. */
export function takeIntervals() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  return (ms: number) => void vi.advanceTimersByTime(ms);
}
