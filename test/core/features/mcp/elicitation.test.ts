import { expect, onTestFinished, test, vi } from 'vitest';
import type { Ask } from '../../../../core/agent/question-broker';
import { checkField, type FormField } from '../../../../core/agent/question-form';
import { OpenCalls } from '../../../../core/features/mcp/open-calls';
import { translate } from '../../../../resources/translations';
import { refusalOf, runTurn, until } from '../../../support/engine';
import { referenceServer, scriptedProgram, startWithServers } from '../../../support/mcp';
import { ASKING, BOOKED, BOOKING, callAsk } from '../../../support/mcp/asking';
import { byFirstMessage } from '../../../support/subagents';

const ASK = 'mcp__desk__ask';
const deferring = { ask: async () => 'defer' as const };

async function start(options: object = {}, entry: object = {}) {
  const program = scriptedProgram(ASKING);
  const started = await startWithServers(
    { desk: { ...program.entry, ...entry } },
    { host: deferring, ...options },
  );
  const { engine, session } = started;
  return {
    ...started,
    program,
    asked: (id = session.id) => until(() => engine.questions.pending(id)[0]),
    answer: ({ id }, answer: object) => engine.call('question.answer', { id, answer }),
  };
}

test("the reference server's form and page reach the user, and so does a page that an error names", async () => {
  const questions = [];
  const ask = async (question) => (
    questions.push(question),
    { action: 'accept' as const, values: { name: 'Mei' } }
  );
  const { call } = await startWithServers({ all: referenceServer('everything') }, { host: { ask } });

  const { output } = await call('mcp__all__trigger-elicitation-request', {});
  expect(output).toMatch(/"name": "Mei"[^]*"integer": 42/);
  expect(new Set(questions[0].form.fields.map(({ kind }) => kind))).toEqual(
    new Set(['text', 'boolean', 'email', 'uri', 'date', 'integer', 'number', 'one', 'several']),
  );

  const url = 'https://EXAMPLE.com:443/pay';
  expect((await call('mcp__all__trigger-url-elicitation', { url })).output).toContain('"action": "accept"');
  expect(questions[1].form).toEqual({ asker: 'all', fields: [], url: 'https://example.com/pay' });
  expect(await call('mcp__all__trigger-url-elicitation', { url, errorPath: true })).toMatchObject({
    outcome: 'error',
    output: expect.stringContaining('The user agreed to open a page on'),
  });
});

test('a wrong answer names its fields and leaves the question open, and the server gets only what it asked for', async () => {
  const { call, asked, answer } = await start();
  const result = call(ASK, {});
  const question = await asked();
  expect(question).toMatchObject({ text: BOOKING.message, form: { asker: 'desk' } });

  const refusal = await refusalOf(answer(question, { action: 'accept', values: { email: 'x', seats: 9 } }));
  expect(translate('en', refusal)).toMatch(
    /Email: Enter an email.*\nSeats: At most 8.\nRoom: This needs an answer.$/,
  );
  expect(await refusalOf(answer(question, { text: 'Two seats' }))).toEqual({ key: 'form.needsAction' });

  const { seats: _, ...rest } = BOOKED;
  await answer(question, { action: 'accept', values: { ...rest, day: '', other: 1 } });
  expect(JSON.parse((await result).output)).toEqual({ action: 'accept', content: BOOKED });

  for (const [action, word] of [
    ['decline', 'declined'],
    ['cancel', 'cancelled'],
  ]) {
    const next = call(ASK, {});
    await answer(await asked(), { action, values: BOOKED });
    expect((await next).output).toBe(`{"action":"${action}"}\n[The user ${word} the server's question.]`);
  }
});

test.each<[Partial<FormField>, unknown, unknown]>([
  [{ kind: 'number' }, '－１.5', -1.5],
  [{ kind: 'number' }, '0x10', undefined],
  [{ kind: 'number' }, ' ', undefined],
  [{ kind: 'number' }, true, undefined],
  [{ kind: 'integer' }, '1.5', undefined],
  [{ kind: 'integer', min: 0, default: 3 }, 0, 0],
  [{ kind: 'text', max: 1 }, '😀', '😀'],
  [{ kind: 'text', min: 2 }, 'a', undefined],
  [{ kind: 'uri' }, 'example.com', undefined],
  [{ kind: 'date' }, '2026-02-30', undefined],
  [{ kind: 'date-time' }, '2026-03-01 14:30', new Date(2026, 2, 1, 14, 30).toISOString()],
  [{ kind: 'date-time' }, '2026-03-01T14:30:00+08:00', '2026-03-01T14:30:00+08:00'],
  [{ kind: 'boolean' }, 'false', undefined],
  [{ kind: 'several', choices: [{ value: 'a', label: 'A' }] }, ['a', 'b'], undefined],
])('a field %j reads %j as %j', (field, given, value) => {
  const checked = checkField(
    { name: 'f', title: 'F', kind: 'text', isRequired: true, ...field },
    given as never,
  );
  expect([checked.value, checked.fault === undefined]).toEqual([value, value !== undefined]);
});

