import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpCli } from '../../support/cli';

const apiKey = 'sk-piped-0123456789';
const setUp = (options = {}) =>
  setUpCli({
    isBare: true,
    apiKey,
    models: ['big', 'small'],
    replies: () => ({ text: 'Done.' }),
    ...options,
  });

test('a script logs in with flags and a piped key, which is kept only in a private file', async () => {
  const { cairn, server, home, filesHolding } = await setUp({ config: '# Mine\nmaxSteps: 9\n' });
  const flags = [
    '--provider',
    'mine',
    '--base-url',
    server.url,
    '--protocol',
    'anthropic',
    '--model',
    'small',
  ];
  const result = await cairn(['login', ...flags], { stdin: `${apiKey}\n` });

  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining('uses small on mine') });
  expect(JSON.stringify(result)).not.toContain(apiKey);
  expect(filesHolding(apiKey)).toEqual(['keys.json']);
  expect(filesHolding('# Mine')).toEqual(['config.yaml']);
  expect(statSync(join(home, 'keys.json')).mode & 0o777).toBe(0o600);

  expect((await cairn(['run', 'go'])).stdout).toBe('Done.\n');
  expect(server.requests).toMatchObject([{ protocol: 'anthropic', body: { model: 'small' } }]);
});

test("a provider's name is enough to replace its key, and its model stays", async () => {
  const { cairn, server } = await setUp();
  await cairn(['login', '--provider', 'mine', '--base-url', server.url, '--model', 'small'], {
    stdin: apiKey,
  });

  expect(await cairn(['login', '--provider', 'mine', '-'], { stdin: apiKey })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('uses small on mine'),
  });
});

test('a script must say whether a saved key follows its provider to another host', async () => {
  const { cairn, server } = await setUp();
  const login = (url: string) => ['login', '--provider', 'mine', '--base-url', url, '--model', 'small'];
  await cairn(login(server.url), { stdin: apiKey });
  const moved = login(server.url.replace('127.0.0.1', 'localhost'));

  expect(await cairn(moved)).toMatchObject({ code: 2, stderr: expect.stringContaining('--carry-over') });
  expect(await cairn([...moved, '--carry-over'])).toMatchObject({ code: 0 });
});

test('a key that needs a workspace is told so, and --workspace-id is sent from then on', async () => {
  const { cairn, server } = await setUp({ workspace: 'wrkspc_1' });
  const login = ['login', '--base-url', server.url, '--protocol', 'anthropic', '--model', 'big'];

  expect(await cairn(login, { stdin: apiKey })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--workspace-id'),
  });
  await cairn([...login, '--workspace-id', 'wrkspc_1'], { stdin: apiKey });
  expect((await cairn(['run', 'go'])).stdout).toBe('Done.\n');
});

test('a model that is not listed and a variable that overrides the login are warnings', async () => {
  const { cairn, server } = await setUp();
  const { code, stderr } = await cairn(['login', '--base-url', server.url, '--model', 'tiny'], {
    stdin: apiKey,
    env: { CAIRN_MODEL: 'other' },
  });

  expect(code).toBe(0);
  expect(stderr).toMatch(/does not list the model tiny[^]*CAIRN_MODEL is set/);
});

test.each([
  [
    'a wrong key',
    (url) => ['--base-url', url, '--model', 'big'],
    'sk-wrong-0123456789',
    /refused the API key/,
  ],
  ['a choice of models', (url) => ['--base-url', url], apiKey, /--model.*big, small/],
  ['a wrong path', (url) => ['--base-url', `${url}/nope`], apiKey, /does not know that model or path/],
  ['no provider', () => [], apiKey, /--provider.*--base-url/],
  ['a key as an argument', () => [apiKey], apiKey, /a key is never one/],
  ['a key as a flag', () => [`--api-key=${apiKey}`], apiKey, /no option --api-key\./],
])('with %s, nothing is saved and no key is shown', async (_, flagsFor, stdin, message) => {
  const { cairn, server, home } = await setUp();
  const { code, stderr } = await cairn(['login', ...flagsFor(server.url)], { stdin });

  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(message) });
  expect(stderr).not.toContain(stdin);
  for (const name of ['keys.json', 'config.yaml'])
    expect(statSync(join(home, name), { throwIfNoEntry: false })).toBeUndefined();
});

test('a local server with too small a window is saved, and the way to raise it is said', async () => {
  const { cairn, server } = await setUpCli({ isBare: true, local: { kind: 'llamaCpp', window: 4096 } });
  const { code, stderr } = await cairn(['login', '--base-url', server.url]);

  expect(code).toBe(0);
  expect(stderr).toMatch(/only 4096 tokens.*-c 32768/);
});
