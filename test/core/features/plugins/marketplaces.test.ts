import { cpSync, existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { findPlugins } from '../../../../core/config/plugins/find-plugins';
import {
  addMarketplace,
  browseMarketplaces,
  installPlugin,
  refreshMarketplace,
  removeMarketplace,
  type Review,
} from '../../../../core/features/plugins';
import { runInProcess } from '../../../support/cli-in-process';
import { refusalOf } from '../../../support/engine';
import { git, makeRepository } from '../../../support/git';
import { makeScratch, writeFiles } from '../../../support/scratch';

const json = JSON.stringify;
const hooks = (command: string) => ({ Stop: [{ hooks: [{ type: 'command', command }] }] });
const catalog = (...plugins: object[]) => ({
  '.claude-plugin/marketplace.json': json({ name: 'shop', plugins }),
});
const OFFICE = { name: 'office', description: 'Makes reports', source: './', skills: ['./skills/a'] };
const SKILLS = { 'skills/a/SKILL.md': 'A', 'skills/b/SKILL.md': 'B' };

function setUp(files: Record<string, string>) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  const shop = join(scratch.root, 'my shop');
  writeFiles(shop, files);

  const loaded = async () =>
    (await findPlugins(scratch.home, join(scratch.userHome, '.claude'), null)).found
      .filter(({ source }) => source !== 'built-in')
      .map(({ name, root, folders, declarations, problems }) => ({
        name,
        parts: Object.values(folders)
          .flat()
          .map((path) => relative(root, path).replaceAll('\\', '/') || '.'),
        runs: json(declarations).match(/(?<="command":")\w+/g) ?? [],
        problems,
      }));
  const states = async () =>
    (await browseMarketplaces(scratch)).flatMap(({ offers }) =>
      offers.map(({ id, state }) => `${id} ${state}`),
    );
  return { ...scratch, scratch, shop, loaded, states };
}

const FULL = {
  ...SKILLS,
  'more/c/SKILL.md': '',
  'commands/x.md': '',
  'y.md': '',
  'hooks/hooks.json': json({ hooks: hooks('usual') }),
};
const OWN = { name: 'own', skills: './more', mcpServers: { db: { command: 'manifest' } } };

test.each<[string, object, object | undefined, string, string[], string[]]>([
  [
    'lists skills of a shared folder',
    { source: './', skills: ['./skills/a'] },
    undefined,
    'kit',
    ['skills/a', 'commands'],
    ['usual'],
  ],
  [
    'lists them beside a manifest',
    { source: '.', skills: ['./skills/a'] },
    OWN,
    'kit',
    ['skills/a', 'commands'],
    ['usual', 'manifest'],
  ],
  ['lists nothing', { source: './' }, OWN, 'own', ['skills', 'more', 'commands'], ['usual', 'manifest']],
  [
    'adds to a manifest',
    { source: './p', commands: './y.md', hooks: hooks('entry'), lspServers: { go: { command: 'gopls' } } },
    OWN,
    'own',
    ['skills', 'more', 'commands', 'y.md'],
    ['usual', 'entry', 'manifest', 'gopls'],
  ],
  [
    'is not strict',
    {
      source: './p',
      strict: false,
      skills: './skills/b',
      commands: ['./y.md'],
      agents: './y.md',
      hooks: hooks('entry'),
    },
    OWN,
    'kit',
    ['skills/b', 'y.md', 'y.md'],
    ['entry'],
  ],
  ["is one skill's folder", { source: { source: 'local', path: './skills/a' } }, undefined, 'kit', ['.'], []],
])(
  'an entry that %s loads the same from either installer',
  async (_, entry: any, manifest, name, parts, runs) => {
    const { scratch, shop, root, userHome, loaded } = setUp(catalog({ name: 'kit', ...entry }));
    for (const folder of [shop, join(shop, 'p')])
      writeFiles(folder, { ...FULL, ...(manifest && { '.claude-plugin/plugin.json': json(manifest) }) });
    const installPath = join(root, 'cache');
    cpSync(join(shop, entry.source.path ?? entry.source), installPath, { recursive: true });
    writeFiles(join(userHome, '.claude'), {
      'plugins/known_marketplaces.json': json({
        shop: { source: { source: 'directory' }, installLocation: shop },
      }),
      'plugins/installed_plugins.json': json({ plugins: { 'kit@shop': [{ installPath }] } }),
      'settings.json': json({ enabledPlugins: { 'kit@shop': true } }),
    });
    await installPlugin(scratch, { from: 'kit@shop' });

    const expected = { name, parts, runs, problems: [] };
    expect(await loaded()).toEqual([expected, expected]);
  },
);

test('a repository is added, browsed and installed from offline, refreshed, and removed without its plugins', async () => {
  const { scratch, shop, home, states, loaded } = setUp({ ...SKILLS, ...catalog(OFFICE) });
  makeRepository(shop);
  expect(await addMarketplace(scratch, `${pathToFileURL(shop).href}#main`)).toEqual({
    name: 'shop',
    count: 1,
  });

  writeFiles(shop, catalog(OFFICE, { name: 'packed', source: { source: 'npm', package: 'packed' } }));
  git(shop, 'commit', '--all', '--message', 'More');
  renameSync(shop, `${shop}-away`);
  expect(await refusalOf(refreshMarketplace(scratch, 'shop'))).toMatchObject({ key: 'plugin.gitFailed' });
  await installPlugin(scratch, { from: 'OFFICE@Shop' });
  expect(await states()).toEqual(['office@shop installed']);

  renameSync(`${shop}-away`, shop);
  await refreshMarketplace(scratch, 'shop');
  expect(await states()).toEqual(['office@shop installed', 'packed@shop unsupported']);

  await removeMarketplace(scratch, 'shop');
  expect([await states(), readdirSync(join(home, 'marketplaces'))]).toEqual([[], []]);
  expect(await loaded()).toMatchObject([{ name: 'office', parts: ['skills/a'] }]);
});

test("an update gets the marketplace's latest, and an entry asks before it replaces a namesake from a folder", async () => {
  const { scratch, shop, root, home } = setUp({ ...SKILLS, ...catalog(OFFICE) });
  makeRepository(shop);
  await addMarketplace(scratch, pathToFileURL(shop).href);
  const install = (accepted = '') =>
    installPlugin(scratch, { from: 'office@shop', accepted }) as Promise<Review>;

  writeFiles(root, { 'office/commands/mine.md': 'Go.' });
  await installPlugin(scratch, { from: join(root, 'office') });
  const review = await install();
  expect(review).toMatchObject({ outcome: 'review', isNamesake: true });
  await install(review.digest);
  expect(await install()).toMatchObject({ outcome: 'unchanged' });

  writeFiles(shop, { 'skills/a/SKILL.md': 'Newer' });
  git(shop, 'commit', '--all', '--message', 'Newer');
  expect(await install()).toMatchObject({ outcome: 'updated' });
  expect(readFileSync(join(home, 'installed-plugins/office/skills/a/SKILL.md'), 'utf8')).toBe('Newer');
});

test('what a plugin runs is shown first, and only the files that were shown are installed', async () => {
  const mcpServers = {
    db: { command: 'npx', args: ['db'], env: { A: '1' } },
    web: { url: 'https://example.com/mcp' },
  };
  const { scratch, shop, loaded } = setUp({
    ...catalog({ name: 'kit', source: './p', mcpServers }),
    'p/hooks/hooks.json': json({ hooks: hooks('./run.sh') }),
  });
  await addMarketplace(scratch, shop);
  const install = (accepted: string) =>
    installPlugin(scratch, { from: 'kit@shop', accepted }) as Promise<Review>;

  const first = await install('');
  expect(first.programs).toEqual([
    { kind: 'Stop', name: 'Stop', detail: './run.sh' },
    { kind: 'server', name: 'db', detail: 'A=1 npx db' },
    { kind: 'service', name: 'web', detail: 'https://example.com/mcp' },
  ]);
  writeFiles(shop, { 'p/run.sh': 'true' });
  const second = await install(first.digest);
  expect([second.outcome, await loaded()]).toEqual(['review', []]);
  expect(await install(second.digest)).toMatchObject({ outcome: 'installed' });
});

test("Codex's marketplace is described by its manifests, and its servers start in the plugin", async () => {
  const local = (name: string, installation = 'AVAILABLE') => ({
    name,
    source: { source: 'local', path: `./${name}` },
    policy: { installation },
  });
  const { scratch, shop, home, userHome } = setUp({
    '.agents/plugins/marketplace.json': json({
      name: 'codex',
      plugins: [local('scan'), local('mail'), local('old', 'NOT_AVAILABLE')],
    }),
    'scan/.codex-plugin/plugin.json': json({ name: 'scan', description: 'Scans', mcpServers: './.mcp.json' }),
    'scan/.mcp.json': json({ mcpServers: { scan: { command: 'node', cwd: '.' } } }),
    'mail/.codex-plugin/plugin.json': json({ name: 'mail', apps: './.app.json' }),
  });
  await addMarketplace(scratch, shop);
  expect((await browseMarketplaces(scratch))[0].offers).toMatchObject([
    { description: 'Scans', state: 'available' },
    { state: 'connectors' },
  ]);
  expect(await refusalOf(installPlugin(scratch, { from: 'mail@codex' }))).toMatchObject({
    key: 'plugin.connectorsOnly',
  });

  await installPlugin(scratch, { from: 'scan@codex' });
  const { root, declarations } = (await findPlugins(home, join(userHome, '.claude'), null)).found.at(-1);
  expect(declarations).toMatchObject([{ mcpServers: { 'plugin:scan:scan': { cwd: root } } }]);
});

test("a catalog cannot leave its folder, pass git an option, use this machine's repositories or take another's name", async () => {
  const { scratch, shop, root, home, userHome, env } = setUp(SKILLS);
  const url = pathToFileURL(shop).href;
  const bad = {
    'plugin.outside': [
      { source: '../' },
      { source: shop },
      { source: { source: 'local', path: '..' } },
      { source: { source: 'git-subdir', url, path: '..' } },
    ],
    'plugin.faulty': [{ source: './', skills: '../' }],
    'plugin.entryUnsupported': [
      { source: { source: 'url', url: '--upload-pack=true' } },
      { source: { source: 'github', repo: '-a/b' } },
    ],
    'plugin.badRef': [{ source: { source: 'url', url, ref: '--all' } }],
  };
  const cases = Object.entries(bad).flatMap(([key, entries]) => entries.map((entry) => ({ key, entry })));
  writeFiles(
    shop,
    catalog(
      OFFICE,
      { name: 'near', source: { source: 'url', url } },
      ...cases.map(({ entry }, index) => ({ name: `p${index}`, ...entry })),
    ),
  );
  makeRepository(shop);
  await addMarketplace(scratch, shop);
  const keyOf = async (work: Promise<unknown>) => (await refusalOf(work))?.key;
  for (const [index, { key }] of cases.entries())
    expect(await keyOf(installPlugin(scratch, { from: `p${index}@shop` }))).toBe(key);

  writeFiles(userHome, {
    '.claude/plugins/known_marketplaces.json': json({
      far: { source: { source: 'github', repo: 'a/b' }, installLocation: shop },
    }),
  });
  expect(await keyOf(installPlugin(scratch, { from: 'near@far' }))).toBe('plugin.entryUnsupported');
  expect(await keyOf(removeMarketplace(scratch, 'far'))).toBe('market.claudes');
  await installPlugin(scratch, { from: 'office@shop' });
  expect(await keyOf(installPlugin(scratch, { from: 'office@far' }))).toBe('plugin.fromElsewhere');

  writeFiles(join(root, 'twin'), catalog(OFFICE));
  writeFiles(join(root, 'odd'), {
    '.claude-plugin/marketplace.json': json({ name: '../sessions', plugins: [OFFICE] }),
  });
  expect(await keyOf(addMarketplace(scratch, join(root, 'twin')))).toBe('market.nameTaken');
  expect(await keyOf(addMarketplace(scratch, join(root, 'odd')))).toBe('market.badName');
  expect(await keyOf(addMarketplace(scratch, join(shop, 'skills')))).toBe('market.none');
  expect(await keyOf(addMarketplace(scratch, '--upload-pack=true'))).toBe('plugin.badSource');
  expect(await keyOf(addMarketplace({ home, env: { ...env, PATH: root } }, url))).toBe('plugin.noGit');

  await removeMarketplace(scratch, 'shop');
  expect(existsSync(join(shop, 'skills'))).toBe(true);
});

test('the stored formats of version 1 are read, and a marketplace whose copy has gone says so', async () => {
  const { scratch, home, loaded } = setUp({});
  const fixture = (name: string) => readFileSync(`test/fixtures/v1/${name}`, 'utf8');
  writeFiles(home, { 'marketplaces.json': fixture('marketplaces.json') });
  writeFiles(join(home, 'installed-plugins/office'), {
    ...SKILLS,
    '.cairn-plugin/entry.json': fixture('plugin-entry.json'),
  });

  expect(await loaded()).toMatchObject([{ name: 'office', parts: ['skills/a'] }]);
  expect(await browseMarketplaces(scratch)).toMatchObject([
    { source: 'https://example.com/team/shop.git#main', problem: { key: 'market.gone' } },
  ]);
});

test('cairn plugin adds, searches and installs, and a script must agree to what an entry runs', async () => {
  const { shop, project, env } = setUp({
    ...SKILLS,
    ...catalog({ ...OFFICE, hooks: hooks('make\u001B[2J') }, { ...OFFICE, name: 'other', description: '' }),
  });
  const cairn = (...args: string[]) => runInProcess(['plugin', ...args], project, env);

  expect((await cairn('marketplace', 'add', shop)).stderr).toBe('Added shop, with 2 plugins.\n');
  expect((await cairn('marketplace', 'list')).stdout).toBe(`shop  2 plugins  ${shop}\n`);
  expect(await cairn('install', 'office@shop')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/has answered\n +make\\u\{1B\}[^]*--yes/),
  });
  expect(await cairn('install', 'office@shop', '--yes')).toMatchObject({ code: 0 });
  expect((await cairn('search', 'REPORTS')).stdout).toBe('office@shop  (Installed)\n  Makes reports\n');
});

