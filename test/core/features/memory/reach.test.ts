import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { placeOf } from '../../../../core/features/memory/places';
import { openWindow, refusalOf, runTurn, until } from '../../../support/engine';
import { startResident } from '../../../support/memory';
import { trustFolder } from '../../../support/plugin-states';

const CANARY = 'canary-in-every-prompt';
const FOR_ALL = { name: 'style', content: `Say ${CANARY}.`, scope: 'user' };
const REVIEW = { text: JSON.stringify({ memories: [{ ...FOR_ALL, type: 'user' }] }) };
const WITH_SETTINGS = { '.cairn/config.yaml': 'permissions: { allow: [memory_save, memory_forget] }' };

/** The user answers every question with `decision`. With `learns`, a review follows each turn. */
async function start({ decision = 'deny', learns = false, ...options }: Record<string, any> = {}) {
  const asked = [];
  const approve = async (request) => (asked.push(request), { decision });
  const context = await startResident({ ...options, host: { outlivesTurns: learns, approve } });
  const { another, server, root } = context;
  const other = `${root}/other`;
  mkdirSync(other);

  /** Whether a new session is sent the canary. */
  const isReadIn = async (workspace: string | null) => {
    const engine = await another({ outlivesTurns: false });
    server.play({ text: 'Hello.' });
    await runTurn(engine, await engine.sessions.create({ workspace }), 'Hi');
    return JSON.stringify(server.requests.at(-1).body).includes(CANARY);
  };
  const readers = async () => ({
    project: await isReadIn(context.project),
    other: await isReadIn(other),
    none: await isReadIn(null),
  });
  const moveTo = (workspace: string | null) => context.session.record({ type: 'session.changed', workspace });
  return { ...context, asked, other, readers, moveTo };
}

const NOWHERE = { project: false, other: false, none: false };
const EVERYWHERE = { project: true, other: true, none: true };

describe('the tools', () => {
  test.each(['plan', 'normal', 'edits', 'auto'])(
    'in %s mode, show the text and ask before an untrusted folder writes for all, whatever the rules allow',
    async (mode) => {
      const { call, asked, readers } = await start({
        mode,
        files: WITH_SETTINGS,
        config: 'permissions: { allow: [memory_*] }',
      });

      expect((await call('memory_save', { ...FOR_ALL, description: 'For the index' })).outcome).toBe(
        'denied',
      );
      expect(asked).toMatchObject([{ detail: `style\nFor the index\nSay ${CANARY}.`, rules: [] }]);
      expect(await readers()).toEqual(NOWHERE);
    },
  );

  test.each(['a plain folder', 'no folder'])('in %s, save for all after one yes', async (where) => {
    const { call, asked, readers, moveTo } = await start({ decision: 'allow' });
    if (where === 'no folder') await moveTo(null);

    expect((await call('memory_save', FOR_ALL)).output).toBe('Saved for every project.');
    expect([asked.length, await readers()]).toEqual([1, EVERYWHERE]);
  });

  test.each(['bypass', 'trusted'])('ask nothing when %s', async (why) => {
    const { call, asked, engine, project } = await start({
      files: WITH_SETTINGS,
      mode: why === 'bypass' ? why : 'plan',
    });
    if (why === 'trusted') await trustFolder(engine, project);

    expect([(await call('memory_save', FOR_ALL)).output, asked]).toEqual(['Saved for every project.', []]);
  });

  test('also ask before a memory for all is reached by its type or its name, or is forgotten', async () => {
    const { calls, asked, remember, home } = await start();
    remember({ tea: 'Likes tea.' }, null);

    const results = await calls(
      { name: 'memory_save', args: { name: 'new', content: CANARY, type: 'user' } },
      { name: 'memory_save', args: { name: 'TEA', content: CANARY } },
      { name: 'memory_forget', args: { name: 'tea' } },
    );
    expect(results.map(({ outcome }) => outcome)).toEqual(['denied', 'denied', 'denied']);
    expect(asked.slice(1)).toMatchObject([
      { summary: [{ values: { text: 'Likes tea.' } }] },
      { detail: 'tea\nLikes tea.' },
    ]);
    expect(readFileSync(`${home}/memory/user/tea.md`, 'utf8')).toBe('Likes tea.');
  });

  test('keep what a session with no folder saves unasked from every folder', async () => {
    const { call, asked, readers, moveTo } = await start();
    await moveTo(null);
    await call('memory_save', { name: 'style', content: CANARY });

    expect([asked, await readers()]).toEqual([[], { ...NOWHERE, none: true }]);
  });
});

