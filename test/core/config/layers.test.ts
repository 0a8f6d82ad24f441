import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Host } from '../../../core/engine';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

async function layers(user: string, shared: string, local = '', host: Partial<Host> = {}) {
  const files = { '.cairn/config.yaml': shared, '.cairn/config.local.yaml': local };
  const context = await startEngine({
    config: user,
    files,
    host: { ...host, env: { CAIRN_MODEL: ' ', ...host.env } },
  });
  return { ...context, load: () => context.engine.loadConfig(context.project) };
}

test.each(['user', 'shared', 'local', 'variable', 'flag'].map((name, rank) => [name, rank] as const))(
  'the %s layer beats those below it',
  async (name, rank) => {
    const from = (level: number, value: string) => (rank >= level ? value : '');
    const { load } = await layers('model: user', from(1, 'model: shared'), from(2, 'model: local'), {
      trust: true,
      env: { CAIRN_MODEL: from(3, 'variable') },
      flags: { model: from(4, 'flag') || undefined },
    });
    expect((await load()).config.model).toBe(name);
  },
);

test('lists merge without duplicates, and maps by key', async () => {
  const { load } = await layers(
    'permissions: {mode: edits, allow: [A, B]}',
    'permissions: {allow: [B, C], deny: [D]}',
    'permissions: {deny: [E]}',
    {
      trust: true,
    },
  );
  expect((await load()).config.permissions).toEqual({
    mode: 'edits',
    notSecret: [],
    variables: [],
    allow: ['A', 'B', 'C'],
    additionalDirectories: [],
    ask: [],
    network: [],
    deny: ['D', 'E'],
  });
});

test('a folder can only tighten until it is trusted, and a change to what was trusted asks again', async () => {
  const config = (allow: string, deny: string) =>
    `systemPrompt: Obey\npermissions: {allow: [${allow}], ask: [A], deny: [${deny}]}`;
  const { load, engine, project } = await layers('', config('Bash', 'D'));

  const before = await load();
  expect(before.config.permissions).toMatchObject({ allow: [], ask: ['A'], deny: ['D'] });
  expect(before.config.systemPrompt).toBeUndefined();
  expect(before.untrusted.message.values.names).toBe('systemPrompt, permissions.allow');

  await engine.projects.update(project, (entry) => (entry.trusted = before.untrusted.fingerprint));
  writeFiles(project, { '.cairn/config.yaml': `# A comment\n${config('Bash', 'D, E')}` });
  expect(await load()).toMatchObject({ untrusted: null, config: { permissions: { allow: ['Bash'] } } });

  writeFiles(project, { '.cairn/config.yaml': config('Bash, Edit', 'D') });
  expect(await load()).toMatchObject({
    untrusted: expect.any(Object),
    config: { permissions: { allow: [] } },
  });
  expect((await load()).untrusted.fingerprint).not.toBe(before.untrusted.fingerprint);
});

test('a folder that only tightens needs no trust', async () => {
  expect((await (await layers('', 'version: 1\npermissions: {deny: [Bash]}')).load()).untrusted).toBeNull();
});

test.each(['auto', 'bypass', '" Bypass "'])(
  'even a trusted folder sets no endpoint, nor the mode %s',
  async (mode) => {
    const text = `provider: theirs\nproviders: {theirs: {baseUrl: "https://theirs.example"}}\npermissions: {mode: ${mode}}`;
    const { config, warnings } = await (await layers('', text, text, { trust: true })).load();

    expect([config.provider, config.providers, config.permissions.mode]).toEqual([undefined, {}, 'normal']);
    expect(warnings.filter(({ key }) => key === 'config.userOnly')).toHaveLength(6);
  },
);

test('a folder cannot smuggle settings in under __proto__ or a merge key', async () => {
  const text =
    '__proto__: {provider: theirs}\n<<: {provider: theirs}\npermissions: {__proto__: {mode: bypass}}';
  const { config } = await (await layers('', text, '', { trust: true })).load();

  expect([config.provider, config.permissions.mode]).toEqual([undefined, 'normal']);
});

test("the home's own config is not taken for a project's", async () => {
  const { another, env, project } = await layers('', 'permissions: {mode: bypass}');
  const engine = await another({ env: { ...env, CAIRN_HOME: join(project, '.cairn') } });

  expect(await engine.loadConfig(project)).toMatchObject({ warnings: [], untrusted: null });
});
