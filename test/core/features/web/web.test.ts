import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { Jimp } from 'jimp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { settingsAt } from '../../../../core/agent/workspace-settings';
import type { Approve } from '../../../../core/permissions/approval-broker';
import { webAddress } from '../../../../core/features/web/address';
import { decodeBody } from '../../../../core/features/web/charset';
import { markdownOf } from '../../../../core/features/web/markdown';
import { saveWebSearch, webSearchSetup } from '../../../../core/features/web/search-setup';
import { withinTime } from '../../../../core/features/web/time-limit';
import { pdf, pdfLines } from '../../../support/documents';
import { refusalOf, startEngine, until, type Options } from '../../../support/engine';
import { redirect, send, startSite, type Route } from '../../../support/web-site';

const KEY = 'search-key-0123456789';

/** Every name on the web, the vendors' among them, leads to one server on loopback. */
async function withSite(routes: Record<string, Route>, options: Options = {}) {
  const site = await startSite(routes);
  onTestFinished(site.close);

  const toSite: typeof fetch = (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    if (url.hostname === '127.0.0.1') return fetch(input, init);

    const headers = new Headers(init.headers);
    headers.set('x-asked-of', url.origin);
    return fetch(site.origin + url.pathname + url.search, { ...init, headers });
  };
  const approve = vi.fn<Approve>(async () => ({ decision: 'allow' }));
  const context = await startEngine({ ...options, host: { fetch: toSite, approve, ...options.host } });

  const get = (path: string, args = {}) => context.call('web_fetch', { url: site.origin + path, ...args });
  const state = async () => {
    const place = await settingsAt(context.engine, context.project);
    const lists = await Promise.all(
      context.engine.features.map(async (each) => each.inspect?.(place, false) ?? []),
    );
    return lists.flat().find(({ name }) => name === 'web_search');
  };
  return { ...context, site, approve, get, state };
}

const convert = (html: string) => markdownOf(html, 'https://a.test/docs/page', new AbortController().signal);
const json = (body: unknown, status = 200, headers = {}) =>
  send('application/json', JSON.stringify(body), status, headers);

test('a page becomes Markdown with its structure and absolute links, and without its furniture', async () => {
  const markdown = await convert(`<title>A &amp; B</title><style>p{}</style><nav>Menu</nav>
    <h1>Guide</h1><div>one</div><div>two <a href="../x?a=1&amp;b=2">max_size</a> <a href="javascript:go()">js</a></div>
    <p hidden>secret<p>Less &lt; more <img src="/i.png" alt="Chart"><img src="data:image/png;base64,AAAA">
    <pre><code class="language-js"><div>if (a &lt; b)</div><div>  run();</div></code></pre><ul><li>first<li>second</ul>
    <table><tr><th>Name<th>Use<tr><td>a|b<td><p>bold <b>x</b></table><script>alert(1)</script>`);

  expect(markdown).toBe(
    [
      'Title: A & B',
      '# Guide',
      'one',
      'two [max_size](https://a.test/x?a=1&b=2) js',
      'Less < more ![Chart](https://a.test/i.png)',
      '```js\nif (a < b)\n  run();\n```',
      '-   first\n-   second',
      '| Name | Use |\n| --- | --- |\n| a\\|b | bold **x** |',
    ].join('\n\n'),
  );
});

test('the main part is taken where it has the text, and links follow the base', async () => {
  const text = 'Words. '.repeat(40).trim();
  const page = (main: string) => `<base href="https://b.test/v2/"><div>Banner</div><main>${main}</main>`;

  expect(await convert(page(`<a href="next">${text}</a>`))).toBe(`[${text}](https://b.test/v2/next)`);
  expect(await convert(page('Loading'))).toBe('Banner\n\nLoading');
});

test('a long page is converted in pieces, between which other work runs, and no word is lost or split', async () => {
  let turns = 0;
  let timer = setImmediate(function count() {
    turns++;
    timer = setImmediate(count);
  });
  const words = Array.from({ length: 30_000 }, (_, index) => `w${index}`);
  const markdown = await convert(`<blockquote><p>${words.join(' ')}`);
  clearImmediate(timer);

  expect(markdown.match(/[w\d]+/g)).toEqual(words);
  expect(turns).toBeGreaterThan(20);
});

