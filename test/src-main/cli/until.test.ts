import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, setUpCli } from '../../support/cli';
import { CHECK, DONE, PROJECT, runs } from '../../support/goal-project';

test('--until exits with 3 when a limit comes first, and with 0 once the check passes', async () => {
  const { quickly, server } = await setUpCli({ files: PROJECT, replies: [DONE] });
  const unmet = await quickly(['run', '--until', CHECK, '--max-rounds', '1']);
  expect(unmet).toMatchObject({
    code: 3,
    stdout: '',
    stderr: expect.stringMatching(/expected 42[^]*not met after 1 round/),
  });

  server.play(runs('rm tests/answer.sh'), DONE);
  const met = await quickly(['run', '-y', '--continue']);
  expect(met).toMatchObject({ code: 0, stdout: `${DONE.text}\n` });
  expect(met.stderr).toMatch(/tests\/answer.sh: Deleted[^]*-grep -q 42/);
});

test('/goal starts a run, and flags that would do nothing are refused', async () => {
  const { quickly, server } = await setUpCli({ files: PROJECT, replies: [DONE] });
  const { stdout } = await quickly(['run', '--json', '/goal true\nSay hello']);
  expect(server.requests[0].body.messages.at(-1).content).toBe('Say hello');
  expect(jsonLines(stdout).at(-1)).toMatchObject({ exitCode: 0, goal: { command: 'true', status: 'met' } });

  for (const flags of [
    ['--max-rounds', '2'],
    ['--until', 'true &'],
    ['--until', 'all tests pass'],
    ['--until', 'true', '--criteria', 'Good'],
  ])
    expect((await quickly(['run', 'Go', ...flags])).code).toBe(2);
  expect((await quickly(['run', '--until', 'false', '/help'])).code).toBe(2);

  await quickly(['schedule', 'add', '--in', '1h', '--until', CHECK, '--max-rounds', '3', 'Fix it']);
  const [entry] = JSON.parse((await quickly(['schedule', 'list', '--json'])).stdout);
  expect(entry.goal).toEqual({ command: CHECK, maxRounds: 3 });
});

test('a goal goes on after kill -9, with its rounds and its record of the tests', async () => {
  const replies = [runs('echo "exit 2" > tests/answer.sh'), DONE, DONE, DONE];
  const { cairn, quickly } = await setUpCli({ files: PROJECT, replies });
  const killedAfter = (type: string) => ({
    env: {
      NODE_OPTIONS: `--require "${resolve('test/support/kill-at.cjs')}"`,
      KILL_AFTER: type,
      KILL_AT: '1',
    },
  });
  const goal = ['--until', CHECK, '--max-rounds', '2'];

  expect((await cairn(['run', '-y', 'Fix it', ...goal], killedAfter('goal.checked'))).code).toBeNull();
  expect((await cairn(['run', '-y', '--continue', ...goal], killedAfter('call.started'))).code).toBeNull();

  const { code, stdout } = await quickly(['run', '-y', '--continue', '--json']);
  expect(code).toBe(3);
  expect(jsonLines(stdout).at(-1)).toMatchObject({
    error: { code: 'goal.roundLimit' },
    goal: { rounds: [{ passed: false }, { passed: false }], testsChanged: true },
  });
});
