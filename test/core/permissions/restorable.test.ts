import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/scratch';
import { AUTO, setUpChecker } from './checker';

const { decide, project } = setUpChecker();
const policy = { ...AUTO, keepsHistory: true };

writeFiles(project, {
  '.gitignore': '*.log\n__pycache__',
  'logs/a.log': 'a',
  'src/__pycache__/a.pyc': 'a',
  'media/big': 'a',
});
truncateSync(join(project, 'media/big'), 17 << 20);

test.each([
  ['rm README.md', 'allow'],
  ['rm -r src', 'allow'],
  ['echo x > Makefile', 'allow'],
  ['rm app.log', 'ask'],
  ['rm -r logs', 'ask'],
  ['rm -r media', 'ask'],
  ['rm -r .', 'ask'],
  ['rm $file', 'ask'],
])('with file history, %j in auto mode is %s', async (line, decision) => {
  expect(await decide(line, policy)).toBe(decision);
});

test('a deletion in a background task asks, because file history does not see it', async () => {
  expect(await decide('rm README.md', policy, { isBackground: true })).toBe('ask');
});
