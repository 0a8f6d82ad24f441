import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openWindow, refusalOf, runTurn, startEngine } from '../../support/engine';

/** An engine with only these variables, whose fetch notes where each key would go and contacts nothing. */
async function withVariables(variables: Record<string, string>, config = '') {
  const { another, home } = await startEngine({ config });
  const sent: string[] = [];

  const fetch = async (url, init) => {
    const headers = new Headers(init.headers);
    sent.push(
      `${url} ${headers.get('x-api-key') ?? headers.get('authorization')?.replace('Bearer ', '') ?? 'none'}`,
    );
    if (init.method === 'POST') return Response.json({}, { status: 402 });
    return Response.json({ data: [{ id: 'b' }, { id: 'a' }] });
  };
  const engine = await another({ env: { CAIRN_HOME: home, CAIRN_MODEL: 'm', ...variables }, fetch });

  /** Where a turn's request goes and with which key, or why there is none. */
  const destination = async (provider?: string) => {
    const session = await engine.sessions.create({ model: provider ? { provider, model: 'm' } : null });
    return (await refusalOf(runTurn(engine, session, 'Hi')))?.key ?? sent.at(-1);
  };
  const file = (name: string) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : '');
  return { engine, home, sent, destination, file, providers: engine.providers };
}

const OPENAI = 'https://api.openai.com/v1/responses';
const ANTHROPIC = 'https://api.anthropic.com/v1/messages';
const [OWN, OWN_CHAT] = ['https://own.example/v1', 'https://own.example/v1/chat/completions'];
const [WORK, WORK_CHAT] = ['https://work.example/v1', 'https://work.example/v1/chat/completions'];
const VENDORS = { OPENAI_API_KEY: 'openai', ANTHROPIC_API_KEY: 'anthropic', DEEPSEEK_API_KEY: 'deepseek' };
const WORK_CONFIG = `providers:\n  work:\n    baseUrl: ${WORK}\n    apiKeyEnv: WORK_KEY\n`;

test.each<[Record<string, string>, string]>([
  [{}, 'model.noProvider'],
  [{ CAIRN_API_KEY: ' ', CAIRN_BASE_URL: '', OPENAI_API_KEY: '' }, 'model.noProvider'],
  [{ CAIRN_API_KEY: ' cairn\n' }, `${OPENAI} cairn`],
  [{ CAIRN_API_KEY: 'cairn', CAIRN_PROTOCOL: 'Anthropic' }, `${ANTHROPIC} cairn`],
  [{ CAIRN_API_KEY: 'cairn', CAIRN_BASE_URL: `${OWN}//`, ...VENDORS }, `${OWN_CHAT} cairn`],
  [{ CAIRN_API_KEY: 'cairn', CAIRN_BASE_URL: OWN, CAIRN_PROTOCOL: 'anthropic' }, `${OWN}/messages cairn`],
  [{ CAIRN_API_KEY: 'cairn', OPENAI_BASE_URL: OWN, OPENAI_API_KEY: 'openai' }, `${OWN_CHAT} cairn`],
  [{ CAIRN_API_KEY: 'cairn', ANTHROPIC_BASE_URL: OWN }, `${OWN}/messages cairn`],
  [{ CAIRN_API_KEY: 'cairn', DEEPSEEK_API_KEY: 'deepseek' }, `${OPENAI} cairn`],
  [{ CAIRN_API_KEY: 'cairn', ANTHROPIC_API_KEY: 'anthropic' }, `${OPENAI} cairn`],
  [{ CAIRN_BASE_URL: OWN, ...VENDORS }, `${OWN_CHAT} none`],
  [
    { CAIRN_BASE_URL: 'https://api.openai.com.own.example/v1', ...VENDORS },
    'https://api.openai.com.own.example/v1/chat/completions none',
  ],
  [
    { CAIRN_BASE_URL: 'http://api.openai.com/v1', ...VENDORS },
    'http://api.openai.com/v1/chat/completions none',
  ],
  [
    { CAIRN_BASE_URL: 'https://api.deepseek.com', ...VENDORS },
    'https://api.deepseek.com/v1/chat/completions deepseek',
  ],
  [{ CAIRN_BASE_URL: 'https://api.openai.com/v1', OPENAI_BASE_URL: OWN, ...VENDORS }, 'model.noKey'],
  [VENDORS, `${OPENAI} openai`],
  [{ ...VENDORS, CAIRN_PROTOCOL: 'anthropic' }, `${ANTHROPIC} anthropic`],
  [{ OPENAI_API_KEY: 'openai', CAIRN_PROTOCOL: 'anthropic' }, 'model.noKey'],
  [{ ANTHROPIC_API_KEY: 'anthropic' }, `${ANTHROPIC} anthropic`],
  [{ DEEPSEEK_API_KEY: 'deepseek' }, 'https://api.deepseek.com/v1/chat/completions deepseek'],
  [{ OPENAI_BASE_URL: OWN, OPENAI_API_KEY: 'openai' }, `${OWN_CHAT} openai`],
  [{ OPENAI_BASE_URL: OWN, DEEPSEEK_API_KEY: 'deepseek' }, `${OWN_CHAT} none`],
  [
    { ANTHROPIC_BASE_URL: 'https://own.example', ANTHROPIC_API_KEY: 'anthropic' },
    `${OWN}/messages anthropic`,
  ],
  [{ CAIRN_BASE_URL: 'own.example:8080' }, 'https://own.example:8080/v1/chat/completions none'],
  [{ CAIRN_BASE_URL: 'ftp://own.example' }, 'model.badUrl'],
  [{ CAIRN_BASE_URL: 'the server' }, 'model.badUrl'],
  [
    { OPENAI_API_KEY: 'openai', CAIRN_PROTOCOL: 'openai' },
    'https://api.openai.com/v1/chat/completions openai',
  ],
  [{ CAIRN_BASE_URL: 'https://me:secret@own.example' }, 'model.badUrl'],
  [{ CAIRN_API_KEY: 'two words…' }, 'model.badKey'],
  [{ CAIRN_API_KEY: 'cairn', CAIRN_PROTOCOL: 'smoke' }, 'error.variable'],
  [{ CAIRN_API_KEY: 'cairn', CAIRN_MODEL: '' }, 'model.noModel'],
])('with %j a request comes to %s', async (variables, expected) => {
  expect(await (await withVariables(variables)).destination()).toBe(expected);
});

