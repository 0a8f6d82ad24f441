import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MergeIntents } from '../../../../core/features/worktrees/merge-intents';
import { refusalOf } from '../../../support/engine';
import { git } from '../../../support/git';
import { writeFiles } from '../../../support/scratch';
import { startWorktree, textsIn } from '../../../support/worktrees';

const LARGE = 'A line of the large file.\n'.repeat(10_000);
const COMMON = { '.gitattributes': '*.stop filter=stop\n', '.gitignore': '*.log\n' };
const WORK = { 'a.txt': 'A\n', 'dir/new.txt': 'new\n', 'large.txt': LARGE, 'm.stop': 'M\n', 'z.txt': 'Z\n' };
const THEIRS = { 'b.txt': 'B\n', 'n.stop': 'N\n' };
const MERGED = { ...COMMON, ...WORK, ...THEIRS, 'mine.txt': 'uncommitted\n' };

const inWorktree = (command: string) => `*/worktrees/*/project\\ *${command}*`;
const inProject = (command: string) => `*/cairn-test-??????/project\\ *${command}*`;

/** Each of these has the real git killed, with Cairn, at one point of its work. */
const AFTERWARDS = '"$GIT" "$@"; die';
const AT_A_FILE = 'set -- -c filter.stop.smudge=die -c filter.stop.clean="${CLEAN:-cat}" "$@"';
const WHILE_ADDING = `CLEAN=die; ${AT_A_FILE}`;
const MID_FILE = '(ulimit -c 0; ulimit -f 64; "$GIT" "$@"); die';
const WITH_REF_LOCKED = 'shift 4; set -- -c core.hooksPath="${0%/*}/../hooks" "$@"';

/** Both sides have moved on, and the project has uncommitted work of its own. */
async function startMerge() {
  const old = { 'a.txt': 'a\n', 'b.txt': 'b\n', dir: 'a file\n', 'gone.txt': 'gone\n', 'z.txt': 'z\nlast\n' };
  const world = await startWorktree({ ...COMMON, ...old });
  const { root, project, path, send } = world;
  for (const name of ['dir', 'gone.txt']) rmSync(join(path, name));
  writeFiles(path, WORK);
  writeFiles(project, THEIRS);
  git(project, 'add', '--all');
  git(project, 'commit', '--message', 'Moved on');
  writeFiles(project, { 'mine.txt': 'uncommitted\n' });
  writeFiles(root, { 'hooks/reference-transaction': '#!/bin/sh\ndie\n' });
  chmodSync(join(root, 'hooks/reference-transaction'), 0o755);

  const args = { path, into: 'main' };
  return {
    ...world,
    merge: () => send('worktree.merge', args),
    look: () => send('worktree.standing', { path }),
    killAt: (pattern: string, action?: string) => world.crash('worktree.merge', args, pattern, action),
    expectMerged: (files: object = MERGED) => {
      expect(textsIn(project)).toEqual(files);
      expect([project, path].map((folder) => git(folder, 'status', '--porcelain'))).toEqual([
        '?? mine.txt',
        '',
      ]);
      expect(git(project, 'rev-parse', 'HEAD')).toBe(git(path, 'rev-parse', 'HEAD'));

      const gitFiles = readdirSync(join(project, '.git'), { recursive: true, encoding: 'utf8' });
      expect(gitFiles.filter((name) => /\.lock$|cairn-merge/.test(name))).toEqual([]);
    },
  };
}

test.each([
  ['adding the worktree’s files', 'look', inWorktree('add\\ --all'), WHILE_ADDING],
  ['moving the worktree’s branch', 'merge', inWorktree('update-ref\\ -m'), WITH_REF_LOCKED],
  ['writing the project’s changes into the worktree', 'look', inWorktree('read-tree'), AT_A_FILE],
  ['writing the project’s files', 'merge', inProject('read-tree'), AT_A_FILE],
  ['about to write the project’s index', 'look', inProject('read-tree'), AFTERWARDS],
  ['moving the project’s branch', 'look', inProject('update-ref\\ -m'), WITH_REF_LOCKED],
  ['about to unlock the project', 'merge', inProject('update-ref\\ -m'), AFTERWARDS],
])('a merge that is killed while %s is finished by the next %s', async (_moment, retry, pattern, action) => {
  const { killAt, merge, look, expectMerged, trash, project } = await startMerge();
  await killAt(pattern, action);

  expect(retry === 'merge' ? await merge() : (await look()).resumed).toMatchObject({ outcome: 'merged' });
  expectMerged();
  expect([trash(), git(project, 'rev-list', '--count', 'HEAD')]).toEqual([{}, '4']);
  expect(await look()).toEqual({ into: 'main', commits: 0, files: 0 });
});

