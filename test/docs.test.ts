import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

function anchorsOf(page: string) {
  const headings = readFileSync(page, 'utf8').match(/(?<=^#+ ).*/gm);
  return headings.map((heading) => heading.toLowerCase().replaceAll(' ', '-'));
}

test.each(PAGES)('every link and source path in %s leads somewhere', (page) => {
  const text = readFileSync(page, 'utf8');
  const links = [...text.matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)];
  const sources = text.match(/(?<=`)(core|test|src-\w+|resources)\/[\w./-]*(?=`)/g) ?? [];

  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect([...broken.map(([link]) => link), ...sources.filter((path) => !existsSync(path))]).toEqual([]);
});
