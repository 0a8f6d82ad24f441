import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { callBash, jsonLines, setUpCli, until } from '../../support/cli';
import { readEvents } from '../../support/engine';

const LONG_CALL = callBash('echo ran >>runs; sleep 60 & echo $! >pid; wait');

async function startLongCall(protocol = 'openai') {
  const cli = await setUpCli({ replies: [LONG_CALL, { text: 'Done.' }] });
  const env = cli.server.env(protocol);
  const running = cli.start(['run', '-y', '--json', 'go'], { env });

  await until(() => expect(cli.read('pid')).toMatch(/^\d+\n$/));
  const pid = cli.read('pid').trim();

  // An orphan that has died may wait a while to be reaped, as a zombie.
  const isChildAlive = () => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString());
  expect(isChildAlive()).toBe(true);
  return { ...cli, env, running, isChildAlive };
}

test.each(['openai', 'anthropic'])(
  'after kill -9 in a call, the session goes on over %s and the call is not repeated',
  async (protocol) => {
    const { running, isChildAlive, cairn, env, server, read, sessions, logPath } =
      await startLongCall(protocol);
    running.child.kill('SIGKILL');
    await running.ended;
    await until(() => expect(isChildAlive()).toBe(false));

    expect(await cairn(['run', '-y', '--continue'], { env })).toEqual({
      code: 0,
      stdout: 'Done.\n',
      stderr: '',
    });
    expect(server.requests[1].results).toEqual([expect.stringContaining('Outcome unknown')]);
    expect(read('runs')).toBe('ran\n');

    const events = readEvents(logPath((await sessions())[0].id));
    expect(events.filter(({ type }) => type === 'call.finished')).toMatchObject([{ outcome: 'unknown' }]);
  },
);

test.each(['SIGINT', 'SIGTERM'] as const)(
  '%s stops the call and its child, and gives a result and code 130',
  async (signal) => {
    const { running, isChildAlive } = await startLongCall();
    running.child.kill(signal);
    const { code, stdout } = await running.ended;

    expect(code).toBe(130);
    expect(jsonLines(stdout).slice(-2)).toMatchObject([
      { type: 'call_result', outcome: 'stopped' },
      { type: 'result', outcome: 'stopped', exitCode: 130 },
    ]);
    await until(() => expect(isChildAlive()).toBe(false));
  },
);

test('a session that another process is running is refused, and left as it is', async () => {
  const { cairn, isChildAlive } = await startLongCall();

  expect(await cairn(['run', '--continue', 'me too'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('another Cairn process'),
  });
  expect(isChildAlive()).toBe(true);
});
