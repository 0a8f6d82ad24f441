import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { latch, until } from '../../../support/engine';
import { BOT } from '../../../support/feishu-server';
import { CHECK, DONE, PROJECT, runs } from '../../../support/goal-project';
import { writeFiles } from '../../../support/scratch';
import { startChat } from './set-up';

const fixture = (name: string) => readFileSync(`test/fixtures/v1/${name}`, 'utf8');

test('nobody is obeyed until they are listed, and the owner is told a stranger’s id once', async () => {
  const { write, hears, isTold, told, configure, server, sent, state } = await startChat({
    allowedUsers: [],
  });
  await isTold('Nobody is obeyed');
  await write('First try');
  await write('Second try');
  expect(told.filter((line) => line.includes('ou_owner'))).toHaveLength(1);

  configure({ allowedUsers: 'ou_owner' });
  await isTold('now apply');
  server.play({ text: 'Hello.' });
  await hears('Third try', 'Hello.');

  expect(sent).toHaveLength(1);
  expect(server.requests[0].text).not.toMatch(/First try|Second try/);
  expect(state.connections).toBe(1);
});

test('a group is a session of its own, in which only a mention counts, and posts are read', async () => {
  const { write, sees, hears, server, sessions, sent } = await startChat();
  const other = { key: '@_user_10', id: { open_id: 'ou_other' }, name: 'Ops' };
  server.play({ text: 'One.' }, { text: 'Two.' }, { text: 'Three.' });

  await write('@_user_10 lunch?', { chat: 'oc_group', mentions: [other] });
  await write('@_user_1 greet @_user_10', { chat: 'oc_group', mentions: [BOT, other] });
  await sees('One.');
  await hears('In private', 'Two.');

  const content = [
    [
      { tag: 'at', user_id: BOT.key, user_name: 'Cairn' },
      { tag: 'text', text: '请看 ' },
      { tag: 'a', text: 'this', href: 'https://example.com/' },
    ],
    [{ tag: 'code_block', language: 'GO', text: 'x := 1\n' }],
  ];
  await write({ title: 'Bug', content }, { chat: 'oc_group', kind: 'post', mentions: [BOT], frames: 3 });
  await sees('Three.');
  await write({ image_key: 'img_1' }, { kind: 'image' });
  await sees('only text');

  const [group, direct] = await sessions();
  expect([group.state.title, direct.state.title]).toEqual(['greet @Ops', 'In private']);
  expect(readFileSync(group.log.path, 'utf8')).toContain(
    JSON.stringify('Bug\n请看 [this](https://example.com/)\n```go\nx := 1\n```'),
  );
  expect(sent.map(({ chat }) => chat)).toEqual(['oc_group', 'oc_direct', 'oc_group', 'oc_direct']);
});

test('messages are acknowledged during a turn, run in order, and run once', async () => {
  const { write, sees, server, sent, sessions } = await startChat();
  const held = latch();
  server.play({ text: 'A1', hold: held.opened }, { text: 'A2' }, { text: 'A3' });

  await Promise.all(['one', 'one', 'two', 'three', 'two'].map((id) => write(`task-${id}`, { id })));
  await sees('Queued');
  await sees('Queued');
  held.open();
  await sees('A3');

  expect(sent.map(({ text }) => text).slice(2)).toEqual(['A1', 'A2', 'A3']);
  expect(server.requests.at(-1).text.match(/task-\w+/g)).toEqual(['task-one', 'task-two', 'task-three']);
  expect((await sessions())[0].state.queue).toEqual([]);
});

test('/stop names what was waiting, and /new stops the turn and starts another session', async () => {
  const { write, sees, hears, server, sessions } = await startChat();
  server.play({ fault: 'stall' }, { fault: 'stall' }, { text: 'Fresh.' });

  await hears('/stop', 'Nothing is running');
  await write('Count');
  await hears('And then this', 'Queued');
  await until(() => server.requests.length === 1);
  await hears('/stop', 'Stopped.');
  await sees('still want it: And then this');

  await write('Count again');
  await until(() => server.requests.length === 2);
  await hears('/new', 'new session');
  await hears('Begin', 'Fresh.');

  expect(server.requests.at(-1).text).not.toContain('Count');
  const [, old] = await sessions();
  expect(old.state).toMatchObject({ turn: 2, queue: [], ended: { outcome: 'stopped' } });
});

test('slash commands work, but none raises the mode or leaves the folder', async () => {
  const { hears, sessions, root, session, project } = await startChat({ mode: 'edits' });

  await hears('/mode auto', 'cannot go above');
  await hears('/mode plan', 'Plan');
  await hears('/MODE Bypass', 'cannot go above');
  for (const line of [`/add-dir ${root}`, `/resume ${session.id}`, '/search'])
    await hears(line, 'does not work here');
  expect((await sessions()).map(({ state }) => state)).toMatchObject([
    { mode: 'plan', workspace: project, folders: [] },
  ]);

  await hears('/mode edits', 'Mode');
  expect((await sessions())[0].state.mode).toBe('edits');
  await hears('/status', project);
  await hears('/nonsense', 'nonsense');
  await hears('/export', 'cannot take files');

  const help = await hears('/help', '/status');
  expect(help).toContain('/mode plan | normal | edits:');
  expect(help).not.toMatch(/^\/(add-dir|resume|search|export)\b/m);
  await hears('/doctor', '✓ ');
});

test('a session follows a lower mode, and gives way to a new folder or to its deletion', async () => {
  const { hears, sees, server, sessions, configure, isTold, root, engine } = await startChat({
    mode: 'bypass',
  });
  server.play({ text: 'A1' }, { text: 'A2' }, { text: 'A3' }, { text: 'A4' });
  await hears('One', 'A1');

  configure({ mode: 'plan' });
  await isTold('now apply');
  await hears('Two', 'A2');
  expect((await sessions()).map(({ state }) => state.mode)).toEqual(['plan']);

  const folder = join(root, 'later');
  configure({ folder });
  await isTold(folder);
  await hears('Too early', folder);
  mkdirSync(folder);
  await hears('Three', 'has changed');
  await sees('A3');
  const [moved] = await sessions();
  expect(moved.state).toMatchObject({ workspace: folder, turn: 1 });

  await engine.call('session.delete', { id: moved.id });
  await hears('Four', 'was deleted');
  await sees('A4');
});

test('version 1 of the stored chats gives a chat its session, and drops what was seen', async () => {
  const { write, hears, home, engine, server, project } = await startChat();
  writeFiles(home, { 'channels/feishu.json': fixture('channel.json') });
  const kept = await engine.sessions.create({ workspace: project, mode: 'normal' });
  writeFiles(home, { 'sessions/old/log.jsonl': readFileSync(kept.log.path) });

  server.play({ text: 'Here.' });
  await write('Seen before', { id: 'om_before' });
  await hears('Still there?', 'Here.');

  expect((await engine.sessions.get('old')).state).toMatchObject({ turn: 1, title: 'Still there?' });
  expect(JSON.parse(readFileSync(join(home, 'channels/feishu.json'), 'utf8'))).toEqual({
    ...JSON.parse(fixture('channel.json')),
    seen: ['om_before', 'om_2'],
  });
});

test('/goal starts a session, and the chat hears that it is set, what became of the tests, and that it is met', async () => {
  const { hears, sent } = await startChat(
    { mode: 'bypass' },
    { files: PROJECT, replies: [DONE, runs('rm tests/answer.sh'), DONE] },
  );
  await hears(`/goal ${CHECK}`, 'passed in round 2');
  expect(JSON.stringify(sent)).toMatch(/goal is set[^]*have changed[^]*answer/);
});
