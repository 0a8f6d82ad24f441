import { lstatSync, mkdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { undoRewind } from '../../../../core/features/history';
import { openWindow } from '../../../support/engine';
import { bash, edit, move, noise, startHistory, storedBytes } from '../../../support/history';
import { many, MB, sparseFile } from '../../../support/limits';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const WHOLE = { failed: [], kept: [], leftOut: [] };

describe.skipIf(missingPrograms('bwrap', 'socat'))('in auto mode', () => {
  const photos = many(140, (index) => `IMG_${index}.jpg`);

  test.each([
    ['move_files', move(...photos.map((name): [string, string] => [name, `2024/${name}`]))],
    ['mv', bash('mkdir 2024 && mv *.jpg 2024')],
    ['a loop', bash('mkdir -p 2024; for f in *.jpg; do mv "$f" 2024/; done; ls 2024 | wc -l')],
  ])(
    '140 photos that %s has moved go back as the same files, with no room for a copy of any',
    async (_, call) => {
      const { calls, back, project, home, has, engine, session, reasons } = await startHistory(
        {},
        { mode: 'auto', config: 'fileHistoryMegabytes: 1' },
      );
      for (const [index, name] of photos.entries())
        utimesSync(sparseFile(project, name, (index ? 5 : 5000) * MB), index, index);
      const stamps = (folder: string) =>
        photos
          .map((name) => lstatSync(join(project, folder, name)))
          .map(({ ino, mtimeMs }) => [ino, mtimeMs]);
      const before = stamps('.');

      await calls(call);
      expect([stamps('2024'), reasons()]).toEqual([before, []]);

      expect(await back(1)).toMatchObject(WHOLE);
      expect([stamps('.'), has('2024')]).toEqual([before, false]);
      expect(storedBytes(home)).toBeLessThan(1000);

      await undoRewind(engine, session);
      expect([stamps('2024'), has(photos[0])]).toEqual([before, false]);
    },
  );

  test.each([
    'for f in a/1 b/1; do mv $f all/; done',
    'mv a/1 x; mv b/1 x',
    'mv a/* all/; mv all/* b/',
    'mv a/1 x; echo new > x',
    'mkdir new; mv a/1 new/; mv n* b/',
    'mv a/1 dist/; rm -r dist',
  ])('%s overwrites or hides what it moves, and is undone from a copy', async (line) => {
    const files = { 'a/1': 'one', 'b/1': 'two', 'all/.keep': '', 'package.json': '{}', '.gitignore': 'dist' };
    const { calls, backAll, tree, project, reasons } = await startHistory(files, { mode: 'auto' });
    const before = tree();
    mkdirSync(join(project, 'dist'));

    await calls(...line.split('; rm').map((part, index) => bash(index ? `rm${part}` : part)));
    expect(await backAll(1)).toMatchObject(WHOLE);
    expect(tree()).toMatchObject(before);
    expect(reasons()).toEqual([]);
  });
});

test("a script's move of a folder is one move, and takes its packages and later edits back with it", async () => {
  const files = { 'app/package.json': '{}', 'app/node_modules/a/b.js': 'b', 'app/x': 'one', 'app/y': 'y' };
  const { calls, backAll, tree, events, project } = await startHistory(files);
  const [before, { ino }] = [tree(), lstatSync(join(project, 'app/package.json'))];

  await calls(
    bash("sh -c 'mkdir old; mv app old/site; echo two > old/site/x; rm old/site/y; touch old/site/z'"),
  );
  expect(events('files.moved')).toMatchObject([
    { moves: [{ from: join(project, 'app'), to: join(project, 'old/site') }] },
  ]);

  expect(await backAll(1)).toMatchObject(WHOLE);
  expect([tree(), lstatSync(join(project, 'app/package.json')).ino]).toEqual([before, ino]);
});

test('a deleted file comes back with its date, and an overwritten one looks new to a build', async () => {
  const { calls, back, project } = await startHistory({ gone: noise(1, 20 * MB), changed: 'one' });
  for (const name of ['gone', 'changed']) utimesSync(join(project, name), 1000, 1000);
  const start = Date.now() - 1000;

  await calls(bash('rm gone'), edit('changed', 'one', 'two'));
  await back(1);
  expect(lstatSync(join(project, 'gone')).mtimeMs).toBe(1_000_000);
  expect(lstatSync(join(project, 'changed')).mtimeMs).toBeGreaterThan(start);
});

test('a file whose mode alone has changed keeps its date', async () => {
  const { calls, back, project } = await startHistory({ photo: 'a' });
  utimesSync(join(project, 'photo'), 1000, 1000);

  await calls(bash('chmod 600 photo'));
  await back(1);
  expect(lstatSync(join(project, 'photo'))).toMatchObject({ mtimeMs: 1_000_000, mode: 0o100644 });
});

test('a file that was made a hard link to one that was then edited goes back, and comes back on undo', async () => {
  const { calls, backAll, tree, engine, session } = await startHistory({ a: 'one', b: 'mine' });
  const before = tree();
  await calls(bash('ln -f a b'), edit('a', 'one', 'two'));
  const after = tree();

  expect(await backAll(1)).toMatchObject(WHOLE);
  expect(tree()).toEqual(before);
  await undoRewind(engine, session);
  expect(tree()).toEqual(after);
});

test("a move does not go back onto a file of the user's, and goes back once there is room", async () => {
  const { calls, back, project, read, states } = await startHistory({ a: 'moved' });
  await calls(move(['a', 'b']));
  writeFiles(project, { a: 'mine' });

  expect(await states(1)).toEqual({ b: 'blocked' });
  expect((await back(1)).kept).toHaveLength(1);
  expect(['a', 'b'].map(read)).toEqual(['mine', 'moved']);

  renameSync(join(project, 'a'), join(project, 'c'));
  expect(await back(1)).toMatchObject(WHOLE);
  expect(['a', 'c'].map(read)).toEqual(['moved', 'mine']);
});

test('rewinding and undoing over and over does the same few things each time', async () => {
  const { calls, back, engine, session } = await startHistory({ a: 'one' });
  await calls(edit('a', 'one', 'two'), move(['a', 'd/b']), bash('echo three > d/b'));

  for (let round = 0; round < 5; round++) {
    expect((await back(1)).logged).toHaveLength(4);
    expect((await undoRewind(engine, session)).logged).toHaveLength(4);
  }
});

test('the Changes panel lists a move, follows an edit through it, and moves it back', async () => {
  const { calls, engine, session, project, tree } = await startHistory({ a: 'one\n', 'd/x': 'x' });
  const before = tree();
  await calls(edit('a', 'one', 'two'), move(['a', 'b'], ['d', 'e']));
  const { view, send } = await openWindow(engine);
  const { id } = session;

  expect((await view('changes', `${id}/1/0`))().files).toMatchObject([
    { name: 'b', from: 'a', kind: 'modified', size: { added: 1, removed: 1 } },
    { name: 'e', from: 'd', kind: 'moved' },
  ]);
  for (const path of [join(project, 'b'), join(project, 'e')]) {
    const { basis } = (await view('change', `${id}/0/${path}`))().review;
    await send('changes.revert', { id, turn: 0, path, basis });
  }
  expect(tree()).toEqual(before);
});
