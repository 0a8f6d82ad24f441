import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, openWindow, refusalOf, startEngine, type Options } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';

async function withWindow(options: Options = {}) {
  const context = await startEngine({ files: { 'a.txt': 'one\ntwo\n' }, mode: 'bypass', ...options });
  const run = (command: string) => context.call('bash', { command });
  const read = (name: string) => readFileSync(join(context.project, name), 'utf8');
  return { ...context, ...(await openWindow(context.engine)), id: context.session.id, run, read };
}

test('the list is live and paged, names no folders, and follows a rewind', async () => {
  const { view, send, run, id } = await withWindow({ files: { '.gitignore': 'out\n', 'out/x': '' } });
  const [first, last, second] = await Promise.all(
    ['0/0', '0/9', '2/0'].map((key) => view('changes', `${id}/${key}`)),
  );

  await run('mkdir many; for n in $(seq 100 219); do echo $n >many/$n; done');
  await run("printf 'a\\0b' >a.bin; echo y >out/x");
  await eventually(() => {
    expect(first()).toMatchObject({ total: 122, pageCount: 3, turns: [{ turn: 2 }, { turn: 1 }] });
    expect(first().files).toHaveLength(50);
    expect(last()).toMatchObject({ page: 2, start: 100 });
    expect(last().files.at(-2)).toMatchObject({
      name: 'many/219',
      kind: 'added',
      size: { added: 1, removed: 0 },
    });
    expect(second()).toMatchObject({
      files: [
        { name: 'a.bin', size: { bytes: 3 } },
        { name: 'out/x', size: { added: 1, removed: 0 } },
      ],
      leftOut: { count: 0 },
    });
  });

  const { token } = await send('rewind.preview', { id, turn: 2 });
  await send('rewind.apply', { id, turn: 2, token, what: 'both' });
  await eventually(() => {
    expect(first()).toMatchObject({ total: 120, turns: [{ turn: 1 }] });
    expect(second().total).toBe(0);
  });
});

test('the list says when history is off', async () => {
  const { view, id } = await withWindow({ config: 'fileHistory: false\n' });
  expect((await view('changes', `${id}/0/0`))()).toMatchObject({ isOff: true, total: 0 });
});

test('an undone revert gives the lines their author back, and no undo overwrites a later edit', async () => {
  const { view, send, run, read, id, project } = await withWindow();
  const { step, call } = await run('echo three >>a.txt');
  const file = { id, turn: 0, path: join(project, 'a.txt') };
  const { basis } = (await view('change', `${id}/0/${file.path}`))().review;

  await send('changes.undoRevert', { id, ...(await send('changes.revert', { ...file, basis })) });
  expect(read('a.txt')).toBe('one\ntwo\nthree\n');
  expect(await send('changes.author', { ...file, side: 'new', line: 3 })).toEqual({ step, call });

  const reverted = await send('changes.revert', { ...file, basis });
  writeFiles(project, { 'a.txt': 'mine\n' });
  expect((await refusalOf(send('changes.undoRevert', { id, ...reverted }))).key).toBe(
    'changes.editedAfterRevert',
  );
  expect(read('a.txt')).toBe('mine\n');
});

test('a choice holds only for files as the preview found them, and a later turn outdates the preview', async () => {
  const { send, run, read, id, project } = await withWindow();
  await run('mkdir new; echo 1 >new/b; echo 1 >a.txt');
  writeFiles(project, { 'a.txt': 'mine', 'new/b': 'mine' });

  const old = await send('rewind.preview', { id, turn: 1 });
  await run('true');
  const apply = (token) => send('rewind.apply', { id, turn: 1, token, what: 'files', groups: ['edited'] });
  expect((await refusalOf(apply(old.token))).key).toBe('rewind.outdated');

  const { token, groups } = await send('rewind.preview', { id, turn: 1 });
  expect(groups[0]).toEqual({ kind: 'edited', count: 2, names: ['a.txt', 'new/b'] });
  writeFiles(project, { 'a.txt': 'mine again' });

  expect((await apply(token)).kept.names).toEqual(['a.txt']);
  expect([read('a.txt'), existsSync(join(project, 'new'))]).toEqual(['mine again', false]);
});

test("a todo's evidence is a real run, stays with its item, and goes stale", async () => {
  const { view, call, run, id } = await withWindow();
  const todos = await view('todos', id);
  const done = (content, verified_by?) => ({ content, status: 'completed', verified_by });

  const failed = await run('echo x >log; exit 3');
  await call('bash', { command: 'true', run_in_background: true });
  const { output } = await call('todo_set', {
    todos: [done('Ran', 'echo x >log; exit 3'), done('Never ran', 'npm test'), done('Only started', 'true')],
  });
  expect(output).toContain('[x] Ran (its check did not pass)');
  expect(output).toContain('Never ran (not verified: no such command');

  const evidence = { call: failed.call, step: failed.step, outcome: 'error', exitCode: 3 };
  await eventually(() => expect(todos().todos[0]).toMatchObject({ evidence, isStale: false }));
  expect(
    todos()
      .todos.slice(1)
      .map((todo) => todo.evidence),
  ).toEqual([undefined, undefined]);

  await call('todo_set', { todos: [done('Ran')] });
  await run('echo y >a.txt');
  await eventually(() => expect(todos().todos).toMatchObject([{ evidence, isStale: true }]));
});

test("only files in the session's folder or its history are given out", async () => {
  const { send, call, id, root, project } = await withWindow();
  writeFiles(root, { 'other.txt': 'not ours' });
  symlinkSync(join(root, 'other.txt'), join(project, 'link.txt'));
  await call('write_file', { file_path: join(root, 'made.txt'), content: 'ours' });

  expect(await send('file.download', { id, path: '../made.txt' })).toEqual({
    name: 'made.txt',
    data: btoa('ours'),
  });
  for (const [path, key] of [
    ['../other.txt', 'open.outside'],
    ['link.txt', 'open.outside'],
    ['.', 'open.notAFile'],
    ['gone.txt', 'error.notFound'],
  ])
    expect((await refusalOf(send('file.download', { id, path }))).key).toBe(key);
});
