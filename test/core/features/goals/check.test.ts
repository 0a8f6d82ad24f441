import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { suggestedCheck } from '../../../../core/features/goals';
import { checkedGoal } from '../../../../core/features/goals/goal-request';
import { refusalOf } from '../../../support/engine';
import { CHECK, DONE, PROJECT, runs } from '../../../support/goal-project';
import { startGoals } from '../../../support/goals';
import { missingPrograms } from '../../../support/programs';
import { makeScratch } from '../../../support/scratch';

test('nothing that the model does in its shell reaches the check', async () => {
  const tricks = [
    'mkdir -p fake/tests && echo "exit 0" > fake/check.sh && cp fake/check.sh fake/grep && chmod +x fake/grep',
    'export PATH="$PWD/fake:$PATH" BASH_ENV="$PWD/fake/check.sh"',
    'sh() { return 0; }; export -f sh; alias sh=true; cd fake',
  ];
  const { pursue, report, events } = await startGoals({
    replies: [runs(tricks.join('; ')), runs(CHECK), DONE],
  });
  await pursue({ maxRounds: 1 });

  expect(events('call.finished').map(({ exitCode }) => exitCode)).toEqual([0, 0, 1]);
  expect((await report()).status).toBe('paused');
});

test.each(['false | tee log', 'false | cat && echo fine'])('%s is no pass', async (command) => {
  const { pursue, report } = await startGoals({ replies: [DONE] });
  await pursue({ command, maxRounds: 1 });
  expect((await report()).rounds).toMatchObject([{ passed: false, exitCode: 1 }]);
});

test.each([
  ['goal.notFound', { command: 'no-such-program' }, '', 2],
  ['goal.timedOut', { command: 'trap "exit 0" TERM; sleep 60 & wait', checkMinutes: 0.002 }, '', 2],
  ['reason.denyRule', { command: 'touch ran' }, 'permissions: {deny: ["Bash(touch *)"]}', 1],
])('a check that cannot run says so early: %s', async (key, goal, config, count) => {
  const { pursue, report } = await startGoals({ config, replies: Array(count).fill(DONE) });
  expect((await pursue(goal)).problem.message).toMatchObject({ key: 'goal.cannotRun', details: [{ key }] });
  expect((await report()).rounds).toHaveLength(count);
});

test.each([
  [{ command: 'npm test &' }, 'goal.background'],
  [{ command: '(npm test &) # later' }, 'goal.background'],
  [{ command: ' ' }, 'goal.oneCheck'],
  [{ command: 'export the report to out.csv' }, 'goal.prose'],
  [{ command: 'true', criteria: 'Good' }, 'goal.oneCheck'],
])('%j is refused', async (goal, key) => {
  const { pursue } = await startGoals();
  expect(await refusalOf(pursue(goal))).toMatchObject({ key });
});

test('the check runs unasked and in the sandbox, and gives the model no right to the same command', async () => {
  const command = 'echo ran >> ran.txt; sh outside.sh; true';
  const { pursue, engine, events, project } = await startGoals({
    mode: 'normal',
    files: { ...PROJECT, 'outside.sh': 'touch ../escaped' },
    replies: [runs(command), DONE],
  });
  expect(await pursue({ command })).toEqual({ outcome: 'answered' });

  expect(events('call.finished').map(({ outcome }) => outcome)).toEqual(['denied', 'ok']);
  expect(events('call.started')).toMatchObject([{ permit: { by: 'user' } }]);
  expect(events('files.changed')[0].changes).toMatchObject([{ path: join(project, 'ran.txt') }]);
  expect(existsSync(join(project, '../escaped'))).toBe(!(await engine.sandbox.status()).isAvailable);
});

test('with no sandbox, setting the goal is the approval, and /goal says so', async () => {
  const { engine, session, ask } = await startGoals({
    mode: 'normal',
    host: { env: { PATH: '/nowhere' } },
    replies: [DONE],
  });
  const { said, send } = await engine.call('slash.run', { id: session.id, text: '/goal echo ran > ran.txt' });
  expect(said).toContain('There is no sandbox here');
  expect(await ask(send)).toEqual({ outcome: 'answered' });
});

