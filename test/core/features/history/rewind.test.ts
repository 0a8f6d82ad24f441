import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { previewRewind, readChangeRecord, rewind, undoRewind } from '../../../../core/features/history';
import { authorOf, reviewFile, revert } from '../../../../core/features/history/review/review-changes';
import { attachFiles } from '../../../../core/session/attached-files';
import { forkSession } from '../../../../core/session/fork';
import { eventually, openWindow, refusalOf, runTurn, until } from '../../../support/engine';
import {
  bash,
  BOTH,
  edit,
  startHistory as start,
  storedBytes,
  treeOf,
  write,
} from '../../../support/history';
import { writeFiles } from '../../../support/scratch';
import { sized } from '../../../support/fuzz';

const path = fc.constantFrom('a', 'b', 'd', 'd/a', 'd/e', 'd/e/f', '名 字');
const operation = fc.oneof(
  fc
    .tuple(path, fc.string())
    .map(([name, content]) => [{ name: 'read_file', args: { file_path: name } }, write(name, content)]),
  path.map((name) => [edit(name, 'one', 'two')]),
  fc.tuple(path, path).map(([from, to]) => [{ name: 'move_files', args: { moves: [{ from, to }] } }]),
  path.map((name) => [{ name: 'trash_files', args: { paths: [name] } }]),
  ...[
    'printf "\\377\\0x" >> "A"',
    'printf one > "A"',
    'rm -rf "A"',
    'mkdir -p "A"',
    'mv "A" "B"',
    'cp -RP "A" "B"',
    'rm -rf "A"; ln -s "$PWD/B" "A"',
    'chmod 750 "A"',
  ].map((line) =>
    fc
      .tuple(path, path)
      .map(([a, b]) => [bash(line.replace(/\b[AB]\b/g, (letter) => (letter === 'A' ? a : b)))]),
  ),
);

test.each(
  fc
    .sample(fc.array(operation, { minLength: 14, maxLength: 14 }), { seed: 7, numRuns: sized(3, 8) })
    .map((turns, index) => [index, turns] as const),
)(
  'rewinding sequence %i of edits and shell changes restores identical bytes at every turn, and so does undoing it',
  async (_, turns) => {
    const { calls, tree, back, engine, session } = await start({
      a: 'one\r\n',
      b: new Uint8Array([0xff, 0xfe, 0, 1]),
      'd/a': 'one',
    });
    const trees = [];
    for (const turn of turns) {
      trees.push(tree());
      await calls(...turn);
    }
    const last = tree();

    for (const [index, expected] of trees.entries()) {
      // On a slow machine a command can take long enough for its changes to count as uncertain.
      const overwrite = (await previewRewind(engine, session, index + 1)).files.filter(
        ({ state }) => state === 'uncertain',
      );
      expect(await back(index + 1, { ...BOTH, overwrite })).toMatchObject({ failed: [], kept: [] });
      expect(tree()).toEqual(expected);

      await undoRewind(engine, session);
      expect(tree()).toEqual(last);
    }
  },
);

test("a rewind never touches git or the user's own files, and says what it cannot undo (D10)", async () => {
  const { calls, back, project, engine, session, read } = await start({
    '.gitignore': '*.log',
    'a.log': 'old',
    'a.txt': 'old',
    big: 'x',
  });
  truncateSync(join(project, 'big'), 17 << 20);
  execFileSync('git', ['init', '-q'], { cwd: project });

  await calls(bash('mkdir new; echo new | tee a.txt a.log new/a >> big; git add a.txt; : > .gitignore'));
  writeFiles(project, { 'new/mine': 'mine' });
  const git = treeOf(join(project, '.git'));

  const preview = await previewRewind(engine, session, 1);
  expect(preview).toMatchObject({ leftOut: [], commands: [expect.stringContaining('git add')] });

  await back(1);
  expect(['a.txt', 'a.log', '.gitignore', 'new/mine'].map(read)).toEqual(['old', 'old', '*.log', 'mine']);
  expect([existsSync(join(project, 'new/a')), lstatSync(join(project, 'big')).size]).toEqual([
    false,
    17 << 20,
  ]);
  expect(treeOf(join(project, '.git'))).toEqual(git);
});

test('a file that was moved in from where no copy is kept is not removed unasked, and one from inside goes back', async () => {
  const files = { '../report': 'only', '.env': 'secret', '.gitignore': '.env', a: 'a' };
  const { calls, back, states, read, project } = await start(files);
  await until(() => Date.now() - lstatSync(join(project, 'a')).ctimeMs > 100);

  await calls(bash('mv ../report in; mv .env env; mv a b; echo more >> b'));
  expect(await states(1)).toEqual({ in: 'uncertain', env: 'clean', b: 'clean' });
  await back(1);
  expect(['in', '.env', 'a'].map(read)).toEqual(['only', 'secret', 'a']);
  expect(readdirSync(project).sort()).toEqual(['.env', '.gitignore', 'a', 'in']);
});

