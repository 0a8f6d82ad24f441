import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fileAfterTurn } from '../../../../core/features/history';
import { eventually, openWindow, until } from '../../../support/engine';
import { startHistory } from '../../../support/history';
import { writeFiles } from '../../../support/scratch';

async function start(files: Record<string, string>) {
  const context = await startHistory(files);
  const { engine, session, project, call, events } = context;

  return {
    ...context,
    put: (file_path: string, content: string) => call('write_file', { file_path, content }),
    after: async (turn: number, path: string) => {
      const past = await fileAfterTurn(engine.history, session, path, turn);
      return past.state === 'found' ? [String(past.bytes), past.nearest].join(' ').trim() : past.state;
    },
    /** A file's times lag behind the clock by a tick. */
    byHand: async (changed: Record<string, string>) => {
      await until(() => Date.now() > (events('turn.ended').at(-1)?.time ?? 0) + 20);
      writeFiles(project, changed);
    },
  };
}

test('a file is given as each turn left it, under its old name or its new, also after a rewind', async () => {
  const { put, call, after, back, engine, session } = await start({ 'old.txt': 'untouched' });
  const turns = await (await openWindow(engine)).view('pastTurns', session.id);
  await put('other.txt', 'x');
  await put('a.txt', 'one');
  await put('a.txt', 'two');
  await call('move_files', { moves: [{ from: 'a.txt', to: 'b.txt' }] });
  await call('edit_file', { file_path: 'b.txt', old_string: 'two', new_string: 'three' });

  const all = (path: string) => Promise.all([1, 2, 3, 4, 5].map((turn) => after(turn, path)));
  expect(await all('a.txt')).toEqual(['missing', 'one', 'two', 'missing', 'missing']);
  expect(await all('b.txt')).toEqual(['missing', 'one', 'two', 'two', 'three']);
  expect(await after(1, 'old.txt')).toBe('untouched');

  await back(3);
  expect(await after(2, 'a.txt')).toBe('one');
  await eventually(() => expect(turns().turns).toMatchObject([{ turn: 2 }, { turn: 1 }]));
});

test('a version that may not be the one of that turn says so', async () => {
  const { put, after, byHand } = await start({ 'mine.txt': 'first' });
  await put('a.txt', 'one');
  await put('other.txt', 'x');
  await byHand({ 'a.txt': 'edited', 'mine.txt': 'second' });

  expect(await after(1, 'a.txt')).toBe('one');
  expect(await after(2, 'a.txt')).toBe('one earlier');
  expect(await after(2, 'mine.txt')).toBe('second later');
});

test('an expired version is not kept, and a link out of the folder gives nothing', async () => {
  const { put, after, engine, root, project } = await start({});
  writeFiles(root, { 'outside.txt': 'not ours' });
  symlinkSync(join(root, 'outside.txt'), join(project, 'link.txt'));
  await put('a.txt', 'one');
  await put('a.txt', 'two');
  await (await engine.history.keeper()).clear();

  expect([await after(1, 'a.txt'), await after(2, 'a.txt')]).toEqual(['notKept', 'two']);
  expect([await after(1, 'link.txt'), await after(1, '../outside.txt')]).toEqual(['missing', 'missing']);
});
