import { execFileSync } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { previewRewind, rewind } from '../../../../core/features/history';
import { Scan } from '../../../../core/features/history/snapshot/scan';
import { openWindow, refusalOf, runTurn, until } from '../../../support/engine';
import { makeRepository } from '../../../support/git';
import { bash, BOTH, edit, move, startHistory, task, treeOf, write } from '../../../support/history';
import { many } from '../../../support/limits';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const waitFor = (name: string) => `until [ -e ../${name} ]; do sleep 0.02; done`;

describe('a background task', () => {
  test('has its deletion taken back, and is stopped by the rewind of its turn', async () => {
    const { calls, root, has, back, read, engine, session } = await startHistory({ thesis: 'one' });
    await calls(task(`${waitFor('go')}; sh -c 'rm thes*'; sleep 60`));
    writeFiles(root, { go: '' });
    await until(() => !has('thesis'));

    expect(await back(1)).toMatchObject({ failed: [], kept: [] });
    expect([read('thesis'), engine.shells.tasks(session.id)[0].status]).toEqual(['one', 'stopped']);
  });

  test('does not take the calls beside it for its own, nor a rewind', async () => {
    const { calls, back, tree, events, engine, session, states } = await startHistory({
      a: 'one',
      'd/b': 'b',
    });
    await calls(task('sleep 60'));
    const before = tree();

    await calls(edit('a', 'one', 'two'), move(['d', 'e']), bash("sh -c 'echo c > c'"));
    expect(Object.keys(await states(2)).sort()).toEqual(['a', 'c', 'e']);
    await back(2, { ...BOTH, overwrite: (await previewRewind(engine, session, 2)).files });
    expect([tree(), engine.shells.tasks(session.id)[0].status]).toEqual([before, 'running']);

    await back(1);
    const own = [...events('files.changed'), ...events('files.moved')].filter(({ by }) => by?.turn === 1);
    expect(own.flatMap(({ changes, moves }) => changes ?? moves)).toEqual([]);
  });

  test('is logged when it ends after its turn, and when the engine closes', async () => {
    const { calls, root, events, engine, has } = await startHistory({ a: 'a', b: 'b' });
    const removed = () =>
      events('files.changed').flatMap(({ changes }) => changes.map(({ path }) => path.at(-1)));
    await calls(task(`${waitFor('one')}; rm a`), task(`${waitFor('two')}; rm b; sleep 60`));

    writeFiles(root, { one: '' });
    await until(() => removed().length > 0);
    writeFiles(root, { two: '' });
    await until(() => !has('b'));
    await engine.close();
    expect(removed()).toEqual(['a', 'b']);
  });
});

describe('a folder that is renamed', () => {
  test('during a turn is not made again, and what the command did goes back under the new name', async () => {
    const { server, ask, project, root, engine, session, events, back } = await startHistory({
      a: 'one',
      b: 'b',
    });
    const [renamed, before] = [join(root, 'renamed'), treeOf(project)];
    server.play({ calls: [bash(`rm b; ${waitFor('go')}`), write('new/c', 'c')] }, { text: 'Done.' });

    const ended = ask('Go');
    await until(() => !existsSync(join(project, 'b')));
    renameSync(project, renamed);
    writeFiles(root, { go: '' });
    await ended;

    expect(events('call.finished').at(-1)).toMatchObject({
      outcome: 'error',
      output: expect.stringContaining(project),
    });
    expect((await refusalOf(back(1))).key).toBe('history.folderMissing');
    expect([existsSync(project), session.state.turn]).toEqual([false, 1]);

    await engine.call('session.update', { id: session.id, workspace: renamed });
    expect(await back(1)).toMatchObject({ failed: [], kept: [] });
    expect([treeOf(renamed), existsSync(project)]).toEqual([before, false]);
  });

  test('is not mistaken for another that the session has moved on to', async () => {
    const { calls, project, root, engine, session, back } = await startHistory({
      a: 'one',
      '../other/x': 'x',
    });
    await calls(bash('rm a'));
    renameSync(project, join(root, 'renamed'));
    await engine.call('session.update', { id: session.id, workspace: join(root, 'other') });

    expect((await back(1)).kept).toMatchObject([{ path: join(project, 'a'), state: 'blocked' }]);
    expect([existsSync(project), Object.keys(treeOf(join(root, 'other')))]).toEqual([false, ['x']]);
  });
});

test('history follows a merged worktree into its project', async () => {
  const { engine, project, server, read, has } = await startHistory({ a: 'one\n', b: 'b\n' });
  makeRepository(project);
  const { send, view } = await openWindow(engine);
  server.play({ calls: [edit('a', 'one', 'two'), move(['b', 'c']), write('d', 'd')] }, { text: 'Done.' });

  const id = await send('session.start', { workspace: project, text: 'Go', inWorktree: true, mode: 'edits' });
  await until(() => !engine.turns.isRunning(id));
  const session = await engine.sessions.get(id);
  const path = session.state.workspace;
  await send('worktree.merge', { path, into: 'main' });
  expect((await previewRewind(engine, session, 1)).commands).toEqual([
    expect.stringMatching(/^git merge cairn\/go-/),
  ]);
  await send('worktree.remove', { path });

  expect((await view('changes', `${id}/0/0`))().files.map((file) => file.path)).toEqual(
    ['a', 'c', 'd'].map((name) => join(project, name)),
  );
  expect(await rewind(engine, session, 1, BOTH)).toMatchObject({ failed: [], kept: [] });
  expect([read('a'), read('b'), has('c'), has('d'), existsSync(path)]).toEqual([
    'one\n',
    'b\n',
    false,
    false,
    false,
  ]);
});