test('a new hard link is not written through, and an old one is kept', async () => {
  const { calls, back, tree, project } = await start({ p: 'p', q: 'q', a: 'a' });
  linkSync(join(project, 'a'), join(project, 'b'));
  const before = tree();

  await calls(bash('ln -f p q; echo more >> a'));
  expect((await back(1)).failed).toEqual([]);
  expect(tree()).toEqual(before);
  expect(lstatSync(join(project, 'a')).nlink).toBe(2);
});

test('a file that a command both changes and hides is still restored', async () => {
  const { calls, back, tree } = await start({ 'd/a': 'a', 'd/b': 'b' });
  const before = tree();

  await calls(bash('rm d/a; echo new > d/b; echo d > .gitignore'));
  await back(1);
  expect(tree()).toEqual(before);
});

test('what the user has edited since is overwritten only by choice, and only as it was shown', async () => {
  const { calls, back, project, read, states, engine, session } = await start({
    a: 'one',
    b: 'one',
    c: 'one',
  });
  await calls(edit('a', 'one', 'two'), edit('b', 'one', 'two'), edit('c', 'one', 'two'));
  writeFiles(project, { a: 'mine', b: 'two, and mine' });
  await calls(bash('echo more >> b'));

  expect(await states(1)).toEqual({ a: 'edited', b: 'edited', c: 'clean' });
  const { files } = await previewRewind(engine, session, 1);
  writeFiles(project, { a: 'mine again' });

  expect((await back(1, { ...BOTH, overwrite: files })).kept).toMatchObject([{ path: join(project, 'a') }]);
  expect(['a', 'b', 'c'].map(read)).toEqual(['mine again', 'one', 'one']);

  await undoRewind(engine, session);
  expect(['a', 'b', 'c'].map(read)).toEqual(['mine again', 'two, and minemore\n', 'two']);
});

test("another session's edit during a command is not this one's, and a change from outside is asked about", async () => {
  const { engine, session, project, server, ask, states, back, read } = await start({
    shared: 'one',
    mine: 'one',
  });
  const other = await engine.sessions.create({ workspace: project, mode: 'bypass' });
  server.play(
    { calls: [bash('touch started; until [ -e go ]; do sleep 0.02; done; echo two > named')] },
    { calls: [edit('shared', 'one', 'two')] },
    { text: 'Done.' },
    { text: 'Done.' },
  );

  const ended = ask('Wait');
  await until(() => existsSync(join(project, 'started')));
  await runTurn(engine, other, 'Edit');
  writeFiles(project, { mine: 'two', go: '' });
  await ended;

  expect(await states(1)).toEqual({ started: 'clean', named: 'clean', mine: 'uncertain', go: 'uncertain' });
  await back(1);
  expect([read('shared'), read('mine'), existsSync(join(project, 'named'))]).toEqual(['two', 'two', false]);
  expect(session.state.turn).toBe(0);
});

test('what the user saves just as a script starts, or lets a rewind overwrite, outlives the next turn', async () => {
  const { engine, session, project, home, server, ask, calls, back, read } = await start({
    't.sh': 'echo x > a.txt; until [ -e go ]; do sleep 0.01; done',
    'notes/b.txt': 'old',
    c: 'one',
    d: 'one',
  });
  server.play(
    { calls: [edit('c', 'one', 'two'), edit('d', 'one', 'two'), bash('sh t.sh')] },
    { text: 'Done.' },
  );

  const ended = ask('Run it');
  await until(() => existsSync(join(project, 'a.txt')));
  writeFiles(project, { 'essay.txt': 'my essay', 'notes/b.txt': 'my notes', go: '' });
  await ended;
  writeFiles(project, { c: 'my edit' });

  const { trashed } = await back(1, { ...BOTH, overwrite: (await previewRewind(engine, session, 1)).files });
  await calls(write('later', 'x'));
  await (await engine.history.keeper()).clear();

  expect([read('notes/b.txt'), read('c'), existsSync(join(project, 'essay.txt'))]).toEqual([
    'old',
    'one',
    false,
  ]);
  expect(trashed).toEqual({ folder: expect.stringContaining(join(home, 'trash')), count: 5 });
  expect(
    ['essay.txt', 'notes/b.txt', 'c'].map((name) => readFileSync(join(trashed.folder, name), 'utf8')),
  ).toEqual(['my essay', 'my notes', 'my edit']);
  expect(existsSync(join(trashed.folder, 'd'))).toBe(false);
});

