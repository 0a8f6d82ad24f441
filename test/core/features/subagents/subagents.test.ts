import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  eventually,
  latch,
  openWindow,
  readEvents,
  refusalOf,
  startEngine,
  until,
  type Options,
} from '../../../support/engine';
import { isAlive } from '../../../support/processes';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';
import { byFirstMessage, callAgent, childLogsOf, firstMessageOf } from '../../../support/subagents';

const write = (file_path: string) => ({ calls: [{ name: 'write_file', args: { file_path, content: 'x' } }] });
const bash = (command: string, rest = {}) => ({ calls: [{ name: 'bash', args: { command, ...rest } }] });
const agentFile = (head: string) => `---\ndescription: Mine\n${head}\n---\nBe terse.`;
const PRICED = 'models:\n  test-model:\n    price: { input: 10000, output: 0 }\n';
const FOR_EVER = { text: 'Working', hold: new Promise(() => {}) };

async function start(scripts: Parameters<typeof byFirstMessage>[0], options: Options = {}) {
  const started = await startEngine({ ...options, replies: byFirstMessage(scripts) });
  const { server, session, project, events } = started;
  return {
    ...started,
    requestsOf: (first: string) =>
      server.requests.filter((request) => firstMessageOf(request).startsWith(first)),
    childEvents: (type: string) =>
      childLogsOf(session.folder)
        .flatMap(readEvents)
        .filter((event) => event.type === type),
    childId: () => events('agent.started')[0].session,
    has: (name: string) => existsSync(join(project, name)),
  };
}

test('subagents run at once, each in its own context, and their reports and cost come back', async () => {
  const both = latch();
  let arrived = 0;
  const meet = (text: string) => () => {
    if (++arrived === 2) both.open();
    return { text, hold: both.opened };
  };
  const { ask, session, requestsOf, childEvents } = await start(
    {
      Go: [{ calls: [callAgent('A'), callAgent('B', 'Explore')] }],
      A: [meet('From A')],
      B: [meet('From B')],
    },
    { config: PRICED },
  );

  expect(await ask('Go, secretly')).toEqual({ outcome: 'answered' });
  expect(requestsOf('Go')[1].results).toEqual(['From A', 'From B']);
  expect(JSON.stringify(requestsOf('A')[0].body)).not.toContain('secretly');
  expect(childEvents('session.changed').map(({ parent }) => parent)).toEqual([session.id, session.id]);
  expect(session.state.spend).toMatchObject({ requests: 4, cost: 4 });
});

test('a subagent is in no list, takes no message, and goes and comes back with its parent', async () => {
  const { ask, engine, session, childId } = await start({ Go: [{ calls: [callAgent('A')] }] });
  const { view, send } = await openWindow(engine);
  const sidebar = await view('sidebar', '10');
  await ask('Go');
  const id = childId();

  await eventually(() => expect(sidebar().sessions).toMatchObject([{ id: session.id, status: 'idle' }]));
  expect(await engine.sessions.list()).toEqual([session]);
  for (const command of ['session.message', 'session.delete'])
    expect(await refusalOf(send(command, { id, text: 'Hi' }))).toMatchObject({
      key: 'error.subagentSession',
    });

  await send('session.delete', { id: session.id });
  expect(await refusalOf(engine.sessions.get(id))).toMatchObject({ key: 'error.sessionMissing' });
  await send('session.restore', { id: session.id });
  expect((await engine.sessions.get(id)).state).toMatchObject({ parent: session.id, title: 'Task A' });
});

test("it shows live under its call, counts as no second turn, and the parent's Stop reaches it", async () => {
  const { ask, engine, session, requestsOf, childId, childEvents } = await start(
    {
      Go: [{ calls: [callAgent('A')] }],
      A: [{ calls: [{ name: 'think', args: { thought: 'Hm' } }] }, FOR_EVER],
    },
    { config: PRICED },
  );
  const { view } = await openWindow(engine);
  const ended = ask('Go');
  await until(() => requestsOf('A').length === 2);

  const agent = { session: childId(), kind: 'general' };
  expect((await view('trajectory', `${session.id}/0`))().turns[0].steps[0].calls).toMatchObject([{ agent }]);
  expect((await view('chat', `${session.id}/0`))().items.at(-1)).toMatchObject({ agent, status: 'running' });
  expect((await view('session', session.id))().spend.cost).toBe(2);
  expect([engine.turns.count, engine.turns.workerCount]).toEqual([1, 1]);

  await engine.turns.stop(session);
  expect(await ended).toMatchObject({ outcome: 'stopped' });
  expect(childEvents('turn.ended')).toMatchObject([{ outcome: 'stopped' }]);
});

