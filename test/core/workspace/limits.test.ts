import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pdfText } from '../../../core/documents/pdf';
import { keepReplaced } from '../../../core/workspace/replaced-files';
import { pdf, pdfLines } from '../../support/documents';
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

test('a PDF that has taken 30 s is given up at its next page', async () => {
  const bytes = pdf([pdfLines('One'), pdfLines('Two')]);
  const pages = pdfText(bytes, 1, new AbortController().signal)[Symbol.asyncIterator]();
  expect((await pages.next()).value).toContain('One');

  vi.setSystemTime(Date.now() + 30_001);
  onTestFinished(() => void vi.useRealTimers());
  await expect(pages.next()).rejects.toThrow('took over 30 s to reach page 2. Start at a page.');
});

test('past 64 MB the oldest copies of overwritten files go', async () => {
  const { root } = scratchWith();
  const folder = join(root, 'replaced');
  mkdirSync(folder);
  agedFiles(folder, ['0-old', '1-newer'], 32 * MB);
  const newest = await keepReplaced(root, 'file', Buffer.from('x'));

  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([join(folder, '1-newer'), newest]);
});