test('a read-only call costs no snapshot, and the copy of a folder is a cache that another process carries on', async () => {
  const { calls, home, engine, another, session, server, project, read } = await start({
    a: 'one',
    b: 'x'.repeat(100_000),
  });
  await calls(bash('cat a'), { name: 'read_file', args: { file_path: 'a' } });
  expect(readdirSync(join(home, 'history'))).toEqual([]);

  await calls(bash('echo two > a'));
  await engine.close();
  const next = await another();
  server.play({ calls: [bash('rm b')] }, { text: 'Done.' });
  await runTurn(next, await next.sessions.get(session.id), 'Remove it');

  expect(storedBytes(home)).toBeLessThan(150_000);

  rmSync(join(home, 'history', 'folders'), { recursive: true });
  await rewind(next, await next.sessions.get(session.id), 2, BOTH);
  expect([read('a'), lstatSync(join(project, 'b')).size]).toEqual(['one', 100_000]);
});

test('a content that has gone is reported and not guessed', async () => {
  const { calls, home, states, back, read } = await start({ a: 'one' });
  await calls(edit('a', 'one', 'two'));
  rmSync(join(home, 'history'), { recursive: true });

  expect(await states(1)).toEqual({ a: 'damaged' });
  await back(1);
  expect(read('a')).toBe('two');
});

describe('the conversation', () => {
  const todo = (content: string) => ({ name: 'todo_set', args: { todos: [{ content, status: 'pending' }] } });

  test('goes back with its todos and its numbering, in the model and in an open chat, and comes back on undo', async () => {
    const { calls, back, session, server, ask, engine, another, events } = await start({ a: 'one' });
    await calls(todo('First'));
    await calls(todo('Second'), edit('a', 'one', 'SECOND'));
    const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);
    const whole = chat().items;

    await back(2);
    await eventually(() => expect(chat().items).toEqual(whole.slice(0, 4)));
    await undoRewind(engine, session);
    await eventually(() => expect(chat().items).toEqual(whole));
    expect(session.state).toMatchObject({ turn: 2, todos: [{ content: 'Second' }] });

    await back(2);
    server.play({ calls: [edit('a', 'one', 'three')] }, { text: 'Done.' });
    await ask('Otherwise');
    expect(JSON.stringify(server.requests.at(-1).body.messages)).not.toMatch(/second/i);
    expect(events('call.finished').at(-1).outcome).toBe('ok');
    expect((await (await another()).sessions.get(session.id)).state).toMatchObject({
      turn: 2,
      todos: [{ content: 'First' }],
    });
    expect((await refusalOf(undoRewind(engine, session))).key).toBe('history.nothingToUndo');
  });

  test('and the files can each go back alone, and the model is told of files that did', async () => {
    const { calls, back, read, session, server } = await start({ a: 'one' });
    await calls(edit('a', 'one', 'two'));
    await calls(edit('a', 'two', 'three'));

    await back(2, { what: 'conversation' });
    expect([read('a'), session.state.turn]).toEqual(['three', 1]);
    await back(1, { what: 'files' });
    expect([read('a'), session.state.turn]).toEqual(['one', 1]);

    await calls({ name: 'list_directory' });
    expect(JSON.stringify(server.requests.at(-1).body.messages)).toContain('has put these files back');
  });

  test('cannot be rewound during a turn, or to a turn that there is not', async () => {
    const { server, ask, back, engine, session } = await start();
    server.play({ text: 'Slow', fault: 'stall' });
    const ended = ask('Go');
    await until(() => server.requests.length === 1);

    expect((await refusalOf(back(1))).key).toBe('error.sessionBusy');
    await engine.turns.stop(session);
    await ended;
    expect((await refusalOf(back(2))).key).toBe('history.noSuchTurn');
  });

  test('can be forked before a turn, which leaves the session and the files as they are', async () => {
    const { calls, engine, session, server, read } = await start({ a: 'one' });
    await calls(todo('First'));
    await calls(todo('Second'), edit('a', 'one', 'two'));

    const fork = await forkSession(
      engine.sessions,
      session,
      (await readChangeRecord(session)).turns[1].seq,
      'Fork',
    );
    server.play({ text: 'Done.' });
    await runTurn(engine, fork, 'Otherwise');

    expect(JSON.stringify(server.requests.at(-1).body.messages)).toMatch(/^(?!.*Second).*First.*Otherwise/);
    expect([fork.state.title, fork.state.turn, session.state.todos[0].content, read('a')]).toEqual([
      'Fork',
      2,
      'Second',
      'two',
    ]);
  });
});

