import { generateKeyPairSync } from 'node:crypto';
import { chmodSync, lstatSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewRewind, undoRewind } from '../../../../core/features/history';
import { isDisposable } from '../../../../core/features/history/snapshot/disposable';
import { git, makeRepository } from '../../../support/git';
import { bash, filesUnder, noise, startHistory, storedBytes, treeOf, write } from '../../../support/history';
import { many, MB, sparseFile } from '../../../support/limits';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const WHOLE = { failed: [], kept: [], leftOut: [] };
const AUTO = { mode: 'auto' } as const;
const TINY = { mode: 'auto', config: 'fileHistoryMegabytes: 1' } as const;
const APPROVING = { host: { approve: async () => ({ decision: 'allow' as const }) } };

const TAG = 'Signature: 8a477f597d28d172789f06886806bc55';

test.each([
  [true, 'node_modules', { 'package.json': '' }],
  [true, 'node_modules', { 'node_modules/.package-lock.json': '' }],
  [true, 'env', { 'env/pyvenv.cfg': '', 'env/lib/a': '' }],
  [true, 'anything', { 'anything/CACHEDIR.TAG': TAG }],
  [true, '__pycache__', { '__pycache__/a.pyc': '' }],
  [true, 'web/dist', { 'web/package.json': '', '.gitignore': '\uFEFF*.log\r\ndist/\r\n' }],
  [true, 'obj', { 'App.csproj': '', '.gitignore': '[Oo]bj/' }],
  [true, 'a.egg-info', { 'setup.py': '', '.gitignore': '*.egg-info/' }],
  [false, 'node_modules', {}],
  [false, 'env', { 'env/pyvenv.cfg': '', 'env/thesis.md': '' }],
  [false, 'anything', { 'anything/CACHEDIR.TAG': 'mine' }],
  [false, '__pycache__', { '__pycache__/notes.txt': '' }],
  [false, 'photos/out', { '.gitignore': 'out', 'package.json': '' }],
  [false, 'build', { 'package.json': '' }],
  [false, 'build', { 'package.json': '', '.gitignore': '*' }],
  [false, 'build', { 'package.json': '', '.gitignore': 'build\n!build' }],
  [false, 'data', { 'package.json': '', '.gitignore': 'data' }],
])('it is %s that %s can be made again, given %j', async (expected, name, files) => {
  const { project } = await startHistory(files);
  const names = Object.keys(files).flatMap((path) =>
    path.startsWith(`${name}/`) ? [path.slice(name.length + 1).split('/')[0]] : [],
  );
  expect(isDisposable(join(project, name), names, project)).toBe(expected);
});

test('in edits mode, a large file in a folder that is only named build comes back', async () => {
  const { calls, back, tree } = await startHistory(
    { 'house/build/plans.pdf': noise(1, 17 * MB) },
    { mode: 'edits' },
  );
  const before = tree();

  expect(await calls(bash('echo x > house/build/plans.pdf'))).toMatchObject([{ outcome: 'ok' }]);
  expect(await back(1)).toMatchObject(WHOLE);
  expect(tree()).toEqual(before);
});

