import { readFileSync, realpathSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { manifestOf } from '../../../../core/features/compare/places';
import { startCompare } from '../../../support/compare';
import { refusalOf } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { bash, treeOf, write } from '../../../support/history';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';
import { callAgent } from '../../../support/subagents';

const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });

test.each(['normal', 'bypass'] as const)(
  "in %s mode, an attempt cannot reach the user's folders or another copy",
  async (mode) => {
    const scripts = { a: [], b: [] };
    const { project, root, engine, session, compare, tree, requestsOf, copyOf, events } = await startCompare(
      scripts,
      {
        mode,
        files: { 'a.txt': 'mine' },
      },
    );
    const extra = join(root, 'extra');
    writeFiles(extra, { 'notes.txt': 'extra words' });
    await engine.call('session.update', { id: session.id, folders: [extra] });
    const before = [tree(), treeOf(extra)];

    const inOther = () => join(session.folder, 'copies', events('compare.started')[0].id, '2/project/a.txt');
    scripts.a.push(() => ({
      calls: [
        write(join(project, 'new.txt'), 'x'),
        bash(`echo x > ${project}/new.txt`),
        bash(`cd ${project} && node make.js`),
        write(join(extra, 'new.txt'), 'x'),
        read(inOther()),
        write(inOther(), 'x'),
        read(join(extra, 'notes.txt')),
      ],
    }));
    scripts.b.push(
      { calls: [callAgent('Help')] },
      { calls: [write(join(project, 'new.txt'), 'x'), write('sub.txt', 'x')] },
    );
    await compare();

    const copy = await copyOf(0);
    expect(requestsOf('a')[1].results).toEqual(
      [
        `Use ${copy}/new.txt`,
        `Use ${copy}/new.txt`,
        `Use ${copy}`,
        'may only read',
        "not this attempt's",
        "not this attempt's",
        'extra words',
      ].map((text) => expect.stringContaining(text)),
    );
    expect([tree(), treeOf(extra)]).toEqual(before);
    expect(Object.keys(treeOf(await copyOf(1)))).toEqual(['a.txt', 'sub.txt']);
    expect(events('files.changed')).toEqual([]);
  },
);

test.skipIf(missingPrograms('bwrap', 'socat'))(
  'in the sandbox, packages and git work in a copy, and what the project hides stays hidden',
  async () => {
    const script = `const { readFileSync } = require('fs');
    console.log(require('lib'));
    for (const name of ['.env', 'relative/f', 'absolute/f', 'open.txt'])
      try { console.log(readFileSync(name, 'utf8')); } catch {}`;
    const calls = [
      bash('node look.js'),
      bash('git log --format=%s'),
      read('absolute/f'),
      read('relative/f'),
      read('.env'),
    ];
    const { project, home, compare, requestsOf, tree } = await startCompare(
      { a: [{ calls }], b: [] },
      { mode: 'auto', files: { 'look.js': script, 'open.txt': 'open words' } },
    );
    makeRepository(project);
    writeFiles(project, {
      '.env': 'KEY=hidden',
      'relative/f': 'hidden',
      'absolute/f': 'hidden',
      'package.json': '{}',
      'node_modules/lib/index.js': "module.exports = 'installed'",
    });
    writeFiles(home, {
      'config.yaml': `permissions: { deny: ['Read(/relative)', 'Read(/${project}/absolute/**)'] }`,
    });
    const before = tree();
    await compare();

    const { results } = requestsOf('a')[1];
    expect(results[0]).toMatch(/installed[^]*open words/);
    expect(results[1]).toContain('Start');
    expect(results.filter((text) => /^(KEY=)?hidden|\thidden|=hidden/m.test(text))).toEqual([]);
    expect(tree()).toEqual(before);
    expect(git(project, 'log', '--format=%s')).toBe('Start');
  },
);

test('nothing in a copy leads back into the original, and its links count as unchanged', async () => {
  const { project, root, compare, copyOf, keep } = await startCompare(
    { a: [], b: [] },
    { files: { 'a.txt': 'a', '.venv/pyvenv.cfg': '' } },
  );
  writeFiles(root, { 'outside.txt': '' });
  writeFiles(project, { '.venv/lib/site-packages/app.pth': `${project}/src\n` });
  const links = {
    absolute: join(project, 'a.txt'),
    around: '../project/a.txt',
    plain: 'a.txt',
    out: '../outside.txt',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(project, name));
  await compare();

  const copy = await copyOf(0);
  const own = join(copy, 'a.txt');
  expect(Object.keys(links).map((name) => realpathSync(join(copy, name)))).toEqual([
    own,
    own,
    own,
    join(root, 'outside.txt'),
  ]);
  expect(statSync(own).nlink).toBe(1);
  expect(readFileSync(join(copy, '.venv/lib/site-packages/app.pth'), 'utf8')).toBe(`${copy}/src\n`);
  expect(await keep(0)).toMatchObject({ fileCount: 0, notBrought: { names: [] } });
});

test('a folder that is too large is refused before the message is taken', async () => {
  const { project, begin, session } = await startCompare({ a: [], b: [] }, { files: { huge: '' } });
  truncateSync(join(project, 'huge'), 21 * 2 ** 30);

  expect(await refusalOf(begin())).toMatchObject({ key: 'compare.tooLarge' });
  expect(session.state.turn).toBe(0);
});

test('the version 1 manifest of copies opens whole', async () => {
  const text = readFileSync(join('test/fixtures/v1', 'manifest.json'), 'utf8');
  expect(await manifestOf({ all: 'test/fixtures/v1' }).read()).toEqual(JSON.parse(text));
});
