import { expect, test } from 'vitest';
import { exportOf } from '../../../../core/view-models/export-session';
import { eventually, openWindow, refusalOf, runTurn, type Options } from '../../../support/engine';
import { startHistory, write } from '../../../support/history';
import { writeFiles } from '../../../support/scratch';

async function withAnswers(files: Options['files'] = {}) {
  const context = await startHistory(files, { config: 'memory: { extract: false, summaries: false }\n' });
  const { server, ask, back, session } = context;
  const window = await openWindow(context.engine);
  const { id } = session;
  const answers = await window.view('answers', id);

  const say = (text: string, answer: string, ...calls) => {
    server.play(...(calls.length > 0 ? [{ calls }] : []), { text: answer });
    return ask(text);
  };
  const seqOf = (text: string, index: number) =>
    context.events('turn.started').filter((event) => event.text === text)[index].seq;

  return {
    ...context,
    ...window,
    id,
    say,
    seqOf,
    choices: () => answers().choices,
    again: async (turn: number, text: string, answer: string, ...calls) => {
      await back(turn);
      await say(text, answer, ...calls);
    },
    /** What the model was last told of the words in capitals. */
    told: () => JSON.stringify(server.requests.at(-1).body.messages).match(/[A-Z]+-\d\b/g),
  };
}

test('each answer keeps its model and its later turns, and the next request holds the chosen one alone', async () => {
  const { say, again, choices, send, view, id, seqOf, told, events, server, another } = await withAnswers();
  await say('ASK-0', 'SAID-0');
  await say('ASK-1', 'SAID-1');
  await say('LATER-1', 'MORE-1');
  await send('session.update', { id, model: { model: 'other-model' } });
  await again(2, 'ASK-1', 'SAID-2');
  await again(2, 'ASK-1', 'SAID-3');

  const [first, second, third] = [0, 1, 2].map((index) => seqOf('ASK-1', index));
  const models = events('step.started').map(({ model }) => model);
  await eventually(() =>
    expect(choices()).toMatchObject([
      {
        turn: 2,
        current: third,
        answers: [models[1], 'other-model', 'other-model'].map((model) => ({ model: { model } })),
      },
    ]),
  );
  const logged = events().length;
  expect((await view('otherAnswer', `${id}/${first}`))()).toMatchObject({
    items: [{ text: 'SAID-1', isAnswer: true }],
    laterMessages: 1,
    changedFiles: false,
  });
  expect(events()).toHaveLength(logged);

  await send('answer.choose', { id, turn: 2, answer: second });
  await say('LATER-2', 'MORE-2');
  expect(told()).toEqual(['ASK-0', 'SAID-0', 'ASK-1', 'SAID-2', 'LATER-2']);

  await send('answer.choose', { id, turn: 2, answer: first });
  await eventually(() => expect(choices()[0].current).toBe(first));
  const chat = await view('chat', `${id}/0`);
  expect(chat().items.map(({ text }) => text)).toEqual([
    'ASK-0',
    'SAID-0',
    'ASK-1',
    'SAID-1',
    'LATER-1',
    'MORE-1',
  ]);
  expect((await refusalOf(send('answer.choose', { id, turn: 2, answer: first }))).key).toBe('answers.gone');

  const restarted = await another();
  await (await openWindow(restarted)).send('answer.choose', { id, turn: 2, answer: second });
  server.play({ text: 'Done.' });
  await runTurn(restarted, await restarted.sessions.get(id), 'LAST-1');
  expect(told()).toEqual(['ASK-0', 'SAID-0', 'ASK-1', 'SAID-2', 'LATER-2', 'MORE-2', 'LAST-1']);
});

test('an edited message, or the same one after another conversation, is no further answer', async () => {
  const { say, again, choices } = await withAnswers();
  await say('ASK-1', 'SAID-1');
  await say('ASK-2', 'SAID-2');
  await again(1, 'ASK-1', 'SAID-3');
  await say('ASK-2', 'SAID-4');
  await say('ASK-3', 'SAID-5');
  await again(3, 'ASK-4', 'SAID-6');
  await again(3, 'ASK-4', 'SAID-7');
  await eventually(() =>
    expect(choices().map(({ turn, answers }) => [turn, answers.length])).toEqual([
      [1, 2],
      [3, 2],
    ]),
  );
});