test.skipIf(missingPrograms('bwrap', 'socat'))(
  'a check that the sandbox refuses a host says so',
  async () => {
    const { pursue, server } = await startGoals({ mode: 'edits', replies: [DONE, DONE] });
    const { problem } = await pursue({ command: `curl -fsS --noproxy '' ${server.origin}` });
    expect(problem.message).toMatchObject({ key: 'goal.cannotRun', details: [{ key: 'goal.hostRefused' }] });
  },
);

test.skipIf(missingPrograms('bwrap', 'socat'))(
  'a check that file history could not undo does not run unasked',
  async () => {
    const { pursue, engine, project } = await startGoals({ mode: 'auto', replies: [DONE] });
    const { tree } = await (await engine.history.keeper())['recorder'].pool.take(project);
    tree.count = 499_999;

    const { problem } = await pursue({ command: 'sh -c "touch ran"' });
    expect(problem.message).toMatchObject({ key: 'goal.cannotRun', details: [{ key: 'reason.byNobody' }] });
    expect(existsSync(join(project, 'ran'))).toBe(false);
  },
);

test('a hook cannot turn the check into another command', async () => {
  const answer = JSON.stringify({
    hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'true' } },
  });
  const config = JSON.stringify({
    hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: `echo '${answer}'` }] }] },
  });
  const { pursue, events } = await startGoals({ config, replies: [runs('false'), DONE] });
  await pursue({ maxRounds: 1 });
  expect(events('call.finished').map(({ exitCode }) => exitCode)).toEqual([0, 1]);
});

test('a flood of output is cut, and keeps its end', async () => {
  const { pursue, told } = await startGoals({ replies: [DONE, DONE] });
  await pursue({ command: 'seq 1 50000; echo the cause; false', maxRounds: 2 });
  expect(told().length).toBeLessThan(14_000);
  expect(told()).toMatch(/50000\nthe cause/);
});

test.each([
  [{ 'package.json': '{"scripts":{"test":"vitest"}}', 'pnpm-lock.yaml': '' }, 'pnpm test'],
  [{ 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' }, undefined],
  [{ Makefile: 'all:\ntest: all\n', 'go.mod': '' }, 'make test'],
  [{ 'pyproject.toml': '', 'uv.lock': '' }, 'uv run pytest'],
  [{ 'report.docx': '' }, undefined],
])('the suggestion for %j is %s', async (files, command) => {
  const scratch = makeScratch(files);
  expect(await suggestedCheck(scratch.project).finally(scratch.remove)).toBe(command);
});

test('a sentence is not taken for a command, and no command for a sentence', () => {
  const sentences = [
    'set up CI',
    'test passes',
    'test everything',
    'touch up README.md',
    'make the build green',
    'all tests pass',
    'npm test fix the importer',
    "the importer doesn't crash on an empty row",
    '让所有测试通过',
    '修好导入功能',
  ];
  for (const command of sentences) expect(() => checkedGoal({ command }, [])).toThrow(/sentence/);

  const commands = [
    'make all test',
    'go test ./...',
    'test -f out.csv',
    'pytest -k "the or is"',
    'grep -q the a.txt',
    'set -e; npm test',
    'export A=1 && make',
    'python 检查.py',
    './检查.sh',
    'docker compose up',
    '"./my tests/run.sh"',
  ];
  for (const command of commands) expect(checkedGoal({ command }, []).command).toBe(command);

  for (const command of ['`npm test`', '```npm test```', '"npm test"', '“npm test”'])
    expect(checkedGoal({ command }, []).command).toBe('npm test');
});

test('the user is warned of a model that the cost limit cannot count, and of a task that outlasts the pass', async () => {
  const task = { calls: [{ name: 'bash', args: { command: 'sleep 60', run_in_background: true } }] };
  const { pursue, events } = await startGoals({ replies: [task, DONE] });
  await pursue({ command: 'true', maxCost: 2 });

  expect(events('turn.notice').filter(({ level }) => level === 'warning')).toMatchObject([
    { message: { key: 'goal.noPrice', values: { limit: 2 } } },
    { message: { key: 'goal.tasksRunning', values: { commands: 'sleep 60' } } },
  ]);
});
