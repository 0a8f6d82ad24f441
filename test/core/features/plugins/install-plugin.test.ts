import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { installPlugin, type PluginSource, type Review } from '../../../../core/features/plugins';
import { runInProcess } from '../../../support/cli-in-process';
import { refusalOf } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { scriptedProgram, startWithServers } from '../../../support/mcp';
import { makeScratch, writeFiles } from '../../../support/scratch';

const json = JSON.stringify;
const kit = (version: string, under = '') => ({
  [`${under}.claude-plugin/plugin.json`]: json({ name: 'kit', version }),
  [`${under}commands/v${version}.md`]: 'Go.',
});

function setUp(files: Record<string, string>) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const source = join(scratch.root, 'my source');
  const installed = join(scratch.home, 'installed-plugins');
  writeFiles(source, files);

  return {
    ...scratch,
    source,
    installed,
    url: pathToFileURL(source).href,
    install: (more: Partial<PluginSource> & { accepted?: string } = {}) =>
      installPlugin(scratch, { from: source, ...more }),
    commands: () => readdirSync(join(installed, 'kit/commands')),
  };
}

test('installing again updates, and a faulty update leaves the old one whole', async () => {
  const { source, install, commands, installed } = setUp(kit('1'));
  expect(await install()).toEqual({ outcome: 'installed', name: 'kit', version: '1' });

  rmSync(join(source, 'commands'), { recursive: true });
  writeFiles(source, kit('2'));
  expect(await install()).toEqual({ outcome: 'updated', name: 'kit', version: '2' });

  writeFiles(source, { ...kit('3'), 'hooks/hooks.json': '{\n oops' });
  await expect(install()).rejects.toThrow('my source/hooks/hooks.json, line 2');
  expect([commands(), readdirSync(installed)]).toEqual([['v2.md'], ['kit']]);
});

test('a repository installs at a tag or a commit, from a subfolder, and no hook, filter or submodule runs', async () => {
  const { source, url, install, commands, root, userHome, installed } = setUp({
    ...kit('1', 'sub/'),
    '.gitattributes': '* filter=mark',
    'sub/run.sh': 'true',
  });
  const mark = `touch '${root}/ran'`;
  chmodSync(join(source, 'sub/run.sh'), 0o755);
  makeRepository(source);
  git(source, 'tag', 'first');
  writeFiles(source, kit('2', 'sub/'));
  git(source, 'add', '--all');
  git(source, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},sub/module`);
  git(source, 'commit', '--message', 'Second');

  writeFiles(userHome, {
    '.gitconfig': `[core]\nhooksPath=${userHome}/hooks\n[filter "mark"]\nsmudge=${mark}\n[submodule]\nrecurse=true`,
    'hooks/post-checkout': `#!/bin/sh\n${mark}`,
  });
  chmodSync(join(userHome, 'hooks/post-checkout'), 0o755);

  await install({ from: url, folder: 'sub' });
  expect(commands()).toEqual(['v1.md', 'v2.md']);
  for (const ref of ['first', git(source, 'rev-parse', 'first')]) {
    expect(await install({ from: url, folder: 'sub', ref })).toMatchObject({ version: '1' });
  }
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect(readdirSync(join(installed, 'kit'))).toEqual([
    '.cairn-files.json',
    '.claude-plugin',
    'commands',
    'run.sh',
  ]);
  expect(await refusalOf(install({ from: url, ref: 'nowhere' }))).toMatchObject({ key: 'plugin.gitFailed' });
});

