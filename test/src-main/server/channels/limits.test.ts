import { expect, test } from 'vitest';
import { Bridge } from '../../../../src-main/server/channels/bridge';
import type { Line } from '../../../../src-main/server/channels/channel';
import { ChatStore } from '../../../../src-main/server/channels/chat-store';
import { startEngine, until, type Options } from '../../../support/engine';
import { many } from '../../../support/limits';
import { writeFiles } from '../../../support/scratch';

/** A bridge to a service that takes 200 characters in a message. */
async function startBridge(options?: Options) {
  const started = await startEngine(options);
  const sent: string[] = [];
  const line: Line = {
    name: 'chat',
    channel: { maxLength: 200, send: async (_, text) => void sent.push(text), close() {} },
    terms: { allowedUsers: ['ada'], folder: started.project, mode: 'normal', language: 'en', keys: [] },
    report() {},
  };
  const bridge = new Bridge(started.engine, line, 1);
  const write = (id: string, text: string) => bridge.receive({ id, chat: 'one', sender: 'ada', text });
  return { ...started, bridge, sent, write };
}

test('a message is refused while 100 of its chat wait to be read', async () => {
  const { bridge, sent, write } = await startBridge();
  // The first is being read. All have one id, so the rest then cost nothing.
  for (let count = 0; count < 102; count++) write('same', '/stop');
  await bridge.close();

  expect(sent.filter((text) => text.includes('100'))).toEqual([expect.stringMatching(/100 messages/)]);
});

test('an answer stops at its 50th message, and the chat is told that the session has the rest', async () => {
  const parts = many(51, (index) => `Part ${index} `.padEnd(198, 'x') + '\n\n');
  const { bridge, sent, write, engine } = await startBridge({ replies: [{ text: parts.join('') }] });
  write('first', 'Go');
  await until(() => sent.at(-1)?.includes('could not be sent here in full'));
  await bridge.close();

  expect(sent.filter((text) => text.startsWith('Part'))).toEqual(parts.slice(0, 50));
  const [{ id }] = await engine.sessions.list();
  expect((await engine.call('session.get', { id })).answer).toContain('Part 50');
});

test('a message that comes again after 2,000 others is taken for new', async () => {
  const { home } = await startEngine();
  writeFiles(home, { 'channels/chat.json': JSON.stringify({ seen: many(2000, String) }) });
  const store = new ChatStore(home, 'chat');

  expect([await store.take('0'), await store.take('new'), await store.take('0')]).toEqual([
    false,
    true,
    true,
  ]);
});
