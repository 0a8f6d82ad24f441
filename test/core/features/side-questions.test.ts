import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callWrite } from '../../support/cli';
import {
  eventually,
  latch,
  openWindow,
  refusalOf,
  startEngine,
  testTool,
  until,
  type Options,
} from '../../support/engine';
import { PROTOCOLS } from '../../support/model-server';
import { strictWindow } from '../../support/strict-window';

const PRICED = 'models:\n  test-model:\n    price: { input: 10000, output: 0 }\n';

async function start(options?: Options) {
  const setup = await startEngine(options);
  const { engine } = setup;
  const { id } = setup.session;

  const begin = async (question: string) =>
    (await engine.call('slash.run', { id, text: `/btw ${question}` })).sideQuestion;
  const answerTo = (question: string) => engine.call('side.answer', { id, question });
  return { ...setup, id, begin, answerTo, btw: async (question: string) => answerTo(await begin(question)) };
}

/** What a provider's cache goes by: the settings, and then each part of each message. */
function cachedParts({ body }) {
  const { messages, input, ...settings } = JSON.parse(
    JSON.stringify(body, (key, value) => (key === 'cache_control' ? undefined : value)),
  );
  const parts = (messages ?? input).flatMap((message) =>
    Array.isArray(message.content) ? message.content.map((part) => [message.role, part]) : [message],
  );
  return [settings, ...parts];
}

function expectToExtend(later, earlier) {
  expect(cachedParts(later).slice(0, cachedParts(earlier).length)).toEqual(cachedParts(earlier));
}

describe.each(PROTOCOLS)('over %s', (protocol) => {
  test('a question is answered beside open calls and a half-written reply, and the turn never sees it', async () => {
    const [tool, reply] = [latch(), latch()];
    const slow = testTool('slow', { run: () => tool.opened.then(() => ({ output: 'slow is done' })) });
    const { server, session, ask, btw, events } = await start({
      protocol,
      host: { features: [{ tools: [slow] }] },
    });

    server.play({
      reasoning: 'Both.',
      calls: [{ name: 'current_time' }, { name: 'slow' }, { name: 'slow' }],
    });
    const ended = ask('Count the sheep');
    await until(
      () =>
        session.state.openCalls.some(({ isStarted }) => isStarted) && session.state.openCalls.length === 2,
    );

    server.play({ text: 'ASIDE one.' });
    expect(await btw('ASIDE what runs?')).toEqual({ answer: 'ASIDE one.', isShortened: false });
    expectToExtend(server.requests[1], server.requests[0]);
    expect(server.requests[1].results.map((text) => text.includes('has not finished'))).toEqual([
      false,
      true,
      true,
    ]);

    server.play({ text: 'Seven sheep so far', hold: reply.opened });
    tool.open();
    await until(() => events('step.streamed').some(({ text }) => text.endsWith('far')));

    server.play({ text: 'ASIDE two.' });
    expect((await btw('ASIDE how many?')).answer).toBe('ASIDE two.');
    expectToExtend(server.requests[3], server.requests[2]);
    expect(server.requests[3].text).toMatch(
      /Seven sheep so far.*ASIDE what runs\?.*ASIDE one\..*ASIDE how many\?/,
    );

    reply.open();
    expect(await ended).toEqual({ outcome: 'answered' });
    server.play({ text: 'Good night.' });
    await ask('Thanks');

    expect(server.requests[2].text + server.requests[4].text).not.toContain('ASIDE');
    expect(readFileSync(session.log.path, 'utf8')).not.toContain('ASIDE');
    expect(session.state).toMatchObject({ turn: 2, step: 3, spend: { requests: 5 } });
  });

  test('a model that insists on a call changes nothing, and still has to answer', async () => {
    const { server, ask, btw, project, events } = await start({ protocol, mode: 'bypass' });
    server.play({ text: 'Hello.' }, callWrite('made.txt'), { text: 'In words.' });
    await ask('Remember the teapot');

    expect(await btw('Well?')).toEqual({ answer: 'In words.', isShortened: false });
    expect(JSON.stringify(server.requests[2].body.tool_choice)).toContain('none');

    server.play({ text: 'Let me see.', ...callWrite('made.txt') }, callWrite('made.txt'), {
      text: 'At last.',
    });
    expect(await btw('And now?')).toEqual({ answer: 'At last.', isShortened: true });
    expect(server.requests.at(-1).body.tools).toBeUndefined();
    expect(server.requests.at(-1).text).toContain('Remember the teapot');
    expect([existsSync(join(project, 'made.txt')), events('call.started')]).toEqual([false, []]);
  });

  test.each(['known', 'unknown'])(
    'a full context whose window is %s gets an answer, and is not compacted',
    async (kind) => {
      const model = strictWindow(16_000, {
        step: () => ({ text: `${'lorem ipsum dolor '.repeat(4000)}` }),
        summary: () => ({ text: 'From less.' }),
      });
      const known = 'models: { test-model: { contextWindow: 16000 } }';
      const config = `maxOutputTokens: 2000\n${kind === 'known' ? known : ''}`;
      const { ask, btw, events } = await start({ protocol, config, replies: model.replies });
      await ask('Write a lot');

      expect(await btw('How much?')).toEqual({ answer: 'From less.', isShortened: true });
      expect(model.refused).toHaveLength(kind === 'known' ? 0 : 1);
      expect(events().filter(({ type }) => type.startsWith('context.'))).toEqual([]);
    },
  );
});