test('a marketplace gives a choice, and installs an entry of its own, one that it describes, or a repository', async () => {
  const { source, root, install, installed } = setUp(kit('1', 'plugins/kit/'));
  const other = join(root, 'other');
  writeFiles(other, { 'skills/s/SKILL.md': 'Do.' });
  makeRepository(other);
  const plugins = [
    { name: 'kit', description: 'A kit', source: 'kit' },
    { name: 'go', source: './plugins/go', lspServers: { go: { command: 'gopls' } } },
    { name: 'far', source: { source: 'url', url: pathToFileURL(other).href, ref: 'main' } },
    { name: 'packed', source: { source: 'npm', package: 'packed' } },
    { name: 'out', source: '../other' },
  ];
  writeFiles(source, {
    '.claude-plugin/marketplace.json': json({ metadata: { pluginRoot: './plugins' }, plugins }),
    'plugins/go/README.md': '',
  });

  expect(await install()).toMatchObject({
    outcome: 'choose',
    plugins: plugins.map(({ name }) => ({ name })),
  });
  expect(readdirSync(installed)).toEqual([]);
  for (const plugin of ['kit', 'go', 'far']) await install({ plugin });
  expect(readdirSync(installed)).toEqual(['far', 'go', 'kit']);
  expect(readFileSync(join(installed, 'go/.cairn-plugin/entry.json'), 'utf8')).toContain('gopls');

  const refusals = await Promise.all(
    ['packed', 'out', 'none'].map((plugin) => refusalOf(install({ plugin }))),
  );
  expect(refusals.map(({ key }) => key)).toEqual([
    'plugin.entryUnsupported',
    'plugin.outside',
    'plugin.notInMarketplace',
  ]);
});

test.each<[string, Partial<PluginSource>]>([
  ['plugin.badSource', { from: '--upload-pack=true' }],
  ['plugin.badSource', { from: 'ext::true' }],
  ['plugin.badSource', { from: ' ' }],
  ['plugin.badSource', { from: 'no/such/folder' }],
  ['plugin.badRef', { ref: '--all' }],
  ['plugin.outside', { folder: '..' }],
  ['plugin.noSubfolder', { folder: 'none' }],
  ['plugin.empty', { folder: 'commands' }],
])('%s is the answer to %j', async (key, source) => {
  const { install, installed } = setUp(kit('1'));
  expect(await refusalOf(install(source))).toMatchObject({ key });
  expect(readdirSync(installed)).toEqual([]);
});

test("a link to elsewhere, too many bytes, a name with a path in it and the name of the user's own are refused", async () => {
  const { source, install, root, home } = setUp(kit('1'));
  const refusal = async () => (await refusalOf(install()))?.key;

  symlinkSync(root, join(source, 'extra'));
  expect(await refusal()).toBe('plugin.outside');

  rmSync(join(source, 'extra'));
  writeFiles(source, { extra: '' });
  truncateSync(join(source, 'extra'), 101 * 2 ** 20);
  expect(await refusal()).toBe('plugin.tooLarge');

  rmSync(join(source, 'extra'));
  writeFiles(home, { 'plugins/kit.js': '' });
  expect(await refusal()).toBe('plugin.nameTaken');

  writeFiles(source, { '.claude-plugin/plugin.json': json({ name: '../plugins' }) });
  await expect(install()).rejects.toThrow("cannot be a plugin's name");
});

test('cairn plugins installs, lists, disables, enables and removes', async () => {
  const { source, project, env, installed } = setUp(kit('1'));
  const cairn = (...args: string[]) => runInProcess(['plugins', ...args], project, env);
  const listed = async () =>
    JSON.parse((await cairn('list', '--json')).stdout).find(({ name }) => name === 'kit');

  expect(await cairn('install', source)).toEqual({ code: 0, stdout: '', stderr: 'Installed kit.\n' });
  expect((await cairn('list')).stdout).toMatch(/^kit +ready +installed/m);
  await cairn('disable', 'KIT');
  expect(await listed()).toMatchObject({ status: 'off', version: '1' });
  await cairn('enable', 'kit');
  expect(await listed()).toMatchObject({ status: 'ready' });

  expect(await cairn('remove', 'language-servers')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Disable it'),
  });
  await cairn('remove', 'kit');
  expect(readdirSync(installed)).toEqual([]);
  expect(await cairn('enable', 'kit')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No plugin is named'),
  });
});

