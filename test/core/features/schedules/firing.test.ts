import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Engine } from '../../../../core/engine';
import {
  eventually,
  latch,
  openWindow,
  refusalOf,
  startEngine,
  until,
  type Options,
} from '../../../support/engine';
import { fakeClock } from '../../../support/fake-clock';
import { writeFiles } from '../../../support/scratch';

const FIXTURE = readFileSync(join(import.meta.dirname, '../../../fixtures/v1/schedules.json'), 'utf8');

async function setUp({ host, ...options }: Options = {}) {
  const clock = fakeClock('2030-01-01T08:00Z');
  const setup = await startEngine({ ...options, host: { clock, runsAutomations: true, ...host } });
  const { engine, project, server } = setup;

  const add = async (draft: object = {}) => {
    const usual = { prompt: 'Look around', cron: '0 9 * * *', timeZone: 'UTC', folder: project };
    return (await engine.call('schedule.create', { ...usual, ...draft })).id;
  };
  const get = (id: string, from: Engine = engine) => from.call('schedule.get', { id });
  const expectRuns = (id: string, ...statuses: string[]) =>
    eventually(async () => expect((await get(id)).history.map(({ status }) => status)).toEqual(statuses));

  /** A host has no timer while it looks, so this also waits for every look to end. */
  const settled = (hosts = 1) => until(() => clock.waits().length === hosts);
  const passTo = async (time: string, hosts = 1) => {
    await settled(hosts);
    clock.passTo(time);
  };
  const answers = (count: number) => server.play(...Array.from({ length: count }, () => ({ text: 'Done.' })));
  return { ...setup, clock, add, get, expectRuns, settled, passTo, answers };
}

test('a schedule fires on time, each run in a new session with its folder, mode and model', async () => {
  const { engine, server, project, clock, add, get, expectRuns, passTo, settled, answers } = await setUp();
  const id = await add({ title: 'Morning', mode: 'plan', model: { model: 'other-model' } });
  answers(2);

  await passTo('2030-01-01T08:59:59Z');
  await settled();
  expect([clock.waits(), (await get(id)).history]).toEqual([[1000], []]);

  await passTo('2030-01-01T09:00Z');
  await expectRuns(id, 'finished');
  await passTo('2030-01-02T09:00Z');
  await expectRuns(id, 'finished', 'finished');

  const sessions = await Promise.all(
    (await get(id)).history.map(({ session }) => engine.sessions.get(session)),
  );
  expect(sessions.map(({ state }) => state)).toMatchObject([
    { title: 'Morning · 2030-01-02 09:00', workspace: project, mode: 'plan', turn: 1 },
    { title: 'Morning · 2030-01-01 09:00' },
  ]);
  expect(server.requests.map(({ body }) => body.model)).toEqual(['other-model', 'other-model']);
});

test('there is a timer only while something is planned, and a far run gets a short one', async () => {
  const { engine, clock, add, expectRuns, passTo, settled, answers } = await setUp();
  expect([await engine.hasPlans(), clock.waits()]).toEqual([false, []]);

  const id = await add({ cron: undefined, in: '40d' });
  await settled();
  expect([await engine.hasPlans(), clock.waits()]).toEqual([true, [60_000]]);

  answers(1);
  await passTo('2030-02-10T08:00Z');
  await expectRuns(id, 'finished');
  await eventually(async () => expect([await engine.hasPlans(), clock.waits()]).toEqual([false, []]));
});

test('runs that were missed in sleep, or with no host, happen once', async () => {
  const { engine, another, clock, add, get, expectRuns, settled, answers } = await setUp();
  const id = await add({ cron: '0 * * * *' });
  answers(2);

  await settled();
  clock.jumpTo('2030-01-04T12:30Z');
  engine.wake();
  await expectRuns(id, 'finished');
  expect((await get(id)).nextRuns[0]).toBe('2030-01-04T13:00:00.000Z');

  await engine.close();
  clock.jumpTo('2030-02-01T00:10Z');
  await another();
  await expectRuns(id, 'finished', 'finished');
  expect((await get(id)).nextRuns[0]).toBe('2030-02-01T01:00:00.000Z');
});

