import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startServer } from '../../../../src-main/server/server';
import { apiClient } from '../../../support/api-client';
import { startDiscovery } from '../../../support/discovery';
import { addsFile, proposal, summary } from '../../../support/discovery-replies';
import { git } from '../../../support/git';
import { writeFiles } from '../../../support/scratch';

const lines = (first: string, last: string, ending = '\n') =>
  [first, 2, 3, 4, 5, 6, 7, last, ''].join(ending);
const binary = (last: number) => Buffer.of(0, 255, 13, 10, last);

function contentsOf(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/^\.git($|\/)/.test(path) && lstatSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), 'latin1')]));
}

/** A report whose change is whatever `work` does to the worktree. */
async function reportOf(files: Record<string, string | Uint8Array>, work: (worktree: string) => void) {
  const world = await startDiscovery({ files });
  const worktree = () => git(world.folder, 'worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm)[1];
  world.server.play(proposal(), () => (work(worktree()), summary()));

  const report = await world.runNow();
  const act = async (name: 'apply' | 'undo') =>
    (await world.engine.call(`discovery.${name}`, { id: report.id })).conflicts;
  return { ...world, report, act, worktree };
}

test('Apply keeps the user’s own edits, and Undo takes back only the change', async () => {
  const files = {
    'both.txt': lines('a', 'z'),
    'crlf.txt': lines('b', 'z', '\r\n'),
    'converted.txt': lines('c', 'z'),
    'old name.txt': lines('moved', 'along'),
    'gone/文件.txt': 'gone\n',
    'image.bin': binary(1),
    'run.sh': 'true\n',
    'theirs.txt': 'the user deletes this\n',
  };
  const { folder, act, engine, report, leftovers } = await reportOf(files, (worktree) => {
    writeFiles(worktree, {
      'both.txt': lines('A', 'z'),
      'crlf.txt': lines('B', 'z', '\r\n'),
      'converted.txt': lines('C', 'z'),
      'image.bin': binary(2),
      'new/-file*.txt': 'new\n',
    });
    renameSync(join(worktree, 'old name.txt'), join(worktree, 'new name.txt'));
    rmSync(join(worktree, 'gone'), { recursive: true });
    chmodSync(join(worktree, 'run.sh'), 0o755);
  });
  writeFiles(folder, {
    'both.txt': lines('a', 'Z'),
    'crlf.txt': lines('b', 'Z', '\r\n'),
    'converted.txt': lines('c', 'Z', '\r\n'),
    'old name.txt': lines('moved', 'ALONG'),
    'mine.txt': 'mine\n',
  });
  git(folder, 'rm', 'theirs.txt');
  git(folder, 'add', 'both.txt');
  const [before, index] = [contentsOf(folder), readFileSync(join(folder, '.git/index'))];
  expect(await engine.call('discovery.diff', { id: report.id, path: 'image.bin' })).toEqual({ diff: null });

  expect(await act('apply')).toEqual([]);
  const applied = contentsOf(folder);
  expect(applied).toEqual({
    'both.txt': lines('A', 'Z'),
    'crlf.txt': lines('B', 'Z', '\r\n'),
    'converted.txt': lines('C', 'Z', '\r\n'),
    'new name.txt': lines('moved', 'ALONG'),
    'image.bin': binary(2).toString('latin1'),
    'new/-file*.txt': 'new\n',
    'run.sh': 'true\n',
    'mine.txt': 'mine\n',
  });
  expect(lstatSync(join(folder, 'run.sh')).mode & 0o100).toBe(0o100);
  expect(readFileSync(join(folder, '.git/index'))).toEqual(index);
  expect(await leftovers()).toEqual([]);

  writeFiles(folder, { 'both.txt': lines('A', 'later') });
  expect(await act('undo')).toEqual([]);
  expect(contentsOf(folder)).toEqual({ ...before, 'both.txt': lines('a', 'later') });
  expect(existsSync(join(folder, 'new'))).toBe(false);

  expect(await act('apply')).toEqual([]);
  expect(contentsOf(folder)).toEqual({ ...applied, 'both.txt': lines('A', 'later') });

  writeFiles(folder, { 'new/-file*.txt': 'edited since\n' });
  expect(await act('undo')).toEqual([{ path: 'new/-file*.txt', clash: 'edited' }]);
});

test('each conflict is named, and then no file is changed', async () => {
  const files = {
    'clean.txt': '1\n',
    'same.txt': '2\n',
    'moved.txt': '3\n',
    'kept.txt': '4\n',
    'image.bin': binary(1),
  };
  const { folder, root, act, list } = await reportOf(files, (worktree) => {
    writeFiles(worktree, {
      'clean.txt': 'x\n',
      'same.txt': 'x\n',
      'moved.txt': 'x\n',
      'image.bin': binary(2),
    });
    writeFiles(worktree, { 'new.txt': 'x\n', 'linked/file.txt': 'x\n' });
    rmSync(join(worktree, 'kept.txt'));
  });
  writeFiles(folder, { 'same.txt': 'y\n', 'kept.txt': 'y\n', 'new.txt': 'y\n', 'image.bin': binary(3) });
  git(folder, 'mv', 'moved.txt', 'elsewhere.txt');
  writeFiles(root, { 'outside/other.txt': '' });
  symlinkSync(join(root, 'outside'), join(folder, 'linked'));
  const before = contentsOf(folder);

  expect(await act('apply')).toEqual([
    { path: 'image.bin', clash: 'edited' },
    { path: 'kept.txt', clash: 'edited' },
    { path: 'linked/file.txt', clash: 'blocked' },
    { path: 'moved.txt', clash: 'missing' },
    { path: 'new.txt', clash: 'exists' },
    { path: 'same.txt', clash: 'edited' },
  ]);
  expect(contentsOf(folder)).toEqual(before);
  expect((await list()).reports[0].status).toBe('ready');
});

test('an Apply that was killed half way can be done again, and then undone whole', async () => {
  const files = { 'a.txt': 'a\n', 'b.txt': 'b\n' };
  const changed = { 'a.txt': 'A\n', 'b.txt': 'B\n' };
  const { folder, home, act } = await reportOf(files, (path) => writeFiles(path, changed));
  const records = readFileSync(join(home, 'discovery/discovery.json'));
  await act('apply');
  writeFiles(home, { 'discovery/discovery.json': records });
  writeFiles(folder, { 'b.txt': 'b\n' });

  expect(await act('apply')).toEqual([]);
  expect(contentsOf(folder)).toEqual(changed);
  expect(await act('undo')).toEqual([]);
  expect(contentsOf(folder)).toEqual(files);
});

test('an Undo that was killed before it was recorded can be done again, and Discard then trashes the change', async () => {
  const { folder, home, act, engine, report, list } = await reportOf({ 'a.txt': 'a\n' }, (path) =>
    writeFiles(path, { 'a.txt': 'A\n' }),
  );
  await act('apply');
  expect(existsSync(join(home, 'trash'))).toBe(false);
  const records = readFileSync(join(home, 'discovery/discovery.json'));
  await act('undo');
  writeFiles(home, { 'discovery/discovery.json': records });

  expect(await act('undo')).toEqual([]);
  expect(contentsOf(folder)).toEqual({ 'a.txt': 'a\n' });
  await engine.call('discovery.discard', { id: report.id });
  expect(contentsOf((await list()).reports[0].kept.trashed)).toEqual({ 'a.txt': 'A\n' });
});

test('Discard takes back an Apply that was killed half way', async () => {
  const files = { 'a.txt': 'a\n', 'b.txt': 'b\n' };
  const { folder, home, act, engine, report } = await reportOf(files, (path) =>
    writeFiles(path, { 'a.txt': 'A\n', 'b.txt': 'B\n' }),
  );
  const records = readFileSync(join(home, 'discovery/discovery.json'));
  await act('apply');
  writeFiles(home, { 'discovery/discovery.json': records });
  writeFiles(folder, { 'b.txt': 'b\n' });

  await engine.call('discovery.discard', { id: report.id });
  expect(contentsOf(folder)).toEqual(files);
});

test('Discard keeps the worktree’s ignored files and commits, and the report says where', async () => {
  const { folder, engine, report, list, worktree } = await reportOf({ '.gitignore': '*.csv\n' }, (path) =>
    writeFiles(path, { 'a.txt': 'a\n', 'results.csv': '1,2\n' }),
  );
  git(worktree(), 'commit', '--message', 'Mine');

  await engine.call('discovery.discard', { id: report.id });
  const { trashed, branches } = (await list()).reports[0].kept;
  expect(contentsOf(trashed)).toEqual({ 'project/results.csv': '1,2\n' });
  expect(git(folder, 'show', `${branches[0]}:a.txt`)).toBe('a');
});

test('work that was added to the worktree after the report is neither applied nor lost', async () => {
  const { folder, act, worktree } = await reportOf({ 'a.txt': 'a\n' }, (path) =>
    writeFiles(path, { 'a.txt': 'b\n' }),
  );
  writeFiles(worktree(), { 'later.txt': 'later\n' });

  expect(await act('apply')).toEqual([]);
  expect(contentsOf(folder)).toEqual({ 'a.txt': 'b\n' });
  expect(contentsOf(worktree())).toHaveProperty(['later.txt']);
});

test('a program can run, read, apply, undo and discard over REST', async ({ onTestFinished }) => {
  const { engine, folder, root, ended } = await startDiscovery({
    replies: addsFile('b.txt'),
    choices: { focus: 'Docs' },
  });
  const server = await startServer(engine, { port: 0, uiFolder: root });
  onTestFinished(() => server.close());
  const { ask, request } = apiClient(server.url);

  await ask('PATCH /discovery/project', { folder, runsPerDay: 2 });
  const { id } = await ask('POST /discovery/project/run', { folder });
  await ended();
  expect(await ask('GET /discovery')).toMatchObject({
    projects: [{ folder, focus: 'Docs', runsPerDay: 2, runs: 1, wait: { reason: 'hour' } }],
    reports: [{ id, status: 'ready' }],
  });
  expect((await ask(`GET /discovery/reports/${id}/diff?path=b.txt`)).diff.added).toBe(1);
  expect((await request(`GET /discovery/reports/${id}/diff?path=a.txt`)).status).toBe(404);

  expect(await ask(`POST /discovery/reports/${id}/apply`)).toEqual({ conflicts: [] });
  expect((await request(`POST /discovery/reports/${id}/apply`)).status).toBe(409);
  expect(await ask(`POST /discovery/reports/${id}/undo`)).toEqual({ conflicts: [] });
  await ask(`POST /discovery/reports/${id}/discard`);
  await ask('POST /discovery/project/remove', { folder });
  expect(await ask('GET /discovery')).toEqual({ projects: [], reports: [] });
});