test.each<[string, Record<string, string>, string]>([
  [WORK_CONFIG, { WORK_KEY: 'work', ...VENDORS }, `${WORK_CHAT} work`],
  [WORK_CONFIG, VENDORS, `${WORK_CHAT} none`],
  [WORK_CONFIG, { WORK_KEY: 'work', CAIRN_API_KEY: 'cairn' }, `${WORK_CHAT} cairn`],
  [WORK_CONFIG, { WORK_KEY: 'work', CAIRN_BASE_URL: OWN }, `${OWN_CHAT} none`],
  [`provider: anthropic\n${WORK_CONFIG}`, VENDORS, `${ANTHROPIC} anthropic`],
  [`providers: {openai: {baseUrl: "${WORK}"}}`, VENDORS, `${WORK_CHAT} none`],
  ['provider: gone', VENDORS, 'model.unknownProvider'],
])('with the config %j and %j a request comes to %s', async (config, variables, expected) => {
  expect(await (await withVariables(variables, config)).destination()).toBe(expected);
});

test('CAIRN_API_KEY and CAIRN_PROTOCOL do not follow a session to another provider', async () => {
  const { destination } = await withVariables(
    { CAIRN_BASE_URL: OWN, CAIRN_API_KEY: 'cairn', CAIRN_PROTOCOL: 'anthropic' },
    WORK_CONFIG,
  );

  expect(await destination('work')).toBe(`${WORK_CHAT} none`);
  expect(await destination('gone')).toBe('model.unknownProvider');
});

