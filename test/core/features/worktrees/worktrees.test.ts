import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sidebarView } from '../../../../core/view-models/sidebar';
import { openWindow, readEvents, refusalOf, startEngine, until, type Options } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { watchDeadlines } from '../../../support/limits';
import { writeFiles } from '../../../support/scratch';

const textOf = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');
const write = (file_path: string) => ({ name: 'write_file', args: { file_path, content: 'new\n' } });

async function startRepository({ files, ...options }: Options = {}) {
  const world = await startEngine({
    files: { 'a.txt': 'a\n', 'b.txt': 'b\n', '.gitignore': '*.log\n', ...files },
    ...options,
  });
  const { engine, project, server } = world;
  makeRepository(project);
  const { send } = await openWindow(engine);

  const start = async (calls = [], mode = 'normal') => {
    server.play(...(calls.length > 0 ? [{ calls }] : []), { text: 'Done.' });
    const id = await send('session.start', {
      workspace: project,
      text: 'Fix the cart!',
      inWorktree: true,
      mode,
    });
    await until(() => !engine.turns.isRunning(id));

    const { state, log } = await engine.sessions.get(id);
    const path = state.workspace;
    const events = (type: string) => readEvents(log.path).filter((event) => event.type === type);
    return { id, path, state, events, merge: () => send('worktree.merge', { path, into: 'main' }) };
  };
  const trust = async () => {
    const { fingerprint } = (await engine.loadConfig(project)).untrusted;
    await send('folder.trust', { path: project, fingerprint });
  };
  return { ...world, send, start, trust };
}

test('a session works in its worktree with the grants of its project, and is merged beside uncommitted work', async () => {
  const { engine, project, send, start } = await startRepository();
  await engine.projects.update(project, (each) => (each.grants = ['Edit(/新 file.txt)']));
  const { path, state, events, merge } = await start([write('新 file.txt'), write('other.txt')]);

  expect(git(path, 'branch', '--show-current')).toMatch(/^cairn\/fix-the-cart-\w{6}$/);
  expect(events('call.finished')).toMatchObject([{ outcome: 'ok' }, { outcome: 'denied' }]);
  expect(events('files.changed')).toHaveLength(1);
  expect(git(project, 'status', '--porcelain')).toBe('');
  expect((await refusalOf(send('worktree.remove', { path }))).key).toBe('worktree.unmerged');

  writeFiles(project, { 'a.txt': 'committed\n' });
  git(project, 'commit', '--all', '--message', 'Moved on');
  writeFiles(project, { 'b.txt': 'mine\n' });
  expect(await merge()).toEqual({ outcome: 'merged' });
  expect(['新 file.txt', 'a.txt', 'b.txt'].map((name) => textOf(project, name))).toEqual([
    'new\n',
    'committed\n',
    'mine\n',
  ]);

  await send('worktree.remove', { path });
  expect([existsSync(path), state.workspace, git(project, 'branch')]).toEqual([false, project, '* main']);
});

test('a conflict, and an uncommitted or ignored file in the way, are named and change nothing in the project', async () => {
  const { project, start } = await startRepository();
  const { path, merge } = await start();
  git(project, 'config', 'merge.autostash', 'true');
  writeFiles(path, { 'a.txt': 'theirs\n', 'run.log': 'theirs\n' });
  git(path, 'add', '--force', 'run.log');
  writeFiles(project, { 'a.txt': 'mine\n', 'run.log': 'mine\n' });

  expect(await merge()).toEqual({ outcome: 'blocked', folder: project, files: ['a.txt', 'run.log'] });
  git(project, 'commit', '--all', '--message', 'Mine');
  expect(await merge()).toEqual({ outcome: 'conflict', folder: path, files: ['a.txt'] });

  expect([textOf(project, 'a.txt'), textOf(project, 'run.log'), textOf(path, 'a.txt')]).toEqual([
    'mine\n',
    'mine\n',
    'theirs\n',
  ]);
  expect([project, path].map((folder) => git(folder, 'status', '--porcelain'))).toEqual(['', '']);

  expect(() => git(path, 'merge', 'main')).toThrow('Command failed');
  expect((await refusalOf(merge())).key).toBe('worktree.unfinished');
  git(project, 'switch', '--create', 'other');
  expect((await refusalOf(merge())).key).toBe('worktree.otherBranch');
});

test('deleting a session keeps its worktree, which can still be merged', async () => {
  const { project, send, start } = await startRepository();
  const { id, path, merge } = await start([write('c.txt')], 'edits');
  await send('session.delete', { id });

  expect(await send('worktree.standing', { path })).toEqual({ into: 'main', commits: 0, files: 1 });
  await merge();
  expect(textOf(project, 'c.txt')).toBe('new\n');
});