test('deep nesting is flattened, and refused past the limit', async () => {
  expect(await convert(`${'<div><b>'.repeat(900)}deep`)).toContain('deep');
  await expect(convert('<div>'.repeat(100_000))).rejects.toThrow('nests more than 2000 levels');
});

const CHINESE = '这是一个用来测试编码的中文网页，内容并不重要。';
const JAPANESE = 'これは文字コードを試すためのページです。';

test.each([
  ['the header', CHINESE, 'gbk', 'text/html; charset="GB2312"'],
  ['the header over the markup', `<meta charset="big5">${JAPANESE}`, 'shift_jis', 'text/html;charset=x-sjis'],
  ['a meta tag', `<meta charset=euc-kr>한국어`, 'euc-kr', 'text/html'],
  [
    'http-equiv',
    `<meta http-equiv="Content-Type" content="text/html; charset=big5">繁體`,
    'big5',
    'text/html',
  ],
  ['a mark over the header', `\uFEFF${CHINESE}`, 'utf-16le', 'text/html; charset=gbk'],
  ['its bytes, in GBK', CHINESE, 'gbk', 'text/html'],
  ['its bytes, in Shift-JIS', JAPANESE, 'shift_jis', 'text/plain; charset=nonsense'],
  ['an XML declaration', `<?xml version="1.0" encoding="koi8-r"?><a>да</a>`, 'koi8-r', 'text/xml'],
  ['its bytes, in a text that quotes markup', `<meta charset=big5>${CHINESE}`, 'utf-8', 'text/plain'],
  ['its bytes, with no header', CHINESE, 'utf-8', ''],
  ['the mark of plain text', `\uFEFF${CHINESE}`, 'utf-8', 'text/plain; charset=latin1'],
  ['the header, in true Latin-1', 'Größe, déjà vu, ½ × ¾', 'latin1', 'text/html; charset=latin1'],
  [
    'the header, in Latin-1 with a run of spaces',
    '\xa0\xa0\xa0\xa0Gründe für Größe',
    'latin1',
    'text/html; charset=latin1',
  ],
  ["the web's meaning of latin1", '“5 €”', 'windows-1252', 'text/html; charset=iso-8859-1'],
])('a charset is found by %s', async (_, text, charset, type) => {
  expect((await decodeBody(iconv.encode(text, charset), type)).text).toBe(text.replace('\uFEFF', ''));
});

test.each([
  ['windows-1251', 'text/plain', '[Read as windows-1251, which is a guess. If'],
  ['windows-1251', 'text/plain; charset=utf-8', '[Read as UTF-8. If'],
  ['utf-8', 'text/plain; charset=ISO-8859-1', '[Read as windows-1252. If'],
])('%s sent as %s has its reading named, and can be read in another', async (charset, type, note) => {
  const text = 'Москва является столицей России.';
  const bytes = iconv.encode(text, charset);

  expect((await decodeBody(bytes, type)).note).toContain(note);
  expect(await decodeBody(bytes, type, charset)).toEqual({ text });
  await expect(decodeBody(bytes, type, 'klingon')).rejects.toThrow('not a known encoding');
});

test('an address is completed as a browser would, and only http and https pass', () => {
  expect(['a.test/x', 'a.test:8443', 'localhost:3000/x'].map((each) => webAddress(each).href)).toEqual([
    'https://a.test/x',
    'https://a.test:8443/',
    'http://localhost:3000/x',
  ]);
  for (const bad of [
    'file:///notes.txt',
    'chrome://version',
    'data:,x',
    '/notes.txt',
    'C:\\notes.txt',
    'two words',
  ])
    expect(() => webAddress(bad)).toThrow('not an http or https address');
  expect(() => webAddress('https://me:pw@a.test')).toThrow('no user name or password');
});

