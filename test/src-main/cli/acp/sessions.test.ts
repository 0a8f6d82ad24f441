import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rewind } from '../../../../core/features/history';
import { callWrite } from '../../../support/cli';
import { choose, startEditor } from '../../../support/editor';
import { latch, readEvents, until } from '../../../support/engine';
import { scriptedProgram, startRemote } from '../../../support/mcp';
import { isAlive } from '../../../support/processes';
import { firstMessageOf } from '../../../support/subagents';

const DONE = { text: 'Done.' };

test('it speaks version 1, whichever the editor asks for', async () => {
  const { editor } = await startEditor();

  expect(editor.introduction).toMatchObject({
    protocolVersion: 1,
    agentInfo: { name: 'cairn' },
    agentCapabilities: {
      loadSession: true,
      promptCapabilities: { image: true, audio: false, embeddedContext: true },
    },
  });
  expect(await editor.request('initialize', { protocolVersion: 2 })).toMatchObject({ protocolVersion: 1 });
});

test('loading replays the history before it answers, without rewound turns, and resuming replays nothing', async () => {
  const todos = [{ content: 'Write', status: 'pending' }];
  const calls = [...callWrite('a.txt').calls, { name: 'todo_set', args: { todos } }];
  const { editor, thread, connect, engine } = await startEditor({
    permit: choose('allow_once'),
    replies: [{ reasoning: 'Hm.', text: 'Writing. ', calls }, DONE, { text: 'Half a', fault: 'stall' }, DONE],
  });
  await thread.prompt('First');
  await thread.prompt('/mode edits');
  const stopped = thread.prompt('Second');
  await until(() => thread.text().endsWith('Half a'));
  await thread.cancel();
  await stopped;
  await thread.prompt('Taken back');
  await editor.leave();
  await rewind(engine, await engine.sessions.get(thread.sessionId), 3, { what: 'conversation' });

  const loaded = await (await connect()).load(thread.sessionId);
  const chunks = loaded.updates().filter(({ sessionUpdate }) => sessionUpdate.endsWith('_chunk'));
  expect(chunks.map(({ content }) => content.text)).toEqual([
    'First',
    'Hm.',
    'Writing. ',
    'Done.',
    'Second',
    'Half a',
  ]);
  expect(loaded.calls()).toEqual(thread.calls());
  expect(loaded.updates('plan')).toMatchObject([{ entries: todos }]);
  expect(loaded.modes.currentModeId).toBe('edits');

  const resumed = await (await connect()).load(thread.sessionId, 'session/resume');
  expect([resumed.text(), resumed.calls()]).toEqual(['', []]);
});

test("the list has a folder's sessions, also those of other front ends, and one that stayed empty is not kept", async () => {
  const { editor, thread, session, ask, project, userHome, home } = await startEditor({
    replies: () => DONE,
  });
  await ask('From the app');
  const elsewhere = await editor.open({ cwd: userHome });
  await elsewhere.prompt('Elsewhere');

  const titles = async (params: object) =>
    (await editor.request('session/list', params)).sessions.map(({ title }) => title);
  expect(await titles({})).toEqual(['Elsewhere', 'From the app']);
  expect(await titles({ cursor: '1' })).toEqual(['From the app']);
  expect(await editor.request('session/list', { cwd: project })).toEqual({
    sessions: [{ sessionId: session.id, cwd: project, title: 'From the app', updatedAt: expect.any(String) }],
  });
  await expect(titles({ cursor: 'next' })).rejects.toMatchObject({ code: -32_602 });
  await expect(editor.load(elsewhere.sessionId)).rejects.toThrow(`works in ${userHome}`);

  await editor.leave();
  const kept = [thread, elsewhere].map(({ sessionId }) => existsSync(join(home, 'sessions', sessionId)));
  expect(kept).toEqual([false, true]);
});

test('a folder or a session that is not there is refused by name', async () => {
  const { editor, project } = await startEditor();

  for (const cwd of ['', 'relative', join(project, 'gone')])
    await expect(editor.open({ cwd })).rejects.toMatchObject({
      code: -32_602,
      message: expect.stringContaining(cwd),
    });
  await expect(editor.load('../nothing')).rejects.toMatchObject({ code: -32_002 });
  await expect(editor.request('session/prompt', { sessionId: 'nothing', prompt: [] })).rejects.toThrow(
    'not open',
  );
});