describe.skipIf(missingPrograms('bwrap', 'socat'))('in auto mode', () => {
  test.each([
    'rm photos/out/wedding.mov',
    'rm -r a b c d',
    'sed -i s/one/two/ data/notes.db',
    'tar xf notes.tar',
    'sh wipe.sh',
    'sed -i s/one/two/ child/file',
    'echo "$TAG" > a/CACHEDIR.TAG',
  ])('%s runs unasked, and is taken back', async (line) => {
    const photos = many(40, (index) => [`${'abcd'[index % 4]}/${index}.jpg`, noise(index, 100_000)]);
    const { calls, backAll, tree, project, reasons } = await startHistory(
      {
        ...Object.fromEntries(photos),
        ...(line.includes('wedding') && { 'photos/out/wedding.mov': noise('film', 17 * MB) }),
        '.gitignore': 'data\nchild\nout\n',
        'data/notes.db': 'one',
        'child/file': 'one',
        'wipe.sh': ': > data/notes.db',
        'other/data/notes.db': 'two',
      },
      AUTO,
    );
    for (const folder of [join(project, 'child'), project]) makeRepository(folder);
    git(project, '-c', 'alias.pack=!tar cf notes.tar -C other data', 'pack');
    const before = tree();

    const lines = line.includes('TAG') ? [line.replace('$TAG', TAG), 'rm -r a'] : [line];
    for (const { outcome } of await calls(...lines.map((each) => bash(each)))) expect(outcome).toBe('ok');
    expect(tree()).not.toEqual(before);
    expect(await backAll(1)).toMatchObject(WHOLE);
    expect([tree(), reasons()]).toEqual([before, []]);
  });

  test("a person's folder is still kept after the agent has made a project around it", async () => {
    const { calls, backAll, tree } = await startHistory({ 'build/plans.pdf': 'plans' }, AUTO);
    const before = tree();

    await calls(write('package.json', '{}'), write('.gitignore', 'build'), bash('rm -r build'));
    await backAll(1);
    expect(tree()).toEqual(before);
  });

  test.each([
    ['its parent is renamed', ['echo build > app/.gitignore', 'mv app web', 'rm -r web/build']],
    [
      'it is moved beside a manifest',
      [
        'mkdir -p web/src && mv app/build web/src/out',
        'mv app/package.json web/src/',
        'mv web/src web/app',
        'rm -r web/app/out',
      ],
    ],
  ])("a person's folder is still kept after %s", async (_, lines) => {
    const { calls, backAll, tree, reasons } = await startHistory(
      { '.gitignore': 'out', 'app/package.json': '{}', 'app/build/plans': 'plans' },
      AUTO,
    );
    const before = tree();

    for (const { outcome } of await calls(...lines.map((line) => bash(line)))) expect(outcome).toBe('ok');
    expect(await backAll(1)).toMatchObject(WHOLE);
    expect([tree(), reasons()]).toEqual([before, []]);
  });

  test('a folder whose files are older than the rule that ignores it is kept, also after a rewind has made it anew', async () => {
    const { calls, backAll, project, read } = await startHistory(
      { 'package.json': '{}', '.gitignore': 'build', 'build/d/plans': 'plans' },
      AUTO,
    );
    utimesSync(join(project, 'build/d/plans'), 1000, 1000);

    for (const round of [1, 2]) {
      expect(await calls(bash('rm -r build'))).toMatchObject([{ outcome: 'ok' }]);
      await backAll(1);
      expect([round, read('build/d/plans')]).toEqual([round, 'plans']);
    }
  });

  test.each([
    'git branch -D feature',
    'git pack-refs --all; git update-ref -d refs/heads/feature',
    'git stash clear',
    'git stash drop',
    'git branch -D feature; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now',
  ])('what a script drops with %j beside a git command comes back', async (script) => {
    const { calls, project, backAll } = await startHistory({ 'tidy.sh': script, a: 'one' }, AUTO);
    makeRepository(project);
    for (const text of ['two', 'three']) {
      writeFiles(project, { a: text });
      git(project, 'stash');
    }
    git(project, 'branch', 'feature', git(project, 'commit-tree', '-m', 'Unmerged', 'HEAD^{tree}'));
    const state = () => [git(project, 'log', '--all', '--format=%H %D'), git(project, 'stash', 'list')];
    const before = state();

    await calls(bash('git add a && sh tidy.sh'));
    expect(state()).not.toEqual(before);
    await backAll(1);
    expect(state()).toEqual(before);
  });

  test('everyday work runs unasked beside a secret and a file for which there is no room, and build output is not copied', async () => {
    const build = 'mkdir -p dist node_modules; head -c 300000 /dev/urandom | tee dist/a > node_modules/a';
    const files = {
      'package.json': '{}',
      '.gitignore': 'dist\nnode_modules\n.env\nfilm',
      '.env': 'x',
      'build.sh': build,
    };
    const { calls, project, reasons, home } = await startHistory(files, TINY);
    makeRepository(project);
    sparseFile(project, 'film', 5 * MB);

    const lines = [
      'sh build.sh',
      'rm -rf dist node_modules',
      'touch new && sh build.sh && git add -A && git commit -qm Next',
      'git status --short',
    ];
    for (const { outcome, output } of await calls(...lines.map((line) => bash(line))))
      expect([outcome, output]).toEqual(['ok', '']);
    expect([reasons(), git(project, 'log', '-1', '--format=%s')]).toEqual([[], 'Next']);
    expect(storedBytes(home)).toBeLessThan(100_000);
  });

  test('a script cannot write .git, not even beside a git command that only reads', async () => {
    const { calls, project } = await startHistory(
      { 'wipe.sh': 'rm -rf .git/* child/.git/*', 'child/a': 'a' },
      AUTO,
    );
    for (const folder of [join(project, 'child'), project]) makeRepository(folder);
    const before = treeOf(project);

    const [result] = await calls(bash('sh wipe.sh'), bash('sh wipe.sh; git log -1'));
    expect(result.output).toMatch(/Read-only file system[^]*could not be undone: .*\.git/);
    expect(treeOf(project)).toEqual(before);
  });

  test.each(['sh wipe.sh; git add a', 'git commit -qam Next'])(
    'a repository that %s empties comes back',
    async (line) => {
      const { calls, project, backAll } = await startHistory({ 'wipe.sh': 'rm -rf .git/*', a: 'a' }, AUTO);
      makeRepository(project);
      writeFiles(project, { a: 'b', '.git/hooks/pre-commit': '#!/bin/sh\nsh wipe.sh' });
      chmodSync(join(project, '.git/hooks/pre-commit'), 0o755);
      const before = treeOf(project);

      await calls(bash(line));
      expect(() => git(project, 'log')).toThrow('git log');
      await backAll(1);
      expect(treeOf(project)).toEqual(before);
    },
  );

  test('a rewind leaves what git itself has done', async () => {
    const { calls, project, backAll, read } = await startHistory(
      { a: 'one', 'change.sh': 'echo two > a' },
      AUTO,
    );
    makeRepository(project);

    await calls(bash('sh change.sh && git commit -qam Next'), bash('git gc -q'));
    const after = treeOf(join(project, '.git'));
    await backAll(1);
    expect([read('a'), treeOf(join(project, '.git'))]).toEqual(['one', after]);
  });

  test('a file for which there is no room is read-only, and naming it asks and says why', async () => {
    const script =
      'echo x > media/film; rm -rf media; mv media other; ln media/film alias && : > alias; echo two > a';
    const { calls, project, read, reasons, backAll } = await startHistory({ a: 'one', 's.sh': script }, TINY);
    const film = sparseFile(project, 'media/film', 2 * MB);

    const [ran, ...asked] = await calls(
      bash('sh s.sh'),
      bash('rm media/film'),
      bash('echo x >> media/film'),
      {
        name: 'trash_files',
        args: { paths: ['media'] },
      },
    );
    expect(ran.output).toContain('could not be undone: media/film');
    expect(asked.map(({ outcome }) => outcome)).toEqual(['denied', 'denied', 'denied']);
    expect(reasons()).toEqual(many(3, () => 'reason.noRoom'));
    expect([lstatSync(film).size, read('a')]).toEqual([2 * MB, 'two\n']);
    expect(await backAll(1)).toMatchObject(WHOLE);
  });

  test('once approved it is deleted, and a rewind says so and spares what may be left of it', async () => {
    const { calls, project, states, back, has } = await startHistory({}, { ...TINY, ...APPROVING });
    sparseFile(project, 'film', 2 * MB);

    await calls(bash('gzip -c film > film.gz'), bash('rm film'), write('later', 'x'));
    expect(await states(1)).toEqual({ film: 'lost', 'film.gz': 'needed', later: 'clean' });
    await back(1);
    expect(['film', 'film.gz', 'later'].map(has)).toEqual([false, true, false]);
  });

  test('hundreds of such files make their folder read-only, and at the top they make every program ask', async () => {
    const { calls, project, reasons, has } = await startHistory(
      { 'wipe.sh': 'rm -r media; touch done' },
      TINY,
    );
    for (const index of many(201, String)) sparseFile(project, `media/${index}`, MB);

    await calls(bash('sh wipe.sh'));
    expect([filesUnder(join(project, 'media')).length, has('done'), reasons()]).toEqual([201, true, []]);

    for (const index of many(201, String)) sparseFile(project, index, MB);
    expect(await calls(bash('sh wipe.sh'), bash('echo x > note'))).toMatchObject([
      { outcome: 'denied' },
      { outcome: 'ok' },
    ]);
    expect(reasons()).toEqual(['reason.folderNotKept']);
  });

  test('past 500,000 entries a program asks first, and what it names still comes back', async () => {
    const { calls, project, engine, session, reasons, back, read } = await startHistory(
      { a: 'one' },
      { ...AUTO, ...APPROVING },
    );
    // Writing that many files would take a minute.
    const { tree } = await (await engine.history.keeper())['recorder'].pool.take(project);
    tree.count = 499_999;

    await calls(bash('sed -i s/one/two/ a'));
    expect([reasons(), read('a')]).toEqual([['reason.folderTooLarge'], 'two']);
    expect((await previewRewind(engine, session, 1)).leftOut).toEqual([project]);
    await back(1);
    expect(read('a')).toBe('one');
  });

  test('a file whose name is not valid text makes its folder read-only, also to mv, and at the top it is named', async () => {
    const { calls, project, events } = await startHistory(
      { 'old/a': 'a', 'new/b': 'b', 'wipe.sh': 'rm -r old' },
      AUTO,
    );
    const pathIn = (folder: string) =>
      Buffer.concat([Buffer.from(`${project}/${folder}`), Buffer.from([0xb1, 0xe6])]);
    for (const folder of ['old/', 'new/']) writeFileSync(pathIn(folder), folder);

    await calls(bash('sh wipe.sh'), bash('mv new/* old/'));
    expect(['old/', 'new/'].map((folder) => readFileSync(pathIn(folder), 'utf8'))).toEqual(['old/', 'new/']);

    writeFileSync(pathIn('caf'), '');
    await calls(bash('sh wipe.sh'));
    expect(events('call.asked').at(-1).reason).toEqual({
      key: 'reason.badName',
      values: { path: 'caf\uFFFD\uFFFD' },
    });
  });
});

