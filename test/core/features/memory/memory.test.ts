import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { placeOf } from '../../../../core/features/memory/places';
import { holdsSecret } from '../../../../core/features/memory/secrets';
import { openWindow, refusalOf, runTurn, until } from '../../../support/engine';
import { startResident } from '../../../support/memory';
import { writeFiles } from '../../../support/scratch';

const start = (options = {}) => startResident({ ...options, host: { outlivesTurns: false } });
const asIs = { hideKeys: (text: string) => text };
const fact = (body: string) => ({ type: 'project' as const, description: '', body });

test('in a trusted folder a memory is saved in the home with no approval, and reaches the next session of that project only', async () => {
  const { call, calls, home, project, root, engine, server } = await startResident({
    host: { outlivesTurns: false, trust: true },
  });
  const results = await calls(
    { name: 'memory_save', args: { name: '../Staging Port', content: 'Staging is on port 8443.' } },
    { name: 'memory_save', args: { name: 'MEMORY', content: 'Is called Wen.', type: 'user' } },
  );
  expect(results.map(({ outcome }) => outcome)).toEqual(['ok', 'ok']);
  expect(readdirSync(project)).toEqual([]);
  expect(readFileSync(`${home}/memory/${placeOf(project)}/MEMORY.md`, 'utf8')).toContain(
    '- [staging-port](staging-port.md): Staging is on port 8443.',
  );
  expect((await call('memory_search', { query: 'ports' })).output).toContain('8443');

  const promptIn = async (workspace: string) => {
    server.play({ text: 'Hello.' });
    await runTurn(engine, await engine.sessions.create({ workspace }), 'Hi');
    return server.requests.at(-1).body.messages[0].content;
  };
  expect(server.requests[0].body.messages[0].content).not.toContain('Memories from');
  expect(await promptIn(project)).toMatch(/memory-note: Is called Wen[^]*staging-port/);
  expect(await promptIn(root)).toMatch(/^(?![^]*staging-port)[^]*Is called Wen/);
});

test('what is forgotten or replaced can be restored', async () => {
  const { call, engine, names, project } = await start();
  await call('memory_save', { name: 'port', content: 'It is 80.' });
  await call('memory_save', { name: 'Port', content: 'It is 81.' });
  await call('memory_forget', { name: 'PORT' });
  expect(await names()).toEqual([]);
  expect((await call('memory_forget', { name: 'port' })).outcome).toBe('error');

  const { view, send } = await openWindow(engine);
  const { forgotten } = (await view('memory'))();
  const bodies = [];
  for (const { place, id } of forgotten) {
    await send('memory.restore', { place, id });
    bodies.push((await engine.memories.visibleIn(project))[0].body);
  }
  expect(bodies).toEqual(['It is 81.', 'It is 80.']);
  expect((await refusalOf(send('memory.restore', { place: 'user', id: '../../x.md' }))).key).toBe(
    'memory.missing',
  );
});

test('a deny rule on a memory tool holds', async () => {
  const { call, names } = await start({ config: 'permissions: { deny: [memory_*] }', mode: 'bypass' });
  expect(
    (await call('use_tool', { name: 'memory_save', arguments: { name: 'a', content: 'b' } })).outcome,
  ).toBe('denied');
  expect(await names()).toEqual([]);
});

test('secrets, and empty, nameless and overlong memories, are refused with the reason', async () => {
  const { calls, names } = await start({ apiKey: 'plainwordsasakey' });
  const results = await calls(
    ...[
      ['key', 'Sign in with plainwordsasakey'],
      ['db', 'The password is hunter2'],
      ['empty', ' '],
      ['../..', 'Text'],
      ['long', 'x'.repeat(4001)],
    ].map(([name, content]) => ({ name: 'memory_save', args: { name, content } })),
  );
  expect(
    results.map(({ output }) => /password or a key|empty|needs a name|at most 4000/.exec(output)?.[0]),
  ).toEqual(['password or a key', 'password or a key', 'empty', 'needs a name', 'at most 4000']);
  expect(await names()).toEqual([]);
});

test('a secret is told from talk about one', () => {
  const secrets = [
    'token=abc123def',
    'postgres://me:swordfish@db/x',
    '数据库密码是 abc123',
    'password: swordfish',
    'The password is base64x!',
    'The token is abc123 for now',
    `ghp_${'a'.repeat(30)}`,
  ];
  const talk = [
    'Uses Basic authentication',
    'Our token is ERC20 compatible',
    'Our token is ERC-721.',
    'The password is bcrypt12-hashed',
    'The secret is 256-bit',
    '我们的令牌是ERC20代币',
    'The primary key: id',
    'The password is in the vault',
    '密码保存在保险库里',
    'The token is `API_TOKEN`',
  ];
  expect(secrets.filter((text) => !holdsSecret(text))).toEqual([]);
  expect(talk.filter((text) => holdsSecret(text))).toEqual([]);
});