test('a clock that is set back repeats no run, and one that was years ahead leaves none stranded', async () => {
  const { engine, clock, add, get, expectRuns, passTo, settled, answers } = await setUp();
  const id = await add();
  const nextAfterJump = async (time: string, next: string) => {
    await settled();
    clock.jumpTo(time);
    engine.wake();
    await eventually(async () => expect((await get(id)).nextRuns[0]).toBe(`${next}T09:00:00.000Z`));
  };
  answers(2);

  await passTo('2030-01-01T09:00Z');
  await expectRuns(id, 'finished');
  await nextAfterJump('2030-01-01T08:50Z', '2030-01-02');
  await passTo('2030-01-01T09:00Z');

  await nextAfterJump('2035-01-01T10:00Z', '2035-01-02');
  await expectRuns(id, 'finished', 'finished');

  // The runs of the 1st and the 2nd have both happened.
  await nextAfterJump('2030-01-01T01:00Z', '2030-01-03');
  await expectRuns(id, 'finished', 'finished');
});

test('two hosts fire a run once, and skip the next while it is going', async () => {
  const { another, engine, server, add, expectRuns, passTo, settled } = await setUp();
  const second = await another();
  const id = await add({ cron: '* * * * *' });
  const { opened: hold, open } = latch();
  server.play({ text: 'Slowly.', hold });

  await passTo('2030-01-01T08:01Z', 2);
  await until(() => server.requests.length);
  await passTo('2030-01-01T08:02Z', 2);
  await expectRuns(id, 'skipped', 'running');
  for (const host of [engine, second])
    expect((await refusalOf(host.call('schedule.run', { id }))).key).toBe('schedule.stillRunning');

  open();
  await expectRuns(id, 'skipped', 'finished');
  await settled(2);
  expect(server.requests).toHaveLength(1);
});

test('a host with no key leaves the run and says why, and a host with one takes it', async () => {
  const config = 'providers:\n  vendor:\n    baseUrl: https://api.deepseek.com\n';
  const { another, env, home, server, add, get, expectRuns, passTo, answers } = await setUp({ config });
  const id = await add({ model: { provider: 'vendor', model: 'test-model' } });

  await passTo('2030-01-01T09:00Z');
  await eventually(async () =>
    expect(await get(id)).toMatchObject({ waitsFor: { key: 'model.noKey' }, history: [] }),
  );

  answers(1);
  const toStandIn: typeof fetch = (_, init) => fetch(`${server.origin}/v1/chat/completions`, init);
  await another({ env: { ...env, DEEPSEEK_API_KEY: env.CAIRN_API_KEY }, fetch: toStandIn });
  await expectRuns(id, 'finished');
  expect(readFileSync(join(home, 'schedules/schedules.json'), 'utf8')).not.toContain('waitsFor');
});

test('a workflow runs with its inputs, which are checked beforehand, and needs no model unless it has an agent', async () => {
  const note = `nodes:
  text: { type: input }
  write: { type: tool, tool: write_file, with: { file_path: note.txt }, from: { content: text.value } }
`;
  const files = { '.cairn/workflows/note.yaml': note };
  const { project, add, expectRuns, passTo } = await setUp({ files, host: { env: { CAIRN_MODEL: '' } } });
  const draft = { prompt: undefined, workflow: 'note', mode: 'edits' };

  expect((await refusalOf(add(draft))).key).toBe('workflow.needsInput');
  const id = await add({ ...draft, inputs: { text: 'On time' } });
  await passTo('2030-01-01T09:00Z');
  await expectRuns(id, 'finished');
  expect(readFileSync(join(project, 'note.txt'), 'utf8')).toBe('On time');
});

test('a command that could never run is refused as a prompt, and one that can is taken', async () => {
  const { add, get } = await setUp();

  expect((await refusalOf(add({ prompt: '/clear' }))).key).toBe('schedule.isAction');
  expect((await refusalOf(add({ prompt: '/reveiw' }))).key).toBe('slash.unknown');
  for (const prompt of ['/review', '/clear out the old logs'])
    expect((await get(await add({ prompt }))).action).toEqual({ prompt });
});