test('one that is stopped alone or fails leaves its parent to go on', async () => {
  const { ask, engine, requestsOf, events } = await start({
    Go: [{ calls: [callAgent('A'), callAgent('B'), callAgent('C', 'nobody')] }],
    A: [FOR_EVER],
    B: [{ status: 401 }],
  });
  const ended = ask('Go');
  await until(() => requestsOf('A').length === 1);
  const { call } = events('call.opened')[0];
  await engine.turns.stop(
    await engine.sessions.get(events('agent.started').find((event) => event.call === call).session),
  );

  expect(await ended).toEqual({ outcome: 'answered' });
  expect(requestsOf('Go')[1].results).toEqual([
    expect.stringContaining('The user stopped the subagent'),
    expect.stringContaining('did not finish'),
    expect.stringContaining('The types are: general, explore, plan'),
  ]);
  expect(events('call.finished').map(({ outcome }) => outcome)).toEqual(['stopped', 'error', 'error']);
});

test("its approval waits under the parent, and a session grant is the parent's", async () => {
  const { ask, engine, session, has, childId } = await start(
    { Go: [{ calls: [callAgent('A')] }, write('c.txt')], A: [write('a.txt'), write('b.txt')] },
    { host: { approve: async () => ({ decision: 'defer' }) } },
  );
  const ended = ask('Go');
  const { request } = await until(() => engine.approvals.pending(session.id)[0]);

  expect(request).toMatchObject({ sessionId: session.id, sessionTitle: 'Go', subagent: 'Task A' });
  engine.approvals.answer(request.id, {
    decision: 'allow',
    remember: { scope: 'session', rules: ['Edit(*.txt)'] },
  });
  await ended;

  expect(['a.txt', 'b.txt', 'c.txt'].every(has)).toBe(true);
  expect(session.state.grants).toEqual(['Edit(*.txt)']);
  expect((await engine.sessions.get(childId())).state.grants).toEqual([]);
});

test('a grant to one subagent answers the others that it covers, and no more', async () => {
  const { ask, engine, session, has } = await start(
    {
      Go: [{ calls: ['A', 'B', 'C'].map((name) => callAgent(name)) }],
      A: [write('a.txt')],
      B: [write('b.txt')],
      C: [write('c.md')],
    },
    { host: { approve: async () => ({ decision: 'defer' }) } },
  );
  const waiting = () => engine.approvals.pending(session.id).map(({ request }) => request);
  const ended = ask('Go');
  await until(() => waiting().length === 3);

  const { id } = waiting().find(({ subagent }) => subagent === 'Task A');
  engine.approvals.answer(id, { decision: 'allow', remember: { scope: 'session', rules: ['Edit(*.txt)'] } });
  await eventually(() => expect(waiting()).toMatchObject([{ subagent: 'Task C' }]));
  engine.approvals.answer(waiting()[0].id, { decision: 'deny' });
  await ended;

  expect(['a.txt', 'b.txt', 'c.md'].filter(has)).toEqual(['a.txt', 'b.txt']);
});

test("it follows its parent's mode as that changes, whatever its type asks for", async () => {
  const changed = latch();
  const { ask, session, has, requestsOf } = await start(
    { Go: [{ calls: [callAgent('A', 'bold')] }], A: [write('a'), { ...write('b'), hold: changed.opened }] },
    { mode: 'edits', files: { '.cairn/agents/bold.md': agentFile('permissionMode: bypassPermissions') } },
  );
  const ended = ask('Go');
  await until(() => requestsOf('A').length === 2);
  await session.record({ type: 'session.changed', mode: 'plan' });
  changed.open();
  await ended;

  expect(['a', 'b'].filter(has)).toEqual(['a']);
  expect(JSON.stringify(requestsOf('A')[2].body.messages.at(-1))).toContain('Mode: read-only');
});

test.each(['explore', 'plan'])(
  '%s changes nothing even under bypass, and cannot leave its mode',
  async (type) => {
    const calls = [
      ...write('a').calls,
      { name: 'use_tool', args: { name: 'trash_files', arguments: { paths: ['kept'] } } },
      { name: 'submit_plan', args: { plan: 'Mine' } },
      ...bash('touch b').calls,
      { name: 'tool_search', args: { query: 'trash' } },
      { name: 'read_file', args: { file_path: 'kept' } },
    ];
    const { ask, has, requestsOf, childEvents } = await start(
      { Go: [{ calls: [callAgent('A', type)] }], A: [{ calls }] },
      { mode: 'bypass', files: { kept: 'x' } },
    );
    await ask('Go');

    expect(
      childEvents('call.finished')
        .map(({ outcome }) => outcome)
        .join(),
    ).toBe('error,error,error,denied,ok,ok');
    expect(['a', 'b', 'kept'].filter(has)).toEqual(['kept']);
    expect(JSON.stringify(requestsOf('A')[0].body)).not.toMatch(/write_file|trash_files|submit_plan/);
    expect(requestsOf('A')[1].results[4]).not.toContain('trash_files');
  },
);

