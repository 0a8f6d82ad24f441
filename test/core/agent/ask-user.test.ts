import { expect, test } from 'vitest';
import { eventually, openWindow, refusalOf, startEngine, until } from '../../support/engine';

const QUESTION = { question: 'Which colours?', options: ['Red', 'Green', 'Blue'] };
const DEFER = { ask: async () => 'defer' as const };

test.each([
  [{ chosen: [1] }, 'The user chose: Green'],
  [{ chosen: [2, 0], text: ' dark ' }, 'The user chose: Red\nThe user chose: Blue\nThe user wrote: dark'],
  [{ text: '' }, 'The user leaves it to you.'],
])('the answer %j reaches the model, and is kept', async (answer, told) => {
  const { call } = await startEngine({ mode: 'plan', host: { ask: async () => answer } });

  expect(await call('ask_user', { ...QUESTION, multiple: true })).toMatchObject({
    outcome: 'ok',
    isKept: true,
    output: expect.stringContaining(`You asked: Which colours?\n${told}`),
  });
});

test.each([
  ['nobody to ask', {}],
  ['a host that breaks', { ask: () => Promise.reject(new Error('broken')) }],
  ['no answer in time', { ...DEFER, approvalTimeoutMs: 1 }],
])('with %s, the model is told to decide', async (_, host) => {
  const { call } = await startEngine({ host });
  expect((await call('ask_user', QUESTION)).output).toMatch(
    /^Nobody is there to answer\. Decide for yourself/,
  );
});

test('a question waits for a window, badges its session, and takes only what it offered', async () => {
  const { call, engine, session } = await startEngine({ host: DEFER });
  const result = call('ask_user', QUESTION);
  const { id } = await until(() => engine.questions.pending(session.id)[0]);
  const { view, send } = await openWindow(engine);
  const [questions, sidebar] = [await view('questions', session.id), await view('sidebar', '5')];

  expect(questions().pending).toMatchObject([{ id, text: 'Which colours?', allowsSeveral: false }]);
  expect(sidebar().sessions).toMatchObject([{ status: 'waiting', hasQuestion: true }]);
  for (const chosen of [[3], [0, 1]])
    expect(await refusalOf(send('question.answer', { id, answer: { chosen } }))).toEqual({
      key: 'error.badChoice',
    });

  await send('question.answer', { id, answer: { chosen: [0] } });
  expect((await result).output).toContain('chose: Red');
  await eventually(() => expect(questions().pending).toEqual([]));
});

test('Stop withdraws a question', async () => {
  const { ask, engine, session, events } = await startEngine({
    host: DEFER,
    replies: [{ calls: [{ name: 'ask_user', args: QUESTION }] }],
  });
  const ended = ask('Go');
  await until(() => engine.questions.count);
  await engine.turns.stop(session);

  expect(await ended).toMatchObject({ outcome: 'stopped' });
  expect(engine.questions.count).toBe(0);
  expect(events('call.finished')).toMatchObject([{ outcome: 'stopped' }]);
});