test('a run whose folder has gone is a failed line that is announced, and the schedule can still be paused', async () => {
  const { engine, project, add, get, expectRuns, passTo } = await setUp({ files: { 'sub/a.txt': '' } });
  const id = await add({ folder: join(project, 'sub') });
  rmSync(join(project, 'sub'), { recursive: true });
  const told = [];
  (await engine.schedules.open()).on('misfired', (_, name, { key }) => told.push([name, key]));

  await passTo('2030-01-01T09:00Z');
  await expectRuns(id, 'failed');
  expect((await get(id)).history[0].problem.key).toBe('error.folderMissing');
  await eventually(() => expect(told).toEqual([['Look around', 'error.folderMissing']]));
  expect(await engine.call('schedule.update', { id, isPaused: true })).toMatchObject({ nextRuns: [] });
});

test('a pause is not made up for, an edit keeps the rest, and a deletion can be undone', async () => {
  const { engine, clock, add, get, expectRuns, answers } = await setUp();
  const list = await (await openWindow(engine)).view('schedules');
  const id = await add({ mode: 'edits', model: { model: 'other-model' } });
  const update = (changes: object) => engine.call('schedule.update', { id, ...changes });

  await update({ isPaused: true });
  expect(await engine.hasPlans()).toBe(false);
  clock.passTo('2030-01-05T10:00Z');
  answers(1);
  await engine.call('schedule.run', { id });
  await expectRuns(id, 'finished');
  expect((await update({ isPaused: false })).nextRuns[0]).toBe('2030-01-06T09:00:00.000Z');

  expect((await refusalOf(update({ cron: 'often', prompt: 'Lost' }))).key).toBe('schedule.badCron');
  const edited = await update({ timeZone: 'Asia/Shanghai', model: null });
  expect(edited).toMatchObject({ name: 'Look around', mode: 'edits', model: null });
  expect(edited.nextRuns[0]).toBe('2030-01-06T01:00:00.000Z');

  await engine.call('schedule.delete', { id });
  await until(() => list().schedules.length === 0);
  await engine.call('schedule.restore', { id });
  expect(await get(id)).toEqual(edited);
  await until(() => list().schedules.length === 1);
});

test('a file of version 1 is read, and one that is damaged is reported and left as it is', async () => {
  const { engine, home, add } = await setUp({ host: { runsAutomations: false } });
  writeFiles(home, { 'schedules/schedules.json': '{"schedules": [' });
  const view = await (await openWindow(engine)).view('schedules');

  expect(view().problem.message.key).toBe('error.storeDamaged');
  expect((await refusalOf(add())).key).toBe('error.storeDamaged');
  expect(await engine.hasPlans()).toBe(false);

  writeFiles(home, { 'schedules/schedules.json': FIXTURE });
  await until(() => view().schedules.length);
  expect(view().schedules).toMatchObject([
    { name: 'Morning summary', waitsFor: { key: 'model.noKey' }, history: [{ status: 'failed' }] },
    { name: 'trim-videos', isPaused: true, action: { inputs: { seconds: 2 } } },
  ]);
});

test('schedules, prompts and history have limits, and a line broken by hand holds up no other', async () => {
  const { home, add, get, expectRuns, passTo, answers } = await setUp();
  const [sample] = JSON.parse(FIXTURE).schedules;
  const schedules = Array.from({ length: 100 }, (_, index) => ({
    ...sample,
    id: String(index).padStart(8, '0'),
    model: null,
    isPaused: index > 1,
    when: { cron: index === 0 ? 'broken' : '0 9 * * *', timeZone: 'UTC' },
    history: index === 1 ? Array.from({ length: 50 }, () => sample.history[0]) : [],
  }));
  writeFiles(home, { 'schedules/schedules.json': JSON.stringify({ schedules }) });

  expect((await refusalOf(add())).key).toBe('schedule.tooMany');
  expect((await refusalOf(add({ prompt: 'x'.repeat(20_001) }))).key).toBe('schedule.tooLong');
  expect((await refusalOf(add({ prompt: ' ' }))).key).toBe('schedule.oneAction');
  expect((await refusalOf(add({ model: { provider: 'typo', model: 'm' } }))).key).toBe(
    'model.unknownProvider',
  );

  answers(1);
  await passTo('2030-01-02T01:00Z');
  await expectRuns('00000001', 'finished', ...Array.from({ length: 49 }, () => 'failed'));
  expect((await get('00000000')).history).toMatchObject([{ problem: { key: 'schedule.badCron' } }]);
});