test('files follow the chosen answer only after a preview, and what the user has edited stays', async () => {
  const { say, again, send, view, id, seqOf, tree, read, project, server, back } = await withAnswers({
    'a.txt': 'a',
  });
  const before = tree();
  await say('ASK-1', 'SAID-1', write('both.txt', 'one'), write('first.txt', 'one'));
  const first = tree();
  await again(1, 'ASK-1', 'SAID-2', write('both.txt', 'two'), write('second.txt', 'two'));
  const second = tree();

  const goOn = async (index: number) => {
    const goal = { id, turn: 1, answer: seqOf('ASK-1', index) };
    const { token } = await send('rewind.preview', goal);
    return send('rewind.apply', { ...goal, token, what: 'both' });
  };

  expect((await view('otherAnswer', `${id}/${seqOf('ASK-1', 0)}`))().changedFiles).toBe(true);
  const unseen = send('answer.choose', { id, turn: 1, answer: seqOf('ASK-1', 0) });
  expect((await refusalOf(unseen)).key).toBe('answers.filesDiffer');
  expect(tree()).toEqual(second);

  await goOn(0);
  expect(tree()).toEqual(first);
  const changes = await view('changes', `${id}/1/0`);
  expect(changes().files.map(({ name }) => name)).toEqual(['both.txt', 'first.txt']);
  await goOn(1);
  expect(tree()).toEqual(second);

  await back(1);
  expect(tree()).toEqual(before);
  await send('rewind.undo', { id });

  writeFiles(project, { 'both.txt': 'mine' });
  expect((await goOn(0)).kept.names).toEqual(['both.txt']);
  expect([read('both.txt'), read('first.txt')]).toEqual(['mine', 'one']);
  await say('Next', 'Done.');
  expect(JSON.stringify(server.requests.at(-1).body)).toMatch(
    /no longer be as you last saw them: \S+both.txt/,
  );
});

test('a compaction belongs to its answer, and a fork and an export hold the chosen answer', async () => {
  const { say, again, send, id, seqOf, told, engine, session, server, events } = await withAnswers();
  await say('ASK-1', `SAID-1 ${'word '.repeat(3000)}`);
  await say('ASK-2', 'MORE-1');
  await say('/compact', 'SUMMARY-1');
  expect(events('context.compacted')).toHaveLength(1);
  await again(1, 'ASK-1', 'SAID-2');
  await say('Next', 'Done.');
  expect(told()).toEqual(['ASK-1', 'SAID-2']);

  await send('answer.choose', { id, turn: 1, answer: seqOf('ASK-1', 0) });
  const fork = await engine.sessions.get((await send('session.fork', { id })).id);
  for (const each of [session, fork]) {
    server.play({ text: 'Done.' });
    await runTurn(engine, each, 'Next');
    expect(told()).toContain('SUMMARY-1');
    expect(told()).not.toContain('SAID-2');
  }

  for (const format of ['markdown', 'jsonl'] as const) {
    let text = '';
    for await (const piece of exportOf(engine, session, format, 'en')) text += piece;
    expect(text).toContain('SAID-1');
    expect(text).not.toContain('SAID-2');
  }
});

test('a long answer comes back with the pages of its chat', async () => {
  const { say, again, send, id, seqOf, session } = await withAnswers();
  await say('ASK-1', 'SAID-1');
  for (let turn = 0; turn < 31; turn++) await say('Next', 'Done.');
  const pages = [...session.state.pages];
  await again(1, 'ASK-1', 'SAID-2');
  expect(session.state.pages).not.toContainEqual(pages[1]);

  await send('answer.choose', { id, turn: 1, answer: seqOf('ASK-1', 0) });
  expect(session.state.pages).toEqual(pages);
});
