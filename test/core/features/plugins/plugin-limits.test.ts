import { execFileSync } from 'node:child_process';
import { linkSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { fetchCommit } from '../../../../core/features/plugins/git-source';
import { installPlugin } from '../../../../core/features/plugins/install-plugin';
import { translate } from '../../../../resources/translations';
import { latch, startEngine, until } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { many, MB, watchDeadlines, wordsOf } from '../../../support/limits';
import { makeScratch, writeFiles } from '../../../support/scratch';
import { startSite } from '../../../support/web-site';

function scratchWith(files = {}) {
  const scratch = makeScratch(files);
  onTestFinished(scratch.remove);
  return scratch;
}

async function withPlugin(source: string) {
  const started = await startEngine({ mode: 'bypass' });
  writeFiles(started.home, { 'plugins/p.js': source });
  return started;
}

test('a plugin of over 5,000 files is not installed', async () => {
  const scratch = scratchWith({ '.claude-plugin/plugin.json': '{"name": "kit"}', file: '' });
  const { project } = scratch;
  for (let count = 2; count < 5001; count++) linkSync(join(project, 'file'), join(project, `${count}`));

  expect(await wordsOf(installPlugin(scratch, { from: project }))).toContain('5000 files');
});

test.each([
  ['50,000 files', 0, 251, 200],
  ['500 MB', MB, 167, 3],
])('a small repository that unpacks to over %s is not checked out', async (_, size, folders, files) => {
  const { project, root, userHome, env } = scratchWith({ file: Buffer.alloc(size) });
  // Git reads sizes far more quickly from a pack, in which it would keep a real repository of this size.
  writeFiles(userHome, { '.gitconfig': '[fetch]\nunpackLimit = 1\n' });
  makeRepository(project);
  const treeOf = (count: number, entry: string) => {
    const input = many(count, (index) => `${entry}\t${index}\n`).join('');
    return execFileSync('git', ['mktree'], { cwd: project, input, encoding: 'utf8' }).trim();
  };
  const folder = treeOf(files, `100644 blob ${git(project, 'rev-parse', 'HEAD:file')}`);
  git(
    project,
    'tag',
    'big',
    git(project, 'commit-tree', '-m', 'Big', treeOf(folders, `040000 tree ${folder}`)),
  );

  const target = join(root, 'fetched');
  const words = await wordsOf(fetchCommit(pathToFileURL(project).href, 'big', target, { env }));
  expect(words).toMatch(/50000 files.*500 MB/);
  expect(readdirSync(target)).toEqual(['.git']);
});

test('a repository that does not answer is given up after 5 minutes', async () => {
  const { root, env } = scratchWith();
  const asked = latch();
  const site = await startSite({ '/info/refs': () => asked.open() });
  onTestFinished(site.close);
  const expire = watchDeadlines();

  const [words] = await Promise.all([
    wordsOf(fetchCommit(site.origin, 'HEAD', join(root, 'fetched'), { env })),
    asked.opened.then(() => expire(300_000)),
  ]);
  expect(words).toContain('no answer in 300 s');
});

test('a plugin that has not loaded in 10 s fails', async () => {
  const { call } = await withPlugin('await new Promise(() => setInterval(() => {}, 1000));');
  const expire = watchDeadlines();
  const [{ output }] = await Promise.all([call('plugin__p__any'), expire(10_000)]);

  expect(output).toContain('no answer in 10 s');
});

test('a plugin with 201 tools fails, with what to do', async () => {
  const tools = many(201, (index) => `t${index}: { description: '', run() {} }`);
  const { call } = await withPlugin(`export const tools = { ${tools.join()} };`);

  expect((await call('plugin__p__t0')).output).toContain('more than 200 tools. Split it');
});

test('a route that has not answered in 10 s is passed over, with a warning', async () => {
  const { ask, server, home, userHome, events } = await startEngine();
  const code = `import { writeFileSync } from 'node:fs';
    export const route = (_, { signal }) =>
      new Promise((end) => ((signal.onabort = () => end()), writeFileSync('asked', '')));`;
  writeFiles(home, {
    'plugins/p/.cairn-plugin/plugin.json': '{"main": "index.js", "router": true}',
    'plugins/p/index.js': code,
  });
  server.play({ text: 'Hello.' });
  const expire = watchDeadlines();
  const ended = ask('Hi');
  await until(() => readdirSync(userHome).includes('asked'));
  await expire(10_000);

  expect(await ended).toEqual({ outcome: 'answered' });
  expect(translate('en', events('turn.notice')[0].message)).toContain('no answer in 10 s');
});

test('a call fails past 10 images, a result of 32 MB or a heap of 512 MB', async () => {
  const { call } = await withPlugin(`const tool = (run) => ({ description: '', run });
    export const tools = {
      draw: tool(() => ({ images: Array(11).fill({ data: '' }) })),
      talk: tool(() => 'x'.repeat(32 * 2 ** 20 + 1)),
      hoard: tool(() => Array.from({ length: 9 }, () => Array(2 ** 23).fill(0)).length + ' kept'),
    };`);

  expect((await call('plugin__p__draw')).output).toContain('at most 10 images');
  expect((await call('plugin__p__talk')).output.slice(0, 500)).toContain('32 MB');
  expect((await call('plugin__p__hoard')).output).toContain('more than 512 MB');
});
