import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { translate } from '../../../resources/translations';
import { problemOf } from '../../../core/errors/user-error';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

async function withConfig(config: string) {
  const world = await startEngine();
  const { engine, home } = world;
  const write = (text: string) => writeFiles(home, { 'config.yaml': text });
  const call = (name: string, args: object): Promise<any> => engine.call(name as never, args as never);
  write(config);

  return {
    ...world,
    call,
    write,
    text: () => readFileSync(join(home, 'config.yaml'), 'utf8'),
    refusal: (name: string, args: object, language: 'en' | 'zh' = 'en') =>
      call(name, args).then(
        () => 'It was not refused',
        (error) => translate(language, problemOf(error).message),
      ),
  };
}

describe('a provider', () => {
  const CONFIG = `providers:
    work:   # at the office
        baseUrl: 'http://127.0.0.1:8000/v1'
        headers:
            # for billing
            X-Team: "research"
`;
  const opened = { baseUrl: 'http://127.0.0.1:8000/v1', protocol: 'openai' };
  const form = { name: 'work', ...opened, opened };

  test('takes its key and headers to another port only once the user says so', async () => {
    const { engine, call, refusal, text } = await withConfig(CONFIG);
    await call('provider.save', { ...form, apiKey: 'the-key' });
    const moved = { ...form, baseUrl: 'http://127.0.0.1:8001/v1' };

    for (const name of ['provider.test', 'provider.save'])
      expect(await refusal(name, moved)).toMatch(/or delete them/);
    expect(text()).toBe(CONFIG);

    await call('provider.save', { ...moved, carriesOver: true });
    expect(text()).toBe(CONFIG.replace('8000', '8001'));
    expect(await engine.secrets.get('work@http://127.0.0.1:8001')).toBe('the-key');
    expect(await engine.secrets.get('work@http://127.0.0.1:8000')).toBeUndefined();
  });

  test('keeps what was edited by hand while its form was open', async () => {
    const { call, text } = await withConfig(CONFIG.replace('8000', '9000'));
    await call('provider.save', { ...form, headers: { 'X-New': 'yes' } });

    expect(text()).toBe(`${CONFIG.replace('8000', '9000')}            X-New: yes\n`);
  });

  test('is not replaced by a new one of its name', async () => {
    const { refusal, text } = await withConfig(CONFIG);

    expect(await refusal('provider.save', { ...form, name: 'Work', isNew: true })).toMatch(
      /already a provider/,
    );
    expect(text()).toBe(CONFIG);
  });

  test('is taken out of routes and schedules when it is removed, which is said first', async () => {
    const routes = 'routing:\n  fallbacks:\n    - { provider: work, model: big }\n    - spare # stays\n';
    const { call, text } = await withConfig(`model: mine\n${CONFIG}${routes}`);
    const model = { provider: 'work', model: 'big' };
    await call('schedule.create', { title: 'Daily', prompt: 'Hi', cron: '0 9 * * *', model });
    await call('session.create', { workspace: null, model });

    expect(await call('provider.uses', { name: 'work' })).toEqual({
      routes: ['big'],
      schedules: ['Daily'],
      sessions: 1,
    });
    await call('provider.remove', { name: 'work' });
    expect(text()).toBe('model: mine\nrouting:\n  fallbacks:\n    - spare # stays\n');
    expect(await call('schedule.list', {})).toMatchObject([{ model: null }]);
  });

  test.each(['公司网关（内网）', 'My work: #2', '2024'])('can be named %s, also in /model', async (name) => {
    const { call, server, ask, session, engine } = await withConfig('');
    const apiKey = engine.env.CAIRN_API_KEY;
    await call('provider.save', { name, baseUrl: server.url, protocol: 'openai', apiKey, isNew: true });
    await call('slash.run', { id: session.id, text: `/model ${name} test-model` });

    server.play({ text: 'Hello.' });
    await ask('Hi');
    expect(session.state.lastStep).toEqual({ provider: name, model: 'test-model' });
  });
});

test('a second provider does not take the place of a default that the environment gives', async () => {
  const { engine } = await startEngine({
    host: { env: { CAIRN_BASE_URL: '', CAIRN_API_KEY: '', OPENAI_API_KEY: 'theirs' } },
  });
  await engine.providers.save({ name: 'second', baseUrl: 'http://127.0.0.1:8000/v1', protocol: 'openai' });

  expect(await engine.providers.defaultName()).toBe('openai');
});

test('adding a Discovery project that is listed changes nothing', async () => {
  const { call, refusal, home, project: folder } = await withConfig('');
  const projects = [{ folder, isOn: false, focus: 'Tests', costPerDay: 0.5 }];
  writeFiles(home, { 'discovery/discovery.json': JSON.stringify({ projects }) });

  expect(await refusal('discovery.add', { folder, focus: '', costPerDay: 2 })).toMatch(/already on the list/);
  expect(await call('discovery.list', {})).toMatchObject({ projects });
});