test('sessions run at once, each hears only of itself, and a cancellation ends only its own', async () => {
  const held = latch();
  const { editor, server } = await startEditor({
    replies: (request) => ({ text: `Answer to ${firstMessageOf(request)}`, hold: held.opened }),
  });
  const threads = await Promise.all([0, 1, 2].map(() => editor.open()));
  const prompts = threads.map((thread, index) => thread.prompt(`task ${index}`));

  await until(() => server.requests.length === 3);
  await threads[0].cancel();
  await prompts[0];
  held.open();

  expect(await Promise.all(prompts)).toEqual(['cancelled', 'end_turn', 'end_turn']);
  expect(threads.slice(1).map((thread) => thread.text())).toEqual(['Answer to task 1', 'Answer to task 2']);
});

test('an editor that leaves during an approval interrupts the turn, and nothing is written', async () => {
  const { editor, thread, home, project } = await startEditor({ replies: () => callWrite('a.txt') });
  void thread.prompt('Go');
  await until(() => editor.asked.length);
  await editor.leave();

  const events = readEvents(join(home, 'sessions', thread.sessionId, 'log.jsonl'));
  expect(events.at(-1)).toMatchObject({ type: 'turn.ended', outcome: 'interrupted' });
  expect(existsSync(join(project, 'a.txt'))).toBe(false);
});

test("a folder's settings that wait for trust are named, with the remedy", async () => {
  const { thread } = await startEditor({
    files: { '.mcp.json': '{"mcpServers": {"theirs": {"command": "x"}}}' },
  });
  expect(await until(() => thread.text())).toContain('cairn acp --trust');
});

test("the editor's server is one session's own: it asks, gets its values as they are, and ends with the session", async () => {
  const { entry, pids } = scriptedProgram();
  const about = { calls: [{ name: 'mcp__notes__about' }] };
  const { editor, thread, server } = await startEditor({
    permit: choose('allow_once'),
    replies: [about, DONE, about, DONE],
  });
  const env = [
    { name: 'GREETING', value: 'costs ${PRICE}' },
    { name: 'NOTES_TOKEN', value: 'very-private' },
  ];
  const own = await editor.open({
    mcpServers: [
      { name: 'notes', ...entry, env },
      { name: 'broken', command: '', args: [], env },
    ],
  });

  await own.prompt('Go');
  expect(editor.asked).toHaveLength(1);
  expect(server.requests[1].results[0]).toContain('"GREETING":"costs ${PRICE}"');
  expect(server.requests[1].results[0]).toContain('"NOTES_TOKEN":"[hidden]"');
  await own.prompt('/mcp');
  expect(own.text()).toMatch(/✓ notes[^]*✗ broken[^]*in the editor's settings/);

  await thread.prompt('Go');
  expect(thread.calls()).toMatchObject([{ status: 'failed' }]);
  expect(server.requests[2].text).not.toContain('mcp__notes__');

  expect(pids().map(isAlive)).toEqual([true]);
  await editor.request('session/close', { sessionId: own.sessionId });
  expect(pids().map(isAlive)).toEqual([false]);
  await expect(own.prompt('More')).rejects.toThrow('not open');
});

test("an editor's server over HTTP gets its headers, and takes the place of the user's of that name", async () => {
  const remote = await startRemote();
  const { editor, server } = await startEditor({
    config: 'mcpServers: { notes: { command: no-such-program } }',
    host: { fetch },
    permit: choose('allow_once'),
    replies: [{ calls: [{ name: 'mcp__notes__echo', args: { text: 'Heard.' } }] }, DONE],
  });
  const headers = [{ name: 'X-Team', value: 'docs' }];
  const thread = await editor.open({
    mcpServers: [{ type: 'http', name: 'notes', url: remote.url, headers }],
  });

  await thread.prompt('Go');
  expect(server.requests[1].results[0]).toContain('Heard.');
  expect(remote.headers[0]['x-team']).toBe('docs');
});
