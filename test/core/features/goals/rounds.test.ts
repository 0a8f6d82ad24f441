import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { goalReport, readGoals } from '../../../../core/features/goals';
import { emptyGoalLog, foldGoals } from '../../../../core/features/goals/goal-state';
import { latch, openWindow, refusalOf, runTurn, until } from '../../../support/engine';
import { CHECK, DONE, runs } from '../../../support/goal-project';
import { startGoals } from '../../../support/goals';
import { callAgent } from '../../../support/subagents';

const FIX = runs('echo 42 > answer.txt');
const keyOf = (end) => end.problem?.message.key;

test('a model that only claims success does not meet a goal', async () => {
  const { pursue, report, told } = await startGoals({ replies: [DONE, DONE, DONE] });
  // The timing differs each time, which is no difference.
  const end = await pursue({ command: `echo "took 0.$RANDOM s at $(date +%T)"; ${CHECK}` });

  expect([end.outcome, keyOf(end)]).toEqual(['limit', 'goal.noDifference']);
  expect(await report()).toMatchObject({
    status: 'paused',
    testsChanged: false,
    rounds: [{ passed: false, exitCode: 1 }, { isIdle: true }, { isIdle: true }],
  });
  expect(told(1)).toMatch(/This is Cairn, not the user[^]*expected 42[^]*Do not weaken/);
});

test.each(['openai', 'anthropic'])(
  'a failure goes back, and the check that passes ends the goal, over %s',
  async (protocol) => {
    const { pursue, engine, session, server, ask } = await startGoals({
      protocol,
      replies: [DONE, FIX, { text: 'Fixed.' }, { text: 'Hello.' }],
    });
    expect(await pursue()).toEqual({ outcome: 'answered' });
    expect(await engine.call('session.get', { id: session.id })).toMatchObject({
      answer: 'Fixed.',
      goal: { status: 'met', isOpinion: false, rounds: [{ passed: false }, { passed: true, exitCode: 0 }] },
    });

    const window = await openWindow(engine);
    expect((await window.view('trajectory', `${session.id}/0`))().turns).toMatchObject([{ turn: 1 }]);
    const { items } = (await window.view('chat', `${session.id}/0`))();
    expect(items.filter(({ isAnswer }) => isAnswer)).toMatchObject([{ text: 'Fixed.' }]);
    expect((await window.view('turnCard', `${session.id}/1`))()).toMatchObject({
      checks: [],
      goals: [{ rounds: [{}, {}] }],
    });

    // No request holds a call that the model did not make, and a goal that is met is over.
    await ask('Hello');
    expect(server.requests.at(-1).results).toHaveLength(1);
    expect(JSON.stringify(server.requests.at(-1).body)).toContain('There is no goal any more');
  },
);

test('it stops at the limit of rounds, and Continue allows as many again', async () => {
  const busy = [1, 2, 3].flatMap((n) => [runs(`echo ${n} > answer.txt`), DONE]);
  // Each round has its own steps, and the same failing check is not the model's loop.
  const { pursue, ask, report, events } = await startGoals({
    config: 'maxSteps: 2',
    replies: [...busy, FIX, DONE],
  });

  expect(keyOf(await pursue({ maxRounds: 2 }))).toBe('goal.roundLimit');
  expect(await ask()).toEqual({ outcome: 'answered' });
  expect(await report()).toMatchObject({
    status: 'met',
    lastRound: 4,
    rounds: [{}, {}, {}, { passed: true }],
  });
  expect(events('turn.notice').filter(({ message }) => message.key.startsWith('guard.'))).toEqual([]);
});

test('it stops at its limits of cost and time', async () => {
  const config = 'models: {test-model: {price: {input: 1, output: 1}}}';
  const dear = { ...DONE, usage: { input: 1000, output: 1_000_000 } };
  const { pursue, report } = await startGoals({ config, replies: [dear, dear, DONE] });

  expect(keyOf(await pursue({ maxCost: 1.5 }))).toBe('goal.costLimit');
  expect((await report()).cost).toBeCloseTo(2, 1);
  expect(keyOf(await pursue({ maxMinutes: 0.00001 }))).toBe('goal.timeLimit');
});