describe('setting up a provider', () => {
  const form = { name: 'work', baseUrl: WORK, protocol: 'openai' as const };

  test('a test lists its models and saves nothing', async () => {
    const { providers, sent, file } = await withVariables({});

    expect(await providers.test({ ...form, apiKey: 'typed' })).toEqual(['a', 'b']);
    expect([sent, file('config.yaml'), file('keys.json')]).toEqual([[`${WORK}/models typed`], '', '']);
  });

  test('its key goes to a private file, stays when none is typed, and goes when it is removed', async () => {
    const { providers, destination, file, home } = await withVariables({});
    await providers.save({ ...form, apiKey: 'typed' }, 'large');
    await providers.save(form);

    expect(await destination()).toBe(`${WORK_CHAT} typed`);
    expect(file('config.yaml')).not.toContain('typed');
    expect(statSync(join(home, 'keys.json')).mode & 0o077).toBe(0);

    await providers.remove('constructor');
    await providers.remove('work');
    expect(await destination()).toBe('model.noProvider');
    expect(file('keys.json') + file('config.yaml')).not.toMatch(/typed|work|large/);
  });

  test("a typed key beats the vendor's variable, and replaces the provider's own", async () => {
    const { providers, destination } = await withVariables({ ...VENDORS, WORK_KEY: 'work' }, WORK_CONFIG);
    await providers.save({ ...form, apiKey: 'typed' });
    await providers.save({ ...form, name: 'openai', baseUrl: 'https://api.openai.com/v1', apiKey: 'mine' });

    expect([await destination('work'), await destination('openai')]).toEqual([
      `${WORK_CHAT} typed`,
      'https://api.openai.com/v1/chat/completions mine',
    ]);
  });

  test('changing its URL without its key leaves none behind, and sends none to the new one', async () => {
    const { providers, destination, sent, engine, file } = await withVariables(
      { WORK_KEY: 'work' },
      WORK_CONFIG,
    );
    await engine.secrets.set('work@https://work.example', 'stored');

    await providers.test({ ...form, baseUrl: OWN, carriesOver: false });
    await providers.save({ ...form, baseUrl: OWN, carriesOver: false });
    await destination();
    expect(sent).toEqual([`${OWN}/models none`, `${OWN_CHAT} none`]);
    expect(file('keys.json')).not.toContain('stored');
  });

  test("a form cannot borrow a variable's key by its name", async () => {
    const { providers, sent } = await withVariables({
      ...VENDORS,
      CAIRN_BASE_URL: OWN,
      CAIRN_API_KEY: 'cairn',
    });
    for (const name of ['openai', 'environment']) await providers.test({ ...form, name });

    expect(sent).toEqual([`${WORK}/models none`, `${WORK}/models none`]);
  });

  test('choosing a model copies nothing from the environment into the file', async () => {
    const { providers, file } = await withVariables({ CAIRN_BASE_URL: OWN, CAIRN_API_KEY: 'cairn' });
    await providers.save({ ...form, name: 'environment', baseUrl: OWN }, 'large');

    expect(file('config.yaml')).toBe('version: 1\nmodel: large\n');
  });

  test('adding the provider that the config misses repairs it', async () => {
    const { providers, destination } = await withVariables({}, 'provider: work');
    await providers.save({ ...form, apiKey: 'typed' });

    expect(await destination()).toBe(`${WORK_CHAT} typed`);
  });

  test('local servers are looked for with no key, unless that is switched off', async () => {
    const on = await withVariables(VENDORS);
    const off = await withVariables({}, 'detectLocalServers: false');

    expect(await on.providers.detectLocal()).toEqual(['ollama', 'lmstudio', 'llamacpp', 'vllm']);
    expect(on.sent.filter((line) => !/^http:\/\/127\.0\.0\.1:.* none$/.test(line))).toEqual([]);
    expect([await off.providers.detectLocal(), off.sent]).toEqual([[], []]);
  });

  test.each([
    'https://me:SECRET@own.example/v1',
    'https://own.example/v1?key=SECRET',
    'own.example/v1?key=SECRET',
  ])('a window never sees the secret in %s', async (url) => {
    const { engine } = await withVariables({ CAIRN_BASE_URL: url });
    const window = await openWindow(engine);
    await window.view('settings');
    await refusalOf(window.send('session.start', { text: 'Hi' }));

    expect(JSON.stringify(window.received)).not.toContain('SECRET');
  });
});

test('a test of OpenRouter, which lists its models for anyone, still finds a wrong key', async () => {
  const { another, home } = await startEngine({});
  const fetch = async (url, init) => {
    if (url === 'https://openrouter.ai/api/v1/models') return Response.json({ data: [{ id: 'a' }] });

    const isRight = new Headers(init.headers).get('authorization') === 'Bearer right';
    if (url !== 'https://openrouter.ai/api/v1/key') return Response.json({}, { status: 404 });
    return Response.json({}, { status: isRight ? 200 : 401 });
  };
  const { providers } = await another({ env: { CAIRN_HOME: home }, fetch });
  const form = { name: 'openrouter', baseUrl: 'https://openrouter.ai', protocol: 'openai' as const };

  expect(await providers.test({ ...form, apiKey: 'right' })).toEqual(['a']);
  expect((await refusalOf(providers.test({ ...form, apiKey: 'wrong' }))).key).toBe('model.auth');
});
