import { expect, test } from 'vitest';
import { examine } from '../../../core/view-models/doctor';
import { translate } from '../../../resources/translations';
import { latch, loopbackOnly, runTurn, startEngine, type Options } from '../../support/engine';
import type { LocalServer } from '../../support/model-server/local-servers';

const MODEL = 'open:8b';
const COPY = 'cairn/open:8b-32k';
const TOO_LARGE = 1e15;

async function serve(local: LocalServer, options: Options = {}) {
  const world = await startEngine({ local, models: [MODEL], replies: () => ({ text: 'Done.' }), ...options });
  const form = { name: 'mine', baseUrl: world.server.url, protocol: 'openai' as const };

  return {
    ...world,
    ...world.server.local,
    form,
    window: () => world.events('step.started').at(-1).context.window,
    asked: () => world.server.requests.map(({ body }) => body.model),
    advice: async () => {
      const advice = await world.engine.call('provider.advise', { ...form, model: MODEL });
      return advice && translate('en', advice);
    },
  };
}

test.each(['ollama', 'lmStudio', 'oldLmStudio', 'llamaCpp', 'vllm'] as const)(
  'the window of %s is known at the first step, on any port, and follows a restart',
  async (kind) => {
    const local = { kind, window: 20_000 };
    const { ask, window, copies, events } = await serve(local, { config: 'maxCost: 1' });

    expect(await ask('Hi')).toEqual({ outcome: 'answered' });
    expect(window()).toBe(20_000);
    local.window = 64_000;
    await ask('Again');

    expect([window(), copies.size]).toEqual([64_000, 0]);
    expect(events('step.replied').map(({ cost }) => cost)).toEqual([0, 0]);
  },
);

test("Ollama's default window is widened in a copy, which set-up neither makes nor lists", async () => {
  const { ask, advice, asked, window, copies, loads, engine, form } = await serve({
    kind: 'ollama',
    window: 4096,
  });
  expect([await advice(), copies.size, loads]).toEqual([null, 0, []]);

  await ask('Hi');
  await ask('Again');
  expect([window(), asked(), loads]).toEqual([32_768, [COPY, COPY], [MODEL, COPY]]);
  expect(await engine.providers.test(form)).toEqual([MODEL]);
});

test.each<[Partial<LocalServer>, string, number]>([
  [{ mostWindow: 20_000 }, '', 16_384],
  [{ limit: 24_576 }, '', 24_576],
  [{}, 'contextWindow: 65536', 65_536],
])('a copy keeps to %j and the config "%s"', async (local, config, size) => {
  const { ask, asked, window } = await serve({ kind: 'ollama', window: 4096, ...local }, { config });
  await ask('Hi');
  expect([window(), asked()]).toEqual([size, [`cairn/open:8b-${size / 1024}k`]]);
});

test('with no memory for a copy, nothing cut is sent, and the turn goes on once the user has raised the window', async () => {
  const local: LocalServer = { kind: 'ollama', window: 2048, bytes: TOO_LARGE };
  const { ask, advice, asked, copies, window, engine } = await serve(local);
  expect(await advice()).toMatch(/not loaded yet.*move “Context length”/);

  const { problem } = await ask('Hi');
  expect(translate('en', problem.message)).toMatch(/only 2048 tokens.*move “Context length”/);
  expect(translate('zh', problem.message)).toMatch(/只有 2048 .*应用的设置/);
  expect([asked(), copies.size]).toEqual([[], 0]);
  expect((await examine(engine, null, 'en')).sections[0].rows[1]).toMatchObject({
    tone: 'warn',
    notes: expect.arrayContaining([expect.stringContaining('only 2048 tokens')]),
  });

  local.window = 32_768;
  expect(await ask()).toEqual({ outcome: 'answered' });
  expect([window(), await advice()]).toEqual([32_768, null]);
});

test('text that takes far more tokens than Cairn estimates is compacted, and never cut by Ollama', async () => {
  const local: LocalServer = { kind: 'ollama', window: 32_768, density: 1 };
  const { ask, cuts, events, window } = await serve(local);
  for (const digit of '1234') expect(await ask(digit.repeat(7000))).toEqual({ outcome: 'answered' });

  expect(events('context.compacted').map(({ cause }) => cause)).toContain('overflow');
  expect([cuts, window()]).toEqual([[], 32_768]);
});

test.each<[LocalServer, RegExp]>([
  [{ kind: 'lmStudio', window: 4096 }, /not loaded yet.*My Models/],
  [{ kind: 'llamaCpp', window: 4096 }, /only 4096 tokens.*-c 32768/],
  [{ kind: 'vllm', window: 8192 }, /only 8192 tokens.*--max-model-len/],
  [{ kind: 'ollama', window: 4096, limit: 8192 }, /only 8192 tokens at once.*another model/],
])('set-up says what to do about %j', async (local, says) => {
  const { advice, loads } = await serve(local);
  expect(await advice()).toMatch(says);
  expect(loads).toEqual([]);
});

test("a model in Ollama's cloud is not copied, and is not free", async () => {
  const { ask, copies, loads } = await serve(
    { kind: 'ollama', window: 4096, isCloud: true },
    { config: 'maxCost: 1' },
  );
  expect((await ask('Hi')).problem.message.key).toBe('model.noPrice');
  expect([copies.size, loads]).toEqual([0, []]);
});

test('a server that is down is reported as down, whatever the spending limit', async () => {
  const { ask, server } = await serve({ kind: 'ollama', window: 4096 }, { config: 'maxCost: 1' });
  await server.close();
  expect((await ask('Hi')).problem.message.key).toBe('model.unreachable');
});

test.each([
  ['fails', 500, {}, 0],
  ['says that it is starting', 503, {}, 1],
  ['also has a model of vLLM', 200, { data: [{ id: 'open', max_model_len: 8192 }, { id: 'paid' }] }, 0],
])('a spending limit holds at a local gateway whose list %s', async (_, status, list, requests) => {
  const { ask, server } = await startEngine({
    models: ['paid'],
    config: 'maxCost: 1',
    replies: [{ calls: [{ name: 'list_dir', args: {} }] }, { text: 'Done.' }],
    host: {
      fetch: async (url: string, init) =>
        url.endsWith('/models') ? Response.json(list, { status }) : fetch(url, init),
    },
  });

  expect((await ask('Hi')).problem.message.key).toBe('model.noPrice');
  expect(server.requests).toHaveLength(requests);
});

test('Stop does not wait for a model to load', async () => {
  const { another, server, project } = await serve({ kind: 'ollama', window: 4096 });
  const loading = latch();
  const fetch = (url, init) => {
    if (!String(url).endsWith('/api/generate')) return loopbackOnly(server.origin)(url, init);
    loading.open();
    return new Promise<Response>((_, reject) => init.signal.addEventListener('abort', reject));
  };
  const engine = await another({ fetch });
  const session = await engine.sessions.create({ workspace: project });

  const ended = runTurn(engine, session, 'Hi');
  await loading.opened;
  await engine.turns.stop(session);
  expect(await ended).toMatchObject({ outcome: 'stopped' });
});
