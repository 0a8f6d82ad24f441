import { once } from 'node:events';
import { expect, test } from 'vitest';
import { eventually, latch, openWindow, refusalOf, startEngine, until } from '../../support/engine';

const SUM = { name: 'calculator', args: { expression: '1+1' } };

/** A turn whose first reply is held open, and a window on it. */
async function duringTurn(first: object, ...later: object[]) {
  const hold = latch();
  const context = await startEngine({ replies: [{ ...first, hold: hold.opened }, ...later] });
  const { session, server, engine } = context;
  const { send, view } = await openWindow(engine);

  // As if the window had sent it, so that no note of another front end follows the window's messages.
  engine.senders.set(session.id, 'browser');
  const ended = context.ask('First');
  await until(() => server.requests.length === 1);
  return {
    ...context,
    view,
    ended,
    release: hold.open,
    send: (name: string, args = {}) => send(name, { id: session.id, ...args }),
    lastOf: (request: number) => server.requests[request].body.messages.at(-1).content,
    idle: (turn: number) => until(() => session.state.turn === turn && !engine.turns.isRunning(session.id)),
  };
}

test('queued messages can be edited and removed, and each gets a turn of its own in order', async () => {
  const { send, session, release, idle, lastOf, server } = await duringTurn(
    { text: 'One.' },
    { text: 'Two.' },
    { text: 'Three.' },
  );
  for (const text of ['Second', 'Unwanted', 'Third']) await send('session.message', { text });

  const [second, unwanted] = session.state.queue.map(({ id }) => id);
  await send('queue.edit', { message: second, text: 'Second, edited' });
  await send('queue.remove', { message: unwanted });
  expect((await refusalOf(send('queue.edit', { message: second, text: ' ' }))).key).toBe(
    'error.messageEmpty',
  );

  release();
  await idle(3);
  expect([lastOf(1), lastOf(2), server.requests.length, session.state.queue]).toEqual([
    'Second, edited',
    'Third',
    3,
    [],
  ]);
  expect((await refusalOf(send('queue.edit', { message: second, text: 'Late' }))).key).toBe(
    'error.alreadySent',
  );
});

test('a message sent to steer arrives after the results, in the same turn, and shows in the chat', async () => {
  const { send, release, ended, server, session, view } = await duringTurn(
    { calls: [SUM] },
    { text: 'In euros.' },
  );
  await send('session.message', { text: 'Use euros' });
  await send('queue.send', { message: session.state.queue[0].id });
  release();

  expect(await ended).toEqual({ outcome: 'answered' });
  expect(server.requests[1].body.messages.slice(-2)).toMatchObject([
    { role: 'tool' },
    { role: 'user', content: 'Use euros' },
  ]);
  expect(session.state).toMatchObject({ turn: 1, queue: [] });

  const chat = await view('chat', `${session.id}/0`);
  await eventually(() =>
    expect(chat().items.filter(({ kind }) => kind === 'user')).toMatchObject([
      { text: 'First' },
      { text: 'Use euros' },
    ]),
  );
});

test('steering during the last reply gets one more step', async () => {
  const { send, release, ended, lastOf, session } = await duringTurn(
    { text: 'In dollars.' },
    { text: 'In euros.' },
  );
  await send('session.message', { text: 'Use euros', steers: true });
  release();

  await ended;
  expect([lastOf(1), session.state.turn]).toEqual(['Use euros', 1]);
});

test('after Stop nothing is sent or lost, also over a restart, and keys are masked', async () => {
  const { send, another, session, server, env, idle } = await duringTurn({ text: 'One.' }, { text: 'Two.' });
  await send('session.message', { text: `Use ${env.CAIRN_API_KEY}`, steers: true });
  await send('session.stop');

  const { queue } = (await (await another()).sessions.get(session.id)).state;
  expect(queue).toMatchObject([{ text: 'Use [key hidden]', steers: false }]);
  expect(server.requests).toHaveLength(1);

  await send('queue.send', { message: queue[0].id });
  await idle(2);
  expect(session.state.queue).toEqual([]);
});

test('a message that arrives just after its turn has ended is sent at once', async () => {
  const { engine, session, release, ended, idle, lastOf } = await duringTurn(
    { text: 'One.' },
    { text: 'Two.' },
  );
  release();
  await ended;

  await engine.queue.add(session, 'Late', [], true);
  await idle(2);
  expect(lastOf(1)).toBe('Late');
});

test('a message from a window that has not yet seen the turn stop starts a turn', async () => {
  const { send, idle, lastOf, session } = await duringTurn({ text: 'One.' }, { text: 'Two.' });
  await send('session.stop');

  expect(await send('session.message', { text: 'Instead', steers: true })).toEqual({ turn: 2 });
  await idle(2);
  expect(lastOf(1)).toContain('Instead');
  expect(session.state.queue).toEqual([]);
});

test('a command cannot steer, and the queue has a limit', async () => {
  const { send, session } = await duringTurn({ text: 'One.' });
  await send('session.message', { text: '/compact', steers: true });
  for (let count = 1; count < 20; count++) await send('session.message', { text: 'More' });

  expect(session.state.queue[0].steers).toBe(false);
  expect((await refusalOf(send('session.message', { text: 'More' }))).key).toBe('error.queueFull');
});

test('a queue that was stopped still waits after a later turn', async () => {
  const { send, session, engine, ask } = await duringTurn({ text: 'One.' });
  await send('session.message', { text: 'Second' });
  await engine.turns.stop(session);

  const ended = once(engine.turns, 'ended');
  await ask('/compact');
  await ended;
  expect(engine.turns.isRunning(session.id)).toBe(false);
  expect(session.state.queue).toMatchObject([{ text: 'Second' }]);
});

test('a steering message that is edited into a command gets a turn of its own', async () => {
  const { send, session, release, idle, events, server } = await duringTurn({ text: 'One.' });
  await send('session.message', { text: 'Second' });
  const message = session.state.queue[0].id;
  await send('queue.send', { message });
  await send('queue.edit', { message, text: ' /compact' });

  release();
  await idle(2);
  expect(events('turn.started').at(-1).isCommand).toBe(true);
  expect(server.requests).toHaveLength(1);
});
