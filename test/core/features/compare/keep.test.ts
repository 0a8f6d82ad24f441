import { chmodSync, readlinkSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ChangedFolders } from '../../../../core/agent/programs/changed-folders';
import { cleared, startCompare } from '../../../support/compare';
import { latch, openWindow, until } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { bash, noise, treeOf, write } from '../../../support/history';
import { writeFiles } from '../../../support/scratch';

const FILES = {
  'a.txt': 'one\ntwo\nthree\nfour\nfive\n',
  'old/gone.txt': 'gone',
  'run.sh': 'echo',
  'logo.png': noise(1, 3000),
  'package.json': '{}',
  '.gitignore': 'node_modules\nlocal.txt\n',
  'local.txt': 'ignored',
  'node_modules/lib/index.js': '',
};

const EVERY_KIND = [
  'echo six >> a.txt',
  'rm -r old',
  'chmod +x run.sh',
  'ln -s a.txt link',
  'printf "\\0\\1" >> logo.png',
  'mkdir -p new/deep',
  'cat local.txt > new/deep/seen.txt',
  'touch node_modules/added.js',
].join(' && ');

test.each(['a repository with uncommitted changes', 'a plain folder'])(
  'three attempts at once leave %s untouched, Keep brings one over, and a rewind takes that back',
  async (kind) => {
    const isGit = kind.includes('repository');
    const together = latch();
    const step = (...calls) => [{ calls, hold: together.opened }];
    const { project, tree, begin, idle, server, keep, copyOf, engine, session } = await startCompare(
      {
        a: step(write('a.txt', 'from a')),
        b: step(bash(`${EVERY_KIND}${isGit ? ' && git add -A && git commit -qm Work' : ''}`)),
        c: step(bash(`rm -rf *${isGit ? '; git stash; git branch other; git gc -q' : ''}`)),
      },
      { files: FILES },
    );
    if (isGit) makeRepository(project);
    writeFiles(project, { 'run.sh': 'echo uncommitted', 'untracked.txt': 'new' });
    const before = tree();

    await begin();
    await until(() => server.requests.length === 3);
    together.open();
    await idle();
    expect(tree()).toEqual(before);

    const isBrought = ([name]: [string, string]) => !/^(\.git|node_modules)\//.test(name);
    const made = Object.entries(treeOf(await copyOf(1))).filter(isBrought);
    const left = Object.entries(before).filter((entry) => !isBrought(entry));
    expect(await keep(1)).toEqual({
      outcome: 'kept',
      fileCount: 6,
      merged: [],
      notBrought: { commits: isGit ? 1 : 0, names: ['node_modules'] },
    });
    expect(tree()).toEqual(Object.fromEntries([...made, ...left]));
    await cleared(session.folder);
    expect((await (await openWindow(engine)).view('turnCard', `${session.id}/2`))().fileCount).toBe(6);

    await engine.call('session.rewind', { id: session.id, turn: 1, what: 'both' });
    expect(tree()).toEqual(before);
  },
);