test('a fork has attached files of its own', async () => {
  const { engine, session, ask, server } = await start();
  server.play({ text: 'Seen.' });
  await ask(await attachFiles(session, 'See', [{ name: 'a.csv', bytes: Buffer.from('tea') }]));

  const fork = await forkSession(engine.sessions, session, 1000, 'Fork');
  const [, path] = (await readChangeRecord(fork)).turns[0].text.split('@');
  expect([path.startsWith(fork.attachmentFolder), readFileSync(path, 'utf8')]).toEqual([true, 'tea']);
});

test("a subagent's changes are its parent's to rewind", async () => {
  const { server, ask, back, read, changeOf } = await start({ a: 'one' });
  server.play(
    { calls: [{ name: 'agent', args: { description: 'Edit', prompt: 'Edit it' } }] },
    { calls: [edit('a', 'one', 'two')] },
    { text: 'Edited.' },
    { text: 'Done.' },
  );
  await ask('Go');

  expect((await changeOf('a')).changes).toMatchObject([{ by: { turn: 1, step: 1, agent: { step: 1 } } }]);
  await back(1);
  expect(read('a')).toBe('one');
});

describe('a review', () => {
  const lines = (...changed: number[]) =>
    Array.from(
      { length: 30 },
      (_, index) => `${changed.includes(index + 1) ? '新' : '旧'} ${index + 1} 这是一行中文文字\r\n`,
    ).join('');

  test.each([
    ['UTF-8', (text: string) => Buffer.from(text)],
    ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['GBK', (text: string) => execFileSync('iconv', ['-f', 'UTF-8', '-t', 'GBK'], { input: text })],
  ])('reverts one hunk of a %s file, then the file, and no other byte', async (_, encode) => {
    const { calls, engine, session, project, changeOf } = await start({ a: encode(lines()) });
    await calls(edit('a', '旧 2 ', '新 2 '), edit('a', '旧 25 ', '新 25 '));

    const { diff, basis } = await reviewFile(engine, await changeOf('a'));
    expect(diff.hunks.map((hunk) => hunk.lines.filter((line) => line.startsWith('+')))).toEqual([
      ['+新 2 这是一行中文文字'],
      ['+新 25 这是一行中文文字'],
    ]);

    await revert(engine, session, await changeOf('a'), {
      basis,
      hunk: { oldStart: 22, oldLines: 7, newStart: 22, newLines: 7 },
    });
    expect(readFileSync(join(project, 'a'))).toEqual(encode(lines(2)));
    expect((await refusalOf(revert(engine, session, await changeOf('a'), { basis }))).key).toBe(
      'history.changedMeanwhile',
    );

    await revert(engine, session, await changeOf('a'), await reviewFile(engine, await changeOf('a')));
    expect(readFileSync(join(project, 'a'))).toEqual(encode(lines()));
    expect(await changeOf('a')).toBeUndefined();
  });

  test('traces each line to the call that wrote or removed it, through later changes', async () => {
    const { calls, engine, project, changeOf } = await start({ a: 'keep\ngone\nend\n' });
    await calls(edit('a', 'keep\n', 'keep\nfirst\n'));
    await calls(bash('sed -i.bak "/gone/d" a; printf "top\\n" | cat - a > b; mv b a'));
    writeFileSync(join(project, 'a'), `mine\n${readFileSync(join(project, 'a'), 'utf8')}`);

    const change = await changeOf('a');
    const turnOf = async (side: 'new' | 'old', line: number) =>
      (await authorOf(engine, change, side, line))?.turn;
    expect(await Promise.all([1, 2, 3, 4].map((line) => turnOf('new', line)))).toEqual([
      undefined,
      2,
      undefined,
      1,
    ]);
    expect(await turnOf('old', 2)).toBe(2);
  });
});

test('a read-only file is restored with its mode', async () => {
  const { calls, back, project, tree } = await start({ a: 'one' });
  chmodSync(join(project, 'a'), 0o400);
  const before = tree();

  await calls(bash('chmod u+w a; echo two > a; chmod 444 a'));
  await back(1);
  expect(tree()).toEqual(before);
});

test('a file that holds an API key is not copied, so a command that deletes it asks', async () => {
  const { calls, project, env, read, events } = await start(
    {},
    { mode: 'edits', config: 'permissions: {allow: [Bash]}' },
  );
  writeFiles(project, { 'd/notes': env.CAIRN_API_KEY });

  expect(await calls(bash('rm -r d'))).toMatchObject([{ outcome: 'denied' }]);
  expect(events('call.asked')).toMatchObject([
    { reason: { key: 'reason.destroys', values: { path: 'd/notes' } } },
  ]);
  expect(read('d/notes')).toBe(env.CAIRN_API_KEY);
});
