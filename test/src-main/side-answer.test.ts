import { expect, onTestFinished, test } from 'vitest';
import { Conversation } from '../../src-main/cli/tui/conversation';
import { Scrollback } from '../../src-main/cli/tui/scrollback';
import { startApi } from '../support/api-client';
import { setUpCli } from '../support/cli';
import { startEditor } from '../support/editor';
import { latch, startEngine, until } from '../support/engine';
import { startChat } from './server/channels/set-up';

const WORKING = { text: 'Working', fault: 'stall' } as const;

test('the terminal takes more input while a side question is open, and prints its answer during the turn', async () => {
  const { engine, server, session, project } = await startEngine();
  const lines: string[] = [];
  const out = new Scrollback((printed) => lines.push(...printed));
  const choices = { workspace: project, mode: 'normal', model: null, effort: null } as const;
  const conversation = new Conversation(engine, out, choices, () => {});
  onTestFinished(() => conversation.close());
  await conversation.open(session);

  const answer = latch();
  server.play(WORKING, { text: 'Because **tea**.', hold: answer.opened });
  await conversation.send('Go');
  await until(() => server.requests.length === 1);

  expect(await conversation.interpret('/btw why?')).toBeUndefined();
  expect(conversation.asking).toBe(1);
  answer.open();
  await until(() => conversation.asking === 0);
  expect(lines.join('\n')).toMatch(/Side answer to: why\?[^]*│ Because \S*tea/);
  expect([conversation.isRunning, session.state.queue]).toEqual([true, []]);
});

test('a chat can stop its turn while a side question is open, and still gets the answer', async () => {
  const { write, hears, sees, server } = await startChat();
  const answer = latch();
  server.play(WORKING, { text: 'Because of tea.', hold: answer.opened });

  await write('Go');
  await until(() => server.requests.length === 1);
  await write('/btw why?');
  await until(() => server.requests.length === 2);
  await hears('/stop', 'Stopped');
  answer.open();
  expect(await sees('Because of tea.')).toBeTruthy();
});

test('an editor gets the answer in its thread', async () => {
  const { thread } = await startEditor({ replies: [{ text: 'Hello.' }, { text: 'Because **tea**.' }] });
  await thread.prompt('Hi');
  await thread.prompt('/btw why?');
  expect(thread.text()).toContain('Because **tea**.');
});

test('a client of the API waits for the answer by its id', async () => {
  const { api, id, say, server } = await startApi({ replies: [{ text: 'Hello.' }] });
  await say('Hi');
  server.play({ text: 'Because of tea.' });

  const { sideQuestion } = await api.ask('POST /slash', { id, text: '/btw why?' });
  expect(await api.ask(`GET /sessions/${id}/side-questions/${sideQuestion}`)).toMatchObject({
    answer: 'Because of tea.',
  });
});

test('cairn run prints the answer', async () => {
  const { cairn, server } = await setUpCli();
  server.play({ text: 'Hello.' }, { text: 'Because of tea.' });
  await cairn(['run', 'Hi']);
  expect(await cairn(['run', '--continue', '/btw why?'])).toMatchObject({
    code: 0,
    stdout: 'Because of tea.\n',
  });
});
