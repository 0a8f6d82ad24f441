import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runUnattended } from '../../../../core/features/automation/unattended';
import { startDiscovery } from '../../../support/discovery';
import { proposal, write } from '../../../support/discovery-replies';
import { latch, startEngine, until, type Options } from '../../../support/engine';

/** As the desktop app is: it has no time limit of its own, and its user does not answer. */
const DESKTOP = { approve: async () => ({ decision: 'defer' as const }), outlivesTurns: true };

/** Gives a function that waits for a timer of so many minutes, and fires it. */
function watchTimers() {
  const spy = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => spy.mockRestore());

  return async (minutes: number) => {
    const call = await until(() => spy.mock.calls.findLast(([, ms]) => ms === minutes * 60_000));
    clearTimeout(spy.mock.results[spy.mock.calls.indexOf(call)].value);
    call[0]();
  };
}

async function runSchedule(options: Options, mode = 'normal' as Options['mode']) {
  const setup = await startEngine({ ...options, host: DESKTOP });
  const { engine, project: folder } = setup;
  const { id } = await engine.call('schedule.create', { prompt: 'Go', in: '1d', folder, mode });
  await engine.call('schedule.run', { id });

  const ended = () =>
    until(async () =>
      (await engine.call('schedule.get', { id })).history.find(({ status }) => status !== 'running'),
    );
  return { ...setup, ended };
}

test('what a scheduled run asks for is denied after 5 minutes, and its history says so', async () => {
  const pass = watchTimers();
  const { engine, server, project, ended } = await runSchedule({
    replies: [{ calls: [write('a', '')] }, { text: 'No.' }],
  });

  await until(() => engine.approvals.count);
  await pass(5);
  expect(await ended()).toMatchObject({ status: 'finished', denied: 1 });
  expect(server.requests.at(-1).results).toEqual([expect.stringMatching(/^Denied.*timed out/)]);
  expect(existsSync(join(project, 'a'))).toBe(false);
});

test('a scheduled run is stopped after 60 minutes, and its background tasks with it', async () => {
  const pass = watchTimers();
  const task = { name: 'bash', args: { command: 'echo up; sleep 600', run_in_background: true } };
  const replies = [{ calls: [task] }, { text: 'Slowly.', hold: latch().opened }];
  const { engine, server, ended } = await runSchedule({ replies }, 'bypass');

  await until(() => server.requests.length === 2);
  expect(engine.shells.taskCount).toBe(1);
  await pass(60);
  expect(await ended()).toMatchObject({ status: 'stopped', problem: { key: 'automation.outOfTime' } });
  expect(engine.shells.taskCount).toBe(0);
});

test('a discovery run that is out of time leaves nothing, and does not offer to go on', async () => {
  const pass = watchTimers();
  const { engine, folder, server, ended, leftovers } = await startDiscovery({
    replies: [proposal(), { text: 'Slowly.', hold: latch().opened }],
  });

  await engine.call('discovery.run', { folder });
  await until(() => server.requests.length === 2);
  await pass(60);
  expect(await ended()).toMatchObject({ status: 'stopped', problem: { key: 'discovery.outOfTime' } });
  expect(await leftovers()).toEqual([]);
});

test('time that runs out between two turns of a run stops the second', async () => {
  const pass = watchTimers();
  const { engine, session, server, ask } = await startEngine({
    replies: [{ text: 'Slowly.', hold: latch().opened }],
  });
  const gap = latch();
  const ended = runUnattended(engine.turns, session, async () => ({
    ended: gap.opened.then(() => ask('Go')),
  }));

  await pass(60);
  gap.open();
  await until(() => server.requests.length);
  await pass(1 / 60);
  expect(await ended).toMatchObject({ outcome: 'limit' });
});