test('an update and a removal keep what the user changed, in the trash', async () => {
  const { source, project, env, home, installed } = setUp(kit('1'));
  const cairn = (...args: string[]) => runInProcess(['plugins', ...args], project, env);
  await cairn('install', source);
  writeFiles(source, { 'commands/v1.md': 'Theirs' });
  writeFiles(installed, { 'kit/commands/v1.md': 'Mine' });
  expect(await cairn('install', source)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/this file[^]*commands\/v1.md[^]*--yes/),
  });

  for (const args of [
    ['install', source, '--yes'],
    ['remove', 'kit'],
  ]) {
    writeFiles(installed, { 'kit/commands/v1.md': `Mine before ${args[0]}` });
    await cairn(...args);
  }

  const trash = join(home, 'trash');
  const kept = readdirSync(trash, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('v1.md'),
  );
  expect(kept.map((path) => readFileSync(join(trash, path), 'utf8')).sort()).toEqual([
    'Mine before install',
    'Mine before remove',
  ]);
});

test("an update keeps the user's edits and the plugin's data, and asks about a file that both have changed", async () => {
  const names = ['edited', 'deleted', 'both', 'theirs', 'dropped'];
  const { source, install, installed } = setUp({
    ...kit('1'),
    ...Object.fromEntries(names.map((name) => [name, 'old'])),
  });
  const copy = join(installed, 'kit');
  const read = (name: string) => existsSync(join(copy, name)) && readFileSync(join(copy, name), 'utf8');
  await install();

  writeFiles(copy, { edited: 'mine', both: 'mine', 'data/notes.db': 'notes', lib: 'mine' });
  rmSync(join(copy, 'deleted'));
  expect(await install()).toMatchObject({ outcome: 'unchanged' });

  writeFiles(source, { both: 'new', theirs: 'new', 'lib/a.js': 'new' });
  rmSync(join(source, 'dropped'));
  const first = await install({ accepted: '' });
  expect([first, read('theirs')]).toMatchObject([{ outcome: 'review', overwritten: ['both', 'lib'] }, 'old']);

  writeFiles(copy, { theirs: 'mine, after the question' });
  const second = (await install({ accepted: (first as Review).digest })) as Review;
  expect(second.overwritten).toEqual(['both', 'lib', 'theirs']);

  const { oldCopy } = (await install({ accepted: second.digest })) as { oldCopy: string };
  expect([...names, 'data/notes.db', 'lib/a.js'].map(read)).toEqual([
    'mine',
    false,
    'new',
    'new',
    false,
    'notes',
    'new',
  ]);
  expect(readFileSync(join(oldCopy, 'both'), 'utf8')).toBe('mine');
});

test('without a record of its files an update asks about each that differs, and with one of version 1 it does not', async () => {
  const { install, installed, commands } = setUp(kit('1'));
  writeFiles(join(installed, 'kit'), { ...kit('1'), 'commands/old.md': 'Go.' });
  expect(await install({ accepted: '' })).toMatchObject({ overwritten: ['commands/old.md'] });

  writeFiles(installed, {
    'kit/.cairn-files.json': readFileSync('test/fixtures/v1/plugin-files.json', 'utf8'),
  });
  expect(await install({ accepted: '' })).toMatchObject({ outcome: 'updated' });
  expect(commands()).toEqual(['v1.md']);
});

test("an update starts the plugin's server afresh", async () => {
  const program = scriptedProgram();
  const { source } = setUp({ ...kit('1'), '.mcp.json': json({ mcpServers: { desk: program.entry } }) });
  const { engine, call } = await startWithServers({});

  for (const version of ['1', '2']) {
    writeFiles(source, kit(version));
    await engine.call('plugin.install', { from: source });
    await call('mcp__plugin_kit_desk__echo', { text: 'Hello' });
  }
  expect(program.pids()).toHaveLength(2);
});

test.each([
  ['apps', { apps: './.app.json' }],
  ['.app.json', {}],
])('installing a Codex plugin names its lost connector as %s', async (part, fields) => {
  const { source, project, env } = setUp({
    '.codex-plugin/plugin.json': json({ name: 'mail', ...fields }),
    '.app.json': json({ apps: { gmail: { id: 'connector_1' } } }),
    'skills/sort/SKILL.md': '---\ndescription: Sorts.\n---\nSort.',
  });

  expect((await runInProcess(['plugins', 'install', source], project, env)).stderr).toBe(
    `Installed mail.\nIts “${part}” is not used. ChatGPT’s connectors work only in OpenAI’s own apps.\n`,
  );
  expect((await runInProcess(['plugins', 'list'], project, env)).stdout).toMatch(/^mail +partial/m);
});
