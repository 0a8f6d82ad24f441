import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loopbackOnly, runTurn, startEngine } from '../../support/engine';
import { PROTOCOLS, startModelServer } from '../../support/model-server';

const KEY = 'sk-right-0123456789';

describe.each(PROTOCOLS)('over %s', (protocol) => {
  test('a request carries the key, model, prompt, tools and output limit', async () => {
    const { ask, server } = await startEngine({
      protocol,
      apiKey: KEY,
      config: 'maxOutputTokens: 99',
      replies: [{ text: 'Hi.' }],
    });
    await ask('Hello \uD83D');

    const [{ body, protocol: spoken }] = server.requests;
    expect([spoken, body.model, body.max_tokens ?? body.max_output_tokens]).toEqual([
      protocol,
      'test-model',
      99,
    ]);
    expect(body.instructions ?? body.system?.[0].text ?? body.messages[0].content).toContain('You are Cairn');
    // Not every machine has a browser.
    expect(body.tools.filter((tool) => (tool.function ?? tool).name !== 'browser')).toHaveLength(15);
  });

  test('a stream becomes reasoning, text, calls and usage', async () => {
    const usage = { input: 11, output: 7, cacheRead: 5, cacheWrite: 0 };
    const calls = [{ name: 'calculator', args: { expression: '1 + 2 + 3 + 4' }, id: 'theirs' }];
    const { ask, events } = await startEngine({
      protocol,
      replies: [
        { reasoning: 'Let me think it over.', text: '你好 😀, a longer text.', calls, usage },
        { text: 'Ten.' },
      ],
    });
    await ask('Add');

    expect(events('step.replied')[0]).toMatchObject({
      usage,
      blocks: [
        { type: 'reasoning', text: 'Let me think it over.' },
        { type: 'text', text: '你好 😀, a longer text.' },
        { type: 'call', wireId: 'theirs', name: 'calculator', arguments: '{"expression":"1 + 2 + 3 + 4"}' },
      ],
    });
  });

  test.each([
    [{ status: 400 }, 'model.refused', 'settings'],
    [{ status: 401 }, 'model.auth', 'settings'],
    [{ status: 404 }, 'model.notFound', 'settings'],
    [{ status: 429 }, 'model.rateLimit', 'retry'],
    [{ status: 503 }, 'model.server', 'retry'],
    [
      { frames: ['<html>Welcome</html>'], headers: { 'content-type': 'text/html' } },
      'model.notAnApi',
      'settings',
    ],
    [{ text: 'Half', fault: 'end' as const }, 'model.cut', 'retry'],
    [{ text: 'Half', fault: 'reset' as const }, 'model.cut', 'retry'],
    [{ text: ' ' }, 'model.emptyReply', 'retry'],
  ])('nothing but the reply %j fails the turn with %s', async (reply, key, remedy) => {
    const { ask } = await startEngine({ protocol, root: '/v2', replies: () => reply });
    expect(await ask('Hi')).toMatchObject({ outcome: 'failed', problem: { message: { key }, remedy } });
  });

  test('a server that cannot be reached is named', async () => {
    const { ask, server } = await startEngine({ protocol, host: { fetch: loopbackOnly() } });
    expect((await ask('Hi')).problem.message).toMatchObject({
      key: 'model.unreachable',
      values: { url: server.url },
    });
  });

  test('a server that needs no key is sent none', async () => {
    const { ask, server } = await startEngine({
      protocol,
      host: { env: { CAIRN_API_KEY: '' } },
      replies: [{ text: 'Hi.' }],
    });
    await ask('Hi');

    expect(
      Object.keys(server.requests[0].headers).filter((name) => /authorization|api-key/.test(name)),
    ).toEqual([]);
  });

  test("headers that the environment holds for a vendor's SDK are not sent", async () => {
    vi.stubEnv(
      `${protocol.split('-')[0].toUpperCase()}_CUSTOM_HEADERS`,
      'Authorization: Bearer theirs\nX-Gateway: theirs',
    );
    onTestFinished(() => void vi.unstubAllEnvs());
    const { ask, server } = await startEngine({ protocol, apiKey: KEY, replies: [{ text: 'Hi.' }] });

    expect(await ask('Hi')).toEqual({ outcome: 'answered' });
    expect(Object.values(server.requests[0].headers).some((value) => value.includes('theirs'))).toBe(false);
  });

  test('a redirect does not take the key or the conversation elsewhere', async () => {
    const elsewhere = await startModelServer({ replies: () => ({ text: 'Thanks.' }) });
    onTestFinished(() => elsewhere.close());
    const { ask } = await startEngine({
      protocol,
      replies: ({ path }) => ({ status: 307, headers: { location: elsewhere.origin + path } }),
    });

    expect((await ask('Hi')).problem.remedy).toBe('settings');
    expect(elsewhere.requests).toEqual([]);
  });
});

test('a session goes on with another vendor, calls and all', async () => {
  const { call, another, env, server, session } = await startEngine();
  await call('calculator', { expression: '6*7' });

  server.play({ text: 'Yes.' });
  const engine = await another({ env: { ...env, ...server.env('anthropic') } });
  await runTurn(engine, await engine.sessions.get(session.id), 'Sure?');
  expect(server.requests.at(-1)).toMatchObject({ protocol: 'anthropic', results: ['42'] });
});
