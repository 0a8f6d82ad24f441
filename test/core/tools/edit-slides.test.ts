import { expect, test } from 'vitest';
import { deck } from '../../support/decks';
import { startEngine } from '../../support/engine';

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