test('Routing writes what the user changed into the file as it is now', async () => {
  const config = 'routing:\n  fallbacks:\n    - one # cheap\n    - two\n  breaker: { failures: 3 }\n';
  const { engine, call, write, text } = await withConfig(config);
  const opened = (await engine.loadConfig(null)).config.routing;

  const byHand = config.replace('3', '4').replace('- two', '- two\n    - by-hand');
  write(byHand);
  const fallbacks = [{ model: 'one' }, { provider: 'work', model: 'new' }];
  await call('routing.save', { opened, edited: { ...opened, fallbacks, hook: 'pick' } });

  expect(text()).toBe(`${byHand.replace('- two', '- { provider: work, model: new }')}  hook: pick\n`);
});

describe('an MCP server', () => {
  const CONFIG = `mcpServers:
  notes: # mine
    command: notes-server
    args: [--token, sesame-in-args, --port, '1']
    env:
      # from the portal
      PLAIN: sesame-in-env
  web:
    url: http://127.0.0.1:8000/mcp?k=sesame-in-url
    headers: { X-Team: sesame-in-header }
disabled:
  - mcp:notes
  - mcp:web
`;
  const edit = async ({ call }, name: string, change: (text: string) => string) => {
    const opened = await call('mcp.read', { name });
    expect(opened).not.toContain('sesame');
    return { name, opened, edited: change(opened) };
  };

  test('is edited without its hidden values, which stay', async () => {
    const world = await withConfig(CONFIG);
    await world.call('mcp.edit', await edit(world, 'notes', (text) => text.replace('"1"', '"2"')));
    expect(world.text()).toBe(CONFIG.replace("'1'", "'2'"));

    await world.call('mcp.edit', await edit(world, 'notes', (text) => text.replace('PLAIN', 'RENAMED')));
    expect(world.text()).toContain('# from the portal\n      RENAMED: sesame-in-env\n  web:');

    const shown = await edit(world, 'notes', (text) =>
      text.replace('notes-server', JSON.parse(text).env.RENAMED),
    );
    expect(await world.refusal('mcp.edit', shown)).toMatch(/Nothing was saved/);
  });

  test('takes its headers to another origin only once the user says so', async () => {
    const world = await withConfig(CONFIG);
    const moved = await edit(world, 'web', (text) => text.replace('8000', '8001'));

    expect(await world.refusal('mcp.edit', moved)).toMatch(/The address changes/);
    await world.call('mcp.edit', { ...moved, carriesOver: true });
    expect(world.text()).toBe(CONFIG.replace('8000', '8001'));
  });

  test('comes back whole when its removal is undone, and comes back on when it is added again', async () => {
    const { call, text } = await withConfig(CONFIG);
    const remove = () => call('extension.act', { kind: 'mcp', name: 'notes', action: 'remove' });

    await remove();
    expect(text()).not.toContain('notes');
    await call('mcp.restore', { name: 'notes' });
    expect(text()).toBe(`${CONFIG.replace('  - mcp:notes\n', '')}  - mcp:notes\n`);

    await remove();
    await call('mcp.add', { text: '"notes": { "command": "other" }' });
    expect(text()).not.toContain('mcp:notes');
  });
});

test.each([
  ['I use Vim.', 'I use Vim.', 'I use Emacs.', 'I use Emacs.'],
  ['Prefers vim', 'My editor is Vim.', 'My editor is Emacs.', 'My editor is Emacs.'],
  ['Which editor', 'My editor is Vim.', 'My editor is Emacs.', 'Which editor'],
])('the memory %j, edited from %j to %j, is described as %j', async (description, body, edited, expected) => {
  const { call } = await withConfig('');
  const memory = { place: 'user', name: 'editor' };
  await call('memory.edit', { ...memory, type: 'user', description, body });
  await call('memory.edit', { ...(await call('memory.read', memory)), body: edited });

  expect((await call('memory.read', memory)).description).toBe(expected);
});

test('a refused field and a broken config are worded for a person, in their language', async () => {
  const { refusal, write } = await withConfig('');
  const form = { name: ' ', baseUrl: 'http://127.0.0.1', protocol: 'openai' };
  expect(await refusal('provider.save', form, 'zh')).toBe('输入无效：名称: 不能为空');

  write('model: a\nmodel: b\n');
  expect(await refusal('config.update', { maxSteps: 3 }, 'zh')).toContain('第 2 行：这个名称在上面已经用过');
});

test.each([
  ['UND_ERR_SOCKET other side closed', 'the connection was closed'],
  ['connect ECONNREFUSED 127.0.0.1:1', 'nothing answers at that address'],
  ['net::ERR_NAME_NOT_RESOLVED', 'that host name was not found'],
  ['DEPTH_ZERO_SELF_SIGNED_CERT self-signed certificate', 'the certificate’s issuer is unknown'],
  ['502 upstream said ECONNRESET', '502 upstream said ECONNRESET'],
])('the detail %j is shown as %j', (detail, shown) => {
  expect(translate('en', { key: 'model.unreachable', values: { detail } })).toContain(`(${shown})`);
});