describe('when the user has changed the folder meanwhile', () => {
  const lines = (text: string) => `${text.split(' ').join('\r\n')}\r\n`;

  /** Runs a comparison whose attempts change nothing, so that the test can make both sides' changes itself. */
  async function startOpen(files: Record<string, string | Uint8Array>) {
    const context = await startCompare({ a: [], b: [] }, { files });
    await context.compare();
    return { ...context, copy: await context.copyOf(0) };
  }

  test('changes to other lines and other files are merged, and a rewind leaves the user theirs', async () => {
    const cases = {
      apart: ['A b c d', 'a b c D', 'A b c D'],
      neighbours: ['a B c d', 'a b C d', 'a B C d'],
      alike: ['A b c d e', 'A b d', 'A b d e'],
    };
    const filesAt = (index: number) =>
      Object.fromEntries(Object.entries(cases).map(([name, texts]) => [name, lines(texts[index])]));
    const { project, copy, keep, read, tree, engine, session } = await startOpen(
      Object.fromEntries(Object.keys(cases).map((name) => [name, lines('a b c d')])),
    );
    writeFiles(project, { ...filesAt(0), mine: 'mine' });
    writeFiles(copy, filesAt(1));
    chmodSync(join(project, 'apart'), 0o755);
    const before = tree();

    expect(await keep(0)).toMatchObject({ outcome: 'kept', merged: ['alike', 'apart', 'neighbours'] });
    for (const [name, text] of Object.entries(filesAt(2))) expect(read(name)).toBe(text);
    expect(tree()).toMatchObject({ mine: before.mine, apart: expect.stringMatching(/^100755/) });
    await engine.call('session.rewind', { id: session.id, turn: 2, what: 'files' });
    expect(tree()).toEqual(before);
  });

  test('a conflict names its files and changes nothing, and another attempt can still be kept', async () => {
    const names = ['line', 'inserted', 'edited', 'deleted', 'clean', 'moved/file', 'folder/file'];
    const { project, copy, keep, tree, events } = await startOpen({
      ...Object.fromEntries(names.map((name) => [name, lines('a b')])),
      binary: '\0a\nb\nc\n',
    });
    writeFiles(project, {
      line: lines('U b'),
      inserted: lines('a U b'),
      edited: 'U',
      added: 'U',
      binary: '\0U\nb\nc\n',
      'folder/mine': 'U',
    });
    rmSync(join(project, 'deleted'));
    renameSync(join(project, 'moved'), join(project, 'elsewhere'));
    for (const name of ['edited', 'folder']) rmSync(join(copy, name), { recursive: true });
    writeFiles(copy, {
      line: lines('A b'),
      inserted: lines('a A b'),
      deleted: 'A',
      added: 'A',
      binary: '\0a\nb\nA\n',
      clean: 'A',
      'moved/new': 'A',
      folder: 'A',
    });
    const [before, logged] = [tree(), events()];

    expect(await keep(0)).toEqual({
      outcome: 'conflict',
      files: ['added', 'binary', 'deleted', 'edited', 'folder', 'inserted', 'line', 'moved/new'],
    });
    expect(tree()).toEqual(before);
    expect(events()).toEqual(logged);
    expect(await keep(1)).toMatchObject({ outcome: 'kept', fileCount: 0 });
  });

  test('swapped folders, a file that became a folder, and paths into the copy come over rightly, and no secret does', async () => {
    const { project, copy, keep, read } = await startOpen({
      'x/f': 'x',
      'y/f': 'y',
      flat: '',
      '.env': 'KEY=mine',
    });
    for (const [from, to] of ['xz', 'yx', 'zy']) renameSync(join(copy, from), join(copy, to));
    rmSync(join(copy, 'flat'));
    writeFiles(copy, { 'flat/paths.txt': `${copy}/x`, '.env': 'KEY=other' });
    symlinkSync(join(copy, 'y'), join(copy, 'link'));

    expect(await keep(0)).toMatchObject({ notBrought: { names: ['.env'] } });
    expect(['x/f', 'y/f', 'flat/paths.txt', '.env'].map(read)).toEqual([
      'y',
      'x',
      `${project}/x`,
      'KEY=mine',
    ]);
    expect(readlinkSync(join(project, 'link'))).toBe(join(project, 'y'));
  });

  test('a copy that has gone is not taken for the deletion of every file', async () => {
    const { copy, keep, read } = await startOpen({ file: 'mine' });
    rmSync(copy, { recursive: true });

    await expect(keep(0)).rejects.toThrow('has gone');
    expect(read('file')).toBe('mine');
  });

  test('a file that is saved just as Keep begins puts everything back, and the comparison stays open', async () => {
    const { project, copy, keep, read, session, board } = await startOpen({ first: 'old', second: 'old' });
    writeFiles(copy, { first: 'new', second: 'new' });
    session.log.subscribe(
      ({ type }) => type === 'compare.kept' && writeFileSync(join(project, 'second'), 'mine'),
    );

    await expect(keep(0)).rejects.toThrow('second');
    expect([read('first'), read('second'), (await board())().status]).toEqual(['old', 'mine', 'open']);
    expect(session.state.turn).toBe(1);
  });
});

