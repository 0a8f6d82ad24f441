import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportOf } from '../../../../core/view-models/export-session';
import { cleared, models, startCompare, TASK } from '../../../support/compare';
import { eventually, latch, openWindow, refusalOf, until } from '../../../support/engine';
import { fakeClock } from '../../../support/fake-clock';
import { bash, task, write } from '../../../support/history';
import { processesIn } from '../../../support/processes';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';
import { callAgent } from '../../../support/subagents';

/** A reply of `DOLLAR` costs one dollar from `a` and two from `b`. `c` has no price. */
const PRICES = `models:
  a: { price: { input: 1, output: 0 } }
  b: { price: { input: 2, output: 0 } }
`;
const DOLLAR = { usage: { input: 1_000_000, output: 0 } };
const WINDOWS = PRICES.replaceAll('{ price', '{ contextWindow: 9000000, price');

const statuses = (board: any) => board.attempts.map(({ status }) => status);

test('in a plain chat, each model answers from the conversation so far, and the session goes on with one', async () => {
  const { engine, inSession, requestsOf } = await startCompare({ a: [], b: [] });
  const session = await engine.sessions.create({});
  const { id } = session;
  const { compare, keep, board, idle } = inSession(session);
  await engine.call('session.message', { id, text: 'Hello' }).then(idle);

  await compare({}, ['a', 'b', 'a']);
  const view = await board();
  expect(view()).toMatchObject({ status: 'open', hasFolder: false, canContinue: false });
  expect(view().attempts).toMatchObject(
    ['a', 'b', 'a'].map((model) => ({ model, status: 'answered', steps: 1, turn: 2, changes: { total: 0 } })),
  );
  expect(requestsOf('b')[0].text).toMatch(/Hello.*test-model is done.*Do the task/);
  expect((await engine.call('session.list', {})).map((each) => each.id)).toHaveLength(2);
  expect(await refusalOf(engine.call('session.message', { id, text: 'Next' }))).toMatchObject({
    key: 'compare.isOpen',
  });

  let exported = '';
  for await (const piece of exportOf(engine, session, 'markdown', 'en')) exported += piece;
  expect(exported).toMatch(/a is done[^]*b is done/);

  expect(await keep(1)).toMatchObject({ outcome: 'kept', fileCount: 0 });
  await engine.call('session.message', { id, text: 'Next' }).then(idle);
  const next = requestsOf('b').at(-1).text;
  expect(next).toMatch(/Hello.*Do the task.*b is done.*Next/);
  expect(next).not.toMatch(/a is done|copies|Continue from|Do the task.*Do the task/);
  expect(session.state.spend.requests).toBe(5);
  await eventually(() => expect(view().attempts.map(({ isKept }) => isKept)).toEqual([false, true, false]));

  const chat = await (await openWindow(engine)).view('chat', `${id}/0`);
  expect(
    chat()
      .items.map(({ kind }) => kind)
      .join(),
  ).toBe('user,reply,user,comparison,reply,user,reply');
});

test('a new session starts with a comparison, and every attempt gets its attachments', async () => {
  const read = ({ text }) => ({
    calls: [{ name: 'read_file', args: { file_path: /@(\S+notes\.txt)/.exec(text)[1] } }],
  });
  const { engine, requestsOf } = await startCompare({ a: [read], b: [read] });
  const files = [{ name: 'notes.txt', data: btoa('attached words') }];

  const id = await engine.call('session.start', { text: TASK, files, compare: { models: models('a', 'b') } });
  await until(() => !engine.turns.isRunning(id));
  for (const model of ['a', 'b']) expect(requestsOf(model)[1].results[0]).toContain('attached words');
});

