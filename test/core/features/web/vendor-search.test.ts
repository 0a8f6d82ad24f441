import { expect, test, vi } from 'vitest';
import { webSearchSetup } from '../../../../core/features/web';
import { vendorOf } from '../../../../core/features/web/search-vendors';
import type { Approve } from '../../../../core/permissions/approval-broker';
import { examine } from '../../../../core/view-models/doctor';
import { startEngine } from '../../../support/engine';
import { PAGE, SEARCHES, type Outcome } from '../../../support/search-vendors';

const KEY = 'sk-vendor-0123456789';
const SEARCH = { name: 'web_search', args: { query: 'green tea' } };
const NO_USAGE = { usage: { input: 1, output: 0 } };

/** Each provider's base URL, protocol and model, and what a search of 1,100 tokens costs at $1 a million. */
const VENDORS = {
  anthropic: ['https://api.anthropic.com', 'anthropic', 'claude-x', 0.0111],
  openai: ['https://api.openai.com/v1', 'openai-responses', 'gpt-5.5', 0.0111],
  openrouter: ['https://openrouter.ai/api/v1', 'openai', 'any/model', 0.007],
  qwen: ['https://dashscope-intl.aliyuncs.com/compatible-mode/v1', 'openai', 'qwen3.6-plus', 0.0111],
  qwenCn: ['https://dashscope.aliyuncs.com/compatible-mode/v1', 'openai', 'qwen3-max', 0.0017],
  glm: ['https://api.z.ai/api/paas/v4', 'openai', 'glm-5', 0.01],
  glmCn: ['https://open.bigmodel.cn/api/paas/v4', 'openai', 'glm-5', 0.0014],
  kimi: ['https://api.moonshot.ai/v1', 'openai', 'kimi-k3', 0.002],
  kimiCn: ['https://api.moonshot.cn/v1', 'openai', 'kimi-k3', 0.002],
} as const;

/** The engine takes the stand-ins for the real provider. Nothing leaves loopback. */
async function withVendor(name: keyof typeof VENDORS, config: object = {}) {
  const [baseUrl, protocol, model] = VENDORS[name];
  const state = { answer: 'found' as Outcome | Response };
  const searches: { url: string; headers: Headers; text: string }[] = [];

  const toStandIn: typeof fetch = async (input, init) => {
    const url = input instanceof Request ? input.url : input.toString();
    if (url.startsWith(`${setup.server.origin}/`)) return fetch(input, init);

    const text = await new Response(init.body).text();
    const [headers, body] = [new Headers(init.headers), JSON.parse(text || '{}')];
    if (body.stream)
      return fetch(setup.server.url + /\/(messages|responses|chat\/completions)$/.exec(url)[0], init);
    if (!text && !url.includes('q=')) return new Response('', { status: 404 });

    searches.push({ url, headers, text });
    const { answer } = state;
    return answer instanceof Response ? answer : Response.json(SEARCHES[url](body, answer, headers));
  };

  const approve = vi.fn<Approve>(async () => ({ decision: 'allow' }));
  const env = { CAIRN_BASE_URL: baseUrl, CAIRN_MODEL: model, CAIRN_API_KEY: KEY, KEY };
  const setup = await startEngine({
    protocol,
    config: JSON.stringify({ models: { [model]: { price: { input: 1, output: 1 } } }, ...config }),
    host: { fetch: toStandIn, approve, env },
  });
  const search = (args = {}) => setup.call('web_search', { ...SEARCH.args, ...args });
  const listed = () => setup.events('session.prompt')[0].tools.map((tool) => tool.name);
  return { ...setup, state, searches, approve, search, listed };
}

test.each(Object.keys(VENDORS) as (keyof typeof VENDORS)[])(
  '%s searches with its own key, and gives sources and cost',
  async (name) => {
    const { search, searches, events, listed, approve } = await withVendor(name);
    const [baseUrl, , , cost] = VENDORS[name];
    const { output } = await search();

    expect(listed()).toContain('web_search');
    expect(output.match(/URL: .*/g)).toEqual([`URL: ${PAGE.url}`]);
    expect(output).toContain(`Cost: $${cost.toFixed(4)}.`);
    expect(events('aside.replied')).toMatchObject([{ cost: expect.closeTo(cost, 6) }]);

    expect(searches.map(({ headers }) => headers.get('authorization'))).toEqual([`Bearer ${KEY}`]);
    expect(JSON.stringify(approve.mock.calls)).toContain(new URL(baseUrl).hostname);
  },
);

