import { expect, test } from 'vitest';
import { deck } from '../../support/decks';
import { pdf, pdfLines } from '../../support/documents';
import { startEngine } from '../../support/engine';
import { startHistory } from '../../support/history';

test('a deck that was read can have slides added and moved, and notes set', async () => {
  const { call } = await startEngine({
    mode: 'edits',
    files: { 'a.pptx': await deck('# One\n---\n# Two'), 'a.txt': 'text' },
  });
  const change = async (args: object) => (await call('edit_slides', { file_path: 'a.pptx', ...args })).output;
  const read = async () => (await call('read_file', { file_path: 'a.pptx' })).output;

  expect(await change({ action: 'remove', slides: [1] })).toContain('first, to see');
  expect(await read()).toContain('edit_slides');

  expect(await change({ action: 'add', content: '# Three\n- Point' })).toContain('1. One\n2. Two\n3. Three');
  expect(await change({ action: 'move', slides: [3], after: 1 })).toContain('1. One\n2. Three\n3. Two');
  await change({ action: 'notes', slides: [3], content: 'Smile' });
  expect(await read()).toMatch(/# Two\n\d+\|\[Notes]\n\d+\|Smile$/);

  expect(await change({ action: 'remove', slides: [4] })).toContain('There is no slide 4');
  expect(await change({ action: 'remove' })).toContain('Give slides');
  expect(await change({ action: 'add' })).toContain('Give content');
  expect(await change({ action: 'remove', slides: [1], file_path: 'a.txt' })).toContain('not a document');
  expect((await call('write_file', { file_path: 'a.potx', content: '# One' })).output).toContain(
    'as a template',
  );
});

test('a rewind undoes changes to the slides of a deck and the pages of a PDF', async () => {
  const files = {
    'a.pptx': await deck('# One\n---\n# Two'),
    'a.pdf': pdf([pdfLines('One'), pdfLines('Two')]),
  };
  const { calls, tree, backAll } = await startHistory(files);
  const before = tree();

  const results = await calls(
    { name: 'read_file', args: { file_path: 'a.pptx' } },
    { name: 'edit_slides', args: { file_path: 'a.pptx', action: 'duplicate', slides: [1] } },
    { name: 'edit_pdf', args: { file_path: 'b.pdf', from: [{ path: 'a.pdf', pages: '2' }] } },
    { name: 'edit_pdf', args: { file_path: 'a.pdf', from: [{ path: 'a.pdf', pages: '1' }] } },
  );
  expect(results.map(({ outcome }) => outcome)).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect(results[1].output).toContain('1. One\n2. One\n3. Two');

  await backAll(1);
  expect(tree()).toEqual(before);
});
