import { readdirSync } from 'node:fs';
import { sep } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readEntry, writeEntry } from '../../../../core/features/worktrees/entry';
import { makeScratch } from '../../../support/scratch';

test('a root that is spelt in another way is still where reading and deleting stop', async () => {
  const { project, remove } = makeScratch({ 'a/b/c.txt': 'c' });
  onTestFinished(remove);
  const root = project + sep;

  expect(await readEntry(root, 'a/b/c.txt')).toEqual({ kind: 'file', bytes: Buffer.from('c') });
  expect(await readEntry(root, 'a/b/c.txt/d')).toBe('blocked');
  await writeEntry(root, 'a/b/c.txt', null);
  expect(readdirSync(project)).toEqual([]);
});