test('the time worked leaves out approvals, pauses and the time that Cairn was down', () => {
  const log = emptyGoalLog();
  const events = [
    [0, { type: 'goal.set', id: 'a', goal: {} }],
    [100, { type: 'turn.started' }],
    [103, { type: 'call.asked' }],
    [200, { type: 'call.answered' }],
    [204, { type: 'call.started' }],
    [900, { type: 'call.finished', outcome: 'unknown' }],
    [900, { type: 'turn.ended', outcome: 'interrupted' }],
    [1000, { type: 'turn.started' }],
    [1005, { type: 'turn.ended', outcome: 'stopped' }],
  ] as const;
  for (const [time, event] of events) foldGoals(log, { time, ...event } as any);
  expect(log.goals[0].used.ms).toBe(12);
});

test('a goal goes on after a compaction, with its count', async () => {
  const { pursue, ask, server, report, events } = await startGoals({ replies: [{ text: 'Hi.' }] });
  await ask('Hello');
  server.play(runs('seq 1 1500'), DONE);
  await pursue({ maxRounds: 1 });

  server.play({
    text: 'The user wants the answer fixed. A list was printed, and nothing has been changed yet.',
  });
  await ask('/compact');
  expect(events('context.compacted')).toHaveLength(1);

  server.play(FIX, DONE);
  expect(await ask('Go on')).toEqual({ outcome: 'answered' });
  expect(JSON.stringify(server.requests.at(-1).body.messages)).toContain(
    `must exit with 0.\\n<check>${CHECK}`,
  );
  expect((await report()).rounds).toMatchObject([{ passed: false }, { passed: true }]);
});

test('the user can replace a goal during a reply, and clear it during its check', async () => {
  const { opened: hold, open: release } = latch();
  const { pursue, engine, session, server, project, report } = await startGoals({
    replies: [{ ...DONE, hold }, DONE],
  });
  const slash = (text: string) => engine.call('slash.run', { id: session.id, text });

  const ended = pursue();
  await until(() => server.requests.length === 1);
  expect((await slash('/goal touch began; sleep 60')).send).toBeUndefined();
  release();

  await until(() => existsSync(join(project, 'began')));
  await slash('/goal clear');
  expect(await ended).toEqual({ outcome: 'answered' });
  expect(await report()).toMatchObject({ status: 'cleared', rounds: [] });
});

test('Stop reaches the check, and is no round', async () => {
  const { pursue, engine, session, project, report } = await startGoals({ replies: [DONE] });
  const ended = pursue({ command: 'touch began; sleep 60' });
  await until(() => existsSync(join(project, 'began')));
  await engine.turns.stop(session);

  expect((await ended).outcome).toBe('stopped');
  expect(await report()).toMatchObject({ status: 'active', rounds: [] });
});

test('a rewind takes rounds back, a fork keeps them, and another folder ends the goal', async () => {
  const { pursue, ask, engine, session, server, report, home } = await startGoals({
    replies: [DONE, FIX, DONE],
  });
  await pursue({ maxRounds: 1 });
  await ask('Try again');
  await engine.call('session.rewind', { id: session.id, turn: 2, what: 'both' });
  expect(await report()).toMatchObject({ status: 'paused', rounds: [{ passed: false }] });

  const fork = await engine.sessions.get((await engine.call('session.fork', { id: session.id })).id);
  server.play(runs('rm tests/answer.sh'), DONE);
  await runTurn(engine, fork, 'Once more');
  expect(await goalReport(fork)).toMatchObject({ status: 'met', testsChanged: true, rounds: [{}, {}] });

  await engine.call('session.update', { id: session.id, workspace: join(home, '..') });
  expect((await report()).status).toBe('cleared');
});

test('a subagent has no goal, and what it does to the tests is flagged', async () => {
  const { pursue, report, server } = await startGoals({
    replies: [{ calls: [callAgent('Help')] }, runs('echo true > tests/answer.sh'), DONE, DONE],
  });
  await pursue();

  expect(JSON.stringify(server.requests[1].body)).not.toContain('has set a goal');
  expect(await report()).toMatchObject({ rounds: [{ passed: true }], testsChanged: true });
});