describe.skipIf(process.platform !== 'linux' || missingPrograms('python3'))(
  'in a folder that is large enough to be watched',
  () => {
    async function startWatched() {
      const world = await startHistory(
        Object.fromEntries(many(2100, (index) => [`d${index % 30}/f${index}`, `${index}`])),
      );
      await world.calls(bash('sh -c :'));

      const keeper = await world.engine.history.keeper();
      await keeper.settle(world.session);
      const snapshot = keeper['recorder'].pool.peek(world.project);
      expect(snapshot.isWatched).toBe(true);
      return { ...world, snapshot };
    }

    test("a command costs no scan, and still sees the user's latest changes and its own", async () => {
      const { calls, backAll, project, tree, snapshot } = await startWatched();
      writeFiles(project, { 'd1/f1': 'mine', 'new/deep/er': 'mine' });
      renameSync(join(project, 'd2'), join(project, 'moved'));
      rmSync(join(project, 'd3'), { recursive: true });
      mkdirSync(join(project, 'd3'));
      const before = tree();
      const [refreshes, scans] = [vi.spyOn(snapshot, 'refresh'), vi.spyOn(Scan.prototype, 'run')];
      onTestFinished(() => scans.mockRestore());

      await calls(
        bash("sh -c 'rm d1/f1 new/deep/er; echo x > moved/f2; touch d3/x; mv d4 d5/'"),
        bash("sh -c 'echo x > d5/d4/f4'"),
      );
      // On a slow machine, the scans around a turn fall due as well.
      const due = refreshes.mock.calls.filter(([how]) => how?.extent === 'all');
      const whole = scans.mock.calls.filter(([paths]) => [...paths].includes(project));
      expect(scans.mock.calls.length).toBeGreaterThan(3);
      expect(whole.length).toBeLessThanOrEqual(due.length);
      await backAll(2);
      expect(tree()).toEqual(before);
    });

    test('a change whose event the kernel has dropped is found', async () => {
      const { project, snapshot } = await startWatched();
      const changes = new Map();
      snapshot.tree.listeners.add(changes);

      // The whole process stands still, so that nothing reads the queue while it overflows.
      const limit = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
      const flood = `import os, signal
os.kill(${process.pid}, signal.SIGSTOP)
try:
  for i in range(${limit + 1000}): os.utime(f'd{i % 2}/f{i % 2}')
  os.remove('d7/f7')
finally: os.kill(${process.pid}, signal.SIGCONT)`;
      execFileSync('python3', ['-c', flood], { cwd: project });

      await snapshot.refresh();
      expect(changes.get(join(project, 'd7/f7'))).toMatchObject({ before: { size: 1 }, after: undefined });
    });

    test('a write through a memory map or a hard link, which raises no event, is taken back', async () => {
      const { calls, backAll, project, root, tree } = await startWatched();
      writeFileSync(join(project, 'd0/pages.db'), Buffer.alloc(8192));
      await calls(bash('sh -c :'));
      const before = tree();

      const mapped =
        "import mmap, sys\nfor name in sys.argv[1:]:\n  with open(name, 'r+b') as f: mmap.mmap(f.fileno(), 0)[0] = 120";
      writeFiles(root, {
        'map.py': mapped,
        'run.sh': 'python3 ../map.py d0/pages.db d1/f1; echo x >> ../alias',
      });
      linkSync(join(project, 'd2/f2'), join(root, 'alias'));
      await calls(bash('sh ../run.sh'));

      expect((await backAll(3)).restored).toHaveLength(3);
      expect(tree()).toEqual(before);
    });
  },
);

test("a task of one process does not take another's turns and rewinds for its own, and its own deletions still count", async () => {
  const { calls, another, session, server, root, has, tree, backAll } = await startHistory({
    'd/a': 'a',
    'd/b': 'b',
  });
  const before = tree();
  await calls(task(`${waitFor('go')}; rm e/a; sleep 60`));

  const other = await another();
  const theirs = await other.sessions.get(session.id);
  server.play(
    { calls: [move(['d', 'x'])] },
    { text: 'Done.' },
    { calls: [move(['d', 'e'])] },
    { text: 'Done.' },
  );
  await runTurn(other, theirs, 'Move');
  await rewind(other, theirs, 2, BOTH);
  await runTurn(other, theirs, 'Move elsewhere');
  writeFiles(root, { go: '' });
  await until(() => !has('e/a'));

  await session.log.catchUp();
  expect(await backAll(1)).toMatchObject({ failed: [], kept: [] });
  expect(tree()).toEqual(before);
});
