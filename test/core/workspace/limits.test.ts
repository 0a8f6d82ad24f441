import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pdfText } from '../../../core/workspace/formats/pdf';
import { Baseline } from '../../../core/workspace/history/baseline';
import { ContentStore } from '../../../core/workspace/history/content-store';
import { listTree } from '../../../core/workspace/history/list-tree';
import { keepReplaced } from '../../../core/workspace/replaced-files';
import { pdf, pdfLines } from '../../support/documents';
import { many, MB, sparseFile } from '../../support/limits';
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

test('the listing of a folder stops at its 100,001st entry', async () => {
  const { root, home } = scratchWith(Object.fromEntries(many(500, (index) => [`inner/${index}`, ''])));
  // One folder under 201 names, as writing that many files would take seconds.
  const roots = many(201, (index) => {
    symlinkSync(join(root, 'project'), join(root, `${index}`), 'junction');
    return join(root, `${index}`, 'inner');
  });
  const { isTooLarge, entries } = await listTree(roots, home);

  expect([isTooLarge, entries.size]).toEqual([true, 100_001]);
});

test("past 512 MB a session's oldest contents go", async () => {
  const { root } = scratchWith();
  const folder = join(root, 'history');
  agedFiles(folder, ['old', 'newer'], 256 * MB);
  await new ContentStore(root).put('newest', Buffer.from('x'));

  expect(readdirSync(folder)).toEqual(['newer', 'newest']);
});

test('past 2 GB the copy of the folder that was used least recently goes', async () => {
  const { home, project } = scratchWith();
  const store = join(home, 'baselines');
  agedFiles(store, ['a/pack', 'b/pack', 'c/pack'], 1024 * MB);
  await (await Baseline.open(home, project)).close();

  expect(['a', 'b', 'c'].filter((name) => existsSync(join(store, name)))).toEqual(['b', 'c']);
});

test('past 64 MB the oldest copies of overwritten files go', async () => {
  const { root } = scratchWith();
  const folder = join(root, 'replaced');
  mkdirSync(folder);
  agedFiles(folder, ['0-old', '1-newer'], 32 * MB);
  const newest = await keepReplaced(root, 'file', Buffer.from('x'));

  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([join(folder, '1-newer'), newest]);
});
