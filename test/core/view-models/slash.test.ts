import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWindow, refusalOf, runTurn, startEngine } from '../../support/engine';

const BUILT_IN =
  `help new clear resume rename fork rewind export history model effort mode plan compact context cost
status doctor config permissions add-dir memory init tools skills agents hooks mcp plugins tasks todos diff commit pr
review security-review test lint debug simplify worktree tips`.split(/\s+/);

async function start(options: Parameters<typeof startEngine>[0] = {}) {
  const started = await startEngine({ mode: 'bypass', ...options });
  const { send } = await openWindow(started.engine);
  const run = (text: string, id = started.session.id, language = 'en') =>
    send('slash.run', { id, folder: started.project, text, language });

  const read = async (text: string, language = 'en') =>
    (await run(text, started.session.id, language)).report.sections
      .flatMap(({ rows }) =>
        rows.map(({ name, value, notes = [] }) => [name, value, ...notes].filter(Boolean).join(' | ')),
      )
      .join('\n');
  return { ...started, run, read };
}

test('help lists every built-in command, in either language', async () => {
  const { read } = await start();
  for (const name of BUILT_IN) {
    expect(await read('/help')).toMatch(new RegExp(`^/${name}( .*)? \\| [A-Z]`, 'm'));
  }
  expect((await read('/help', 'zh')).split('\n').filter((line) => !/\p{Script=Han}/u.test(line))).toEqual([]);
});

test('the report of subagents bears their name, though a window shows them with the skills', async () => {
  const { run } = await start();
  expect(await run('/agents')).toMatchObject({ show: 'settings:skills', report: { title: 'Subagents' } });
});

test('reports tell what the session and the set-up really hold, and ask no model', async () => {
  const { read, calls, server, session, project, home } = await start({
    files: { 'old.txt': 'old', '.claude/agents/critic.md': '---\ndescription: Finds fault\n---\nBe hard.' },
    config:
      'contextWindow: 50000\nmodels: {test-model: {price: {input: 1000, output: 1000}}}\npermissions: {deny: [Read(x)]}',
  });
  await calls(
    { name: 'bash', args: { command: 'rm old.txt; echo a >new.txt' } },
    { name: 'bash', args: { command: 'sleep 60', run_in_background: true } },
    { name: 'todo_set', args: { todos: [{ content: 'Tidy', status: 'pending' }] } },
    { name: 'memory_save', args: { name: 'tea', description: 'Likes tea', content: 'Green.', type: 'user' } },
  );
  const asked = server.requests.length;

  const expected = {
    status: `Session | Go | ${session.id}\nFolder | ${project}\nModel | test-model\nMode | Bypass`,
    cost: `$${session.state.spend.cost.toFixed(4)} | Input`,
    context: ' of 50,000 tokens',
    todos: 'To do | Tidy',
    tasks: 'Running | sleep 60',
    diff: 'Added | new.txt',
    history: '1 | Go',
    rewind: `cairn rewind ${session.id}`,
    permissions: 'deny | Read(x)',
    memory: 'tea | Likes tea',
    config: join(home, 'config.yaml'),
    agents: 'critic | Ready | Finds fault',
    skills: 'tidy-folder | Ready',
    tools: 'bash, ',
    tips: 'Start with /rewind',
    worktree: 'None',
  };
  for (const [name, text] of Object.entries(expected)) expect(await read(`/${name}`)).toContain(text);
  expect(await read('/diff')).toContain('Deleted | old.txt');
  expect(session.state.spend.cost).toBeGreaterThan(0);
  expect(server.requests).toHaveLength(asked);
});

test('choices change the session, or are handed to the host where there is none yet', async () => {
  const { run, session, root, project, engine } = await start({
    config: 'providers: {lab: {baseUrl: "http://127.0.0.1:1/v1"}}',
  });

  for (const text of [
    '/mode EDITS',
    '/effort high',
    '/model Lab org/big:1',
    '/rename A  name',
    '/add-dir "../user-home"',
  ])
    await run(text);
  expect(session.state).toMatchObject({
    mode: 'edits',
    effort: 'high',
    model: { provider: 'lab', model: 'org/big:1' },
    title: 'A name',
    folders: [join(root, 'user-home')],
  });

  for (const text of ['/effort default', '/model default', '/add-dir ../user-home']) await run(text);
  expect(session.state).toMatchObject({ effort: null, model: null, folders: [] });

  expect(await run('/plan the move', null)).toEqual({ choose: { mode: 'plan' }, send: 'the move' });
  expect(await run('/clear')).toEqual({ open: null, choose: { workspace: project } });
  expect(await run('/review it')).toEqual({ send: '/review it' });

  await run('/tips off');
  expect((await engine.preferences.get()).showsTips).toBe(false);

  const refused = {
    '/mode wild': 'slash.badArgument',
    '/rename': 'slash.badArgument',
    '/add-dir gone': 'error.folderMissing',
    '/nope': 'slash.unknown',
  };
  for (const [text, key] of Object.entries(refused))
    expect(await refusalOf(run(text))).toMatchObject({ key });
  for (const text of ['/fork', '/compact'])
    expect(await refusalOf(run(text, null))).toMatchObject({ key: 'slash.needsSession' });
});

test('a fork has the whole conversation, and resume finds a session by its title', async () => {
  const { run, ask, engine, server, session } = await start({ replies: () => ({ text: 'Noted.' }) });
  await ask('Remember the plum');

  const { open } = await run('/fork');
  await runTurn(engine, await engine.sessions.get(open), 'And now?');
  expect(
    server.requests
      .at(-1)
      .body.messages.slice(1)
      .map(({ content }) => content),
  ).toEqual(['Remember the plum', 'Noted.', 'And now?']);

  expect(await run('/resume PLUM')).toEqual({ open });
  expect((await run('/resume plum', null)).report.sections[0].rows.map(({ name }) => name)).toEqual([
    open,
    session.id,
  ]);
  expect(await refusalOf(run('/resume pear'))).toMatchObject({ key: 'slash.noSession' });
});
