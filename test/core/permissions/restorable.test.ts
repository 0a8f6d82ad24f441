import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/scratch';
import { AUTO, setUpChecker } from './checker';

// The checker's budget is 16 MB.
const { decide, project } = setUpChecker({ fileHistory: true });

writeFiles(project, {
  '.gitignore': '*.log\n__pycache__\ndist',
  'logs/a.log': 'a',
  'src/__pycache__/a.pyc': 'a',
  'media/big': 'a',
  'media/out/big': 'a',
  'dist/bundle.js': 'a',
  'dist/big': 'a',
  'node_modules/big': 'a',
});
for (const folder of ['media', 'media/out', 'dist', 'node_modules'])
  truncateSync(join(project, folder, 'big'), 17 << 20);

test.each([
  ['rm README.md', 'allow'],
  ['rm -r src', 'allow'],
  ['echo x > Makefile', 'allow'],
  ['rm app.log', 'allow'],
  ['rm -r logs', 'allow'],
  ['rm -r dist node_modules', 'allow'],
  ['npm test', 'allow'],
  ['mv media/big media/large', 'allow'],
  ['mkdir -p old && mv media old/', 'allow'],
  ['for f in docs/*; do y=$(date -r "$f" +%Y); mkdir -p "$y"; mv "$f" "$y/"; done', 'allow'],
  ['rm -r media', 'ask'],
  ['rm media/out/big', 'ask'],
  ['echo x >> media/out/big', 'ask'],
  ['sed -i s/a/b/ media/big', 'ask'],
  ['mv README.md media/big', 'ask'],
  ['mv media/big dist/mine', 'ask'],
  ['mv media/big a; mv README.md a', 'ask'],
  ['for f in media/big media/out/big; do mv $f docs/; done', 'ask'],
  ['mv media/big docs/; mv docs/* src/', 'ask'],
  ['mv media/big a; echo x > a', 'ask'],
  ['rm -r .', 'ask'],
  ['rm $file', 'ask'],
])('with file history, %j in auto mode is %s', async (line, decision) => {
  expect(await decide(line, AUTO)).toBe(decision);
});

test('a background task may delete what history keeps', async () => {
  expect(await decide('rm README.md', AUTO, { isBackground: true })).toBe('allow');
  expect(await decide('rm media/big', AUTO, { isBackground: true })).toBe('ask');
});

test('outside the sandbox, a rule does not cover a program in a folder that has no room for a copy', async () => {
  const policy = { mode: 'edits' as const, allow: ['Bash(npm test)'] };
  expect(await decide('npm test', policy)).toBe('ask');
  expect(await decide('echo x > Makefile', policy)).toBe('allow');
});
