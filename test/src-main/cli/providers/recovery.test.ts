import { expect, test } from 'vitest';
import { freePort, until } from '../../../support/cli';
import { DONE, READ_A, refuse, setUpProvider } from '../../../support/faults';
import { PROTOCOLS } from '../../../support/model-server';

const FALLBACKS = 'routing:\n  fallbacks: [second, third]\n';
const modelsIn = (bodies) => bodies().map(({ model }) => model);

test.each(PROTOCOLS)(
  'server errors and rate limits are retried with the same request, and count as no step (%s)',
  async (protocol) => {
    const { run, bodies } = await setUpProvider({
      protocol,
      replies: [{ status: 500 }, { status: 529 }, { status: 429 }, { status: 408 }, DONE],
    });
    const { result, of, stderr } = await run(['--max-steps', '1', 'Go']);

    expect(result).toMatchObject({ answer: 'Done.', steps: 1 });
    expect(of('retry')).toHaveLength(4);
    expect(stderr).toMatch(/failed \(500 Scripted 500\)[^]*Trying again \(attempt 2 of 8\)/);
    expect(new Set(bodies().map((body) => JSON.stringify(body))).size).toBe(1);
  },
);

test('there are eight attempts and one retry of the step, with waits that double up to a ceiling', async () => {
  const { run, server } = await setUpProvider({
    config: 'retry:\n  firstDelaySeconds: 0.01\n',
    replies: () => ({ status: 503 }),
  });
  const { result, of } = await run();

  expect(result.error).toEqual({
    code: 'model.server',
    message: expect.stringContaining(`${server.url} failed (503`),
  });
  expect(server.requests).toHaveLength(9);
  expect(of('retry').map(({ code }) => code)).toEqual([...Array(7).fill('notice.retry'), 'notice.retryStep']);

  for (const [index, most] of [10, 20, 40, 80, 160, 320, 320, 320].entries()) {
    expect(of('retry')[index].waitMs).toBeGreaterThanOrEqual(most * 0.8);
    expect(of('retry')[index].waitMs).toBeLessThanOrEqual(most);
  }
});

test.each([
  [{ headers: { 'retry-after': '0.25' } }, 250],
  [{ headers: { 'retry-after-ms': '120', 'retry-after': '1' } }, 120],
  [{ headers: { 'retry-after': 'Wed, 01 Jan 2020 00:00:00 GMT' } }, 0],
  [
    {
      body: [
        {
          error: { code: 429, message: 'You exceeded your current quota', details: [{ retryDelay: '0.2s' }] },
        },
      ],
    },
    200,
  ],
])("the provider's own wait is honoured (%j)", async (answer, waitMs) => {
  const { run } = await setUpProvider({ replies: [{ status: 429, ...answer }, DONE] });
  expect((await run()).of('retry')).toMatchObject([{ waitMs }]);
});

test.each(PROTOCOLS)('a wait of hours is not slept through, and its end is named (%s)', async (protocol) => {
  const headers = { 'retry-after': 'Fri, 01 Jan 2100 08:30:30 GMT' };
  const { run } = await setUpProvider({ protocol, replies: [{ status: 429, headers }] });

  expect((await run(['Go'], { TZ: 'UTC' })).result.error.message).toContain(
    'no more requests until 2100-01-01 08:30.',
  );
});

test('Ctrl-C cancels a wait', async () => {
  const { start } = await setUpProvider({ replies: [{ status: 429, headers: { 'retry-after': '120' } }] });
  const { child, seen, ended } = start(['run', 'Go']);

  await until(() => expect(seen.stderr).toContain('in 120 s'));
  child.kill('SIGINT');
  expect((await ended).code).toBe(130);
});

test.each([
  ['openai', refuse('You exceeded your current quota', 429, { code: 'insufficient_quota' })],
  ['openai', refuse('Insufficient Balance', 402)],
  ['openai', refuse('余额不足或无可用资源包,请充值。', 429, { code: '1113' })],
  ['openai-responses', refuse('You exceeded your current quota', 429, { type: 'insufficient_quota' })],
  ['anthropic', refuse('Your credit balance is too low to access the Anthropic API.')],
])('an empty balance says to top up, and is not retried (%s, %#)', async (protocol, refusal) => {
  const { run } = await setUpProvider({ protocol, replies: [refusal] });
  expect((await run()).result.error.message).toContain('Top it up');
});

