import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { prepareHome } from '../../../core/config/prepare-home';
import { makeScratch, writeFiles } from '../../support/scratch';

test('the compiled code of an earlier version is removed, and nothing else', async () => {
  const { home, remove } = makeScratch();
  onTestFinished(remove);
  writeFiles(home, {
    'code-cache/cli/run.cjs': 'old',
    'code-cache/desktop/main.cjs': 'old',
    'index/a': 'kept',
  });

  await prepareHome(home);
  expect(readdirSync(home)).toEqual(['index']);
});

test('a link in place of that code is removed, and what it points to stays', async () => {
  const { home, project, remove } = makeScratch({ 'mine.txt': 'kept' });
  onTestFinished(remove);
  await prepareHome(home);
  symlinkSync(project, join(home, 'code-cache'), 'junction');

  await prepareHome(home);
  expect([readdirSync(home), readdirSync(project)]).toEqual([[], ['mine.txt']]);
});
