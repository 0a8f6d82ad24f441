import { expect, test } from 'vitest';
import { listField, readFrontMatter } from '../../../core/files/front-matter';

const PLAIN = '---\nname: pdf\ndescription: Fills forms\n---\n\n# PDF\n\n---\nMore.\n';

test.each([
  ['plainly', PLAIN],
  ['with a byte order mark', `\uFEFF${PLAIN}`],
  ['with CRLF', PLAIN.replaceAll('\n', '\r\n')],
  ['after a blank line, with spaces after its fences', `\n${PLAIN.replace(/---\n(?!More)/g, '--- \n')}`],
  ['with a capital and a comment', PLAIN.replace('name', '# Ours\nName')],
])('front matter saved %s loads', async (_how, text) => {
  expect(await readFrontMatter(text)).toEqual({
    fields: { name: 'pdf', description: 'Fills forms' },
    body: '# PDF\n\n---\nMore.',
  });
});

test.each([
  ['Use when: the user asks', 'Use when: the user asks'],
  ['"Quoted" at the start,\n  and wrapped', '"Quoted" at the start, and wrapped'],
  ['>-\n  Folded\n  text', 'Folded text'],
  ['[file] [mode]', '[file] [mode]'],
  ['\n  - **/*.ts\n  - "docs/*"', ['**/*.ts', 'docs/*']],
  ['\n- a\n- b', ['a', 'b']],
  ['\n  author: me', { author: 'me' }],
])('the value %j is read, and spoils no other field', async (written, value) => {
  const { fields } = await readFrontMatter(`---\nvalue: ${written}\nhidden: true\n---\nBody`);
  expect(fields).toEqual({ value, hidden: true });
});

test.each(['# Title\n\n---\na: b\n---', '---\nname: never closed', '---\nJust some prose.\n---\nMore'])(
  '%j has no front matter, and loses no text',
  async (text) => expect(await readFrontMatter(text)).toEqual({ fields: {}, body: text }),
);

test('a list may be written on one line', () => {
  expect(listField('src/*.{ts,tsx}, "docs/**"')).toEqual(['src/*.{ts,tsx}', 'docs/**']);
  expect(listField('[*.ts, *.js]')).toEqual(['*.ts', '*.js']);
  expect(listField(undefined)).toEqual([]);
});