test('each Stop ends only its own work, and a window follows the answer as it comes', async () => {
  const { server, engine, id, ask, begin, answerTo } = await start();
  const view = await (await openWindow(engine)).view('sideQuestions', id);
  const finish = latch();

  server.play(
    { text: 'Working', fault: 'stall' },
    { text: 'Half', fault: 'stall' },
    { text: 'Whole.', hold: finish.opened },
  );
  const ended = ask('Go');
  await until(() => server.requests.length === 1);

  const first = await begin('First?');
  await eventually(() => expect(view().exchanges).toMatchObject([{ answer: 'Half', status: 'answering' }]));
  await engine.call('side.stop', { id });
  expect(await refusalOf(answerTo(first))).toMatchObject({ key: 'side.stopped' });
  expect(engine.turns.isRunning(id)).toBe(true);

  const second = await begin('Second?');
  await until(() => server.requests.length === 3);
  await engine.call('session.stop', { id });
  expect((await ended).outcome).toBe('stopped');
  finish.open();
  expect((await answerTo(second)).answer).toBe('Whole.');

  await engine.call('side.dismiss', { id });
  await eventually(() => expect(view().exchanges).toEqual([]));
});

test('an open question holds no lock, so another process can run a turn, and a deleted session ends it', async () => {
  const { server, engine, another, id, ask, begin, answerTo } = await start();
  server.play({ text: 'Hello.' }, { text: 'Half', fault: 'stall' }, { text: 'Elsewhere.' });
  await ask('Hi');
  const refusal = refusalOf(answerTo(await begin('Well?')));
  await until(() => server.requests.length === 2);

  const other = await another();
  const { ended } = await other.turns.start(await other.sessions.get(id), 'Again');
  expect(await ended).toEqual({ outcome: 'answered' });

  await engine.call('session.delete', { id });
  expect(await refusal).toMatchObject({ key: 'side.stopped' });
});

test('a failure keeps the question for another try, which takes its place', async () => {
  const { server, engine, id, ask, begin, answerTo } = await start();
  const { state } = await (await engine.surface()).views.sideQuestions(id);
  server.play({ text: 'Hello.' }, { status: 429 }, { text: 'Now.' });
  await ask('Hi');

  const failed = await begin('Why?');
  expect(await refusalOf(answerTo(failed))).toMatchObject({ key: 'model.rateLimit' });
  await eventually(() =>
    expect(state.exchanges).toMatchObject([{ question: 'Why?', problem: { remedy: 'retry' } }]),
  );

  await answerTo(await engine.call('side.ask', { id, text: 'Why?', replaces: failed }));
  await eventually(() => expect(state.exchanges).toMatchObject([{ answer: 'Now.', status: 'answered' }]));
});

test('its cost counts for the spending limit, and past that nothing is sent', async () => {
  const { server, session, ask, btw } = await start({ config: `maxCost: 1.5\n${PRICED}` });
  server.play({ text: 'Hello.' }, { text: 'A dollar.' });
  await ask('Hi');
  await btw('How much?');

  expect(session.state.spend.cost).toBeCloseTo(2);
  expect(await refusalOf(btw('And now?'))).toMatchObject({ key: 'side.overLimit' });
  expect((await ask('Go on')).outcome).toBe('limit');
  expect(server.requests).toHaveLength(2);
});

test('a key in a question is hidden, and too long or too many questions are refused', async () => {
  const { server, env, begin } = await start({ replies: () => ({ text: 'Half', fault: 'stall' }) });
  expect(await refusalOf(begin(''))).toMatchObject({ key: 'slash.badArgument' });
  expect(await refusalOf(begin('x'.repeat(20_001)))).toMatchObject({ key: 'side.tooLong' });

  for (let count = 0; count < 3; count++) await begin(`Is ${env.CAIRN_API_KEY} right?`);
  expect(await refusalOf(begin('One more?'))).toMatchObject({ key: 'side.tooMany' });
  await until(() => server.requests.length === 3);
  expect(server.requests[0].text).not.toContain(env.CAIRN_API_KEY);
});