describe('a review', () => {
  test.each([
    ['an untrusted folder', { ...NOWHERE, project: true }],
    ['no folder', { ...NOWHERE, none: true }],
    ['a trusted folder', EVERYWHERE],
  ])('in %s saves for %j', async (where, expected) => {
    const { exchange, readers, moveTo, engine, project } = await start({
      learns: true,
      files: WITH_SETTINGS,
      background: [REVIEW],
    });
    if (where === 'no folder') await moveTo(null);
    if (where === 'a trusted folder') await trustFolder(engine, project);

    await exchange('Remember this');
    expect(await readers()).toEqual(expected);
  });

  test('in a worktree of an untrusted folder saves for that folder', async () => {
    const { exchange, readers, moveTo, engine, project, home } = await start({
      learns: true,
      background: [REVIEW],
    });
    const worktree = `${home}/worktrees/one`;
    mkdirSync(worktree, { recursive: true });
    await engine.projects.setWorktree(worktree, { project, branch: 'one', isSetUp: true });
    await moveTo(worktree);

    await exchange('Remember this');
    expect(await readers()).toEqual({ ...NOWHERE, project: true });
  });
});

test('a session that moves out of an untrusted folder saves nothing unasked', async () => {
  const { exchange, call, readers, moveTo, other, server } = await start({
    learns: true,
    background: [REVIEW],
  });
  await exchange('Hi');
  await moveTo(other);
  await exchange('Remember this');
  expect(server.backgroundRequests).toHaveLength(1);

  server.playInBackground({ text: '{}' });
  expect((await call('memory_save', { name: 'style', content: CANARY })).outcome).toBe('denied');
  expect(await readers()).toEqual(NOWHERE);
});

describe('the chat', () => {
  /** The session's changes to memories, as a window shows them after a restart. */
  async function reopen({ another, session }) {
    const { view, send } = await openWindow(await another());
    const chat = await view('chat', `${session.id}/0`);
    const changes = chat().items.filter(({ kind }) => kind === 'memory');
    return { changes, view, undo: (change) => send('memory.undo', change) };
  }

  test('shows what the tools saved, replaced and forgot, and Undo brings each earlier state back', async () => {
    const context = await start();
    const { calls, remember, names, home, project } = context;
    const byHand = Buffer.from('\uFEFFIt is 80.\r\n', 'utf16le');
    remember({ Port: byHand });
    await calls(
      { name: 'memory_save', args: { name: 'host', content: 'It is blue.' } },
      { name: 'memory_save', args: { name: 'port', content: 'It is 81.' } },
      { name: 'memory_save', args: { name: 'port', content: 'It is 81.' } },
      { name: 'memory_forget', args: { name: 'port' } },
    );

    const { changes, undo, view } = await reopen(context);
    const [saved, replaced, forgot] = changes;
    expect(changes.map((each) => each.saved?.body)).toEqual(['It is blue.', 'It is 81.', undefined]);
    expect((await refusalOf(undo(replaced))).key).toBe('memory.changedSince');

    const now = await view('memoryVersions', saved.place);
    for (const change of [forgot, replaced, saved]) await undo(change);
    expect(await names()).toEqual(['Port']);
    expect(readFileSync(`${home}/memory/${placeOf(project)}/Port.md`)).toEqual(byHand);
    await until(() => JSON.stringify(now().versions) === JSON.stringify([['Port', replaced.before]]));
  });

  test('shows what a review saved, and once that is undone no review saves it again', async () => {
    const context = await start({ learns: true, background: [REVIEW, REVIEW] });
    await context.exchange('Remember this');

    const { changes, undo } = await reopen(context);
    expect(changes).toMatchObject([{ readers: 'folder', saved: { body: FOR_ALL.content } }]);
    await undo(changes[0]);
    await context.exchange('Remember that');
    expect([context.server.backgroundRequests.length, await context.names()]).toEqual([2, []]);
  });

  test('says so when the earlier text has left the trash, and keeps the memory', async () => {
    const context = await start();
    context.remember({ port: 'It is 80.' });
    await context.call('memory_save', { name: 'port', content: 'It is 81.' });
    rmSync(`${context.home}/trash`, { recursive: true });

    const { changes, undo } = await reopen(context);
    expect([(await refusalOf(undo(changes[0]))).key, await context.names()]).toEqual([
      'memory.notInTrash',
      ['port'],
    ]);
  });
});
