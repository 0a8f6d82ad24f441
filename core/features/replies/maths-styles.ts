import sheet from 'katex/dist/katex.min.css?raw';

const FOLDER = '../../../node_modules/katex/dist/';

const fonts = import.meta.glob<string>('../../../node_modules/katex/dist/fonts/*.woff2', {
  query: '?inline',
  import: 'default',
  eager: true,
  exhaustive: true,
});

/** KaTeX's style sheet with its fonts inside it. */
export const MATHS_STYLES = sheet.replace(
  /src:url\((fonts\/[\w-]+\.woff2)\)[^;}]*/g,
  (_, path: string) => `src:url(${fonts[FOLDER + path]})`,
);
