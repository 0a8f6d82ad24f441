import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { codeIn, MANUAL, READMES } from './support/manual';

const PAGES = [...READMES, ...MANUAL];

function anchorsOf(page: string) {
  const headings = readFileSync(page, 'utf8').match(/(?<=^#+ ).*/gm);
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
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

function outlineOf(readme: string) {
  const text = readFileSync(readme, 'utf8');
  const blocks = /```sh\n([^]*?)```/g;
  const lines = [...text.matchAll(blocks)].flatMap(([, block]) => block.trimEnd().split('\n'));

  return {
    // Comments and prompts are translated.
    commands: lines.map((line) => line.replace(/ *#.*/, '').replace(/".*"/, '""')),
    code: codeIn(text.replaceAll(blocks, '')),
    links: text.match(/(?<=\]\()[^)]+/g).map((link) => link.replace('.zh-CN', '')),
  };
}

test('the two READMEs have the same commands and links, and link to each other', () => {
  const [english, chinese] = READMES;

  expect(outlineOf(chinese)).toEqual(outlineOf(english));
  expect(readFileSync(english, 'utf8')).toContain(`](${chinese})`);
  expect(readFileSync(chinese, 'utf8')).toContain(`](${english})`);
});

test('the README links to every page of the manual', () => {
  const { links } = outlineOf('README.md');
  expect(MANUAL.filter((page) => !links.includes(page))).toEqual([]);
});

test('the npm scripts that a newcomer is told to run exist', () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const pages = [...READMES, 'docs/development.md', 'docs/performance.md'];
  const named = pages.flatMap((page) => readFileSync(page, 'utf8').match(/(?<=npm run )[\w:-]+/g) ?? []);

  expect(named.filter((name) => !(name in scripts))).toEqual([]);
});
