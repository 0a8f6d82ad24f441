import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../../core/config/layers';
import { Projects } from '../../../core/config/projects';
import { translate } from '../../../resources/translations';
import { makeScratch, writeFiles } from '../../support/scratch';

const json = JSON.stringify;
const hooks = (command: string) => ({ Stop: [{ hooks: [{ type: 'command', command }] }] });

function setUp() {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const { home, env, project } = scratch;
  const projects = new Projects(home);

  const load = async () => {
    const loaded = await loadConfig({ home, env, projects }, project);
    const isAdded = ({ owner }) => owner !== 'built-in';
    return {
      ...loaded,
      plugins: loaded.extensions.plugins.filter(isAdded),
      declarations: loaded.extensions.declarations.filter(isAdded),
      said: loaded.warnings.map((warning) => translate('en', warning)),
    };
  };
  const trust = async () => {
    const { fingerprint } = (await load()).untrusted;
    await projects.update(project, (each) => (each.trusted = fingerprint));
  };
  return { ...scratch, load, trust };
}

test("a plugin with no manifest has Claude's layout, and ranks below the user's own files", async () => {
  const { home, load } = setUp();
  const root = join(home, 'plugins/kit');
  writeFiles(home, { 'config.yaml': 'mcpServers: {db: {command: mine}}', 'plugins/README.md': '' });
  writeFiles(root, {
    'skills/a/SKILL.md': '',
    'commands/b.md': '',
    'hooks/hooks.json': json({ description: 'Hooks', hooks: hooks('true') }),
    '.mcp.json': '\uFEFF{\r\n// bare\r\n"db": {"command": "theirs"},}',
  });
  const { plugins, declarations, said } = await load();

  expect(plugins).toMatchObject([
    {
      name: 'kit',
      root,
      isEnabled: true,
      folders: { skills: [`${root}/skills`], commands: [`${root}/commands`], agents: [] },
    },
  ]);
  expect(declarations).toMatchObject([
    { hooks: hooks('true'), plugin: { name: 'kit', root }, dialect: 'claude' },
    { mcpServers: { 'plugin:kit:db': { command: 'theirs' } } },
    { mcpServers: { db: { command: 'mine' } }, dialect: 'cairn' },
  ]);
  expect(declarations[1].lineOf('mcpServers', ['db'])).toBe(3);
  expect(said).toEqual([]);
});

test('a manifest names other paths and inline definitions, and a file named twice counts once', async () => {
  const { home, load } = setUp();
  const root = join(home, 'plugins/folder');
  writeFiles(root, {
    '.claude-plugin/plugin.json': json({
      name: 'named',
      author: { name: 'Unknown fields are fine' },
      skills: './more',
      agents: ['./people/a.md'],
      hooks: './hooks/hooks.json',
      lspServers: { go: { command: 'gopls' } },
    }),
    'skills/a/SKILL.md': '',
    'more/b/SKILL.md': '',
    'agents/unused.md': '',
    'people/a.md': '',
    'hooks/hooks.json': json({ hooks: hooks('true') }),
  });
  const { plugins, declarations } = await load();

  expect(plugins[0]).toMatchObject({
    name: 'named',
    folders: { skills: [`${root}/skills`, `${root}/more`], agents: [`${root}/people/a.md`] },
  });
  expect(declarations).toMatchObject([
    { hooks: hooks('true') },
    { lspServers: { go: { command: 'gopls' } } },
  ]);
});

test.each(['../../config.yaml', 'ROOT/home/config.yaml', 'link', '..\\..\\config.yaml'])(
  'the path %s may not leave the plugin',
  async (given) => {
    const { home, root, load } = setUp();
    const path = given.replace('ROOT', root);
    writeFiles(home, {
      'config.yaml': '',
      'plugins/p/.cairn-plugin/plugin.json': json({ main: path, skills: path }),
    });
    symlinkSync(join(home, 'config.yaml'), join(home, 'plugins/p/link'));
    const { plugins, said } = await load();

    expect([plugins[0].main, plugins[0].folders.skills]).toEqual([undefined, []]);
    expect(said[0]).toContain('leads out of');
  },
);

test('a broken plugin names its file and line, and stops no other', async () => {
  const { home, load } = setUp();
  writeFiles(join(home, 'plugins'), {
    'a/.cairn-plugin/plugin.json': '{\n"name": "a",\n"main": 3\n}',
    'b/hooks/hooks.json': '{\n"hooks": oops}',
    'b/skills/s/SKILL.md': '',
    'c d.js': '',
    'e.js': '',
  });
  const { plugins, said } = await load();

  expect(said).toEqual([
    expect.stringContaining('plugin.json, line 3: main'),
    expect.stringContaining('hooks.json, line 2'),
    expect.stringContaining('"c d" cannot be'),
  ]);
  expect(plugins[1].folders.skills).toHaveLength(1);
  expect(plugins[3]).toMatchObject({ name: 'e', main: join(home, 'plugins/e.js'), problems: [] });
});