test('a comparison that is stopped while it copies makes its copies again on Continue', async () => {
  const { begin, engine, session, idle, board, keep, tree, server } = await startCompare(
    { a: [], b: [] },
    { files: { 'a.txt': 'a' } },
  );
  const before = tree();
  session.log.subscribe(({ type }) => type === 'compare.started' && void engine.turns.stop(session));
  await begin().then(idle);
  const view = await board();
  expect([server.requests, statuses(view())]).toEqual([[], ['waiting', 'waiting']]);
  expect(await refusalOf(keep(0))).toMatchObject({ key: 'compare.notStarted' });

  await engine.call('session.continue', { id: session.id }).then(idle);
  expect(server.requests.map(({ text }) => text.includes(TASK))).toEqual([true, true]);
  expect(await keep(0)).toMatchObject({ fileCount: 0 });
  expect(tree()).toEqual(before);
  expect(await engine.call('session.message', { id: session.id, text: 'Next' })).toEqual({ turn: 4 });
  await idle();
  expect(server.requests[2].text).toMatch(/Do the task.*a is done.*Next/);
});

test("a slash command is filled in for the attempts, and a message that waited goes on with the kept one's reasoning left out", async () => {
  const held = latch();
  const { engine, session, idle, keep, requestsOf, home, server } = await startCompare(
    { a: [{ reasoning: 'Pondering', calls: [write('a.txt', 'a')], hold: held.opened }], b: [] },
    { protocol: 'anthropic' },
  );
  const { id } = session;
  writeFiles(home, { 'commands/fix.md': 'Please fix $ARGUMENTS' });
  await engine.call('session.message', { id, text: '/fix dates', compare: { models: models('a', 'b') } });
  await until(() => server.requests.length === 2);
  await engine.call('session.message', { id, text: 'And then this' });
  held.open();
  await idle();
  await idle();
  expect(requestsOf('b')[0].text).toContain('Please fix dates');

  await keep(0);
  await idle();
  expect(requestsOf('a')[1].text).toContain('"signature"');
  expect(requestsOf('a')[2].text).toMatch(/Please fix dates.*a\.txt.*And then this/);
  expect(requestsOf('a')[2].text).not.toContain('"signature"');
});

test('no other model steps in for one that fails, the rest go on, and Continue tries it again', async () => {
  const { compare, board, engine, session, idle, requestsOf } = await startCompare(
    { a: [{ status: 401 }], b: [] },
    { config: 'routing: { fallbacks: [spare] }' },
  );
  await compare();
  const view = await board();
  expect(statuses(view())).toEqual(['failed', 'answered']);
  expect(requestsOf('spare')).toEqual([]);

  await engine.call('session.continue', { id: session.id }).then(idle);
  await eventually(() => expect(statuses(view())).toEqual(['answered', 'answered']));
  expect(requestsOf('b')).toHaveLength(1);
});

test('Stop ends every attempt and its subagent, and a stopped attempt can be kept as it is', async () => {
  const held = { text: 'Working', hold: latch().opened };
  const { begin, board, engine, session, server, keep, read, ask } = await startCompare({
    a: [{ calls: [write('a.txt', 'a')] }, held],
    b: [{ calls: [callAgent('Help')] }, held],
    c: [held],
  });
  await begin();
  await until(() => server.requests.length === 5);
  await engine.call('session.stop', { id: session.id });
  expect(engine.turns.sessionIds).toEqual([]);

  const view = await board();
  expect(statuses(view())).toEqual(['stopped', 'stopped', 'stopped']);
  await eventually(() => expect(view().attempts[0].changes?.total).toBe(1));
  await keep(0);
  expect(read('a.txt')).toBe('a');
  expect(await ask()).toEqual({ outcome: 'answered' });
});

