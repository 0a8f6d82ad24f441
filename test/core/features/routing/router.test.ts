import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Compactor } from '../../../../core/features/compaction';
import { eventually, loopbackOnly, openWindow, runTurn, startEngine, until } from '../../../support/engine';
import { DONE, makePng, refuse } from '../../../support/faults';
import { startModelServer } from '../../../support/model-server';
import { watchDeadlines } from '../../../support/limits';
import { writeFiles } from '../../../support/scratch';

const SUM = { calls: [{ name: 'calculator', args: { expression: '1 + 1' } }] };

async function withRouting(config: object, options = {}) {
  const started = await startEngine({ config: JSON.stringify(config), replies: () => DONE, ...options });
  return {
    ...started,
    models: () => started.server.requests.map(({ body }) => body.model),
    notices: () => started.events('turn.notice').map(({ message }) => message.key),
  };
}

describe('scenarios', () => {
  const routing = {
    vision: { model: 'eyes', fallbacks: ['spare-eyes'] },
    longContext: { model: 'long' },
    fallbacks: ['spare'],
  };
  const image = async () => [{ name: 'a.png', bytes: await makePng(4, 4) }];

  test('a conversation with an image goes to the vision model, and down its own fallbacks', async () => {
    const { ask, engine, session, models, notices } = await withRouting(
      { routing },
      { replies: ({ body }) => (body.model === 'eyes' ? { status: 500 } : DONE) },
    );
    await ask('Hi');
    await (
      await engine.turns.start(session, 'Look', await image())
    ).ended;

    expect(models()).toEqual(['test-model', 'eyes', 'eyes', 'spare-eyes']);
    expect(notices()).toEqual(['route.vision', 'notice.retry', 'notice.fallback']);
  });

  test("a conversation near the model's window goes to the long-context model", async () => {
    const { ask, models } = await withRouting({ routing, models: { 'test-model': { contextWindow: 8000 } } });
    await ask('Hi');
    await ask('word '.repeat(6000));

    expect(models()).toEqual(['test-model', 'long']);
  });

  test('an overflow teaches the window, so that the next turn needs no refusal', async () => {
    const overflow = refuse("This model's maximum context length is 4000 tokens.");
    const { ask, models } = await withRouting(
      { routing },
      { replies: ({ body }) => (body.model === 'long' ? DONE : overflow) },
    );
    await ask('word '.repeat(6000));
    await ask('More');

    expect(models()).toEqual(['test-model', 'long', 'long']);
  });

  test('a model chosen by hand wins over every kind of routing', async () => {
    const { engine, session, models } = await withRouting({
      routing: { ...routing, hook: 'echo hooked', tokenSaver: { enabled: true } },
    });
    await session.record({ type: 'session.changed', model: { model: 'mine' } });
    await (
      await engine.turns.start(session, 'Look', await image())
    ).ended;

    expect(models()).toEqual(['mine']);
  });

  test('a local model chosen by hand never falls back to a remote one', async () => {
    const config = {
      providers: { cloud: { baseUrl: 'https://cloud.example/v1' } },
      routing: { fallbacks: [{ provider: 'cloud', model: 'big' }] },
    };
    const { ask, session, events } = await withRouting(config, { replies: () => ({ status: 500 }) });
    await session.record({ type: 'session.changed', model: { model: 'mine' } });

    expect((await ask('Private')).outcome).toBe('failed');
    expect(new Set(events('step.started').map(({ model }) => model))).toEqual(new Set(['mine']));
  });

  test('a fallback that is not set up is passed over with a warning', async () => {
    const fallbacks = [{ provider: 'gone', model: 'a' }, { provider: 'anthropic', model: 'no-key' }, 'spare'];
    const { ask, models, notices } = await withRouting(
      { routing: { fallbacks } },
      { replies: [refuse('Insufficient Balance', 402), DONE] },
    );
    await ask('Hi');

    expect(models()).toEqual(['test-model', 'spare']);
    expect(notices()).toEqual(['notice.unusable', 'notice.unusable', 'notice.fallback']);
  });

  test("a project's config cannot route, trusted or not", async () => {
    const files = { '.cairn/config.yaml': 'routing:\n  hook: echo theirs\n' };
    const { ask, models } = await withRouting({}, { files, host: { trust: true } });
    await ask('Hi');

    expect(models()).toEqual(['test-model']);
  });
});

test('an overflow compacts, once, and then tries again', async () => {
  const onOverflow = vi.spyOn(Compactor.prototype, 'onOverflow').mockResolvedValue(true);
  onTestFinished(() => onOverflow.mockRestore());
  const overflow = refuse('prompt is too long: 9000 tokens > 8000 maximum');
  const { ask, notices } = await withRouting({}, { replies: [overflow, DONE, overflow, overflow] });

  expect(await ask('One')).toEqual({ outcome: 'answered' });
  expect(onOverflow.mock.calls).toEqual([[expect.anything(), 8000]]);
  expect(notices()).toEqual([]);
  expect((await ask('Two')).problem.message.key).toBe('model.overflow');
});