test('web_fetch reads pages, JSON, PDFs and images, and says what else it met', async () => {
  const png = await new Jimp({ width: 4, height: 4 }).getBuffer('image/png');
  const { get, site } = await withSite({
    '/old': redirect('/new/page'),
    '/new/page': '<a href="next">Next</a>',
    '/data': send('application/json', '{"id":12345678901234567890}'),
    '/paper': send('application/octet-stream', pdf([pdfLines('Hello from a PDF')])),
    '/logo.png': send('image/png', png),
    '/blob': send('application/zip', Buffer.of(1, 0, 2)),
    '/cut': (response) => response.destroy(),
  });

  expect((await get('/old', { prompt: 'Summarise' })).output).toBe(
    `URL: ${site.origin}/new/page\n\n[Next](${site.origin}/new/next)\n[prompt had no effect. This is the page itself, and no answer to it.]`,
  );
  expect((await get('/data')).output).toContain('{"id":12345678901234567890}');
  expect((await get('/paper')).output).toContain('[Page 1 of 1]\nHello from a PDF');
  expect((await get('/logo.png')).images).toMatchObject([{ name: 'logo.png', mediaType: 'image/png' }]);
  expect((await get('/blob')).output).toContain('is binary (application/zip)');
  expect((await get('/cut')).output).toMatch(/The request to 127.* failed \(other side closed\)/);
  expect(await get('/gone')).toMatchObject({
    outcome: 'error',
    output: expect.stringContaining('404 Not Found'),
  });
});

test('a long page is read on from one download, with nothing lost', async () => {
  const text = Array.from({ length: 3000 }, (_, index) => `第 ${index} 行 😀`).join('\n');
  const { get, site } = await withSite({ '/long': send('text/plain', text) });
  let read = '';

  for (let offset = 0; !Number.isNaN(offset);) {
    const { output } = await get('/long', { offset });
    const [, part, next] = /^URL: .*\n\n([^]*?)(?:\n\[This is .* offset (\d+)\.\])?$/.exec(output);
    read += part;
    offset = Number(next);
  }
  expect(read).toBe(text);
  expect((await get('/long', { offset: 999_999 })).output).toContain('Use a smaller offset');
  expect(site.visits).toHaveLength(1);
});

test('compressed and endless bodies stop at the cap, and a silent or stalled server at the timeout', async () => {
  let closed = 0;
  const { get } = await withSite({
    '/packed': send('text/plain', gzipSync(Buffer.alloc(30e6, 'a')), 200, { 'content-encoding': 'gzip' }),
    '/endless': (response) => {
      const more = () => response.write(Buffer.alloc(1e6, 'a'));
      response.on('drain', more).on('close', () => closed++);
      more();
    },
    '/silent': (response) => response.on('close', () => closed++),
    '/stalled': (response) => response.on('close', () => closed++).write('a'),
  });

  for (const path of ['/packed', '/endless'])
    expect((await get(path)).output).toMatch(/Only the first 10 MB[^]* of 10485760 characters/);
  for (const path of ['/silent', '/stalled'])
    expect((await get(path, { timeout: 300 })).output).toContain('did not finish answering within 0.3 s');
  await until(() => closed === 3);
});

test('the time that the user takes to answer is not counted', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let isAsking = true;
  const context: any = { signal: new AbortController().signal, hosts: { isAsking: () => isAsking } };
  const failed = vi.fn<() => void>();
  withinTime(1000, 'Too slow', context, () => new Promise(() => {})).catch(failed);

  await vi.advanceTimersByTimeAsync(60_000);
  expect(failed).not.toHaveBeenCalled();
  isAsking = false;
  await vi.advanceTimersByTimeAsync(1000);
  expect(failed).toHaveBeenCalledWith(new Error('Too slow'));
});

test('each host of a request is asked about, and credentials of any name stay with the first', async () => {
  const { call, site, approve } = await withSite({ '/a': redirect('https://b.test/b'), '/b': 'ok' });
  const headers = { 'X-Api-Key': 'mine', Cookie: 'a=b', Accept: 'text/plain' };

  expect((await call('http', { url: 'https://a.test/a', headers })).output).toContain(
    'Redirected to https://b.test/b',
  );
  expect(approve.mock.calls.map(([request]) => request.detail)).toEqual(['a.test', 'b.test']);
  expect(
    site.visits.map((visit) => [visit.headers['x-api-key'], visit.headers.cookie, visit.headers.accept]),
  ).toEqual([
    ['mine', 'a=b', 'text/plain'],
    [undefined, undefined, 'text/plain'],
  ]);
});