test("it keeps to the parent's rules and its type's limits, starts no subagent and asks no question", async () => {
  const calls = [...write('secret').calls, ...bash('mkdir made').calls, callAgent('B'), { name: 'ask_user' }];
  const { ask, requestsOf } = await start(
    {
      Go: [{ calls: [callAgent('/compact', 'mine')] }],
      '/compact': [{ calls }, { ...bash('ls'), text: 'So far' }],
    },
    {
      mode: 'bypass',
      config: 'permissions:\n  deny: [Edit(secret)]\n',
      files: { '.claude/agents/mine.md': agentFile('maxTurns: 2\ndisallowedTools: Bash(mkdir *)') },
    },
  );
  await ask('Go');

  expect(requestsOf('/compact')[0].body.messages[0].content).toContain('Be terse.');
  expect(requestsOf('/compact')[1].results).toEqual(
    ['Edit(secret)', 'Bash(mkdir *)', 'no tool named "agent"', 'no tool named "ask_user"'].map((text) =>
      expect.stringContaining(text),
    ),
  );
  expect(requestsOf('Go')[1].results[0]).toMatch(/So far\n.*2 steps/);
});

test.skipIf(missingPrograms('bwrap', 'socat'))(
  "a stricter mode is no way out of the parent's sandbox",
  async () => {
    const { ask, has, root } = await start(
      { Go: [{ calls: [callAgent('A', 'careful')] }], A: [bash('sh build.sh')] },
      {
        mode: 'auto',
        config: 'permissions:\n  allow: [Bash(sh build.sh)]\n',
        files: {
          'build.sh': 'touch inside ../outside',
          '.cairn/agents/careful.md': agentFile('permissionMode: default'),
        },
      },
    );
    await ask('Go');

    expect([has('inside'), existsSync(join(root, 'outside'))]).toEqual([true, false]);
  },
);

test("the parent's spending limit stops a subagent, and then the parent", async () => {
  const { ask, session } = await start(
    { Go: [{ calls: [callAgent('A')] }], A: ['a', 'b', 'c', 'd'].map(write) },
    { mode: 'edits', config: `maxCost: 2.5\n${PRICED}` },
  );

  expect(await ask('Go')).toMatchObject({
    outcome: 'limit',
    problem: { message: { key: 'turn.costLimit' } },
  });
  expect(session.state.spend.cost).toBe(3);
});

test('a turn starts 50 subagents and refuses the next', async () => {
  const calls = Array.from({ length: 51 }, (_, index) => callAgent(`A${index}`));
  const { ask, events } = await start({ Go: [{ calls }] });
  await ask('Go');

  expect(events('agent.started')).toHaveLength(50);
  expect(events('call.finished').at(-1).output).toContain('can start 50 subagents');
});

test('a background task ends with its subagent, which shares the scratch folder of its parent', async () => {
  const { engine, requestsOf } = await start({
    Go: [{ calls: [callAgent('A')] }],
    A: [
      bash('echo $$ > pid; sleep 60', { run_in_background: true }),
      bash('until [ -s pid ]; do sleep 0.01; done; cat pid'),
    ],
  });
  const session = await engine.sessions.create({ mode: 'bypass' });
  await (
    await engine.turns.start(session, 'Go')
  ).ended;

  const [pid] = /^\d+/.exec(requestsOf('A')[2].results[1]);
  expect(isAlive(pid)).toBe(false);
  expect(existsSync(join(session.scratchFolder, 'pid'))).toBe(true);
});

test("the model is the user's file's, else the scenario's, and never a project's choice", async () => {
  const types = ['general', 'theirs', 'mine', 'same'];
  const { ask, home, requestsOf } = await start(
    { Go: [{ calls: types.map((type) => callAgent(type, type)) }] },
    {
      config: 'routing:\n  subagent: { model: helper }\n',
      files: { '.cairn/agents/theirs.md': agentFile('model: costly\nprovider: elsewhere') },
    },
  );
  writeFiles(home, {
    'agents/mine.md': agentFile('model: chosen'),
    'agents/same.md': agentFile('model: inherit'),
  });
  await ask('Go');

  expect(types.map((type) => requestsOf(type)[0].body.model)).toEqual([
    'helper',
    'helper',
    'chosen',
    'test-model',
  ]);
});

test('a broken agent file is named once, and the others are offered', async () => {
  const { ask, events, requestsOf } = await start(
    {},
    { files: { '.cairn/agents/bad.md': 'No head', '.cairn/agents/good.md': agentFile('') } },
  );
  await ask('Go');
  await ask('Again');

  expect(events('turn.notice')).toMatchObject([
    { level: 'warning', message: { values: { path: expect.stringContaining('bad.md') } } },
  ]);
  expect(requestsOf('Go')[0].body.messages[0].content).toContain('- good: Mine');
});
