import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitForUpdate } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { listingOf } from '../../../core/model/listing';
import { downloadPriceList, lookUp } from '../../../core/model/price-list';
import { runTurn, startEngine, until, type Options } from '../../support/engine';
import { fakeClock } from '../../support/fake-clock';
import { writeFiles } from '../../support/scratch';

const HOSTED = 'https://models.example/v1';
const MODEL = 'claude-newest-9';
const START = '2026-01-01T00:00:00Z';
const DONE = { text: 'Done.', usage: { input: 1_000_000, output: 0 } };

const fixture = (name: string) => readFileSync(new URL(`../../fixtures/v1/${name}`, import.meta.url), 'utf8');

function priceList(changes = {}) {
  const prices = {
    input_mtok: { base: 5, tiers: [{ start: 200_000, price: 7 }] },
    output_mtok: 9,
    new_unit: 1,
  };
  const model = { id: MODEL, match: { equals: MODEL }, context_window: 500_000, prices, ...changes };
  return JSON.stringify([{ id: 'anthropic', api_pattern: 'https://api\\.anthropic\\.com', models: [model] }]);
}

/** The scripted server under a hosted address, and a function in place of the catalog's host. */
async function hosted({
  download = (): BodyInit => priceList(),
  ...options
}: Options & { download?: () => BodyInit } = {}) {
  const clock = fakeClock(START);
  const downloads: RequestInit[] = [];
  const world = await startEngine({
    replies: () => DONE,
    models: [MODEL],
    ...options,
    host: {
      clock,
      env: { CAIRN_BASE_URL: HOSTED, CAIRN_NO_CATALOG_REFRESH: '', ...options.host?.env },
      fetch: async (url: string, init) => {
        if (url.startsWith(HOSTED)) return fetch(url.replace(HOSTED, world.server.url), init);
        downloads.push(init);
        return new Response(download());
      },
    },
  });

  const latest = () => ({
    window: world.events('step.started').at(-1).context.window,
    cost: world.events('step.replied').at(-1).cost,
  });
  return { ...world, clock, downloads, latest };
}

test.each([
  [
    { max_input_tokens: 1_000_000, max_tokens: 128_000 },
    { contextWindow: 1_000_000, maxOutputTokens: 128_000 },
  ],
  [
    { context_window: 131_072, max_completion_tokens: 8192 },
    { contextWindow: 131_072, maxOutputTokens: 8192 },
  ],
  [{ max_context_length: 262_144, max_tokens: 262_144 }, { contextWindow: 262_144 }],
  [
    {
      top_provider: { max_completion_tokens: 4096 },
      pricing: { prompt: '0.000002', completion: '0.000008' },
    },
    { maxOutputTokens: 4096, price: { input: 2, output: 8 } },
  ],
  [{ id: 'a:free', pricing: { prompt: '0', completion: '0' } }, { price: { input: 0, output: 0 } }],
  [{ pricing: { prompt: '0', completion: '0' } }, {}],
  [{ pricing: { prompt: '-1', completion: '-1' }, context_length: 0 }, {}],
  [{ pricing: { prompt: '3', completion: '15' }, max_input_tokens: null }, {}],
])('a listing of %j is read as %j', (listed, read) => {
  expect(listingOf({ id: 'a', ...listed })).toEqual(read);
});

test('what the provider listed at set-up gives the window, the output cap and the price, with no further request', async () => {
  const pricing = { prompt: '0.000002', completion: '0.000008' };
  const listing = { max_input_tokens: 900_000, max_tokens: 2000, pricing };
  const { engine, ask, latest, server } = await hosted({
    listing,
    protocol: 'anthropic',
    config: 'maxCost: 9',
  });
  await engine.providers.test({ name: 'any', baseUrl: HOSTED, protocol: 'anthropic' });
  await ask('Hi');

  expect(latest()).toEqual({ window: 900_000, cost: 2 });
  expect([server.requests[0].body.max_tokens, server.listings.length]).toEqual([2000, 1]);
});

test('the catalog is refreshed after a reply and not before, once a day, with no key', async () => {
  const { ask, clock, downloads, latest, server, home, another, project } = await hosted();
  await ask('Hi');
  expect([latest().cost, downloads, server.listings]).toEqual([undefined, [], []]);

  clock.passTo('2026-01-01T00:01:00Z');
  await until(() => ['prices', 'listings'].every((name) => existsSync(join(home, `catalog/${name}.json`))));
  await ask('Again');
  expect(latest()).toEqual({ window: 500_000, cost: 7 });
  expect(downloads.map(({ headers }) => headers)).toEqual([undefined]);

  for (const [time, count] of [
    ['2026-01-01T12:00:00Z', 1],
    ['2026-01-02T12:00:00Z', 2],
  ] as const) {
    const engine = await another();
    await runTurn(engine, await engine.sessions.create({ workspace: project }), 'Hi');
    clock.passTo(time);
    await engine.close();
    expect(downloads).toHaveLength(count);
  }
});

test('a host that closes first refreshes nothing', async () => {
  const { ask, engine, clock, downloads, server } = await hosted();
  await ask('Hi');
  await engine.close();
  clock.passTo('2026-01-01T00:01:00Z');
  await engine.catalog.close();
  expect([downloads, server.listings]).toEqual([[], []]);
});

