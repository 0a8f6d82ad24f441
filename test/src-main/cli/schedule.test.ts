import { expect, test } from 'vitest';
import { setUpCli } from '../../support/cli';
import { runInProcess } from '../../support/cli-in-process';
import { eventually, latch, startEngine, until } from '../../support/engine';

test('on the real clock, a daemon and another host fire what the command line adds exactly once', async () => {
  const { home, env, server, engine } = await startEngine({ host: { runsAutomations: true } });
  const { start, cairn } = await setUpCli();
  const daemon = start(['serve', '--port', '0'], { env: { ...env, CAIRN_HOME: home } });
  await until(() => daemon.seen.stdout);
  server.play({ text: 'Done.' });

  const added = await cairn(['schedule', 'add', '--in', '1s', '--mode', 'plan', 'Say', 'hello'], { env });
  expect(added).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^\w{8}\n$/),
    stderr: expect.stringMatching(/^Once, at [^\n]*\n$/),
  });

  await eventually(async () =>
    expect(await engine.call('schedule.get', { id: added.stdout.trim() })).toMatchObject({
      action: { prompt: 'Say hello' },
      mode: 'plan',
      nextRuns: [],
      history: [{ status: 'finished' }],
    }),
  );
  daemon.child.kill();
  await daemon.ended;
  expect(server.requests).toHaveLength(1);
});

test('a daemon that is killed in mid-run leaves neither a lock nor a repeat', async () => {
  const { env, server, engine, another } = await startEngine();
  const { start } = await setUpCli();
  const { id } = await engine.call('schedule.create', { prompt: 'Take your time', in: '0.2s' });
  const statuses = async () =>
    (await engine.call('schedule.get', { id })).history.map(({ status }) => status);
  server.play({ text: 'Slowly.', hold: latch().opened }, { text: 'Done.' });

  const daemon = start(['serve', '--port', '0'], { env });
  await until(() => server.requests.length);
  expect(await statuses()).toEqual(['running']);
  daemon.child.kill('SIGKILL');
  await daemon.ended;
  expect(await (await engine.schedules.open()).hasHost()).toBe(false);

  const next = await another({ runsAutomations: true });
  expect([await next.hasPlans(), await statuses()]).toEqual([false, ['interrupted']]);
  await next.call('schedule.run', { id });
  await eventually(async () => expect(await statuses()).toEqual(['finished', 'interrupted']));
});

test('schedules are added, listed, paused and removed, and a mistake is a usage error', async () => {
  const { project, env } = await startEngine();
  const schedule = (...args: string[]) => runInProcess(['schedule', ...args], project, env);
  const list = async () => JSON.parse((await schedule('list', '--json')).stdout);

  const added = await schedule('add', '--cron', '0 9 * * 1-5', '--tz', 'Asia/Tokyo', 'Sum up');
  const id = added.stdout.trim();
  expect(added.stderr).toMatch(/Monday through Friday \(Asia\/Tokyo\)\nNext: .* 09:00\n.*“cairn serve”/);
  expect((await schedule('list')).stdout).toContain(`${id}  Sum up`);

  await schedule('pause', id);
  expect(await list()).toMatchObject([{ id, folder: project, mode: 'normal', isPaused: true }]);
  expect((await schedule('resume', id)).stderr).toContain('Next:');
  await schedule('remove', id);

  for (const [said, ...args] of [
    ['There is no schedule', 'remove', id],
    ['exactly one of', 'add', 'Go'],
    ['already passed', 'add', '--at', '2020-01-01T09:00', 'Go'],
    ['either a prompt or a workflow', 'add', '--in', '1m'],
    ['nothing-such', 'add', '--in', '1m', '--workflow', 'nothing-such'],
    ['NAME=VALUE', 'add', '--in', '1m', '--workflow', 'a', '--input', 'b'],
  ])
    expect(await schedule(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(said) });
  expect(await list()).toEqual([]);
});