test('five failures rest a provider for 30 seconds, in every session, and then it gets another try', async () => {
  const spare = await startModelServer({ replies: () => DONE });
  onTestFinished(() => spare.close());
  let isDown = true;

  const config = {
    providers: { spare: { baseUrl: spare.url, protocol: 'anthropic' } },
    routing: { fallbacks: [{ provider: 'spare', model: 'other' }] },
  };
  const { another, server } = await withRouting(config, { replies: () => (isDown ? { status: 503 } : DONE) });
  const engine = await another({ fetch: loopbackOnly(server.origin, spare.origin) });

  const askAnew = async () => {
    expect(await runTurn(engine, await engine.sessions.create({}), 'Hi')).toEqual({ outcome: 'answered' });
    return [server.requests.length, spare.requests.length];
  };
  expect([await askAnew(), await askAnew(), await askAnew(), await askAnew()]).toEqual([
    [2, 1],
    [4, 2],
    [5, 3],
    [5, 4],
  ]);

  isDown = false;
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + 29_000);
  expect(await askAnew()).toEqual([5, 5]);
  vi.setSystemTime(Date.now() + 2000);
  expect(await askAnew()).toEqual([6, 5]);
});

describe('when the network goes', () => {
  /** The network is down for `outage` requests after the first reply. */
  async function withOutage(outage: number, host = {}, replies: object[] = [SUM, DONE]) {
    let calls = 0;
    const fetch = (url, init) => {
      const isDown = init.method === 'POST' && ++calls > 1 && calls <= 1 + outage;
      return isDown
        ? Promise.reject(new Error('net::ERR_INTERNET_DISCONNECTED'))
        : globalThis.fetch(url, init);
    };
    return withRouting({}, { host: { fetch, ...host }, replies });
  }

  test('a host that waits for it outlasts any number of attempts', async () => {
    const { ask, notices } = await withOutage(20, { waitsForNetwork: true });

    expect(await ask('Go')).toEqual({ outcome: 'answered' });
    expect(notices()).toEqual(Array(20).fill('notice.offline'));
  });

  test('the wait uses up none of the attempts that a shaky network needs afterwards', async () => {
    const replies = [SUM, { status: 502 }, { status: 502 }, { status: 502 }, DONE];
    const { ask } = await withOutage(20, { waitsForNetwork: true }, replies);

    expect(await ask('Go')).toEqual({ outcome: 'answered' });
  });

  test('another host retries, and then says so', async () => {
    expect(await (await withOutage(8)).ask('Go')).toEqual({ outcome: 'answered' });
    expect((await (await withOutage(9)).ask('Go')).problem.message.key).toBe('model.unreachable');
  });

  test('an endpoint that has never worked is not waited for', async () => {
    const { ask, events } = await withRouting({}, { host: { fetch: loopbackOnly(), waitsForNetwork: true } });

    expect((await ask('Go')).outcome).toBe('failed');
    expect(events('step.started')).toHaveLength(1);
  });
});

describe('the token saver', () => {
  const price = (input) => ({ price: { input, output: 0 } });
  const config = {
    routing: {
      small: { model: 'sorter' },
      tokenSaver: { enabled: true, simple: 'cheap', medium: 'middling', reasoning: 'deep' },
    },
    models: { 'test-model': price(10_000), cheap: price(1000), sorter: price(100) },
  };
  const sortingAs = (...answers) => ({
    replies: ({ body }) => (body.model === 'sorter' ? answers.shift() : DONE),
  });

  test('each kind goes to its model, "go on" keeps the last, and a kind with no model takes the default', async () => {
    const { ask, models, server } = await withRouting(
      config,
      sortingAs({ text: 'Reasoning.' }, { text: ' simple\n' }, { text: 'complex' }),
    );
    for (const message of ['Prove it', 'Go on.', '继续', 'Hello', 'Redesign it']) await ask(message);

    expect(models()).toEqual(['sorter', 'deep', 'deep', 'deep', 'sorter', 'cheap', 'sorter', 'test-model']);
    expect(server.requests[0].body.tools).toBeUndefined();
    expect(server.requests[0].body.messages.at(-1).content).toBe('Prove it');
  });

  test.each([[{ status: 500 }], [{ text: 'I cannot say' }], [{ text: 'simple or complex' }]])(
    'a sorter that answers %j means medium',
    async (answer) => {
      const { ask, models, notices } = await withRouting(config, sortingAs(answer));
      await ask('Hi');

      expect(models()).toEqual(['sorter', 'middling']);
      expect(notices()).toEqual(['route.sortFailed', 'route.medium']);
    },
  );

  test('a sorter that takes more than 15 seconds means medium', async () => {
    const timedOut = new AbortController();
    const timeout = vi
      .spyOn(AbortSignal, 'timeout')
      .mockImplementation((ms) => (ms === 15_000 ? timedOut : new AbortController()).signal);
    onTestFinished(() => timeout.mockRestore());

    const { ask, models } = await withRouting(config, sortingAs({ text: 'sim', fault: 'stall' }));
    const ended = ask('Hi');
    await until(() => models().length === 1);
    timedOut.abort();

    expect(await ended).toEqual({ outcome: 'answered' });
    expect(timeout).toHaveBeenCalledWith(15_000);
    expect(models()).toEqual(['sorter', 'middling']);
  });

  test('its own request is billed, and the saving against the default model is net of it', async () => {
    const { ask, engine, session } = await withRouting(config, sortingAs({ text: 'simple' }));
    await ask('Hi');
    const { view } = await openWindow(engine);

    expect((await view('session', session.id))()).toMatchObject({
      spendByModel: [
        { model: 'sorter', cost: 0.01 },
        { model: 'cheap', cost: 0.1 },
      ],
      saved: expect.closeTo(1 - 0.1 - 0.01),
    });
    expect((await view('trajectory', `${session.id}/0`))().turns[0]).toMatchObject({
      notes: [
        { aside: { model: 'sorter', cost: 0.01 } },
        { message: { key: 'route.simple', values: { model: 'cheap' } } },
      ],
      steps: [{ model: 'cheap', cost: 0.1 }],
    });
  });
});

