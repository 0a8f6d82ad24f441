import { expect, test } from 'vitest';
import { callBash } from '../../../support/cli';
import { latch, until } from '../../../support/engine';
import { BOT, codeIn } from '../../../support/feishu-server';
import { startChat } from './set-up';

test('an answer that the audit refuses arrives without its addresses and numbers, and says where they are', async () => {
  const { hears, server, state, sent } = await startChat();
  state.audit = /@example|\d{4} ?\d{4}/;
  server.play({ text: 'Ask li.wei@example.com or +86 138 0013 8000 by 2026-03-01 10:00 about vite@5.4.1.' });

  await hears('Who?', 'Open this session in Cairn');
  expect(sent[0].text).toBe('Ask […] or […] by 2026-03-01 10:00 about vite@5.4.1.');
  expect(state.sends).toBe(3);
});

test('only the lines that the audit refuses are left out, and later parts still arrive', async () => {
  const { hears, server, state, sent } = await startChat();
  const lines = Array.from({ length: 60 }, (_, index) => `Line ${index} ${'word '.repeat(20)}ends.`);
  state.audit = /Line (7|30) /;
  server.play({ text: lines.join('\n') });

  await hears('Go', 'content audit');
  const arrived = sent.slice(0, -1).flatMap(({ text }) => text.trim().split('\n'));
  expect(arrived).toEqual(lines.map((line) => (state.audit.test(line) ? '[…]' : line)));
});

test('an answer of which nothing passes takes a bounded number of sends', async () => {
  const { hears, server, state, sent } = await startChat();
  state.audit = /secret/;
  server.play({ text: 'secret\n'.repeat(300) });

  await hears('Go', 'content audit');
  expect(sent).toHaveLength(1);
  expect(state.sends).toBe(26);
});

test('an approval that the audit refuses is not shown with gaps', async () => {
  const { hears, server, state, sent } = await startChat();
  state.audit = /@example/;
  server.play(callBash('rm li@example.com.txt'));

  await hears('Go', 'needs your approval');
  expect(sent).toHaveLength(1);
  await hears('/stop', 'Stopped.');
});

test('a refusal that cannot pass is not sent again', async () => {
  const { write, server, state, isTold } = await startChat();
  state.faults = ['muted', 'muted'];
  server.play({ text: 'Hello.' });

  await write('Go');
  await isTold('was refused (230035');
  await isTold('was refused (230035');
  expect(state.sends).toBe(2);
});

test('each reply stays in the topic that asked, also when it was queued or its message is recalled', async () => {
  const { write, sees, server, state, sent } = await startChat();
  const inTopic = (text: string, topic: string, id?: string) =>
    write(`@_user_1 ${text}`, { chat: 'oc_group', mentions: [BOT], topic, id });
  const held = latch();
  server.play({ ...callBash('rm late.txt'), hold: held.opened }, { text: 'First.' }, { text: 'Second.' });

  await inTopic('One', 'om_a', 'om_a');
  await until(() => server.requests.length === 1);
  await inTopic('Two', 'om_b', 'om_b2');
  await until(() => sent.length === 1);
  state.recalled.push('om_b2');
  held.open();

  await inTopic(`n ${codeIn(await sees('to allow'))}`, 'om_a');
  await sees('Second.');
  expect(sent.map(({ topic }) => topic)).toEqual(['om_b', 'om_a', 'om_a', 'om_a', 'om_b']);
});
