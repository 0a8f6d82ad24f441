import { expect, test, vi } from 'vitest';
import type { Approve } from '../../../core/permissions/approval-broker';
import { hostOf, isListedHost, isLoopback } from '../../../core/permissions/network';
import { startEngine, testTool } from '../../support/engine';

test.each([
  ['docs.example.com', true],
  ['a.b.EXAMPLE.com.', true],
  ['example.com', false],
  ['badexample.com', false],
  ['docs.example.com.other.test', false],
  ['localhost:80', false],
  ['127.0.0.1:80', false],
  ['[::1]:80', false],
  ['127.0.0.1.other.test', false],
  ['registry.npmjs.org', true],
])('with *.example.com listed, %s is listed: %s', (host, isListed) => {
  expect(isListedHost(['*.example.com'], host)).toBe(isListed);
});

test.each([
  ['http://127.0.0.1:3000/', 'localhost:3000', true],
  ['http://[::1]:3000/', 'localhost:3000', true],
  ['http://localhost.:3000/', '127.0.0.1', true],
  ['http://localhost/', 'localhost:80', true],
  ['http://localhost:30001/', 'localhost:3000', false],
  ['http://0:3001/', '0.0.0.0:3000', false],
  ['http://127.0.0.2:3000/', 'localhost:3000', false],
])('%s is covered by %s: %s', (url, listed, isListed) => {
  expect(isListedHost([listed], hostOf(new URL(url)))).toBe(isListed);
});

/** An engine with a tool that fetches, from a web that exists only in this function. */
async function withWeb(answer: any) {
  const visits: { url: string; authorization: string | null }[] = [];
  const web: typeof fetch = async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    if (!url.hostname.endsWith('.test')) return fetch(input, init);

    visits.push({ url: url.origin, authorization: new Headers(init.headers).get('authorization') });
    const location = url.pathname === '/loop' ? '/loop' : url.searchParams.get('to');
    return location ? new Response(null, { status: 302, headers: { location } }) : new Response('page');
  };

  const get = testTool('get', {
    effects: ({ url }) => ({ host: new URL(url).hostname }),
    run: async ({ url }, context) => ({
      output: await (await context.fetch(url, { headers: { authorization: 'mine' } })).text(),
    }),
  });
  const approve = vi.fn<Approve>(async () => answer);
  const context = await startEngine({
    config: 'permissions: {network: ["https://*.Listed.test/"], deny: ["WebFetch(domain:bad.listed.test)"]}',
    host: { fetch: web, approve, features: [{ tools: [get] }] },
  });
  const asked = () => approve.mock.calls.map(([request]) => request.detail);
  return { ...context, visits, asked, get: (url: string) => context.call('get', { url }) };
}

test('a redirect to a host that is not listed asks, and is not followed on a no', async () => {
  const { get, visits, asked } = await withWeb({ decision: 'deny' });

  expect((await get('https://a.listed.test/?to=https://b.listed.test/')).output).toBe('page');
  expect((await get('https://a.listed.test/?to=https://other.test/')).outcome).toBe('denied');
  expect((await get('https://a.listed.test/?to=https://bad.listed.test/')).outcome).toBe('denied');

  expect(asked()).toEqual(['other.test']);
  expect(visits.filter(({ url }) => url !== 'https://a.listed.test')).toEqual([
    { url: 'https://b.listed.test', authorization: null },
  ]);
});

test('a host that the user has allowed is not asked about again', async () => {
  const { get, asked } = await withWeb({ decision: 'allow' });
  for (const _ of [1, 2])
    expect((await get('https://a.listed.test/?to=https://other.test/')).output).toBe('page');
  expect((await get('https://third.test/')).output).toBe('page');

  expect(asked()).toEqual(['other.test', 'third.test']);
});

test('a host that is granted for the session is in its log', async () => {
  const rules = ['WebFetch(domain:*.test)'];
  const { get, session } = await withWeb({ decision: 'allow', remember: { scope: 'session', rules } });
  await get('https://a.listed.test/?to=https://other.test/');

  expect(session.state.grants).toEqual(rules);
});

test('redirects that never end or that leave the web are refused', async () => {
  const { get } = await withWeb({ decision: 'allow' });

  expect((await get('https://a.listed.test/loop')).output).toContain('redirects more than 20 times');
  expect((await get('https://a.listed.test/?to=data:,x')).output).toContain('not an http or https address');
});

test('loopback is known as a URL writes it and as a server is given it, and nothing wider counts', () => {
  const own = ['localhost', 'LocalHost', '127.0.0.1', '127.8.9.10', '[::1]', '::1'];
  const others = ['0.0.0.0', '::', '[::1', '::10', 'a.localhost', '127.0.0.1.example.com', '127.0.0.1000'];

  expect([...own, ...others].filter(isLoopback)).toEqual(own);
});