test('no secret is copied, by its name or its content, also once it is renamed or overwritten', async () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
  const { calls, home, env, project } = await startHistory({
    '.env': 'CANARY=1',
    'deep/prod.env': 'CANARY=2',
    deploy: pem,
    'account.json': JSON.stringify({ private_key: pem }),
  });
  writeFiles(project, {
    log: Buffer.concat([noise(1, 3 * MB), Buffer.from(env.CAIRN_API_KEY), noise(2, MB)]),
  });

  await calls(bash('sh -c "mv deep/prod.env settings"'), bash('sh -c "touch a"'));
  await calls({ name: 'read_file', args: { file_path: '.env' } }, write('.env', 'new'));

  const copies = filesUnder(home).filter((path) => !path.endsWith('log.jsonl'));
  const holding = (text: string) => copies.filter((path) => readFileSync(path).includes(text));
  expect(['CANARY', pem.split('\n')[1], env.CAIRN_API_KEY].flatMap(holding)).toEqual([]);
});

test('a rewind puts in the trash what it can keep no copy of, and an undo brings that back', async () => {
  const { calls, back, home, has, engine, session, read } = await startHistory();
  await calls(bash('echo made > .env'));

  expect(await back(1)).toMatchObject(WHOLE);
  expect([has('.env'), filesUnder(join(home, 'trash')).map((path) => readFileSync(path, 'utf8'))]).toEqual([
    false,
    ['made\n'],
  ]);
  await undoRewind(engine, session);
  expect(read('.env')).toBe('made\n');
});