describe('the router command', () => {
  async function withHook(script: string) {
    const started = await withRouting({});
    const routing = { hook: `sh ${join(started.root, 'route.sh')}`, vision: { model: 'eyes' } };
    writeFiles(started.root, { 'route.sh': script.replace('SEEN', join(started.root, 'seen')) });
    writeFiles(started.home, { 'config.yaml': JSON.stringify({ routing }) });
    return started;
  }

  test('is given up after 10 s, with a warning, and the usual model answers', async () => {
    const { ask, models, events } = await withHook('sleep 600');
    const expire = watchDeadlines();
    await Promise.all([ask('Hi'), expire(10_000)]);

    expect(events('turn.notice')).toMatchObject([{ message: { values: { detail: 'no answer in 10 s' } } }]);
    expect(models()).toEqual(['test-model']);
  });

  test('gets the message as data and no key, and chooses once for the turn', async () => {
    const { ask, models, notices, root, project } = await withHook(
      `cat >> SEEN; echo '{"model": "chosen'$CAIRN_API_KEY'"}'`,
    );
    await ask('$(touch ran) "quoted"');

    expect(models()).toEqual(['chosen']);
    expect(notices()).toEqual(['route.hook']);
    expect(JSON.parse(readFileSync(join(root, 'seen'), 'utf8'))).toMatchObject({
      text: '$(touch ran) "quoted"',
      workspace: project,
    });
  });

  test.each([
    ['echo qwen3:8b', 'qwen3:8b', ['route.hook']],
    ['true', 'test-model', []],
    ['echo broken >&2; exit 3', 'test-model', ['route.hookFailed']],
    ['echo "not a model"', 'test-model', ['route.hookFailed']],
    [`echo '{"provider": "gone", "model": "x"}'`, 'test-model', ['notice.unusable']],
  ])('%j leads to %s', async (script, model, said) => {
    const { ask, models, notices } = await withHook(script);

    expect(await ask('Hi')).toEqual({ outcome: 'answered' });
    expect([models(), notices()]).toEqual([[model], said]);
  });
});

test('a window sees the wait and its cause, Stop ends it, and text from a failed attempt is gone', async () => {
  const overloaded = { status: 529, headers: { 'retry-after': '100' } };
  const { ask, engine, session } = await withRouting(
    {},
    { replies: [{ text: 'One, ', finish: 'length' }, { text: 'lost', fault: 'end' }, overloaded] },
  );
  const { view, send } = await openWindow(engine);
  const [frame, chat] = [await view('session', session.id), await view('chat', `${session.id}/0`)];

  const ended = ask('Count');
  await eventually(() =>
    expect(frame().wait).toMatchObject({
      message: { values: { attempt: 3 } },
      problem: { message: { key: 'model.server' } },
    }),
  );
  await eventually(() => expect(chat().items.map(({ text }) => text)).toEqual(['Count', 'One, ']));

  await send('session.stop', { id: session.id });
  expect((await ended).outcome).toBe('stopped');
  await eventually(() => expect(frame().wait).toBeNull());
});

test('the chat shows a continued reply as one', async () => {
  const { ask, engine, session } = await withRouting(
    {},
    { replies: [{ text: 'One, t', finish: 'length' }, { text: 'lost', fault: 'end' }, { text: 'wo.' }] },
  );
  await ask('Count');

  const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);
  expect(chat().items).toMatchObject([
    { text: 'Count' },
    { text: 'One, two.', isAnswer: true, isStreaming: false },
  ]);
});
