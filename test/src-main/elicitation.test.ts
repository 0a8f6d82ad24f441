import { expect, test } from 'vitest';
import { askQuestion } from '../../src-main/cli/question-prompt';
import { startApi } from '../support/api-client';
import { startEditor } from '../support/editor';
import { scriptedProgram, startWithServers } from '../support/mcp';
import { ASKING, BOOKED, BOOKING_LINES, callAsk } from '../support/mcp/asking';
import { writeFiles } from '../support/scratch';
import { startChat } from './server/channels/set-up';

const DONE = { text: 'Done.' };
const ACCEPTED = { action: 'accept', content: BOOKED };

const servers = () => ({ desk: scriptedProgram(ASKING).entry });
const settings = () => ({ mcpServers: servers(), permissions: { allow: ['mcp__desk__*'] } });

test("a terminal walks through a server's form", async () => {
  const steps = [...BOOKING_LINES];
  const screens = [''];
  const dialogue = {
    tell: (line: string) => void (screens[screens.length - 1] += `${line}\n`),
    askLine: async (prompt: string) => (dialogue.tell(prompt), screens.push(''), steps.shift()?.[1]),
  };
  const { call } = await startWithServers(servers(), {
    host: { ask: (question, signal) => askQuestion(question, signal, dialogue) },
  });

  expect(JSON.parse((await call('mcp__desk__ask', {})).output)).toEqual(ACCEPTED);
  expect(screens.slice(0, -1)).toEqual(BOOKING_LINES.map(([shown]) => expect.stringContaining(shown)));
  expect(screens[0]).toContain('The MCP server desk asks');
  expect((await call('mcp__desk__ask', {})).output).toContain('{"action":"cancel"}');
});

test('a terminal hides a password, takes a number among numbers as itself, and keeps the answers for an edit', async () => {
  const choices = (...labels: string[]) => labels.map((label) => ({ value: label, label }));
  const fields = [
    { name: 'password', kind: 'text', isSecret: true },
    { name: 'seats', kind: 'one', choices: choices('2', '4', '6') },
    { name: 'extras', kind: 'several', choices: choices('Red wine', 'Cake', 'Tea') },
    { name: 'note', kind: 'text' },
  ].map((field) => ({ title: field.name, isRequired: false, ...field }));
  const typed = ['y', 'hunter22', '2', 'red wine, 3', 'Late', 'e', '-', '-', '-', '--', 'y'];
  const [shown, unseen] = [[], []];

  const answer = await askQuestion(
    { text: 'Book', options: [], form: { asker: 'desk', fields } } as never,
    new AbortController().signal,
    {
      tell: (line) => void shown.push(line),
      askLine: async (_, { isSecret }) => (isSecret && unseen.push(typed[0]), typed.shift()),
    },
  );
  expect(answer.values).toEqual({ password: 'hunter22', seats: '2', extras: ['Red wine', 'Tea'], note: '' });
  expect(unseen).toEqual(['hunter22', '-']);
  expect(shown.join()).not.toContain('hunter22');
});

test("a chat walks through a server's form", async () => {
  const { server, write, sees, userHome } = await startChat();
  writeFiles(userHome, { '.claude.json': JSON.stringify({ mcpServers: servers() }) });
  server.play(callAsk(), DONE);

  await write('Book a table');
  await write(`y ${/y (\d{3})/.exec(JSON.stringify(await sees('desk')))[1]}`);
  for (const [shown, typed] of BOOKING_LINES) {
    await sees(shown);
    await write(typed);
  }
  await sees('Done.');
  expect(JSON.parse(server.requests[1].results[0])).toEqual(ACCEPTED);
});

test("an editor shows a server's form again until it fits, and is given no page that it cannot open", async () => {
  const forms = [];
  const page = { mode: 'url', message: 'Pay', elicitationId: '1', url: 'https://example.com/pay' };
  const { thread, server } = await startEditor({
    config: JSON.stringify(settings()),
    capabilities: { elicitation: { form: {} } },
    fill: (form) => ({
      action: 'accept',
      content: forms.push(form) === 1 ? { ...BOOKED, seats: 9 } : BOOKED,
    }),
    replies: [callAsk(), callAsk({ question: page }), DONE],
  });
  await thread.prompt('Go');

  expect(forms.map(({ message }) => message)).toEqual([
    expect.stringContaining('desk asks'),
    expect.stringContaining('Seats: At most 8.'),
  ]);
  expect(forms[1].requestedSchema.properties.email).toMatchObject({ format: 'email', default: BOOKED.email });
  const [first, second] = server.requests[2].results;
  expect([JSON.parse(first), second]).toEqual([ACCEPTED, expect.stringContaining('nobody is there')]);
});

test("the API lists a server's form, refuses a wrong answer and takes a right one", async () => {
  const { api, id, server } = await startApi({
    config: JSON.stringify(settings()),
    replies: [callAsk(), DONE],
  });
  const stream = await api.listen(id);
  await api.ask(`POST /sessions/${id}/messages`, { text: 'Book' });

  const { question } = await stream.next(({ type }) => type === 'question');
  expect(await api.ask('GET /questions')).toMatchObject([{ form: { asker: 'desk' } }]);
  const route = `POST /questions/${encodeURIComponent(question.id)}` as const;
  expect(await api.request(route, { action: 'accept', values: {} })).toMatchObject({
    status: 400,
    body: { error: { message: expect.stringContaining('Email: This needs an answer.') } },
  });
  await api.ask(route, { action: 'accept', values: BOOKED });
  await stream.next(({ type }) => type === 'turn.ended');
  expect(JSON.parse(server.requests[1].results[0])).toEqual(ACCEPTED);
});