test('with the switch off, or a local model, the catalog is never downloaded', async () => {
  const off = await hosted();
  await off.engine.call('catalog.switch', { isOn: false });
  await off.ask('Hi');
  await off.engine.call('config.update', { maxCost: 1 });
  expect((await off.ask('Hi')).problem.message.key).toBe('model.noPrice');
  expect([off.clock.waits(), off.downloads]).toEqual([[], []]);

  const clock = fakeClock(START);
  const local = await startEngine({
    replies: [DONE],
    host: { clock, env: { CAIRN_NO_CATALOG_REFRESH: '' } },
  });
  await local.ask('Hi');
  expect(clock.waits()).toEqual([]);
});

test('a spending limit fetches the price that it needs, also over a damaged file, and then holds', async () => {
  const replies = () => ({ ...DONE, calls: [{ name: 'list_directory' }] });
  const { ask, server, home } = await hosted({ config: 'maxCost: 1', replies });
  writeFiles(home, { 'catalog/prices.json': '{', 'catalog/listings.json': '[' });

  expect((await ask('Hi')).problem.message.key).toBe('turn.costLimit');
  expect(server.requests).toHaveLength(1);
  for (const name of ['prices', 'listings'])
    expect(JSON.parse(readFileSync(join(home, `catalog/${name}.json`), 'utf8')).version).toBe(1);
});

test.each<[string, () => BodyInit]>([
  ['a web page', () => '<html>'],
  ['endless', () => new ReadableStream({ pull: (stream) => stream.enqueue(Buffer.alloc(1 << 20, ' ')) })],
  ['a negative price', () => priceList({ prices: { input_mtok: -1 } })],
  ['a pattern that never ends', () => priceList({ match: { regex: '^(((.*)*)*)*!$' } })],
])('a download that is %s gives no price, and the bundled catalog still counts', async (_, download) => {
  const { ask, session, server } = await hosted({ config: 'maxCost: 1', download });
  expect((await ask('Hi')).problem.message.key).toBe('model.noPrice');
  expect(server.requests).toEqual([]);

  await session.record({ type: 'session.changed', model: { model: 'claude-sonnet-4-5' } });
  expect(await ask()).toEqual({ outcome: 'answered' });
});

test('the real catalog, as a download, loses no model and gives the prices that the bundled one does', async () => {
  const real = await waitForUpdate();
  const list = await downloadPriceList(async () => Response.json(real), new AbortController().signal);
  expect(list.map(({ models }) => models.length)).toEqual(real.map(({ models }) => models.length));

  const tokens = { input_tokens: 300_000, cache_read_tokens: 1000, output_tokens: 500 };
  for (const [url, name] of [
    ['https://api.anthropic.com', 'claude-sonnet-4-5'],
    ['https://api.deepseek.com/v1', 'deepseek-chat'],
    [HOSTED, 'gpt-5'],
  ]) {
    const [downloaded, bundled] = [
      await lookUp(list, url, name, tokens),
      await lookUp([], url, name, tokens),
    ];
    expect(downloaded.model.match).toEqual({ equals: name });
    expect(downloaded.total_price).toBe(bundled.total_price);
  }
});

test('the listings and the prices of version 1 are used', async () => {
  const { ask, home, latest } = await hosted();
  writeFiles(home, {
    'catalog/listings.json': fixture('listings.json'),
    'catalog/prices.json': fixture('prices.json'),
  });
  await ask('Hi');
  expect(latest()).toEqual({ window: 400_000, cost: 4 });
});

test('a limit refuses a model with no price before asking it, and goes on once the price is typed', async () => {
  const { ask, engine, server, events } = await startEngine({ config: 'maxCost: 5', replies: [DONE] });
  const { outcome, problem } = await ask('Hi');
  expect([outcome, problem.message.key, server.requests]).toEqual(['failed', 'model.noPrice', []]);

  await engine.call('price.save', { ...(problem.message.values as any), price: { input: 3, output: 1 } });
  expect(await ask()).toEqual({ outcome: 'answered' });
  expect(events('step.replied')[0].cost).toBe(3);
});

test.each([
  ['a fallback', 'fallbacks: [unpriced]', () => ({ status: 402 })],
  [
    'a subagent',
    'subagent: {model: unpriced}',
    ({ results }) =>
      results.length
        ? { text: 'Done.' }
        : { calls: [{ name: 'agent', args: { description: 'Look', prompt: 'Look' } }] },
  ],
  ['a side request', 'small: {model: unpriced}, tokenSaver: {enabled: true}', () => ({ text: 'Done.' })],
])('under a limit, %s with no price is never asked, and Cairn says why', async (_, routing, replies) => {
  const config = `maxCost: 5\nmodels: {test-model: {price: {input: 1, output: 1}}}\nrouting: {${routing}}`;
  const { ask, server, events } = await startEngine({ config, replies });
  await ask('Hi');

  expect(new Set(server.requests.map(({ body }) => body.model))).toEqual(new Set(['test-model']));
  expect(JSON.stringify(events())).toMatch(/model\.noPrice|skippedUnpriced|what unpriced costs/);
});
