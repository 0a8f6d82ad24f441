import { math as library } from '@silurus/ooxml/math';

/** The library would fetch its engine, which this frame cannot. It is part of the frame's script, and runs at the first equation. */
async function loadMathJax(): Promise<void> {
  // @ts-expect-error -- a plain script, which leaves the engine where the library looks first
  await import('../../node_modules/@silurus/ooxml/dist/mathjax-stix2.js');
}

export const math: typeof library = {
  loadMathJax,
  mathMLToSvg: (mathml) => loadMathJax().then(() => library.mathMLToSvg(mathml)),
};
