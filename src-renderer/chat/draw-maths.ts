import 'katex/dist/katex.min.css';
import { texToHtml } from '../../core/markdown/tex';

/** A long derivation is drawn over several tasks, and a formula that streams in is drawn in its own frame. */
const SLICE_MS = 10;

const waiting: (() => void)[] = [];
let sliceStart: number | undefined;

export function drawMaths(box: HTMLElement, tex: string, isDisplayed: boolean, signal: AbortSignal): void {
  waiting.push(() => {
    if (signal.aborted) return;

    const html = texToHtml(tex, isDisplayed);
    box.dataset.state = html ? 'drawn' : 'source';
    if (!html) return;

    // KaTeX escapes all that it is given. The content policy refuses a style attribute, and takes the same through the CSSOM.
    box.innerHTML = html.replaceAll(' style="', ' data-style="');
    for (const part of box.querySelectorAll<HTMLElement>('[data-style]'))
      part.style.cssText = part.dataset.style ?? '';
  });
  work();
}

function work(): void {
  if (waiting.length === 0) return;

  if (sliceStart === undefined) {
    sliceStart = performance.now();
    setTimeout(() => {
      sliceStart = undefined;
      work();
    });
  }
  while (waiting.length > 0 && performance.now() - sliceStart < SLICE_MS) waiting.shift()?.();
}
