import { readdirSync, readFileSync } from 'node:fs';

export const READMES = ['README.md', 'README.zh-CN.md'];
export const MANUAL = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

/** What a text has in backticks. */
export function codeIn(text: string) {
  return [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
}

/** The text under a heading, up to the next. */
export function sectionOf(page: string, heading: string) {
  const sections = readFileSync(page, 'utf8').split(/^#+ /m);
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  if (!section) throw new Error(`${page} has no heading "${heading}"`);
  return section;
}

/** The rows of every table in a text, each with its cells by their column's title. */
export function rowsIn(text: string): Record<string, string>[] {
  const cellsOf = (line: string) =>
    line
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim());

  return (text.match(/(^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [titles, , ...rows] = table.trimEnd().split('\n').map(cellsOf);
    return rows.map((cells) => Object.fromEntries(titles.map((title, index) => [title, cells[index]])));
  });
}

/** All that one column has in backticks, sorted. */
export function columnOf(page: string, heading: string, title: string) {
  return rowsIn(sectionOf(page, heading))
    .flatMap((row) => codeIn(row[title]))
    .sort();
}