test.each([
  ['anthropic', { empty: 'Nothing was found', skipped: 'without searching', failed: '(unavailable)' }],
  ['openai', { empty: 'Nothing was found', skipped: 'without searching', failed: '(failed)' }],
  ['qwen', { skipped: 'without searching' }],
  ['openrouter', { empty: 'named no pages', skipped: 'without searching' }],
  ['glm', { empty: 'Nothing was found', skipped: 'without searching' }],
  ['kimi', { empty: 'Nothing was found' }],
] as const)('%s: only a search that ran can have found nothing', async (name, expected) => {
  const { search, state, events } = await withVendor(name);

  for (const [outcome, words] of Object.entries(expected)) {
    state.answer = outcome as Outcome;
    const result = await search();
    expect(result.output).toContain(words);
    expect(result.output).not.toContain('made-up');
    expect(result.outcome).toBe(words === 'Nothing was found' ? 'ok' : 'error');
  }
  expect(events('aside.replied')).toHaveLength(Object.keys(expected).length);
});

test('a refusal, a redirect and an unreadable reply are errors that show no key', async () => {
  const { search, state, searches } = await withVendor('anthropic');
  const refusal = {
    error: { type: 'invalid_request_error', message: `Web search is not enabled for ${KEY}` },
  };

  for (const [answer, words] of [
    [
      Response.json(refusal, { status: 400 }),
      'refused the search (400 Web search is not enabled for [key hidden])',
    ],
    [Response.json(refusal), 'refused the search'],
    [Response.redirect('https://other.example/', 307), '307'],
    [new Response('<html>'), 'unreadable reply'],
  ] as const) {
    state.answer = answer;
    expect(await search()).toMatchObject({ outcome: 'error', output: expect.stringContaining(words) });
  }
  expect(searches).toHaveLength(4);
});

test('a denied search sends nothing, and a blocked domain takes the summary with it', async () => {
  const { search, searches, approve } = await withVendor('anthropic');
  approve.mockResolvedValueOnce({ decision: 'deny' });

  expect((await search()).outcome).toBe('denied');
  expect(searches).toEqual([]);
  expect((await search()).output).toContain('steeped cool');
  expect((await search({ blocked_domains: ['tea.example'] })).output).toMatch(
    /^All 1 results[^\n]*\n\nSearched[^\n]*$/,
  );
});

test('the fee counts towards the spending limit', async () => {
  const { ask, server } = await withVendor('kimi', { maxCost: 0.001 });
  server.play({ calls: [SEARCH], ...NO_USAGE });

  expect(await ask('Go')).toMatchObject({ outcome: 'limit' });
});

test('the fee is counted where the model has no price', async () => {
  const { search, session } = await withVendor('anthropic', { models: {} });

  expect((await search()).output).toContain('$0.0100, and tokens with no known price');
  expect(session.state.spend.cost).toBe(0.01);
});

test('a search engine that the user set up wins', async () => {
  const { search, searches, state } = await withVendor('kimi', {
    webSearch: { url: 'https://searx.example' },
  });
  state.answer = Response.json({ results: [PAGE] });

  expect((await search()).output).toContain(PAGE.url);
  expect(searches.map(({ url, headers }) => [new URL(url).host, headers.get('authorization')])).toEqual([
    ['searx.example', null],
  ]);
});

test('a query never goes to the default provider from a session that uses another', async () => {
  const providers = { own: { baseUrl: 'https://gateway.example/v1', protocol: 'openai', apiKeyEnv: 'KEY' } };
  const { search, searches, listed, engine, session } = await withVendor('kimi', { providers });
  await engine.call('session.update', { id: session.id, model: { provider: 'own', model: 'kimi-k3' } });

  expect((await search()).output).toContain('not set up');
  expect(listed()).not.toContain('web_search');
  expect(searches).toEqual([]);
});

test('a fallback that has taken over does the search', async () => {
  const providers = { spare: { baseUrl: VENDORS.glm[0], protocol: 'openai', apiKeyEnv: 'KEY' } };
  const routing = { fallbacks: [{ provider: 'spare', model: 'glm-5' }] };
  const { search, searches, server } = await withVendor('kimi', { providers, routing });
  server.play({ status: 500 }, { status: 500 });

  await search();
  expect(searches.map(({ url }) => url)).toEqual(['https://api.z.ai/api/paas/v4/web_search']);
});

test('the settings and the doctor name the provider, and a coding plan or an older model has no search', async () => {
  const { engine, project, searches } = await withVendor('kimi');
  const { config } = await engine.loadConfig(null);

  expect(await webSearchSetup(engine, config)).toMatchObject({ provider: null, vendor: 'Kimi' });
  expect(JSON.stringify(await examine(engine, project, 'en'))).toContain(
    'Uses your Kimi account. A search costs about $0.002.',
  );
  expect(searches).toEqual([]);

  for (const [url, model] of [
    ['https://api.z.ai/api/coding/paas/v4', 'glm-5'],
    [VENDORS.qwen[0], 'qwen3-coder-plus'],
    [VENDORS.openai[0], 'gpt-3.5-turbo'],
  ])
    expect(vendorOf(config, { CAIRN_BASE_URL: url }, { model })).toBeUndefined();
});