test('the attempts share the spending limit, and Continue allows as much again', async () => {
  const step = { ...DOLLAR, calls: [{ name: 'list_directory', args: {} }] };
  const together = latch();
  const { begin, board, engine, session, server, idle } = await startCompare(
    { a: [{ ...step, hold: together.opened }], b: [{ ...step, hold: together.opened }] },
    { config: `maxCost: 1\n${WINDOWS}` },
  );
  await begin();
  await until(() => server.requests.length === 2);
  together.open();
  await idle();

  const view = await board();
  expect(statuses(view())).toEqual(['limit', 'limit']);
  expect(view().attempts.map(({ spend }) => spend.cost)).toEqual([1, 2]);
  expect(session.state).toMatchObject({ spend: { cost: 3 }, ended: { outcome: 'limit' } });

  await engine.call('session.continue', { id: session.id }).then(idle);
  await eventually(() => expect(statuses(view())).toEqual(['answered', 'answered']));
});

test("edits need no question, a command asks in the user's session, and nothing lasting is offered", async () => {
  const save = { name: 'use_tool', args: { name: 'memory_save', arguments: { name: 'x', content: 'y' } } };
  const { begin, board, engine, session, idle, requestsOf, home } = await startCompare(
    { a: [{ calls: [write('a.txt', 'a')] }, { calls: [bash('node -e 1')] }], b: [{ calls: [save] }] },
    { mode: 'normal', host: { approve: async () => ({ decision: 'defer' }) } },
  );
  await begin();
  const [{ request }] = await until(
    () => engine.approvals.pending(session.id).length > 0 && engine.approvals.pending(session.id),
  );
  expect(request).toMatchObject({ subagent: '1. a' });
  const view = await board();
  await eventually(() => expect(statuses(view())).toEqual(['asking', 'answered']));

  await engine.call('approval.answer', { id: request.id, answer: { decision: 'allow' } }).then(idle);
  expect(requestsOf('b')[1].results[0]).toMatch(/no tool/i);
  expect(existsSync(join(home, 'memory'))).toBe(false);
});

test.skipIf(missingPrograms('bwrap', 'socat'))(
  "a script that a rule allows cannot write to the user's folder",
  async () => {
    const { compare, project, read, copyOf } = await startCompare(
      { a: [{ calls: [bash('sh build.sh')] }], b: [] },
      { mode: 'normal', config: 'permissions: {allow: ["Bash(sh build.sh)"]}', files: { 'out.txt': 'mine' } },
    );
    writeFileSync(join(project, 'build.sh'), `echo built > out.txt; echo built > ${project}/out.txt`);
    await compare();

    expect(readFileSync(join(await copyOf(0), 'out.txt'), 'utf8')).toBe('built\n');
    expect(read('out.txt')).toBe('mine');
  },
);

test('the scoreboard has each check, diff and changed test, and the stats add them up', async () => {
  const fix = { ...DOLLAR, calls: [write('answer.txt', 'right\n')] };
  const { compare, board, engine, session, attempt, project, keep } = await startCompare(
    {
      a: [fix, { ...DOLLAR, text: 'Done.' }],
      b: [{ ...DOLLAR, text: 'It passes.' }],
      c: [{ calls: [bash('echo true > test/check.sh')] }],
    },
    { config: WINDOWS, files: { 'test/check.sh': 'grep right answer.txt\n' } },
  );
  await compare({ check: 'sh test/check.sh' });

  const view = await board();
  expect(view().attempts).toMatchObject([
    {
      check: { isPassed: true },
      steps: 2,
      changes: { files: [{ name: 'answer.txt', kind: 'added' }], added: 1, changedTests: [] },
    },
    {
      check: { isPassed: false, exitCode: 2, output: expect.stringContaining('answer.txt') },
      changes: { total: 0 },
    },
    { check: { isPassed: true }, changes: { changedTests: ['test/check.sh'] } },
  ]);
  const path = join(project, 'test/check.sh');
  const { review } = await engine.call('compare.diff', { id: session.id, attempt: attempt(2), path });
  expect(review.diff.hunks[0].lines).toEqual(['-grep right answer.txt', '+true']);

  await keep(0);
  expect((await board())().attempts[2].changes.total).toBe(1);
  expect((await (await openWindow(engine)).view('compareStats'))()).toMatchObject({
    comparisons: 1,
    models: [
      { model: 'a', attempts: 1, passes: 1, picks: 1, costPerFinished: 2 },
      { model: 'b', checked: 1, passes: 0, picks: 0, finished: 0, costPerFinished: null },
      { model: 'c', checked: 1, passes: 0, finished: 0, costPerFinished: null },
    ],
  });
});

