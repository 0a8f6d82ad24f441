import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { rewind } from '../../../core/features/history';
import { encodeEvent, HEADER } from '../../../core/session/log-format';
import { eventually, openWindow, refusalOf, startEngine, until, type Options } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

async function withWindow(options?: Options) {
  const started = await startEngine(options);
  const window = await openWindow(started.engine);

  const results = async (kind: string, key: string) => {
    const view = await window.view(kind, key);
    await until(() => !view().isSearching);
    return view();
  };
  return { ...started, ...window, results, id: started.session.id };
}

const logOf = (title: string, time: number) =>
  HEADER + encodeEvent({ type: 'session.changed', title }, 1, time);
const upload = (name: string, text: string | Buffer) => ({
  name,
  data: Buffer.from(text).toString('base64'),
});

test('a mention finds files and folders loosely, and none that is ignored or denied', async () => {
  const { send, project } = await withWindow({
    config: 'permissions: {deny: ["Read(vault/**)"]}',
    files: {
      '.gitignore': 'dist\n',
      'dist/cart.js': '',
      'vault/cart.txt': '',
      'src/Cart.ts': '',
      'src/shopping-cart-view.ts': '',
      'docs/季度 报告.md': '',
    },
  });
  const find = async (query: string, isFresh = false) =>
    (await send('files.search', { folder: project, id: null, query, isFresh })).matches.map(
      ({ mention }) => mention,
    );

  expect(await find('cart')).toEqual(['@src/Cart.ts', '@src/shopping-cart-view.ts']);
  expect(await find('scv')).toEqual(['@src/shopping-cart-view.ts']);
  expect(await find('季报')).toEqual(['@"docs/季度 报告.md"']);
  expect((await find('')).slice(0, 3)).toEqual(['@docs/', '@src/', '@.gitignore']);
  expect(await find('vault')).toEqual([]);

  writeFiles(project, { 'later.md': '' });
  expect(await find('later', true)).toEqual(['@later.md']);

  const { size, mtimeMs } = statSync(join(project, 'src/Cart.ts'));
  const files = [0, 5000].map((age) => ({ name: 'Cart.ts', size, modified: Math.floor(mtimeMs) - age }));
  expect(await send('files.locate', { folder: project, id: null, files })).toEqual(['@src/Cart.ts', null]);
});

test('an attached file is stored under a plain name and read unasked, and too much is refused', async () => {
  const { send, id, session, engine, events, call, home } = await withWindow({
    replies: [{ text: 'Seen.' }],
  });
  await send('session.message', { id, text: 'Look', files: [upload('../价 格.csv', 'tea,3')] });
  await until(() => !engine.turns.isRunning(id));

  const [, path] = /^Look\n\n@"(.*)"$/.exec(events('turn.started')[0].text);
  expect(path.slice(session.attachmentFolder.length)).toMatch(/^\/\w+\/\.\._价 格\.csv$/);
  expect(await call('read_file', { file_path: path })).toMatchObject({
    outcome: 'ok',
    output: expect.stringContaining('tea,3'),
  });

  const files = Array.from({ length: 11 }, (_, count) => upload(`${count}.txt`, 'x'));
  expect((await refusalOf(send('session.start', { text: 'Hi', files }))).key).toBe('attach.tooMuch');
  expect(readdirSync(join(home, 'sessions'))).toEqual([id]);
});

test('the index lists sessions without opening them, and gives way to the logs', async () => {
  const { home, another, session } = await startEngine();
  for (let count = 0; count < 40; count++)
    writeFiles(home, { [`sessions/s${count}/log.jsonl`]: logOf(`Task ${count}`, count + 1) });
  const restart = async () => {
    const { sessions } = await another();
    return { titles: (await sessions.index.all()).map(({ title }) => title), opened: sessions.openIds };
  };

  const first = await restart();
  expect(first.titles).toHaveLength(41);
  expect(await restart()).toEqual({ titles: first.titles, opened: [] });

  rmSync(session.folder, { recursive: true });
  writeFiles(home, { 'sessions/s0/log.jsonl': logOf('Changed elsewhere', 99) });
  const changed = await restart();
  expect([changed.titles.length, changed.titles[0], changed.opened]).toEqual([
    40,
    'Changed elsewhere',
    ['s0'],
  ]);

  writeFileSync(join(home, 'index/all.sessions.json'), '{"version":1,"entries":[null');
  const sidebar = await (await openWindow(await another())).view('sidebar', '100');
  await eventually(() => expect(sidebar().isScanning).toBe(false));
  expect(sidebar().sessions.map(({ title }) => title)).toEqual(changed.titles);
});

test('version 1 marks are read, and damaged ones hide no session', async () => {
  const { home, view, send, id, ask } = await withWindow({ replies: [{ text: 'Done.' }] });
  const marks = readFileSync(new URL('../../fixtures/v1/marks.json', import.meta.url), 'utf8');
  writeFiles(home, {
    'sidebar/marks.json': marks,
    'sessions/old/log.jsonl': logOf('Old', 1),
    'sessions/filed/log.jsonl': logOf('Filed', 2),
  });
  const sidebar = await view('sidebar', '1');
  expect(sidebar()).toMatchObject({
    sessions: [{ id }, { id: 'old', isPinned: true }],
    archived: [{ id: 'filed' }],
    hasMore: false,
  });

  await ask('Go');
  await eventually(() => expect(sidebar().sessions[0].isUnread).toBe(true));
  await send('session.seen', { id });
  await eventually(() => expect(sidebar().sessions[0].isUnread).toBe(false));

  writeFiles(home, { 'sidebar/marks.json': '{' });
  const damaged = await view('sidebar', '9');
  expect([damaged().problem.message.key, damaged().sessions.length]).toEqual(['error.storeDamaged', 3]);
});

