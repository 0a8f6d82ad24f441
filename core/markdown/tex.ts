import katex from 'katex';

const MAX_TEX_LENGTH = 5000;
const MAX_EXPANSIONS = 1000;

/** With macros of its own, a formula may grow to this many characters. */
const MAX_EXPANDED_LENGTH = 20_000;

/** Of a rule or a space. */
const MAX_EM = 30;

/** A short formula can still ask for a table of thousands of columns. */
const MAX_HTML_LENGTH = 400_000;

const DEFINES = /\\([gex]?def|let|futurelet|(re)?newcommand|providecommand)(?![a-z])/i;

/** HTML for KaTeX's style sheet, or nothing if the TeX is wrong or too much. It has no link, image or script. */
export function texToHtml(tex: string, displayMode: boolean): string | undefined {
  const defines = DEFINES.test(tex);

  // A macro with a parameter can double its argument at every step.
  if (tex.length > MAX_TEX_LENGTH || (defines && tex.includes('#'))) return undefined;
  if (/\\begin\s*\{align(ed)?at\*?\}(?!\s*\{\d{1,2}\})/.test(tex)) return undefined;

  try {
    const html = katex.renderToString(tex, {
      displayMode,
      strict: 'ignore',
      maxSize: MAX_EM,
      maxExpand: Math.min(MAX_EXPANSIONS, defines ? Math.floor(MAX_EXPANDED_LENGTH / tex.length) : Infinity),
      // KaTeX would print the name of a command that it does not trust, in red.
      trust: () => {
        throw new Error('A link or an image');
      },
    });
    return html.length > MAX_HTML_LENGTH ? undefined : html;
  } catch {
    return undefined;
  }
}
