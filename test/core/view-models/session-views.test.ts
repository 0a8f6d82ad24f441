import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  eventually,
  latch,
  openWindow,
  refusalOf,
  startEngine,
  until,
  type Options,
} from '../../support/engine';

const SUM = { calls: [{ name: 'calculator', args: { expression: '6*7' } }] };
const EDIT = { name: 'edit_file', args: { file_path: 'a.txt', old_string: 'old', new_string: 'new' } };

async function withWindow(options: Options = {}) {
  const context = await startEngine({
    files: { 'a.txt': 'old\n' },
    host: { approve: async () => ({ decision: 'defer' }) },
    ...options,
  });
  return { ...context, ...(await openWindow(context.engine)), id: context.session.id };
}

test('every panel follows a turn with approvals, and shows the same after a restart', async () => {
  const todos = [{ content: 'Fix', status: 'in_progress' }];
  const calls = [
    { name: 'todo_set', args: { todos } },
    EDIT,
    { name: 'bash', args: { command: 'touch hi' } },
  ];
  const { view, send, id, another } = await withWindow({
    replies: [{ reasoning: 'Hm.', text: 'On it.', calls }, { text: 'Done.' }],
  });
  const keys = {
    session: id,
    todos: id,
    chat: `${id}/0`,
    trajectory: `${id}/0`,
    step: `${id}/1`,
    sidebar: '9',
  };
  const panels: any = {};
  for (const [kind, key] of Object.entries(keys)) panels[kind] = await view(kind, key);
  const approvals = await view('approvals', id);

  await send('session.message', { id, text: 'Fix it' });
  for (const [tool, decision] of [
    ['edit_file', 'allow'],
    ['bash', 'deny'],
  ]) {
    await eventually(() => {
      expect(approvals().pending).toMatchObject([{ isDeferred: true, request: { card: { tool } } }]);
      expect(panels.sidebar().sessions[0].status).toBe('waiting');
      expect(panels.chat().items.find((item) => item.card?.tool === tool).status).toBe('waiting');
      expect(panels.todos()).toEqual({ todos });
    });
    await send('approval.answer', { id: approvals().pending[0].request.id, answer: { decision } });
  }
  await until(() => panels.session().status === 'idle');
  await send('session.rate', { id, step: 2, rating: 'up' });
  await eventually(() =>
    expect(panels.session()).toMatchObject({
      title: 'Fix it',
      ratings: { 2: 'up' },
      spend: { usage: { input: 200 } },
    }),
  );

  expect(approvals().pending).toEqual([]);
  expect(panels.chat().items).toMatchObject([
    { kind: 'user', text: 'Fix it' },
    { kind: 'reply', text: 'On it.', reasoning: 'Hm.', isAnswer: false },
    { kind: 'call', status: 'ok' },
    { kind: 'call', status: 'ok', card: { subject: 'a.txt' }, change: { added: 1, removed: 1 } },
    { kind: 'call', status: 'denied', reason: { key: 'reason.byUser' } },
    { kind: 'reply', text: 'Done.', isAnswer: true, isStreaming: false },
    { kind: 'card', turn: 1 },
  ]);
  expect(panels.trajectory().turns).toMatchObject([
    {
      text: 'Fix it',
      steps: [
        { status: 'ok', durationMs: expect.any(Number), calls: [{}, {}, { status: 'denied' }] },
        { calls: [] },
      ],
    },
  ]);
  expect(panels.step()).toMatchObject({
    input: ['Fix it'],
    calls: { call_1_2: { input: expect.stringContaining('"old"'), diff: { added: 1 } } },
  });

  const restarted = await openWindow(await another());
  for (const [kind, key] of Object.entries(keys))
    expect((await restarted.view(kind, key))()).toEqual(panels[kind]());
});

test('a streaming reply travels as appends, and a window that joins midway misses and repeats nothing', async () => {
  const hold = latch();
  const text = Array.from({ length: 150 }, (_, index) => `word${index}`).join(' ');
  const { view, send, id, received, engine } = await withWindow({
    replies: [{ text, frameDelayMs: 3, hold: hold.opened }],
  });
  const chats = [await view('chat', `${id}/0`)];
  await send('session.message', { id, text: 'Talk' });
  await until(() => chats[0]().items[1]?.text);

  const late = await openWindow(engine);
  for (let count = 0; count < 4; count++) chats.push(await late.view('chat', `${id}/0`));
  for (const chat of chats)
    await eventually(() => expect(chat().items[1]).toMatchObject({ text, isStreaming: true }));

  hold.open();
  await until(() => chats[0]().items[1].isAnswer);
  const patches = received
    .flatMap((message) => message.patches ?? [])
    .filter(({ path }) => path.at(-1) === 'text');
  expect(new Set(patches.map(({ op }) => op))).toEqual(new Set(['append']));
});

test.each(['max_tokens', 'pause_turn'])('the answer that Copy gives is whole after %s', async (finish) => {
  const { view, ask, id } = await withWindow({
    protocol: 'anthropic',
    replies: [{ text: 'First half [paused]', finish }, { text: ', second half.' }],
  });
  await ask('Talk');

  const chat = await view('chat', `${id}/0`);
  expect(chat().items).toMatchObject([
    { kind: 'user' },
    { kind: 'reply', text: 'First half [paused], second half.', isAnswer: true },
  ]);
});

