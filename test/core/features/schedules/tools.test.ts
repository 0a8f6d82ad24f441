import { expect, test } from 'vitest';
import { translate } from '../../../../resources/translations';
import { eventually, startEngine, type Options } from '../../../support/engine';
import { fakeClock } from '../../../support/fake-clock';

const DAILY = { prompt: 'Check the build', cron: '0 9 * * *', timeZone: 'UTC' };

async function setUp(options: Options) {
  const asked = [];
  const user = { decision: 'allow' as 'allow' | 'deny' };
  const approve = async (request) => (asked.push(request), { ...user });
  const setup = await startEngine({ ...options, host: { approve, clock: fakeClock('2030-01-01T08:00Z') } });
  return { ...setup, asked, user, list: () => setup.engine.call('schedule.list', {}) };
}

test('the agent schedules only with approval of the prompt, time and mode, whatever the rules allow', async () => {
  const config = 'permissions:\n  allow: [schedule_create]\n';
  const { call, asked, user, list, project, server } = await setUp({ mode: 'edits', config });

  user.decision = 'deny';
  expect((await call('schedule_create', DAILY)).outcome).toBe('denied');
  expect(await list()).toEqual([]);
  expect(JSON.stringify(server.requests[0].body.tools)).not.toContain('"name":"schedule_create"');

  user.decision = 'allow';
  expect((await call('schedule_create', { ...DAILY, folder: '/' })).output).toContain('folder is unknown');
  expect((await call('schedule_create', DAILY)).output).toContain('Neither is now');
  expect(await list()).toMatchObject([{ folder: project, mode: 'edits' }]);
  expect(asked[1]).toMatchObject({ detail: 'Check the build', rules: [] });
  expect(asked[1].summary.map((line) => translate('en', line))).toEqual([
    'Repeats by “0 9 * * *” (UTC)',
    'Next: 2030-01-01 09:00, 2030-01-02 09:00, 2030-01-03 09:00',
    'Mode: edits',
  ]);
});

test('a looser mode, a bad time and a plan-mode session are refused without a question', async () => {
  const { call, asked, list, session } = await setUp({ mode: 'edits' });

  expect((await call('schedule_create', { ...DAILY, mode: 'auto' })).output).toContain('more rights');
  expect((await call('schedule_create', { ...DAILY, cron: '0 0 30 2 *' })).output).toContain('never run');
  await session.record({ type: 'session.changed', mode: 'plan' });
  expect((await call('schedule_create', DAILY)).outcome).toBe('denied');
  expect([asked, await list()]).toEqual([[], []]);
});

test("a run has none of its maker's grants, and even in bypass mode cannot multiply itself unasked", async () => {
  const { engine, call, asked, user, list, session, server } = await setUp({ mode: 'bypass' });
  await session.record({ type: 'grants.set', grants: ['Bash(touch *)'] });
  await call('schedule_create', DAILY);

  user.decision = 'deny';
  server.play({ calls: [{ name: 'schedule_create', args: DAILY }] }, { text: 'Denied.' });
  const run = await engine.call('schedule.run', { id: (await list())[0].id });

  await eventually(async () => expect(await list()).toMatchObject([{ history: [{ status: 'finished' }] }]));
  expect(asked.map(({ sessionId }) => sessionId)).toEqual([session.id, run]);
  expect((await engine.sessions.get(run)).state.grants).toEqual([]);
});

test("the agent lists and removes its own folder's schedules only, and /schedules shows all", async () => {
  const { engine, call, asked, list, project } = await setUp({});
  const own = await engine.call('schedule.create', { ...DAILY, folder: project });
  const other = await engine.call('schedule.create', { ...DAILY, prompt: 'Private' });

  const { report } = await engine.call('slash.run', { text: '/schedules', folder: project, language: 'en' });
  expect(report.sections[0].rows.map(({ value }) => value)).toEqual(['Check the build', 'Private']);

  expect(JSON.parse((await call('schedule_list', {})).output).id).toBe(own.id);
  expect((await call('schedule_remove', { id: other.id })).output).toContain('has no schedule');
  await call('schedule_remove', { id: own.id });
  expect(asked.map(({ detail }) => detail)).toEqual(['Check the build']);
  expect(await list()).toMatchObject([{ id: other.id }]);
});
