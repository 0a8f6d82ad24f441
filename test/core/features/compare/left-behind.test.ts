import { existsSync, readdirSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cleared, startCompare } from '../../../support/compare';
import { eventually, openWindow, refusalOf } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { bash, treeOf, write } from '../../../support/history';
import { writeFiles } from '../../../support/scratch';
import { callAgent } from '../../../support/subagents';

const PACKAGE = { 'package.json': '{}', '.gitignore': 'node_modules\ndist\nout\n' };

/** The one folder in the trash, which Keep has made. */
function savedIn(home: string) {
  const files = join(home, 'trash/files');
  const day = join(files, readdirSync(files)[0]);
  return join(day, readdirSync(day)[0]);
}

test('what stays behind is named and saved, and the user and the model are told', async () => {
  const line = [
    'echo A=1 > .env',
    'echo built > dist/deep/app.js',
    'echo patched > node_modules/lib/index.js',
    'git init -q cloned',
    'mkdir __pycache__ env/lib/__pycache__ && touch __pycache__/a.pyc env/lib/__pycache__/a.pyc',
  ].join(' && ');
  const { compare, keep, home, project, session, engine, ask, requestsOf } = await startCompare(
    { a: [{ calls: [bash(line)] }], b: [] },
    {
      files: {
        ...PACKAGE,
        'dist/deep/app.js': 'old',
        'dist/same.js': '',
        'env/pyvenv.cfg': '',
        'env/lib/a.py': '',
        'node_modules/lib/index.js': '',
      },
    },
  );
  await compare();
  const names = ['.env', 'cloned/.git', 'dist', 'node_modules'];
  expect(await keep(0)).toMatchObject({ notBrought: { names } });
  await cleared(session.folder);

  const saved = savedIn(home);
  expect(readdirSync(saved).sort()).toEqual(['.env', 'cloned', 'dist']);
  expect(treeOf(saved)['.env']).toContain('A=1');
  expect(readdirSync(join(saved, 'dist'))).toEqual(['deep']);
  expect(existsSync(join(project, '.env'))).toBe(false);

  const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);
  expect(chat().items.filter(({ kind }) => kind === 'warning')).toMatchObject([
    { message: { details: [{ values: { names: names.join(', ') } }, { values: { path: saved } }] } },
  ]);
  await ask('Next');
  expect(requestsOf('a').at(-1).text).toContain(`not in the user's folder: ${names.join(', ')}.`);
});

test.runIf(process.platform === 'linux')(
  'a file that holds an API key, or whose name is not UTF-8, is named and saved too',
  async () => {
    const { compare, keep, home, copyOf, tree, env } = await startCompare({ a: [], b: [] });
    const key = env.CAIRN_API_KEY;
    await compare();
    const copy = await copyOf(0);
    writeFiles(copy, { 'settings.py': key });
    writeFileSync(Buffer.from(`${copy}/\xD6.txt`, 'latin1'), 'unzipped');

    expect(await keep(0)).toMatchObject({ notBrought: { names: ['\uFFFD.txt', 'settings.py'] } });
    expect(Object.values(treeOf(savedIn(home))).join()).toMatch(new RegExp(`${key}.*unzipped`));
    expect(tree()).toEqual({});
  },
);

test("what a file tool wrote or moved among a build's output comes over, and a rewind takes it back", async () => {
  const { compare, keep, read, tree, engine, session } = await startCompare(
    {
      a: [
        {
          calls: [
            write('out/new/report.md', 'report'),
            { name: 'read_file', args: { file_path: 'dist/page.html' } },
          ],
        },
        { calls: [write('dist/page.html', 'new'), bash('mv notes.txt dist/notes.txt')] },
      ],
      b: [],
    },
    { files: { ...PACKAGE, 'dist/page.html': 'old', 'notes.txt': 'mine' } },
  );
  const before = tree();
  await compare();

  expect(await keep(0)).toMatchObject({ notBrought: { names: [] } });
  expect(['out/new/report.md', 'dist/page.html', 'dist/notes.txt'].map(read)).toEqual([
    'report',
    'new',
    'mine',
  ]);
  await engine.call('session.rewind', { id: session.id, turn: 1, what: 'both' });
  expect(tree()).toEqual(before);
});

test('commits on another branch, in the stash and in a nested repository are counted and saved', async () => {
  const commit = 'echo work > work && git add work && git commit -qm Work';
  const line = `git stash -q && git switch -qc side && ${commit} && git switch -q - && cd inner && ${commit}`;
  const { compare, keep, home, project } = await startCompare(
    { a: [{ calls: [bash(line)] }], b: [] },
    { files: { f: 'f', '.gitignore': 'inner', 'inner/g': 'g' } },
  );
  for (const folder of [project, join(project, 'inner')]) makeRepository(folder);
  writeFiles(project, { f: 'uncommitted' });
  await compare();
  git(project, 'commit', '--allow-empty', '-m', 'Mine');

  // A stash is two commits.
  expect(await keep(0)).toMatchObject({ notBrought: { commits: 4 } });
  git(project, 'fetch', join(savedIn(home), 'commits.bundle'), 'side:side', 'refs/stash:stashed');
  expect(['side:work', 'stashed:f'].map((name) => git(project, 'show', name).trim())).toEqual([
    'work',
    'uncommitted',
  ]);
  expect(existsSync(join(savedIn(home), 'inner/commits.bundle'))).toBe(true);
});