test('a long session is split into pages that hold each item once, live or loaded later', async () => {
  const { view, ask, id, server } = await withWindow();
  const live = [await view('chat', `${id}/0`), await view('chat', `${id}/1`), await view('chat', `${id}/2`)];
  const frame = await view('session', id);

  for (const steps of [30, 62]) {
    const sums = Array.from({ length: steps }, (_, index) => ({
      calls: [{ name: 'calculator', args: { expression: `6*7 + 0*${index}` } }],
    }));
    server.play(...sums, { text: 'Done.' });
    await ask(`Take ${steps}`);
  }
  await eventually(() => expect(frame()).toMatchObject({ pageCount: 3, status: 'idle' }));

  const [items, steps] = [[], []];
  for (const page of [0, 1, 2]) {
    const loaded = (await view('chat', `${id}/${page}`))();
    await eventually(() => expect(live[page]()).toEqual(loaded));
    items.push(...loaded.items);
    steps.push(...(await view('trajectory', `${id}/${page}`))().turns.flatMap((turn) => turn.steps));
  }
  expect(items).toHaveLength(2 + 94 + 92 + 1); // A turn over several pages has a place for its card.
  expect(new Set(items.map((item) => item.id)).size).toBe(items.length);
  expect(steps.map((row) => row.step)).toEqual(Array.from({ length: 94 }, (_, index) => index + 1));

  expect((await view('step', `${id}/32`))().input).toEqual(['Take 62']);
  expect((await view('step', `${id}/92`))()).toMatchObject({
    input: ['42'],
    calls: { call_92_1: { output: '42' } },
  });
});

test('the sidebar and the chat show a session running, stopped, failed and paused', async () => {
  const { view, send, id, server } = await withWindow({
    config: 'maxSteps: 1',
    replies: [{ text: 'Half', fault: 'stall' }, { status: 401 }, SUM],
  });
  const [sidebar, chat, trajectory] = [
    await view('sidebar', '9'),
    await view('chat', `${id}/0`),
    await view('trajectory', `${id}/0`),
  ];
  const shows = (status: string) => eventually(() => expect(sidebar().sessions[0].status).toBe(status));

  await send('session.message', { id, text: 'Go' });
  await shows('running');
  await until(() => server.requests.length);
  await send('session.stop', { id });
  await shows('idle');
  await send('session.continue', { id });
  await shows('failed');
  await send('session.continue', { id });
  await shows('paused');

  await eventually(() => {
    expect(chat().items.flatMap((item) => item.outcome ?? [])).toEqual(['stopped', 'failed', 'limit']);
    expect(trajectory().turns.map((turn) => turn.steps[0].status)).toEqual(['stopped', 'error', 'ok']);
  });
});

test('a session is started, renamed, moved, deleted while it runs, and restored', async () => {
  const { view, send, project } = await withWindow({
    config: 'permissions: {mode: plan}',
    replies: () => ({ fault: 'stall' }),
  });
  const sidebar = await view('sidebar', '1');

  const id = await send('session.start', { text: 'New', workspace: `"${project}"` });
  const frame = await view('session', id);
  expect(frame()).toMatchObject({ mode: 'plan', workspace: project });

  await send('session.update', { id, title: ' Renamed ', workspace: '' });
  await eventually(() =>
    expect(sidebar()).toMatchObject({
      sessions: [{ title: 'Renamed', workspace: null }],
      hasMore: true,
      recentFolders: [project],
    }),
  );

  await send('session.delete', { id });
  await eventually(() => expect([frame().isDeleted, sidebar().hasMore]).toEqual([true, false]));
  await send('session.restore', { id });
  await eventually(() => expect(sidebar().sessions).toMatchObject([{ id, status: 'idle' }]));
});

test('a bad command is refused with a message and leaves nothing behind', async () => {
  const { send, view, id, home, project } = await withWindow();
  const refused = async (name, args) => (await refusalOf(send(name, args))).key;

  expect(await refused('session.start', { text: ' ' })).toBe('error.messageEmpty');
  expect(await refused('session.start', { text: 'Hi', workspace: join(project, 'absent') })).toBe(
    'error.folderMissing',
  );
  expect(await refused('session.start', { text: 'Hi', workspace: 'relative' })).toBe('error.folderRelative');
  expect(await refused('session.update', { id, mode: 'yolo' })).toBe('error.badInput');
  expect(await refused('session.message', { id: '../x', text: 'Hi' })).toBe('error.sessionMissing');
  expect((await view('chat', 'absent/0'))().failure.message.key).toBe('error.sessionMissing');
  expect(readdirSync(join(home, 'sessions'))).toEqual([id]);
});

test('a rule that misses the call leaves it pending, and a project grant is listed and can be revoked', async () => {
  const { view, send, id, calls, project } = await withWindow();
  const [approvals, settings] = [await view('approvals', id), await view('settings')];
  const results = calls(EDIT);
  const { request } = await until(() => approvals().pending[0]);
  const allow = (rule: string) =>
    send('approval.answer', {
      id: request.id,
      answer: { decision: 'allow', remember: { scope: 'project', rules: [rule] } },
    });

  expect((await refusalOf(allow('Edit(*.md)'))).key).toBe('error.ruleMismatch');
  await allow('Edit(*.txt)');
  expect(await results).toMatchObject([{ outcome: 'ok' }]);

  const grant = { folder: project, rule: 'Edit(*.txt)' };
  await eventually(() => expect(settings().grants).toEqual([grant]));
  await send('grant.revoke', grant);
  await eventually(() => expect(settings().grants).toEqual([]));
});
