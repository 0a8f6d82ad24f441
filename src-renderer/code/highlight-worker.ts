import { highlight } from './highlighter';

export interface Job {
  code: string;
  language: string;
}

/** Compiling a grammar takes far longer than a frame, so it happens here and not on the page's thread. */
addEventListener('message', ({ data: { code, language } }: MessageEvent<Job>) => {
  highlight(code, language).then(
    (lines) => postMessage({ lines }),
    // Code that cannot be coloured is still shown.
    () => postMessage({}),
  );
});