test('a change elsewhere in the repository comes over with those in the folder', async () => {
  const { project, engine, inSession, read, tree } = await startCompare(
    { a: [{ calls: [bash('echo new > f && echo new > ../lock')] }], b: [] },
    { files: { 'sub/f': 'old', lock: 'old' } },
  );
  makeRepository(project);
  const before = tree();
  const session = await engine.sessions.create({ workspace: join(project, 'sub'), mode: 'bypass' });
  const { compare, keep } = inSession(session);
  await compare();

  expect(await keep(0)).toMatchObject({ fileCount: 2 });
  expect(read('lock')).toBe('new\n');
  await engine.call('session.rewind', { id: session.id, turn: 1, what: 'both' });
  expect(tree()).toEqual(before);
});

test('the user and the model are told when the repository is too large to copy', async () => {
  const { project, engine, inSession, requestsOf } = await startCompare(
    { a: [], b: [] },
    { files: { 'sub/f': '', huge: '' } },
  );
  makeRepository(project);
  truncateSync(join(project, 'huge'), 21 * 2 ** 30);
  const session = await engine.sessions.create({ workspace: join(project, 'sub') });
  await inSession(session).compare();

  const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);
  expect(chat().items.at(-1)).toMatchObject({ message: { key: 'compare.withoutGit' } });
  expect(requestsOf('a')[0].text).toContain('do not use git');
});

test('an attempt can be kept in a folder that has been renamed, once that is chosen again', async () => {
  const { compare, keep, project, engine, session } = await startCompare({
    a: [{ calls: [write('a.txt', 'a')] }],
    b: [],
  });
  await compare();
  const workspace = `${project}-renamed`;
  renameSync(project, workspace);
  expect(await refusalOf(keep(0))).toMatchObject({ key: 'history.folderMissing' });

  await engine.call('session.update', { id: session.id, workspace });
  expect(await keep(0)).toMatchObject({ fileCount: 1 });
  expect([readdirSync(workspace), existsSync(project)]).toEqual([['a.txt'], false]);
});

test('lines are merged in one encoding, but never across two, or in a PDF', async () => {
  const gbk = (text: string) => Buffer.from(text.replace('中', '\xD6\xD0\xCE\xC4'), 'latin1');
  const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const files = (text: string, mixed: Buffer | string) => ({
    gbk: gbk(text),
    utf16: utf16(text),
    mixed,
    'a.pdf': `%PDF-1.4\n${text}`,
  });
  const [old, mine, its] = ['a\nb\nc\n', '中\nb\nc\n', 'a\nb\n中\n'];
  const { compare, keep, project, copyOf } = await startCompare({ a: [], b: [] }, { files: files(old, old) });
  await compare();
  writeFiles(project, files(mine, gbk(mine)));
  writeFiles(await copyOf(0), files(its, its));
  writeFiles(await copyOf(1), { gbk: gbk(its), utf16: utf16(its) });

  expect(await keep(0)).toEqual({ outcome: 'conflict', files: ['a.pdf', 'mixed'] });
  expect(await keep(1)).toMatchObject({ merged: ['gbk', 'utf16'] });
});

test("without a folder, an attempt's subagent works in the attempt's copy too", async () => {
  const { engine, inSession } = await startCompare({
    a: [{ calls: [callAgent('Help')] }, { calls: [write('a.txt', 'a')] }],
    b: [],
  });
  const session = await engine.sessions.create({ mode: 'bypass' });
  const { compare, keep } = inSession(session);
  await compare();

  expect(readdirSync(session.scratchFolder)).toEqual([]);
  expect(await keep(0)).toMatchObject({ fileCount: 1 });
});

test('an attempt waits for the user while its subagent does, and going back warns of the open comparison', async () => {
  const { begin, board, engine, session } = await startCompare(
    { a: [{ calls: [callAgent('Help')] }, { calls: [bash('node -e 1')] }], b: [] },
    { mode: 'normal', host: { approve: async () => ({ decision: 'defer' }) } },
  );
  const { id } = session;
  await begin();
  await eventually(() => expect(engine.approvals.pending(id)).toHaveLength(1));
  expect((await board())().attempts[0].status).toBe('asking');

  await engine.call('session.stop', { id });
  expect(await engine.call('rewind.preview', { id, turn: 1 })).toMatchObject({ hasOpenComparison: true });
});
