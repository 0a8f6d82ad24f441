import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, latch, openWindow, refusalOf, runTurn, startEngine, until } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

const replies = () => ({ text: 'Hi.' });

test.each([
  ['has died', () => `${spawnSync(process.execPath, ['--version']).pid} 1\n`],
  ['only shares its pid with a later process', () => `${process.pid} 1\n`],
  ['died before it wrote its name', () => ''],
])('a lock whose owner %s is taken without waiting', async (_, owner) => {
  const { session } = await startEngine();
  const lock = join(session.folder, 'lock');
  writeFileSync(lock, owner());
  utimesSync(lock, 1, 1);

  expect(await session.withLock(async () => readFileSync(lock, 'utf8'), 0)).toMatch(`${process.pid} `);
  expect(readdirSync(session.folder)).toEqual(['log.jsonl']);
});

test('of several engines that find a dead lock, one at a time writes', async () => {
  const { session, another, events } = await startEngine();
  const engines = await Promise.all([another(), another(), another(), another()]);
  writeFileSync(join(session.folder, 'lock'), `${process.pid} 1\n`);

  await Promise.all(
    engines.map(async ({ sessions }, index) => {
      const own = await sessions.get(session.id);
      await own.withLock(() => own.record({ type: 'session.changed', title: `${index}` }), 10_000);
    }),
  );
  expect(events().map((event) => event.seq)).toEqual([1, 2, 3, 4, 5]);
});

test('while one engine runs a turn, another follows it but may not write, stop or delete', async () => {
  const hold = latch();
  const { engine, session, another, server } = await startEngine({
    replies: [{ text: 'From the first.', hold: hold.opened }, { text: 'From the second.' }],
  });
  const second = await another();
  const window = await openWindow(second);
  const { id } = session;
  const [sidebar, chat] = [await window.view('sidebar', '10'), await window.view('chat', `${id}/0`)];
  await window.view('session', id);

  const { ended } = await engine.turns.start(session, 'Hello');
  await eventually(() =>
    expect(chat().items[1]).toMatchObject({ text: 'From the first.', isStreaming: true }),
  );
  await eventually(() => expect(sidebar().sessions).toMatchObject([{ title: 'Hello', status: 'running' }]));

  for (const name of ['session.message', 'session.stop', 'session.delete']) {
    expect(await refusalOf(window.send(name, { id, text: 'Me too' }))).toEqual({
      key: 'error.sessionElsewhere',
    });
  }

  hold.open();
  await ended;
  await eventually(() => expect(sidebar().sessions[0].status).toBe('idle'));
  await runTurn(second, await second.sessions.get(id), 'Mine now');
  expect(server.requests[1].body.messages.map((message) => message.content)).toContain('From the first.');

  await session.record({ type: 'session.changed', title: 'Shared' });
  expect(session.state).toMatchObject({ turn: 2, title: 'Shared' });
});

test("a window sees another engine's sessions come, go and come back", async () => {
  const { engine, another, session } = await startEngine();
  const sidebar = await (await openWindow(await another())).view('sidebar', '10');
  const ids = () => sidebar().sessions.map(({ id }) => id);

  const { id } = await engine.sessions.create({ title: 'New' });
  await eventually(() => expect(ids()).toContain(id));
  await engine.sessions.trash(id);
  await eventually(() => expect(ids()).toEqual([session.id]));
  await engine.sessions.restore(id);
  await eventually(() => expect(ids()).toContain(id));
});

test('a rename during a turn is kept, and does not disturb the reply', async () => {
  const hold = latch();
  const { engine, session, server, another, events } = await startEngine({
    replies: [{ text: 'A whole reply.', hold: hold.opened }],
  });
  const { ended } = await engine.turns.start(session, 'Hello');
  await until(() => server.requests.length);

  await session.record({ type: 'session.changed', title: 'Renamed' });
  expect(existsSync(join(session.folder, 'lock'))).toBe(true);
  hold.open();

  expect(await ended).toEqual({ outcome: 'answered' });
  expect(events('step.replied')[0].blocks).toEqual([{ type: 'text', text: 'A whole reply.' }]);
  expect((await (await another()).sessions.get(session.id)).state.title).toBe('Renamed');
});

test('a deleted session comes back from the trash byte for byte, however quick the undo', async () => {
  const { engine, session, ask } = await startEngine({ replies });
  const { sessions } = engine;
  await ask('Hello');
  const before = readFileSync(session.log.path);
  const sidebar = await (await openWindow(engine)).view('sidebar', '10');

  await sessions.trash(session.id);
  expect(await sessions.list()).toEqual([]);
  await sessions.restore(session.id);

  for (let round = 0; round < 20; round++) {
    await sessions.trash(session.id);
    await sessions.restore(session.id);
  }
  expect(readFileSync(session.log.path)).toEqual(before);
  await eventually(() => expect(sidebar().sessions).toMatchObject([{ title: 'Hello' }]));
  expect(await runTurn(engine, await sessions.get(session.id), 'More')).toEqual({ outcome: 'answered' });
});

test('a turn still ends properly when its folder is removed under it', async () => {
  const hold = latch();
  const { engine, session, server } = await startEngine({ replies: [{ text: 'Hi.', hold: hold.opened }] });
  const { ended } = await engine.turns.start(session, 'Hello');
  await until(() => server.requests.length);

  rmSync(session.folder, { recursive: true });
  hold.open();
  expect(await ended).toEqual({ outcome: 'answered' });
});

test('an id that is not a plain name reaches nothing', async () => {
  const { engine, session, home } = await startEngine();
  writeFiles(home, { 'decoy/log.jsonl': readFileSync(session.log.path) });

  for (const id of [
    '',
    '.',
    '..',
    '../decoy',
    join(home, 'decoy'),
    'a\0b',
    `${session.id}\n`,
    '__proto__',
    'x'.repeat(5000),
  ]) {
    for (const action of ['get', 'trash', 'restore']) {
      expect(await refusalOf(engine.sessions[action](id))).toMatchObject({ key: 'error.sessionMissing' });
    }
  }
  expect(readdirSync(join(home, 'decoy'))).toEqual(['log.jsonl']);
});

test.skipIf(process.platform === 'win32')('the home and its logs are private to the user', async () => {
  const { home, session } = await startEngine({ config: 'maxSteps: 5' });

  expect([home, session.folder, session.log.path].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o700, 0o600,
  ]);
});