test('a half-written file goes to the trash, and files edited after the crash are named and kept', async () => {
  const { killAt, merge, look, expectMerged, project } = await startMerge();
  const before = textsIn(project);
  await killAt(inProject('read-tree'), MID_FILE);
  const half = textsIn(project)['large.txt'];
  expect([half.length > 0, half.length < LARGE.length]).toEqual([true, true]);
  const edits = { 'a.txt': 'A\nand mine\n', 'z.txt': 'z\n' };
  writeFiles(project, edits);

  const { resumed } = await look();
  expect(resumed).toMatchObject({ outcome: 'blocked', folder: project, files: ['a.txt', 'z.txt'] });
  expect(resumed.trashed.map((place) => readFileSync(place, 'utf8'))).toEqual([half]);
  expect(textsIn(project)).toEqual({ ...before, ...edits });

  git(project, 'restore', '.');
  expect(await merge()).toEqual({ outcome: 'merged' });
  expectMerged();
});

test('looking does not merge work that was added after the crash', async () => {
  const { killAt, merge, look, expectMerged, project, path } = await startMerge();
  const before = textsIn(project);
  await killAt(inProject('read-tree'), AT_A_FILE);
  writeFiles(path, { 'later.txt': 'later\n' });

  expect((await look()).resumed.outcome).toBe('interrupted');
  expect([textsIn(project), existsSync(join(project, '.git/index.lock'))]).toEqual([before, false]);
  await merge();
  expectMerged({ ...MERGED, 'later.txt': 'later\n' });
});

test('the lock of a live git of the user’s is never removed', async () => {
  const { killAt, merge, look, expectMerged, project } = await startMerge();
  await killAt(inProject('read-tree'), AT_A_FILE);
  const lock = join(project, '.git/index.lock');
  rmSync(lock);

  // It holds the lock for as long as its input is open.
  const user = spawn('git', ['update-index', '--verbose', '--stdin'], { cwd: project });
  onTestFinished(() => void user.kill());
  user.stdin.write('b.txt\n');
  await expect.poll(() => existsSync(lock), { timeout: 15_000 }).toBe(true);

  expect((await look()).resumed.outcome).toBe('interrupted');
  expect(await refusalOf(merge())).toEqual({ key: 'worktree.locked', values: { path: lock } });
  user.stdin.end();
  expect(await once(user, 'close')).toEqual([0, null]);

  await merge();
  expectMerged();
});

test('removing the worktree takes its interrupted merge back out of the project', async () => {
  const { killAt, send, project, path } = await startMerge();
  const before = textsIn(project);
  await killAt(inProject('read-tree'), AT_A_FILE);

  const { branches } = await send('worktree.remove', { path, evenIfUnmerged: true });
  expect([textsIn(project), existsSync(join(project, '.git/index.lock'))]).toEqual([before, false]);
  expect(git(project, 'show', `${branches[0]}:a.txt`)).toBe('A');
});

test('a checkout that fails half way is taken back at once, and looking does not try it again', async () => {
  const { engine, merge, look, send, project } = await startMerge();
  const before = textsIn(project);
  git(project, 'config', 'filter.stop.required', 'true');
  git(project, 'config', 'filter.stop.clean', 'cat');
  git(
    project,
    'config',
    'filter.stop.smudge',
    'if [ -e large.txt -a -e mine.txt -a ! -e ../failed ]; then touch ../failed; exit 1; fi; cat',
  );
  const { fingerprint } = (await engine.loadConfig(project)).untrusted;
  await send('folder.trust', { path: project, fingerprint });

  expect(await refusalOf(merge())).toMatchObject({
    key: 'worktree.gitFailed',
    values: { name: 'read-tree' },
  });
  expect(await look()).toEqual({ into: 'main', commits: 2, files: 0 });
  expect([textsIn(project), existsSync(join(project, '.git/index.lock'))]).toEqual([before, false]);
});

test('an ignored file where a folder comes, and an ignored folder where a file comes, block the merge', async () => {
  const { project, path, send } = await startWorktree(COMMON);
  writeFiles(path, { 'a.log/inner.txt': 'theirs\n', 'b.log': 'theirs\n' });
  git(path, 'add', '--force', '.');
  writeFiles(project, { 'a.log': 'mine\n', 'b.log/inner.txt': 'mine\n' });

  expect(await send('worktree.merge', { path, into: 'main' })).toEqual({
    outcome: 'blocked',
    folder: project,
    files: ['a.log', 'b.log/inner.txt'],
  });
});

test('the version 1 record of a merge opens whole', async () => {
  const { home } = await startWorktree(COMMON);
  const text = readFileSync('test/fixtures/v1/merges.json', 'utf8');
  writeFiles(home, { 'merges.json': text });

  expect(await new MergeIntents(home).get('/example/project')).toEqual(
    JSON.parse(text).projects['/example/project'],
  );
});
