import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { refusalOf } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { writeFiles } from '../../../support/scratch';
import { startWorktree, textsIn } from '../../../support/worktrees';

const FILES = { 'a.txt': 'a\n', 'src/b.txt': 'b\n', '.gitignore': '*.csv\n.env\nnode_modules\n' };

test('ignored files go to the trash, unless the project has the same', async () => {
  const { project, path, send, session } = await startWorktree(FILES);
  const lacking = { 'results.csv': '1,2\n', 'src/old.csv': 'new\n', 'node_modules/x/patched.js': 'mine\n' };
  writeFiles(path, { ...lacking, '.env': 'KEY=1\n' });
  writeFiles(project, { '.env': 'KEY=1\n', 'src/old.csv': 'old\n' });

  const { trashed, branches } = await send('worktree.remove', { path });
  expect(textsIn(join(trashed, 'project'))).toEqual(lacking);
  expect([branches, existsSync(path), session.state.workspace]).toEqual([[], false, project]);
  expect(git(project, 'worktree', 'list').split('\n')).toHaveLength(1);
});

test('a worktree with nothing that the project lacks leaves nothing in the trash', async () => {
  const { home, project, path, send } = await startWorktree(FILES);
  for (const folder of [project, path]) writeFiles(folder, { 'node_modules/x/index.js': 'x\n' });
  mkdirSync(join(path, 'empty'));
  writeFiles(project, { 'a.txt': 'moved on\n' });
  git(project, 'commit', '--all', '--message', 'Moved on');

  expect(await send('worktree.remove', { path })).toEqual({ branches: [] });
  expect([existsSync(join(home, 'trash')), readdirSync(join(home, 'worktrees'))]).toEqual([false, []]);
});

test('unmerged work is removed only once confirmed, and then its files are in the trash and its commits on branches', async () => {
  const { project, path, send } = await startWorktree(FILES);
  const branch = git(path, 'branch', '--show-current');
  const commit = (text: string) => {
    writeFiles(path, { 'a.txt': text });
    git(path, 'commit', '--all', '--message', text);
  };
  commit('on the branch');
  git(path, 'switch', '--detach');
  commit('on no branch');
  writeFiles(path, { 'src/b.txt': 'staged\n' });
  git(path, 'add', '--all');
  writeFiles(path, { 'src/b.txt': 'edited\n', 'new.txt': 'new\n', '../beside.txt': 'beside\n' });
  expect((await refusalOf(send('worktree.remove', { path }))).key).toBe('worktree.unmerged');

  const { trashed, branches } = await send('worktree.remove', { path, evenIfUnmerged: true });
  expect(textsIn(trashed)).toEqual({
    'project/src/b.txt': 'edited\n',
    'project.staged/src/b.txt': 'staged\n',
    'project/new.txt': 'new\n',
    'beside.txt': 'beside\n',
  });
  expect(branches[0]).toBe(branch);
  expect(branches.map((name) => git(project, 'show', `${name}:a.txt`))).toEqual([
    'on the branch',
    'on no branch',
  ]);
});

test('an edit that git is told to overlook, and the repository of a submodule, go to the trash', async () => {
  const { root, path, send } = await startWorktree(FILES);
  writeFiles(root, { 'library/c.txt': 'c\n' });
  makeRepository(join(root, 'library'));
  git(path, '-c', 'protocol.file.allow=always', 'submodule', 'add', join(root, 'library'));
  git(path, 'update-index', '--assume-unchanged', 'a.txt');
  writeFiles(path, { 'a.txt': 'overlooked\n' });

  const files = textsIn((await send('worktree.remove', { path, evenIfUnmerged: true })).trashed);
  expect(files).toMatchObject({ 'project/a.txt': 'overlooked\n', 'project/library/c.txt': 'c\n' });
  expect(Object.keys(files)).toContainEqual(expect.stringMatching(/^project\.modules.*library\/HEAD$/));
});

test('a worktree whose project has gone goes to the trash whole', async () => {
  const { project, path, send } = await startWorktree(FILES);
  rmSync(project, { recursive: true });

  const { trashed } = await send('worktree.remove', { path, evenIfUnmerged: true });
  expect(textsIn(join(trashed, 'project'))).toEqual(FILES);
});

test.each(['ls-files', 'rev-list\\ -1', 'for-each-ref'])(
  'a removal that is killed at git %s loses nothing, and a second try finishes it',
  async (command) => {
    const { engine, project, path, send, session, crash } = await startWorktree(FILES);
    writeFiles(path, { 'results.csv': '1,2\n' });
    await crash('worktree.remove', { path }, `*${command}*`);

    const { trashed } = await send('worktree.remove', { path });
    expect(textsIn(trashed)).toEqual({ 'project/results.csv': '1,2\n' });
    expect([readdirSync(dirname(dirname(path))), git(project, 'branch')]).toEqual([[], '* main']);
    expect([session.state.workspace, await engine.projects.worktreeAt(path)]).toEqual([project, undefined]);
  },
);