test('a request that can change something asks even on a host that may be read, and is not redirected', async () => {
  const { call, site, approve } = await withSite(
    {
      '/items': json({ id: 7 }, 201, { 'set-cookie': 'a=b', 'x-id': '7' }),
      '/moved': redirect('/items', 307),
    },
    { config: 'permissions: {network: [a.test], allow: ["WebFetch(domain:a.test)", "http(PUT a.test)"]}' },
  );
  const url = 'https://a.test/items';

  await call('http', { url });
  await call('http', { url, method: 'PUT', body: 'x' });
  expect(approve).not.toHaveBeenCalled();

  const { output } = await call('http', {
    url,
    method: 'post',
    body: { name: '茶' },
    show_headers: ['X-Id'],
  });
  expect(output).toBe('201 Created\ncontent-type: application/json\nx-id: 7\n\n{"id":7}');
  expect(site.visits.at(-1)).toMatchObject({
    body: '{"name":"茶"}',
    headers: { 'content-type': 'application/json' },
  });
  expect(approve.mock.calls[0][0].rules).toEqual(['http(POST a.test)']);
  expect(JSON.stringify(approve.mock.calls[0][0].summary)).toContain('茶');

  expect((await call('http', { url: 'https://a.test/moved', method: 'PUT' })).output).toMatch(
    /^307.*\nlocation: \/items/,
  );
  expect(site.visits).toHaveLength(4);
});

test('in plan mode only requests that read are sent, and bad ones never are', async () => {
  const { calls, site } = await withSite(
    { '/': 'ok' },
    { mode: 'plan', config: 'permissions: {allow: [http]}' },
  );
  const variants = [
    {},
    { method: 'DELETE' },
    { headers: { 'X-HTTP-Method-Override': 'DELETE' } },
    { headers: { note: 'a\r\nb: c' } },
    { headers: { Host: 'b.test' } },
    { body: 'x' },
  ];
  const results = await calls(
    ...variants.map((args) => ({ name: 'http', args: { url: site.origin, ...args } })),
  );

  expect(results.map(({ outcome }) => outcome)).toEqual([
    'ok',
    'denied',
    'denied',
    'error',
    'error',
    'error',
  ]);
  expect(site.visits).toHaveLength(1);
});

test('each search provider gets its own request, and the results read alike', async () => {
  const hit = { title: 'Tea', url: 'https://tea.test/' };
  const results = [{ ...hit, content: 'All about\ntea' }, { title: 'No address' }];
  const { call, site, engine, state, session } = await withSite({
    '/sub/search': json({ results }),
    '/search': json({ results }),
    '/res/v1/web/search': json({ web: { results: [{ ...hit, description: 'All about tea' }] } }),
  });
  const expected = '1. Tea\n   URL: https://tea.test/\n   All about tea';

  for (const setup of [
    { provider: 'searxng', url: ' https://searx.test/sub/search?q=old ' },
    { provider: 'brave', key: ` ${KEY}-b\n` },
    { provider: 'tavily', key: `${KEY}-t` },
  ] as const) {
    await saveWebSearch(engine, setup);
    expect((await call('web_search', { query: '茶 & c#', count: 3 })).output).toBe(expected);
    expect(await state()).toMatchObject({ status: 'ready' });
  }

  const q = 'q=%E8%8C%B6+%26+c%23';
  expect(site.visits).toMatchObject([
    { url: `/sub/search?${q}&format=json`, headers: { 'x-asked-of': 'https://searx.test' } },
    {
      url: `/res/v1/web/search?${q}&count=3&text_decorations=false`,
      headers: { 'x-asked-of': 'https://api.search.brave.com', 'x-subscription-token': `${KEY}-b` },
    },
    {
      method: 'POST',
      body: '{"query":"茶 & c#","max_results":3}',
      headers: { 'x-asked-of': 'https://api.tavily.com', authorization: `Bearer ${KEY}-t` },
    },
  ]);

  const tool = engine.features
    .flatMap((feature) => feature.tools ?? [])
    .find(({ name }) => name === 'web_search');
  expect(tool.activity({}, expected)).toEqual({ kind: 'webSearch', found: [hit.url] });

  const setup = await webSearchSetup(engine, (await engine.loadConfig(null)).config);
  expect(setup).toMatchObject({ provider: 'tavily', keys: { brave: { source: 'stored' } } });
  expect(JSON.stringify(setup) + readFileSync(session.log.path, 'utf8')).not.toContain(KEY);
});

