import { setImmediate as nextTick } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { Memories } from '../../core/features/memory/memory';
import { MAX_WAITING_ASIDES } from '../../core/features/memory/side-requests';
import type { Engine } from '../../core/engine';
import { MAX_IDLE_SESSIONS } from '../../core/session/open-sessions';
import { MAX_ENDED_IN_ALL } from '../../core/tools/shell/shells';
import { openWindow, runTurn, startEngine, until } from '../support/engine';

setFlagsFromString('--expose-gc');
const gc: () => void = runInNewContext('gc');

/** Waits until this is true after a collection. A weak reference holds until the end of the tick that read it. */
const afterCollecting = (condition: () => boolean) => until(() => nextTick().then(gc).then(condition));

async function writeToOthers({ sessions }: Engine) {
  const write = async () => (await sessions.create({})).record({ type: 'session.changed', title: 'Other' });
  await Promise.all(Array.from({ length: MAX_IDLE_SESSIONS }, write));
}

test('an idle session leaves memory in spite of its hooks and ended tasks, and comes back whole', async () => {
  const { engine, project, server } = await startEngine({ config: 'hooks: { Stop: [{ command: "true" }] }' });
  const id = await engine.call('session.create', { workspace: project, mode: 'bypass' });
  const followed = await engine.call('session.create', {});
  const heard = [];
  const unsubscribe = await engine.sessions
    .get(followed)
    .then(({ log }) => log.subscribe((event) => heard.push(event)));

  server.play(
    { calls: [{ name: 'bash', args: { command: 'true', run_in_background: true } }] },
    { text: 'Done.' },
  );
  await engine.sessions.get(id).then((session) => runTurn(engine, session, 'Go'));
  await writeToOthers(engine);
  await afterCollecting(() => !engine.sessions.openIds.includes(id));

  expect(await engine.call('session.get', { id })).toMatchObject({ turn: 1, answer: 'Done.' });
  await engine.call('session.update', { id: followed, title: 'Still followed' });
  expect(heard).toMatchObject([{ title: 'Still followed' }]);
  unsubscribe();
});

test('a session that is deleted elsewhere leaves the list also when it is not in memory', async () => {
  const { engine, another } = await startEngine();
  const sidebar = await (await openWindow(engine)).view('sidebar', '10');
  const id = await engine.call('session.create', {});
  const isListed = () => sidebar().sessions.some((entry) => entry.id === id);
  await until(isListed);
  await afterCollecting(() => !engine.sessions.openIds.includes(id));

  await (await another()).sessions.trash(id);
  await until(() => !isListed());
  expect(sidebar().sessions).toHaveLength(1);
});

test('tasks that have ended are bounded over all sessions, and a deleted session leaves nothing', async () => {
  const { engine, project, server } = await startEngine();
  const task = { name: 'bash', args: { command: 'true', run_in_background: true } };
  const ids = [];

  for (let started = 0; started <= MAX_ENDED_IN_ALL; started += 8) {
    server.play({ calls: Array.from({ length: 8 }, () => task) }, { text: 'Done.' });
    ids.push(await engine.call('session.start', { text: 'Go', workspace: project, mode: 'bypass' }));
    await until(() => engine.turns.count === 0 && engine.shells.taskCount === 0);
  }
  expect(ids.flatMap((id) => engine.shells.tasks(id))).toHaveLength(MAX_ENDED_IN_ALL);

  for (const id of ids) await engine.call('session.delete', { id });
  expect(engine.senders.size).toBe(0);
});

test('background requests do not pile up behind a model that never answers', async () => {
  const { engine, session, server } = await startEngine({ host: { outlivesTurns: true } });
  const { side } = engine.features.find((feature) => feature instanceof Memories);
  let skipped = 0;

  const write = () => new Promise<undefined>((resolve) => releases.push(() => resolve(undefined)));
  const releases: (() => void)[] = [];
  for (let asked = 0; asked < 1 + MAX_WAITING_ASIDES + 3; asked++)
    side.start(session, () =>
      side.ask(session, { write }).then(() => {
        skipped++;
      }),
    );

  await until(() => skipped === 3 && releases.length === 1);
  expect(server.requests).toEqual([]);
  const closing = side.close();
  releases[0]();
  await closing;
});