test("an attempt's files, changes and preview are those of its copy", async () => {
  const { compare, engine, attempt, copyOf, events } = await startCompare({
    a: [{ calls: [write('page.html', '<p>a')] }],
    b: [],
  });
  await compare();
  const { view } = await openWindow(engine);

  expect((await view('changes', `${attempt(0)}/0/0`))().files).toMatchObject([{ name: 'page.html' }]);
  const offers = await view('previewOffers', attempt(0));
  const folder = await copyOf(0);
  await eventually(() => expect(offers()).toMatchObject({ folder, written: 'page.html' }));
  expect(events('files.changed')).toEqual([]);
});

test('keeping none ends the tasks and clears the copies, and a terminal can do so with /keep', async () => {
  const { compare, engine, session, copyOf, ask, requestsOf } = await startCompare({
    a: [{ calls: [task('sleep 60')] }],
    b: [],
  });
  await compare();
  const copy = await copyOf(0);
  await until(() => processesIn(copy).length > 0);
  const slash = (text: string) => engine.call('slash.run', { id: session.id, text });
  expect((await slash('/keep')).report.sections[0].rows).toMatchObject([
    { name: '1. a' },
    { notes: ['b is done.'] },
  ]);
  expect(await refusalOf(slash('/keep 3'))).toMatchObject({ key: 'compare.noSuchAttempt' });

  await slash('/keep none');
  expect(processesIn(copy)).toEqual([]);
  await cleared(session.folder);
  await eventually(async () => expect(await engine.projects.all()).toEqual({}));
  await ask('Something else');
  expect(requestsOf('test-model')[0].text).toContain('discarded all work');
});

test('copies go to the trash and come back with their session, are counted, and expire', async () => {
  const { compare, engine, session, another, attempt, inSession, read } = await startCompare({
    a: [{ calls: [write('a.txt', 'a')] }],
    b: [],
  });
  const { id } = session;
  await compare();
  expect((await (await openWindow(engine)).view('storage'))().bytes.copies).toBeGreaterThan(0);
  const fork = await engine.sessions.get((await engine.call('session.fork', { id })).id);
  expect(fork.state.comparisons).toEqual([]);

  await engine.call('session.delete', { id });
  await engine.call('session.restore', { id });
  await engine.call('compare.keep', { id, attempt: attempt(0) });
  expect(read('a.txt')).toBe('a');

  await inSession(fork).compare();
  const later = await another({ clock: fakeClock(new Date(Date.now() + 31 * 86_400_000).toISOString()) });
  await later.surface();
  await cleared(fork.folder);
});

test('a rewound comparison comes back with an undo, and is cleared by the next message', async () => {
  const { compare, engine, session, ask, board } = await startCompare({ a: [], b: [] });
  const { id } = session;
  await compare();
  await engine.call('session.rewind', { id, turn: 1, what: 'both' });
  await engine.call('rewind.undo', { id });
  expect((await board())().status).toBe('open');

  await engine.call('session.rewind', { id, turn: 1, what: 'both' });
  expect(await ask('Something else')).toEqual({ outcome: 'answered' });
  await cleared(session.folder);
});

test('a comparison that cannot start refuses the message', async () => {
  const { begin, session } = await startCompare({ a: [], b: [] });

  for (const names of [['a'], ['a', 'a', 'a', 'a', 'a']])
    expect(await refusalOf(begin({}, names))).toMatchObject({ key: 'error.badInput' });
  await expect(begin({ models: [{ model: 'a' }, { provider: 'nobody', model: 'b' }] })).rejects.toThrow(
    'nobody',
  );
  expect(session.state.turn).toBe(0);
});