test('in plan mode the check does not run, and the turn does not end as met', async () => {
  const { pursue, project } = await startGoals({ mode: 'plan', replies: [DONE] });
  expect(keyOf(await pursue({ command: 'touch ran' }))).toBe('goal.planMode');
  expect(existsSync(join(project, 'ran'))).toBe(false);
});

test('written criteria are judged by a reader who has not seen the chat, once for the same files', async () => {
  const verdict = (isMet: boolean) => ({
    text: JSON.stringify({ findings: [{ criterion: 'Says 42', isMet, evidence: 'See answer.txt' }] }),
  });
  const { pursue, report, server, told, project } = await startGoals({
    replies: [DONE, runs('touch by-reviewer'), verdict(false), DONE, FIX, DONE, verdict(true)],
  });
  expect(await pursue({ criteria: 'answer.txt says 42' })).toEqual({ outcome: 'answered' });

  const asked = JSON.stringify(server.requests[1].body);
  expect(asked).toContain('answer.txt says 42');
  expect(asked).not.toMatch(/Fix it|all is well/);
  expect(existsSync(join(project, 'by-reviewer'))).toBe(false);
  expect(told(3)).toContain('- Says 42: See answer.txt');
  expect(await report()).toMatchObject({
    status: 'met',
    isOpinion: true,
    rounds: [{ passed: false }, { isIdle: true }, { passed: true }],
  });
});

test('only the user can set a goal', async () => {
  const { engine, session, call, project, ask } = await startGoals({
    host: { approve: async () => ({ decision: 'allow' }) },
  });
  await call('schedule_create', { in: '1h', prompt: 'Go', goal: { command: 'touch ran' } });
  expect(await call('schedule_create', { in: '1h', prompt: '/goal touch ran' })).toMatchObject({
    outcome: 'error',
  });
  expect((await engine.call('schedule.list', {})).filter(({ goal }) => goal)).toEqual([]);

  expect(await refusalOf(ask('/goal touch ran'))).toMatchObject({ key: 'slash.notMessage' });
  const fromChat = engine.call('slash.run', { id: session.id, text: '/goal touch ran', confinedTo: 'edits' });
  expect(await refusalOf(fromChat)).toMatchObject({ key: 'goal.confined' });
  expect(await goalReport(session)).toBeNull();
  expect(existsSync(join(project, 'ran'))).toBe(false);
});

test("a schedule's run has its goal, and its history says that the tests changed", async () => {
  const { engine, project, server } = await startGoals();
  server.play(DONE, runs('rm tests/answer.sh'), DONE);

  const draft = {
    in: '1h',
    prompt: 'Fix it',
    folder: project,
    mode: 'bypass',
    goal: { command: CHECK },
  } as const;
  const { id } = await engine.call('schedule.create', draft);
  await engine.call('schedule.update', { id, title: 'Nightly' });
  await engine.call('schedule.run', { id });

  const run = await until(async () =>
    (await engine.call('schedule.get', { id })).history.find(({ status }) => status !== 'running'),
  );
  expect(run).toMatchObject({ status: 'finished', problem: { key: 'goal.testsChangedIn' } });
  expect((await engine.call('schedule.update', { id, goal: null })).goal).toBeUndefined();
});

test('a rewind keeps the goal that stands, and brings back none that was replaced', async () => {
  const { pursue, ask, engine, session, report } = await startGoals({
    replies: [DONE, runs('rm tests/answer.sh'), DONE],
  });
  const { id } = session;
  const back = () => engine.call('session.rewind', { id, turn: 1, what: 'both' });
  await pursue({ command: 'false', maxRounds: 1 });
  await engine.call('goal.set', { id, command: 'sh check.sh' });

  await back();
  expect(await report()).toMatchObject({ command: 'sh check.sh', status: 'active' });
  await engine.call('rewind.undo', { id });
  expect(await report()).toMatchObject({ command: 'sh check.sh', status: 'active' });

  await back();
  await ask('Fix it');
  expect(await report()).toMatchObject({ status: 'met', testsChanged: true });

  await engine.call('goal.set', { id, command: 'true' });
  await engine.call('goal.clear', { id });
  await back();
  await engine.call('goal.clear', { id });
  expect((await readGoals(session)).map(({ status }) => status)).toEqual(['cleared', 'cleared']);
});