test('a worktree whose folder was deleted is forgotten, and its commits stay on their branch', async () => {
  const { engine, project, send, start } = await startRepository();
  const { path } = await start([write('c.txt')], 'edits');
  const branch = git(path, 'branch', '--show-current');
  git(path, 'add', '--all');
  git(path, 'commit', '--message', 'Work');
  rmSync(path, { recursive: true });

  await send('worktree.remove', { path });
  expect(await engine.projects.worktreeAt(path)).toBeUndefined();
  expect(git(project, 'show', `${branch}:c.txt`)).toBe('new');
});

test('git waits until the programs that the repository names are trusted, and that trust carries over', async () => {
  const { engine, project, root, send, start, trust } = await startRepository({
    files: { '.gitattributes': 'a.txt filter=mark\n' },
  });
  git(project, 'config', 'filter.mark.smudge', `touch '${root}/ran'; cat`);

  const refusal = await refusalOf(
    send('session.start', { workspace: project, text: 'Go', inWorktree: true }),
  );
  expect([refusal.key, existsSync(join(root, 'ran'))]).toEqual(['worktree.untrusted', false]);

  await trust();
  const { path, events } = await start([{ name: 'bash', args: { command: 'git status' } }]);
  expect(existsSync(join(root, 'ran'))).toBe(true);
  expect((await engine.loadConfig(path)).untrusted).toBeNull();
  expect(events('call.finished')).toMatchObject([{ outcome: 'ok' }]);
});

test("a project's set-up command runs only once trusted, and its failure reaches the user and the model", async () => {
  const files = {
    '.cairn/config.yaml': 'worktree:\n  setup: cp "$CAIRN_PROJECT/a.txt" copied; echo no network; exit 3\n',
  };
  const { server, start, trust } = await startRepository({ files });
  expect(existsSync(join((await start()).path, 'copied'))).toBe(false);

  await trust();
  const { path, events } = await start();
  expect(textOf(path, 'copied')).toBe('a\n');
  expect(events('turn.notice').at(-1)).toMatchObject({
    level: 'warning',
    message: { values: { code: 3, output: 'no network' } },
  });
  expect(server.requests.at(-1).text).toContain('its set-up command failed');
});

test('a set-up command is stopped after 15 minutes, and the session goes on with a warning', async () => {
  const { start } = await startRepository({ config: 'worktree: { setup: sleep 600 }' });
  const expire = watchDeadlines();
  const [{ events }] = await Promise.all([start(), expire(15 * 60_000)]);

  expect(events('turn.notice').at(-1).message).toMatchObject({ key: 'worktree.setupTimedOut' });
  expect(events('turn.ended')).toMatchObject([{ outcome: 'answered' }]);
});

test('a folder that is not the top of a repository, and a refused message, leave nothing behind', async () => {
  const { project, send } = await startRepository({ files: { 'src/c.txt': 'c' } });
  const refusal = async (workspace: string, text: string) =>
    (await refusalOf(send('session.start', { workspace, text, inWorktree: true }))).key;

  expect(await refusal(join(project, 'src'), 'Go')).toBe('worktree.notRepository');
  expect(await refusal(project, ' ')).toBe('error.messageEmpty');
  expect(git(project, 'branch')).toBe('* main');
});

test('in the sandbox, a command can commit in the worktree and cannot write to the project', async ({
  skip,
}) => {
  const { engine, project, start } = await startRepository({ files: { 'try.sh': 'echo x > "$1/a.txt"\n' } });
  skip(!(await engine.sandbox.status()).isAvailable, 'This machine has no sandbox');

  const command = `echo c > c.txt && git add c.txt && git commit -m Sandboxed; sh try.sh ${project}`;
  const { path } = await start([{ name: 'bash', args: { command } }], 'auto');
  expect([git(path, 'log', '-1', '--format=%s'), textOf(project, 'a.txt')]).toEqual(['Sandboxed', 'a\n']);
});

test('a worktree is listed under its project, and shares its memories', async () => {
  const { engine, project, start } = await startRepository();
  const sidebar = await sidebarView(engine, '10');
  const { path } = await start([{ name: 'memory_save', args: { name: 'tabs', content: 'Use tabs.' } }]);

  await until(() => sidebar.state.sessions.length === 2);
  expect(sidebar.state.sessions[0]).toMatchObject({ workspace: path, project });
  expect(sidebar.state.recentFolders).toEqual([project]);
  sidebar.close();
  for (const folder of [project, path])
    expect(await engine.memories.visibleIn(folder)).toMatchObject([{ name: 'tabs' }]);
});