test("the session goes on with the kept attempt's calls, at the folder's own paths", async () => {
  const inCopy = ({ text }) => ({ calls: [write(`${/folder, at (\S+)\. /.exec(text)[1]}/a.txt`, 'a')] });
  const { compare, keep, ask, requestsOf, project, session } = await startCompare({
    a: [inCopy, { text: 'Written.' }, { calls: [write('a.txt', 'again')] }],
    b: [],
  });
  await compare();
  await keep(0);
  await ask('Once more');

  const { text, results } = requestsOf('a').at(-1);
  expect(text).toContain(`${project}/a.txt`);
  expect(text).not.toContain(join(session.folder, 'copies'));
  expect(results[1]).not.toMatch(/read/i);
});

test('a folder counts as changed without a question only once such changes are kept', async () => {
  const { compare, keep, home, project } = await startCompare(
    { a: [{ calls: [write('hook.sh', 'code')] }], b: [] },
    { mode: 'normal' },
  );
  const changed = () => new ChangedFolders(home).all();
  await compare();
  expect(await changed()).not.toContain(project);
  await keep(0);
  expect(await changed()).toContain(project);
});

test('a conversation that an attempt has compacted stays compacted', async () => {
  const look = (name: string) => ({ calls: [{ name: 'read_file', args: { file_path: name } }] });
  const names = Array.from({ length: 8 }, (_, index) => `file${index}`);
  const files = Object.fromEntries(names.map((name) => [name, `${name} word\n`.repeat(500)]));
  const steps = names.map(look);
  const step = ({ body }) =>
    (body.tools && body.tool_choice !== 'none' && steps.shift()) || { text: 'Summary.' };
  const { compare, keep, ask, requestsOf, events } = await startCompare(
    { a: Array(30).fill(step), b: [] },
    { files, config: 'models: { a: { contextWindow: 14000 } }' },
  );
  await compare();
  const resultsIn = () => requestsOf('a').at(-1).results;
  const last = resultsIn();
  await keep(0);
  const compactions = events('context.compacted').length;
  await ask('Next');

  expect(compactions).toBeGreaterThan(0);
  expect(events('context.compacted')).toHaveLength(compactions);
  expect(resultsIn()).toEqual(last);
});

test.each(['subfolder', 'worktree'])(
  "git works in the copy of a %s, and writes nothing to the user's repository",
  async (kind) => {
    const line =
      'git status --short && echo more >> f && git commit -qam Work && git worktree prune && git log --format=%s';
    const { project, root, engine, inSession, requestsOf } = await startCompare(
      { a: [{ calls: [bash(line)] }], b: [] },
      { files: { 'sub/f': 'f\n', f: 'f\n' } },
    );
    makeRepository(project);
    const workspace = kind === 'subfolder' ? join(project, 'sub') : join(root, 'tree');
    if (kind === 'worktree') git(project, 'worktree', 'add', workspace);
    writeFiles(workspace, { f: 'uncommitted\n' });
    const [before, repository] = [treeOf(workspace), treeOf(join(project, '.git'))];

    const { compare, keep } = inSession(await engine.sessions.create({ workspace, mode: 'bypass' }));
    await compare();
    expect(requestsOf('a')[1].results[0]).toMatch(/^ M f\nWork\nStart/);
    expect(treeOf(workspace)).toEqual(before);

    expect(await keep(0)).toMatchObject({ fileCount: 1, notBrought: { commits: 1, names: [] } });
    expect(treeOf(workspace).f).toContain('uncommitted\nmore');
    expect(treeOf(join(project, '.git'))).toEqual(repository);
  },
);