test.each(PROTOCOLS)(
  'a wrong key, an unknown model and a closed port are reported with no retry (%s)',
  async (protocol) => {
    const { run } = await setUpProvider({
      protocol,
      apiKey: 'sk-right-0123456789',
      replies: [refuse('The model `x` does not exist', 404)],
    });
    const closed = `http://127.0.0.1:${await freePort()}`;
    const runs = [
      await run(['Go'], { CAIRN_API_KEY: 'sk-wrong' }),
      await run(),
      await run(['Go'], { CAIRN_BASE_URL: closed }),
    ];

    expect(runs.map(({ result }) => result.error.code)).toEqual([
      'model.auth',
      'model.notFound',
      'model.unreachable',
    ]);
    expect(runs.map(({ of }) => of('step').length)).toEqual([1, 1, 1]);
  },
);

test.each(PROTOCOLS)(
  'two server errors in a row go to the next model, which keeps the turn (%s)',
  async (protocol) => {
    const { run, bodies } = await setUpProvider({
      protocol,
      config: FALLBACKS,
      replies({ body, results }) {
        if (body.model !== 'third') return { status: 500 };
        return results.length === 0 ? { calls: [READ_A] } : DONE;
      },
    });
    const { result, stderr } = await run();

    expect(modelsIn(bodies)).toEqual(['test-model', 'test-model', 'second', 'second', 'third', 'third']);
    expect(result).toMatchObject({ answer: 'Done.', model: 'third' });
    expect(stderr).toContain('test-model failed, so second takes over');
  },
);

test.each([
  ['an empty balance', refuse('Insufficient Balance', 402)],
  ['a long wait', { status: 429, headers: { 'retry-after': '60' } }],
  ['an overflow', refuse('prompt is too long')],
])('%s goes to the next model at once', async (_, failure) => {
  const { run, bodies } = await setUpProvider({ config: FALLBACKS, replies: [failure, DONE] });
  await run();
  expect(modelsIn(bodies)).toEqual(['test-model', 'second']);
});

test('a wrong key is reported, and not hidden behind a fallback', async () => {
  const { run } = await setUpProvider({ config: FALLBACKS, replies: [{ status: 401 }] });
  expect((await run()).result.error.code).toBe('model.auth');
});

test('cache reads and writes are priced apart, from the catalog or from the config, and no price is not zero', async () => {
  const usage = { input: 1000, output: 100, cacheRead: 10_000, cacheWrite: 2000 };
  const config = 'models:\n  mine:\n    price: { input: 1, output: 2, cacheRead: 0.5, cacheWrite: 4 }\n';
  const { run } = await setUpProvider({ protocol: 'anthropic', config, replies: () => ({ ...DONE, usage }) });
  const costOf = async (model) => (await run(['--model', model, 'Go'])).result.cost;

  expect(await costOf('claude-sonnet-4-5')).toBeCloseTo(
    (1000 * 3 + 100 * 15 + 10_000 * 0.3 + 2000 * 3.75) / 1e6,
    9,
  );
  expect(await costOf('mine')).toBeCloseTo((1000 + 200 + 5000 + 8000) / 1e6, 9);
  expect(await costOf('unheard-of')).toBeNull();
});

test('--max-cost pauses the run, and going on allows as much again', async () => {
  const config = 'models:\n  test-model:\n    price: { input: 1000, output: 0 }\n';
  const { run } = await setUpProvider({
    config,
    replies: () => ({ calls: [READ_A], usage: { input: 1000 } }),
  });

  const first = await run(['--max-cost', '2.5', 'Go']);
  expect(first.result).toMatchObject({ exitCode: 3, steps: 3, cost: 3 });
  expect(first.stderr).toContain('has cost $3.00, and its limit is $2.5');
  expect((await run(['--continue', '--max-cost', '$1'])).result).toMatchObject({ exitCode: 3, steps: 1 });
  expect((await run(['--max-cost', 'lots', 'Go'])).code).toBe(2);
});

test('--max-cost refuses a model that it cannot count, before any request', async () => {
  const { run, bodies } = await setUpProvider({});
  const { result } = await run(['--max-cost', '1', 'Go']);
  expect([result.exitCode, result.error.code, bodies()]).toEqual([1, 'model.noPrice', []]);
});

test('a Retry-After of zero is believed once, and does not switch the backoff off', async () => {
  const busy = { status: 503, headers: { 'retry-after': '0' } };
  const { run } = await setUpProvider({
    config: 'retry:\n  firstDelaySeconds: 0.05\n',
    replies: [busy, busy, DONE],
  });
  const [first, second] = (await run()).of('retry');

  expect(first.waitMs).toBe(0);
  expect(second.waitMs).toBeGreaterThanOrEqual(80);
});