test('the server gets a cancel and the model a reason: with nobody there, unattended, and past a limit', async () => {
  const alone = await start({ host: {} });
  expect((await alone.call(ASK, {})).output).toMatch(
    /^{"action":"cancel"}\n.*nobody is there.*details for your booking/,
  );

  const ask = vi.fn<Ask>(async () => ({ action: 'decline' as const }));
  const { call, engine, session, server, events } = await start({ host: { ask } });
  server.play(callAsk(), { text: 'Done.' });
  await (
    await engine.turns.start(session, 'Go', [], { isUnattended: true })
  ).ended;
  expect(events('call.finished')[0].output).toMatch(/"cancel"[^]*unattended/);

  const properties = Object.fromEntries(
    Array.from({ length: 51 }, (_, index) => [index, { type: 'boolean' }]),
  );
  for (const [question, why] of [
    [{ mode: 'url', message: 'Open', elicitationId: '1', url: 'javascript:void(0)' }, 'http or https'],
    [{ message: 'Many', requestedSchema: { type: 'object', properties } }, 'more than 50 fields'],
    [{ ...BOOKING, message: 'x'.repeat(100_000) }, 'more than 100000 characters'],
  ] as const)
    expect((await call(ASK, { question })).output).toMatch(new RegExp(`"cancel"[^]*${why}`));
  expect(ask).not.toHaveBeenCalled();

  expect((await call(ASK, { times: 22 })).output).toMatch(/"cancel"[^]*more than 20 times/);
  expect(ask).toHaveBeenCalledTimes(20);
});

test('Stop takes the question away and tells the server', async () => {
  const { ask, asked, engine, session, server, program } = await start();
  server.play(callAsk());
  const ended = ask('Go');
  await asked();
  await engine.call('session.stop', { id: session.id });

  expect(await ended).toMatchObject({ outcome: 'stopped' });
  expect(await until(() => program.heard(undefined)[0])).toMatchObject({ result: { action: 'cancel' } });
  expect(engine.questions.count).toBe(0);
});

test("a call's time stands still while the user thinks, and starts afresh with the answer", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let answer;
  const asker = { sessionId: 'a', ask: () => new Promise((resolve) => (answer = resolve)) };
  const calls = new OpenCalls();
  const call = await calls.begin(60, undefined, asker as never);

  vi.advanceTimersByTime(59_000);
  const asked = calls.ask(BOOKING as never, new AbortController().signal);
  vi.advanceTimersByTime(3_600_000);
  answer({ action: 'decline' });
  await asked;
  vi.advanceTimersByTime(59_000);
  expect(call.hasTimedOut()).toBe(false);
  vi.advanceTimersByTime(1000);
  expect(call.hasTimedOut()).toBe(true);
});

test("a call's second question at once does not go to a session that was waiting to begin", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const asked = [];
  const askerOf = (sessionId: string) =>
    ({ sessionId, ask: () => new Promise(() => asked.push(sessionId)) }) as never;
  const calls = new OpenCalls();
  await calls.begin(60, undefined, askerOf('a'));
  void calls.begin(60, undefined, askerOf('b'));

  for (const wait of [900, 900, 1000]) {
    await vi.advanceTimersByTimeAsync(wait);
    void calls.ask(BOOKING as never, new AbortController().signal);
  }
  expect(asked).toEqual(['a', 'a', 'b']);
});

test('two sessions that share a server are each asked their own question, and never one that may be the other’s', async () => {
  const about = (message: string, more = {}) => callAsk({ question: { ...BOOKING, message }, ...more });
  const done = { text: 'Done.' };
  const replies = byFirstMessage({
    A: [about('For A', { meets: 2 }), about('Again for A'), done],
    B: [about('For B', { meets: 2 }), about('Again for B'), done],
  });
  const { engine, session, project, asked, answer, program, events } = await start({ replies });
  const other = await engine.sessions.create({ workspace: project, mode: 'bypass' });
  const ended = [runTurn(engine, session, 'A'), runTurn(engine, other, 'B')];

  const questions = [await asked(), await asked(other.id)];
  expect(questions.map(({ text }) => text)).toEqual(['Again for A', 'Again for B']);
  for (const question of questions) await answer(question, { action: 'decline' });
  await Promise.all(ended);

  expect(events('call.finished')[0].output).toContain('two sessions were using the server');
  expect(program.pids()).toHaveLength(1);
});

test.each<[string, string, boolean]>([
  ['password', 'Sign in', true],
  ['github_token', 'Sign in', true],
  ['apiKey', 'Sign in', true],
  ['value', 'Enter your API key', true],
  ['value', 'Which city?', false],
  ['issueKey', 'Which issue?', false],
  ['shipping', 'Reset the password', false],
])('a field %s under "%s" is kept from the model and the log: %s', async (name, message, isSecret) => {
  const typed = 'correct "horse"';
  const ask = async () => ({ action: 'accept' as const, values: { [name]: typed } });
  const { call, events } = await start({ host: { ask } });
  const question = {
    message,
    requestedSchema: { type: 'object', properties: { [name]: { type: 'string' } } },
  };

  const { output } = await call(ASK, { question });
  expect(JSON.parse(output).content).toEqual({ [name]: isSecret ? '[hidden]' : typed });
  expect(JSON.stringify(events('call.finished')).includes('horse')).toBe(!isSecret);
});

test('a short PIN is kept from the model, and a longer number that holds it is not touched', async () => {
  const ask = async () => ({ action: 'accept' as const, values: { pin: '4711', order: '9947110' } });
  const { call } = await start({ host: { ask } });
  const properties = { pin: { type: 'string' }, order: { type: 'string' } };

  const { output } = await call(ASK, {
    question: { message: 'Pay', requestedSchema: { type: 'object', properties } },
  });
  expect(JSON.parse(output).content).toEqual({ pin: '[hidden]', order: '9947110' });
});
