import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { DONE, setUpProvider } from '../../../support/faults';
import { PROTOCOLS } from '../../../support/model-server';
import { writeFiles } from '../../../support/scratch';

const OPERATIONS = { openai: 'chat/completions', 'openai-responses': 'responses', anthropic: 'messages' };

/** A proxy that sends every request to one loopback server, whatever host it names. */
async function startProxy(target: string) {
  const urls = [];
  const proxy = createServer((incoming, response) => {
    urls.push(incoming.url);
    const forwarded = request(target + new URL(incoming.url).pathname, {
      method: incoming.method,
      headers: incoming.headers,
    });
    incoming
      .pipe(forwarded)
      .on('response', (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
  });

  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return { urls, host: `127.0.0.1:${proxy.address().port}` };
}

test.each(PROTOCOLS)(
  'a base URL works however it was pasted, with no wasted request (%s)',
  async (protocol) => {
    const { run, server } = await setUpProvider({ protocol, replies: () => DONE });
    const { origin } = server;

    for (const url of [
      origin,
      `${origin}/`,
      ` ${origin}/v1/ `,
      `${origin}/v1/${OPERATIONS[protocol]}`,
      origin.replace('http://', ''),
    ]) {
      expect((await run(['Go'], { CAIRN_BASE_URL: url })).result.answer).toBe('Done.');
    }
    expect(server.paths).toEqual(Array(5).fill(`/v1/${OPERATIONS[protocol]}`));
  },
);

test.each(PROTOCOLS)('a server with no /v1 is found there, once (%s)', async (protocol) => {
  const { run, server } = await setUpProvider({ protocol, root: '/api', replies: () => DONE });
  await run();
  await run();

  expect(server.paths).toEqual(['/api/v1/', '/api/', '/api/'].map((root) => root + OPERATIONS[protocol]));
});

test.each([
  ' sk-right-0123456789\n',
  'sk-right-\n  0123456789',
  '"sk-right-0123456789"',
  'Bearer sk-right-0123456789',
  '\u200Bsk-right-0123456789\u00A0',
])('a key works as it was pasted: %j', async (key) => {
  const { run } = await setUpProvider({ apiKey: 'sk-right-0123456789', replies: [DONE] });
  expect((await run(['Go'], { CAIRN_API_KEY: key })).code).toBe(0);
});

test.each(PROTOCOLS)(
  "a provider gets its own headers, and none that were meant for an SDK's vendor (%s)",
  async (protocol) => {
    const { run, server, home, filesHolding } = await setUpProvider({
      replies: [{ status: 500, body: 'bad token-0123456789abc' }, DONE],
    });
    const provider = {
      baseUrl: server.url,
      protocol,
      headers: { 'X-Team': 'research', 'X-Auth-Token': '${TEAM_TOKEN}' },
    };
    writeFiles(home, {
      'config.yaml': JSON.stringify({ providers: { mine: provider }, retry: { firstDelaySeconds: 0.001 } }),
    });

    const vendors = {
      OPENAI_CUSTOM_HEADERS: 'X-Leak: 1',
      ANTHROPIC_CUSTOM_HEADERS: 'X-Leak: 1',
      OPENAI_ORG_ID: 'org',
    };
    const env = { ...vendors, CAIRN_BASE_URL: '', CAIRN_API_KEY: '', CAIRN_PROTOCOL: '' };
    expect((await run(['Go'], env)).stderr).toContain('The header X-Auth-Token');
    expect((await run(['Go'], { ...env, TEAM_TOKEN: 'token-0123456789abc' })).code).toBe(0);

    const { headers } = server.requests[0];
    expect(headers).toMatchObject({ 'x-team': 'research', 'x-auth-token': 'token-0123456789abc' });
    expect(
      Object.keys(headers).filter((name) => /leak|organization|authorization|api-key/.test(name)),
    ).toEqual([]);
    expect(filesHolding('token-0123456789abc')).toEqual([]);
  },
);

test("a header's unset variable is named, unless it has a default", async () => {
  const { run, server, home } = await setUpProvider({ replies: [DONE] });
  const runWith = (team: string) => {
    const mine = { baseUrl: server.url, headers: { 'X-Team': team } };
    writeFiles(home, { 'config.yaml': JSON.stringify({ providers: { mine } }) });
    return run(['Go'], { CAIRN_BASE_URL: '', CAIRN_API_KEY: '', CAIRN_PROTOCOL: '' });
  };

  expect((await runWith('${TEAM}')).stderr).toContain('the variable TEAM, which is not set. Set it');
  await runWith('${TEAM:-research}');
  expect(server.requests[0].headers['x-team']).toBe('research');
});

test('a server that speaks the Anthropic protocol gets the key under both of its headers', async () => {
  const { run, server } = await setUpProvider({
    protocol: 'anthropic',
    apiKey: 'sk-right-0123456789',
    replies: [DONE],
  });
  await run();
  expect(server.requests[0].headers).toMatchObject({
    'x-api-key': 'sk-right-0123456789',
    authorization: 'Bearer sk-right-0123456789',
  });
});

test.each(['HTTP_PROXY', 'http_proxy', 'ALL_PROXY'])('%s is honoured, except for loopback', async (name) => {
  const { run, server } = await setUpProvider({ replies: () => DONE });
  const { urls, host } = await startProxy(server.origin);

  expect((await run(['Go'], { [name]: host, CAIRN_BASE_URL: 'http://models.invalid/v1' })).code).toBe(0);
  expect((await run(['Go'], { [name]: `http://${host}` })).code).toBe(0);
  expect(urls).toEqual(['http://models.invalid/v1/chat/completions']);
});

test('a proxy variable that is no proxy is named, and not retried', async () => {
  const { run } = await setUpProvider({});
  const { result, of } = await run(['Go'], {
    HTTPS_PROXY: 'ftp://x',
    CAIRN_BASE_URL: 'https://models.invalid/v1',
  });

  expect(result.error.message).toContain('HTTPS_PROXY is not the URL of an HTTP proxy');
  expect(of('step')).toHaveLength(1);
});
