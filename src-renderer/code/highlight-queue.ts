import type { ThemedToken } from 'shiki/core';
import type { Job } from './highlight-worker';

export type Coloured = ThemedToken[][] | undefined;

/** A grammar can take minutes over an odd line, and must not hold up all the code after it. */
const PATIENCE_MS = 15_000;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Colours one piece of code at a time, so that each result is drawn in a task of its own. */
export function colour(code: string, language: string, isWanted: () => boolean): Promise<Coloured> {
  const result = queue.then(() => (isWanted() ? send({ code, language }) : undefined));
  queue = result;
  return result;
}

function send(job: Job): Promise<Coloured> {
  const current = (worker ??= new Worker(new URL('./highlight-worker.ts', import.meta.url), {
    type: 'module',
  }));
  const done = new AbortController();

  return new Promise<Coloured>((resolve) => {
    const giveUp = (): void => {
      current.terminate();
      worker = undefined;
      resolve(undefined);
    };
    const timer = setTimeout(giveUp, PATIENCE_MS);

    done.signal.addEventListener('abort', () => clearTimeout(timer));
    current.addEventListener('error', giveUp, { signal: done.signal });
    current.addEventListener(
      'message',
      ({ data }: MessageEvent<{ lines: Coloured }>) => resolve(data.lines),
      { signal: done.signal },
    );
    current.postMessage(job);
  }).finally(() => done.abort());
}