test('a list is added by its address alone, offers only what has a repository, and outlasts a failed refresh', async () => {
  const { scratch, states } = setUp({});
  const far = { name: 'far', source: { source: 'url', url: 'https://git.example/far.git' } };
  const near = { name: 'near', source: { source: 'url', url: 'file:///srv/near' } };
  let answer = () => Response.json({ name: 'shop', plugins: [OFFICE, far, near] });
  const homes = { ...scratch, fetch: async () => answer() };

  expect(await addMarketplace(homes, 'https://shop.example/marketplace.json')).toEqual({
    name: 'shop',
    count: 3,
  });
  const offered = await states();
  expect(offered.slice(0, 2)).toEqual(['office@shop unsupported', 'far@shop available']);
  for (const from of ['office@shop', 'near@shop'])
    await expect(installPlugin(scratch, { from })).rejects.toThrow('does not install from');

  for (const [response, cause] of [
    [new Response('{}', { status: 404 }), 'HTTP 404'],
    [new Response('<html>', { headers: { 'content-type': 'text/html' } }), 'text/html'],
    [new Response(' '.repeat(17_000_000)), '16 MB'],
  ] as const) {
    answer = () => response;
    await expect(refreshMarketplace(homes, 'shop')).rejects.toThrow(cause);
  }
  expect(await states()).toEqual(offered);

  answer = () => Response.json({ name: 'shop', plugins: [far] });
  await refreshMarketplace(homes, 'shop');
  expect(await states()).toEqual(['far@shop available']);
});
