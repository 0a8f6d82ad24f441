import { expect, test } from 'vitest';
import { MAX_RUNNING_TASKS } from '../../../core/tools/shell/shells';
import { eventually, openWindow, startEngine, until } from '../../support/engine';
import { DAEMON, isAlive } from '../../support/processes';
import { writeFiles } from '../../support/scratch';

const WAIT = 15_000;

async function startTask(command: string) {
  const started = await startEngine({ mode: 'bypass' });
  const { output } = await started.call('bash', { command, run_in_background: true });
  const [, id] = /Started task (\w+)/.exec(output);
  const read = async (wait = WAIT) => (await started.call('task_output', { id, wait })).output;
  return { ...started, id, read, output };
}

/** A task that has started a daemon, with the pids of both. */
async function startServer() {
  const started = await startTask(`{ ${DAEMON}; echo $$; } >pids; cat pids; sleep 60`);
  const pids = started.output.match(/^\d+$/gm) ?? (await started.read()).match(/^\d+$/gm);
  expect(pids.map(isAlive)).toEqual([true, true]);
  return { ...started, pids };
}

test('a task gives only what is new, and then how it ended', async () => {
  const { read, project, call, id, engine, output } = await startTask(
    'printf ready; until [ -e go ]; do sleep 0.02; done; echo; echo second; cd /; exit 2',
  );
  expect(output).toMatch(/^Started task .*\nready$/);
  expect(await read(10)).toBe('[No new output]\n[Task running]');

  writeFiles(project, { go: '' });
  await until(() => engine.shells.taskCount === 0);
  expect(await read()).toBe('\nsecond\n[Task failed]\n[Exit code 2]');
  expect((await call('task_list')).output).toContain(`${id} failed: printf ready`);
  expect((await call('bash', { command: 'pwd' })).output).toBe(project);
});

test('task_stop ends a task and the daemon that it started', async () => {
  const { call, id, pids } = await startServer();

  expect((await call('task_stop', { id })).output).toContain('[Task stopped]');
  expect(pids.filter(isAlive)).toEqual([]);
});

test('Stop ends the foreground command and leaves a task running', async () => {
  const { server, ask, engine, session, events, pids } = await startServer();
  server.play({ calls: [{ name: 'bash', args: { command: 'trap "" TERM; echo $$; sleep 60' } }] });
  const turns = events('turn.started').length;
  const ended = ask('Go');

  const { step, call } = await until(() => events('call.started').find(({ turn }) => turn === turns + 1));
  const foreground = await until(() => engine.shells.find(session.id, `${step}/${call}`)?.output.tail);
  await engine.turns.stop(session);

  expect((await ended).outcome).toBe('stopped');
  expect([foreground, ...pids].map(isAlive)).toEqual([false, true, true]);
});

test('a window lists tasks, follows their output and stops them', async () => {
  const { engine, session, id } = await startTask('echo listening; sleep 60');
  const { view, send } = await openWindow(engine);
  const [list, live] = [await view('tasks', session.id), await view('output', `${session.id}/${id}`)];

  expect(list().tasks).toMatchObject([{ id, status: 'running', command: 'echo listening; sleep 60' }]);
  await until(() => live().text === 'listening\n');
  await send('task.stop', { id: session.id, task: id });
  await eventually(() => expect(list().tasks).toMatchObject([{ status: 'stopped' }]));
});

test('deleting a session ends its tasks first', async () => {
  const { engine, session, pids } = await startServer();
  await (await openWindow(engine)).send('session.delete', { id: session.id });
  expect(pids.filter(isAlive)).toEqual([]);
});

test("closing an engine ends its tasks and daemons, and not another engine's", async () => {
  const [mine, other] = [await startServer(), await startServer()];
  const daemon = (await mine.call('bash', { command: DAEMON })).output;
  expect(isAlive(daemon)).toBe(true);

  await mine.engine.close();
  expect([...mine.pids, daemon].filter(isAlive)).toEqual([]);
  expect(other.pids.map(isAlive)).toEqual([true, true]);
});

test('only so many tasks run at once', async () => {
  const { calls } = await startEngine({ mode: 'bypass' });
  const wanted = Array.from({ length: MAX_RUNNING_TASKS + 1 }, (_, index) => ({
    name: 'bash',
    args: { command: `sleep 6${index}`, run_in_background: true },
  }));

  const refused = (await calls(...wanted)).filter(({ outcome }) => outcome !== 'ok');
  expect(refused).toMatchObject([{ output: expect.stringContaining('task_stop') }]);
});

test('an unknown task is answered with those that there are', async () => {
  const { call, id } = await startTask('sleep 60');
  expect(await call('task_stop', { id: 'nope' })).toMatchObject({
    outcome: 'error',
    output: expect.stringContaining(`${id} running`),
  });
});