test('two processes that save at once lose nothing from the index', async () => {
  const { engine, another, home } = await start();
  const stores = [engine.memories, (await another()).memories];
  await Promise.all(
    Array.from({ length: 10 }, (_, n) => stores[n % 2].save('user', `fact ${n}`, fact(`Fact ${n}`), asIs)),
  );
  expect(readFileSync(`${home}/memory/user/MEMORY.md`, 'utf8').match(/^- \[/gm)).toHaveLength(10);
});

test('files that were written by hand work, and what was added by hand is kept', async () => {
  const { engine, home, remember } = await start();
  writeFiles(`${home}/memory/user`, {
    'memory.md': 'My own line\r\n- [gone](gone.md): Deleted by hand\r\n',
    'My Notes.MD': Buffer.from(
      '\uFEFF---\r\nType: User\r\ndescription: Tea: "green\r\ntags:\r\n  - a\r\n---\r\n喝绿茶\r\n',
      'utf16le',
    ),
  });
  remember({ plain: '# No front matter\nJust text', huge: 'x'.repeat(200_000), blank: '' }, null);

  const { memories, problems } = await engine.memories.read('user');
  expect(Object.fromEntries(memories.map((each) => [each.name, each]))).toEqual({
    'My Notes': expect.objectContaining({ type: 'user', description: 'Tea: "green', body: '喝绿茶' }),
    plain: expect.objectContaining({ type: 'reference', description: 'No front matter' }),
  });
  expect(problems.map(({ message }) => message.key)).toEqual(['error.fileTooLarge']);

  await engine.memories.save('user', 'my-notes', fact('Coffee'), asIs);
  expect(readFileSync(`${home}/memory/user/My Notes.MD`, 'utf8')).toMatch(/tags:\n {2}- a\n---\n\nCoffee/);
  const index = readFileSync(`${home}/memory/user/memory.md`, 'utf8');
  expect(index).toMatch(/My own line[^]*\(My%20Notes\.MD\): Coffee/);
  expect(index).not.toContain('gone');
});

test.each([
  [8000, 1200],
  [1_000_000, 25_000],
])('with a window of %i the index is capped, and a full project takes no more', async (window, bytes) => {
  const { remember, call, server } = await start({ config: `contextWindow: ${window}` });
  remember(Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`n${n}`, `Fact number ${n}`])));
  remember({ mine: 'Likes tea' }, null);

  expect((await call('memory_save', { name: 'more', content: 'More' })).output).toContain('At most 500');
  const [index] = /Memories from[^]*more are not listed/.exec(server.requests[0].body.messages[0].content);
  expect(index).toContain('Likes tea');
  expect(index.length).toBeLessThan(bytes);
  expect(index.match(/^- /gm).length).toBeLessThanOrEqual(200);
});

test('the version 1 memories open whole, follow a hand edit, and are not overwritten by a stale one', async () => {
  const { engine, home, remember } = await start();
  cpSync(new URL('../../../fixtures/v1/memory', import.meta.url), `${home}/memory`, { recursive: true });
  const { view, send } = await openWindow(engine);
  const page = await view('memory');
  expect(page().groups).toMatchObject([
    {
      folder: null,
      memories: [{ name: 'short-answers', type: 'feedback', description: 'Answers: keep them short' }],
    },
    { folder: '/work/shop', memories: [{ name: 'prices', type: 'project' }] },
  ]);
  expect((await engine.memories.read('user')).ownLines).toEqual(['I live in Lyon.']);

  const draft = await send('memory.read', { place: 'user', name: 'short-answers' });
  remember({ 'short-answers': 'Edited by hand' }, null);
  await until(() => page().groups[0].memories[0]?.description === 'Edited by hand');
  expect((await refusalOf(send('memory.edit', draft))).key).toBe('memory.changed');
});

test('session_search finds what was said in this project, and asks before it looks further', async () => {
  const { engine, server, project, root, call, events } = await start({
    files: { 'a.txt': 'zebra crossing' },
  });
  const said = async (workspace: string, text: string, ...replies) => {
    server.play(...replies);
    await runTurn(engine, await engine.sessions.create({ workspace }), text);
  };
  await said(
    project,
    '数据库迁移怎么做',
    { calls: [{ name: 'read_file', args: { file_path: 'a.txt' } }] },
    { text: 'Run the migrations with token=abc123def.' },
  );
  await said(root, 'Migrate the diary', { text: 'Private.' });

  const search = async (query: string) => (await call('session_search', { query })).output;
  expect(await search('migration')).toMatch(
    /^## 数据库迁移怎么做 .*\nAssistant: Run the migrations with token=HIDDEN$/,
  );
  expect(await search('迁移')).toContain('User: 数据库迁移');
  expect(await search('diary zebra')).toBe('Nothing matches in 1 other sessions.');
  expect((await call('session_search', { query: 'diary', all_projects: true })).outcome).toBe('denied');
  expect(events('call.asked')).toHaveLength(1);
});

test('session_search covers other projects once the user has approved', async () => {
  const { engine, server, root, call } = await startResident({
    host: { outlivesTurns: false, approve: async () => ({ decision: 'allow' }) },
  });
  server.play({ text: 'Private.' });
  await runTurn(engine, await engine.sessions.create({ workspace: root }), 'Migrate the diary');
  expect((await call('session_search', { query: 'diary', all_projects: true })).output).toContain(
    'User: Migrate the diary',
  );
});