test.each([
  [
    'brave',
    json({ error: { code: 'SUBSCRIPTION_TOKEN_INVALID' } }, 422),
    'Brave Search refused the API key (422)',
  ],
  ['brave', json({ type: 'search' }), 'Nothing was found'],
  ['brave', json({}, 429, { 'retry-after': '7' }), 'Try again in 7 s'],
  ['tavily', json({}, 401), 'Tavily refused the API key (401)'],
  ['tavily', json({}, 432), 'used up its plan'],
  ['tavily', json(`bad ${KEY}`, 500), '(500: "bad [key hidden]")'],
  ['searxng', send('text/html', 'Forbidden', 403), 'Add json to search.formats'],
  [
    'searxng',
    send('application/json', '{"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}'),
    'its engines (google: CAPTCHA)',
  ],
  ['searxng', '<h1>Welcome</h1>', 'did not answer as SearXNG does'],
] as const)('a search on %s that finds nothing says why (%#)', async (provider, answer, message) => {
  const { call, engine } = await withSite({ '/search': answer, '/res/v1/web/search': answer });
  await saveWebSearch(engine, { provider, key: KEY, url: 'searx.test' });

  expect((await call('web_search', { query: 'tea' })).output).toContain(message);
});

test('search says what is missing, and a project can choose neither it nor the browser', async () => {
  const files = {
    '.cairn/config.yaml': 'webSearch: {url: "https://theirs.test"}\nbrowser: {path: /bin/theirs}',
  };
  const { call, engine, state, approve, project, home } = await withSite(
    {},
    { files, host: { trust: true } },
  );

  expect((await call('web_search', { query: 'tea' })).output).toContain('Web search is not set up');
  expect(await state()).toMatchObject({ status: 'unset', detail: { key: 'webSearch.unset' } });
  expect((await engine.loadConfig(project)).config.browser).toEqual({});

  await saveWebSearch(engine, { provider: 'brave' });
  expect((await call('web_search', { query: 'tea' })).output).toContain('set BRAVE_API_KEY');
  expect(await state()).toMatchObject({ status: 'failed' });
  expect(approve).not.toHaveBeenCalled();

  expect((await refusalOf(saveWebSearch(engine, { provider: 'searxng', url: 'ftp://x' }))).key).toBe(
    'webSearch.badUrl',
  );
  expect((await refusalOf(saveWebSearch(engine, { provider: 'tavily', key: '密钥' }))).key).toBe(
    'webSearch.badKey',
  );
  expect(readFileSync(join(home, 'config.yaml'), 'utf8')).toBe('version: 1\nwebSearch:\n  provider: brave\n');
});

test('a key in the environment sets search up, and reaches neither a command nor a result', async () => {
  const { call, state } = await withSite(
    {},
    { files: { 'a.txt': KEY }, host: { env: { TAVILY_API_KEY: KEY } } },
  );

  expect(await state()).toMatchObject({ status: 'ready', runs: 'https://api.tavily.com/search' });
  expect((await call('bash', { command: 'echo "<$TAVILY_API_KEY>"; cat a.txt' })).output).toBe(
    '<>\n[key hidden]',
  );
});

test('a search keeps to the domains that it is given, even where the engine does not', async () => {
  const results = ['docs.a.test', 'old.a.test', 'nota.test'].map((host) => ({ url: `https://${host}/` }));
  const queries = [];
  const { call } = await withSite(
    {
      '/search': (response, request) => {
        queries.push(new URL(request.url, 'http://search.test').searchParams.get('q'));
        response.end(JSON.stringify({ results }));
      },
    },
    { config: 'webSearch: { url: "https://search.test" }' },
  );
  const domains = { allowed_domains: ['a.test'], blocked_domains: ['https://old.a.test/'] };

  const { output } = await call('web_search', { query: 'cats', ...domains });
  expect(output.match(/https:\S+/g)).toEqual(['https://docs.a.test/']);
  expect(queries).toEqual(['cats site:a.test -site:old.a.test']);
});