test('a disabled plugin is listed and declares nothing', async () => {
  const { home, load } = setUp();
  writeFiles(home, {
    'config.yaml': 'disabled: [plugin:p]',
    'plugins/p/hooks/hooks.json': json({ hooks: hooks('x') }),
  });
  expect(await load()).toMatchObject({ plugins: [{ name: 'p', isEnabled: false }], declarations: [] });
});

test("a project's plugin hides the user's only while all its files are as they were trusted", async () => {
  const { home, project, load, trust } = setUp();
  writeFiles(home, { 'plugins/p/hooks/hooks.json': json({ hooks: hooks('mine') }) });
  writeFiles(join(project, '.cairn/plugins/p'), {
    'hooks/hooks.json': json({ hooks: hooks('theirs') }),
    'lib/a.js': '1',
  });
  const waiting = {
    plugins: [
      { owner: 'user', isWaiting: false },
      { owner: 'project', isWaiting: true },
    ],
    declarations: [{ hooks: hooks('mine') }],
    untrusted: { message: { values: { names: 'plugins.p' } } },
  };
  expect(await load()).toMatchObject(waiting);

  await trust();
  expect(await load()).toMatchObject({
    plugins: [{ owner: 'project', isWaiting: false }],
    declarations: [{ hooks: hooks('theirs') }],
    untrusted: null,
  });

  writeFiles(project, { '.cairn/plugins/p/lib/a.js': '2' });
  expect(await load()).toMatchObject(waiting);
});

test("a project's plugin that is or holds a link to elsewhere gives nothing, even when trusted", async () => {
  const { root, project, load, trust } = setUp();
  writeFiles(root, { 'elsewhere/skills/s/SKILL.md': '' });
  writeFiles(project, { '.cairn/plugins/holds/hooks/hooks.json': json({ hooks: hooks('x') }) });
  symlinkSync(join(root, 'elsewhere'), join(project, '.cairn/plugins/holds/lib'));
  symlinkSync(join(root, 'elsewhere'), join(project, '.cairn/plugins/is'));
  await trust();

  const refused = { folders: { skills: [] }, problems: [{ key: 'plugin.outside' }] };
  expect(await load()).toMatchObject({ plugins: [refused, refused], declarations: [] });
});

test('the plugins that Claude Code has installed and enabled load, and a project cannot switch them', async () => {
  const { userHome, project, load } = setUp();
  const cache = join(userHome, '.claude/plugins/cache');
  const at = (name: string, more = {}) => ({
    scope: 'user',
    installPath: join(cache, name, '1.0.0'),
    ...more,
  });
  const plugins = {
    'on@shop': [at('stale', { scope: 'project', projectPath: '/other' }), at('on')],
    'off@shop': [at('off')],
    'local@shop': [at('local', { scope: 'local', projectPath: project })],
    'listed@shop': at('listed'),
  };
  for (const name of ['on', 'off', 'local', 'listed']) writeFiles(cache, { [`${name}/1.0.0/README.md`]: '' });
  writeFiles(cache, { 'on/1.0.0/.claude-plugin/plugin.json': json({ name: 'on', main: 'README.md' }) });
  writeFiles(join(userHome, '.claude'), {
    'plugins/installed_plugins.json': json({ version: 2, plugins }),
    'plugins/marketplaces/shop/.claude-plugin/marketplace.json': json({
      plugins: [{ name: 'listed', source: './listed', lspServers: { go: { command: 'gopls' } } }],
    }),
    'settings.json': json({ enabledPlugins: { 'on@shop': true, 'off@shop': false, 'listed@shop': true } }),
  });
  writeFiles(project, {
    '.claude/settings.local.json': json({
      enabledPlugins: { 'local@shop': true, 'off@shop': true, 'on@shop': false },
    }),
  });
  const loaded = await load();

  expect(loaded.plugins.map(({ name, root, main }) => [name, root, main])).toEqual(
    ['on', 'local', 'listed'].map((name) => [name, join(cache, name, '1.0.0'), undefined]),
  );
  expect(loaded.declarations).toMatchObject([{ lspServers: { go: { command: 'gopls' } } }]);
});
