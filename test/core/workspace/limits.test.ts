import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { keepReplaced } from '../../../core/workspace/replaced-files';
import { MB, sparseFile } from '../../support/limits';
import { makeScratch } from '../../support/scratch';

function scratchWith(files = {}) {
  const scratch = makeScratch(files);
  onTestFinished(scratch.remove);
  return scratch;
}

/** Files of one size, the oldest first. */
function agedFiles(folder: string, names: string[], size: number) {
  for (const [index, name] of names.entries())
    utimesSync(sparseFile(folder, name, size), index + 1, index + 1);
}

test('past 64 MB the oldest copies of overwritten files go', async () => {
  const { root } = scratchWith();
  const folder = join(root, 'replaced');
  mkdirSync(folder);
  agedFiles(folder, ['0-old', '1-newer'], 32 * MB);
  const newest = await keepReplaced(root, 'file', Buffer.from('x'));

  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([join(folder, '1-newer'), newest]);
});
