import type { Design } from './design';

const LATIN = ['Helvetica Neue', 'Segoe UI', 'Arial', 'Liberation Sans'];
const CHINESE = ['PingFang SC', 'Hiragino Sans GB', 'Microsoft YaHei', 'Noto Sans CJK SC'];

function family(...names: string[]): string {
  return `${[...names, ...LATIN, ...CHINESE].map((name) => `"${name}"`).join(', ')}, sans-serif`;
}

export function styleSheet({ bodyFonts, headingFonts, points, accents: [accent], paper }: Design): string {
  const { top, bottom } = paper.margins;

  return `
* { box-sizing: border-box; -webkit-print-color-adjust: exact; }
body { margin: 0; font: ${points}pt/1.5 ${family(...bodyFonts)}; color: #1f2328; overflow-wrap: break-word; font-variant-ligatures: none; }
:lang(zh) body { line-height: 1.7; }
h1, h2, h3, h4, h5, h6 { font-family: ${family(...headingFonts, ...bodyFonts)}; font-size: 1em; line-height: 1.25; margin: 1.4em 0 0.45em; break-after: avoid; break-inside: avoid; }
h1 { font-size: 1.7em; color: #${accent}; }
h2 { font-size: 1.35em; color: #${accent}; }
h3 { font-size: 1.12em; }
body > :first-child { margin-top: 0; }
body > h1:first-child { font-size: 2.3em; padding-bottom: 0.35em; margin-bottom: 0.7em; border-bottom: 1.5pt solid; }
p, ul, ol, pre, blockquote { margin: 0 0 0.75em; orphans: 2; widows: 2; }
ul, ol { padding-left: 1.7em; }
li > * { margin-bottom: 0.25em; }
a { color: #${accent}; }
code, pre { font-family: Menlo, Consolas, "Liberation Mono", ${family()}; font-size: 0.88em; background: #f3f4f6; }
code { padding: 0.1em 0.25em; }
pre { padding: 0.8em 1em; white-space: pre-wrap; }
blockquote { padding-left: 1em; border-left: 2.5pt solid #${accent}; color: #4b5563; }
hr { border: 0; border-top: 0.75pt solid #d5d9de; margin: 1.4em 0; }
table { width: 100%; border-collapse: collapse; margin: 0.9em 0 1.2em; font-size: 0.93em; font-variant-numeric: tabular-nums; }
table.wide { font-size: 0.75em; }
table.wide td, td a { overflow-wrap: anywhere; }
tr { break-inside: avoid; }
th, td { padding: 0.42em 0.7em; text-align: left; vertical-align: top; border-bottom: 0.75pt solid #d5d9de; }
th { background: #${accent}1a; border-bottom: 1pt solid #${accent}; vertical-align: bottom; }
.short { white-space: nowrap; }
img { max-width: 100%; max-height: ${(paper.height - top - bottom) * 0.8}in; vertical-align: middle; }
figure { margin: 1.6em 0; text-align: center; break-inside: avoid; }
figcaption { font-size: 0.88em; color: #59636e; margin-top: 0.5em; }
figure > b { display: block; margin-bottom: 0.4em; }
svg { display: block; width: 100%; max-height: ${(paper.height - top - bottom) * 0.85}in; font-size: 11px; fill: #4b5563; }
.legend { font-size: 0.85em; color: #4b5563; }
.legend span { display: inline-block; margin: 0 0.7em; }
.legend i { display: inline-block; width: 0.75em; height: 0.75em; margin-right: 0.4em; }`;
}