test('search and export know Chinese and letter case, and leave out rewound turns', async () => {
  const { engine, session, ask, results, send, id, home, another } = await withWindow({
    replies: [
      { text: 'Wait… the ÉCLAIR 数据库连接池 is an éclair.' },
      { text: 'A mistake.' },
      { text: 'Right.' },
    ],
  });
  await ask('First');
  await ask('Regretted');
  await rewind(engine, session, 2, { what: 'conversation' });
  await ask('Better a/b');

  const [{ hits }] = (await results('search', '连接 Éclair')).found;
  expect(hits).toMatchObject([{ item: 'step-1', snippet: [expect.any(String), '连接', '池 is an éclair.'] }]);
  expect((await results('search', 'mistake')).found).toEqual([]);
  expect((await results('find', `${id}/0/éclair`)).found.map(({ nth }) => nth)).toEqual([1, 0]);
  expect((await results('find', `${id}/0/A/B`)).found).toEqual([{ page: 0, item: 'turn-2', nth: 0 }]);
  expect((await results('find', 'absent/0/x')).problem.message.key).toBe('error.sessionMissing');

  const exported = async (format: string) =>
    (await send('session.export', { id, format, language: 'en' })).text;
  for (const format of ['markdown', 'html', 'jsonl']) {
    expect(await exported(format)).toMatch(/数据库[^]*Better[^]*Right\./);
    expect(await exported(format)).not.toMatch(/Regretted|mistake/);
  }

  mkdirSync(join(home, 'sessions/copy'));
  writeFileSync(join(home, 'sessions/copy/log.jsonl'), await exported('jsonl'));
  expect((await (await another()).sessions.get('copy')).state).toMatchObject({ title: 'First', turn: 2 });
});

test('hostile Markdown stays inert in an export', async () => {
  const hostile = [
    '```\nan open fence',
    '<script>alert(1)</script> <img src=x onerror=alert(1)>',
    '![pixel](https://example.test/p.png) [a](javascript:alert(1)) [b](file:///notes) [c](data:image/png;base64,AA)',
    '[x]: https://example.test/p.png',
    '![x] [fine](https://example.test/"onclick="x)',
  ];
  const { ask, send, id } = await withWindow({ replies: hostile.map((text) => ({ text })) });
  for (const _ of hostile) await ask('</title><iframe src=x>');
  const exported = (format: string) => send('session.export', { id, format, language: 'zh' });

  const viewer = new MarkdownIt({ html: true });
  viewer.validateLink = () => true;
  const html = await exported('html');
  expect(html.name).toBe('__title__iframe src=x_.html');

  for (const page of [html.text, viewer.render((await exported('markdown')).text)]) {
    expect(page).toContain('&lt;script&gt;');
    expect(page).not.toMatch(/<(script|img|iframe)|<a [^>]*"onclick/);
    expect(new Set(page.match(/(?<=href=")[^:"]*/g))).toEqual(new Set(['https']));
  }
});

test('a Markdown export escapes a tag and keeps the formatting around it', async () => {
  const text =
    '## Use **List<String>**\n\nNot `Set<T>`. See [Summary](Summary.xlsx).\n\n```java\nList<String> a;\n```';
  const { ask, send, id } = await withWindow({ replies: [{ text }] });
  await ask('Which?');

  const exported = await send('session.export', { id, format: 'markdown', language: 'en' });
  const page = new MarkdownIt({ html: true }).render(exported.text);
  expect(page).toContain('<h2>Use <strong>List&lt;String&gt;</strong></h2>');
  expect(page).toContain('<code>Set&lt;T&gt;</code>. See [Summary](Summary.xlsx).');
  expect(page).toContain('<code class="language-java">List&lt;String&gt; a;');
});

test('an attached file is called by its name, and can be read back only from its own folder', async () => {
  const { send, id, session, results } = await withWindow({ replies: [{ text: 'Seen.' }] });
  await send('session.message', { id, text: '', files: [{ name: 'Q3 report.pdf', data: 'JVBERg==' }] });
  await until(() => session.state.ended);

  expect(session.state.title).toBe('[Q3 report.pdf]');
  expect((await results('search', 'attachments')).found).toEqual([]);
  for (const format of ['markdown', 'html']) {
    const { text } = await send('session.export', { id, format, language: 'en' });
    expect([text.includes('Q3 report.pdf'), text.includes('attachments')]).toEqual([true, false]);
  }

  const [hash] = readdirSync(session.attachmentFolder);
  expect(await send('session.attachedFile', { id, hash, name: 'Q3 report.pdf' })).toBe('JVBERg==');
  expect(await send('session.attachedFile', { id, hash: '..', name: 'log.jsonl' })).toBeUndefined();
});
