import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { callWrite } from '../../../support/cli';
import { choose, startEditor } from '../../../support/editor';
import { latch, until } from '../../../support/engine';
import { CHECK, DONE, PROJECT, runs } from '../../../support/goal-project';
import { writeFiles } from '../../../support/scratch';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const LOOK = { calls: [{ name: 'list_directory' }] };

test('thoughts and words arrive while the model is still at them, and only once', async () => {
  const held = latch();
  const { thread } = await startEditor({
    config: 'contextWindow: 100000',
    replies: [{ reasoning: 'Let me think it over.', text: 'A long answer, in pieces.', hold: held.opened }],
  });

  const stopped = thread.prompt('Hello');
  await until(() => thread.updates('agent_message_chunk').length > 1);
  held.open();

  expect(await stopped).toBe('end_turn');
  expect(thread.text()).toBe('A long answer, in pieces.');
  expect(thread.text('agent_thought_chunk')).toBe('Let me think it over.');
  expect(thread.updates('user_message_chunk')).toEqual([]);
  expect(thread.updates('session_info_update')).toMatchObject([{ title: 'Hello' }]);
  expect(thread.updates('usage_update').at(-1)).toMatchObject({ size: 100_000 });
});

test("a step's edits are one request, with the diff of each file", async () => {
  const asked = [];
  const { thread, project } = await startEditor({
    replies: [
      { calls: [...callWrite('a.txt', 'milk\n').calls, ...callWrite('b.txt', 'eggs\n').calls] },
      { text: 'Saved.' },
    ],
    permit: (request) => (asked.push(request), choose('once')(request)),
  });

  await thread.prompt('Go');
  expect(asked).toHaveLength(1);
  expect(asked[0].toolCall.content.slice(1)).toMatchObject([
    { path: join(project, 'a.txt'), newText: 'milk\n' },
    { path: join(project, 'b.txt'), newText: 'eggs\n' },
  ]);
  expect(readFileSync(join(project, 'b.txt'), 'utf8')).toBe('eggs\n');
});

test('a paused reply and its rest are one message', async () => {
  const { thread } = await startEditor({
    protocol: 'anthropic',
    replies: [{ text: 'Searching [paused]', finish: 'pause_turn' }, { text: 'Found.' }],
  });

  await thread.prompt('Go');
  expect(thread.text()).toBe('Searching [paused]Found.');
  expect(new Set(thread.updates('agent_message_chunk').map(({ messageId }) => messageId)).size).toBe(1);
});

test('links, embedded resources and images reach the model, and an image is replayed', async () => {
  const { thread, server, project, connect } = await startEditor({ replies: [{ text: 'Seen.' }] });
  const uriOf = (name: string) => pathToFileURL(join(project, name)).href;

  await thread.prompt([
    { type: 'text', text: 'Compare' },
    { type: 'resource_link', name: 'my notes', uri: uriOf('my notes.md') },
    { type: 'text', text: ' with ' },
    { type: 'resource', resource: { uri: `${uriOf('a.md')}#L2:3`, text: '```\nunsaved\n```\n' } },
    { type: 'resource_link', name: 'page', uri: 'https://example.com/page' },
    { type: 'resource', resource: { uri: uriOf('data.bin'), blob: btoa('bytes') } },
    { type: 'image', mimeType: 'image/png', data: PIXEL },
  ]);

  const { content } = server.requests[0].body.messages.findLast(({ role }) => role === 'user');
  const text = content.map((part) => part.text ?? '').join('');
  const selection = `@${project}/a.md (L2:3)`;
  expect(text).toContain(`Compare @"${project}/my notes.md" with ${selection} https://example.com/page`);
  expect(text).toContain(`${selection}:\n\`\`\`\`\n\`\`\`\nunsaved\n\`\`\`\n\`\`\`\``);
  expect(readFileSync(/@(\S+data\.bin)/.exec(text)[1], 'utf8')).toBe('bytes');
  expect(server.requests[0].text).toContain(`data:image/png;base64,${PIXEL}`);

  const again = await (await connect()).load(thread.sessionId);
  expect(again.updates('user_message_chunk')[1].content).toEqual({
    type: 'image',
    mimeType: 'image/png',
    data: PIXEL,
  });
});

test('a prompt that cannot be taken is refused with the reason, and the session goes on', async () => {
  const { thread } = await startEditor({ replies: [{ text: 'Fine.' }] });

  await expect(thread.prompt([])).rejects.toMatchObject({ code: -32_602 });
  await expect(thread.prompt([{ type: 'audio', mimeType: 'audio/wav', data: '' }])).rejects.toThrow(
    'no audio',
  );
  await expect(thread.prompt([{ type: 'image', mimeType: 'image/png', data: 'AAAA' }])).rejects.toThrow(
    /image/,
  );
  await expect(thread.prompt('/nonsense')).rejects.toThrow('nonsense');
  expect(await thread.prompt('Hello')).toBe('end_turn');
});

test('with no model set up, a prompt says how to get one, and a command still works', async () => {
  const { connect, env } = await startEditor();
  const bare = { ...env, CAIRN_BASE_URL: '', CAIRN_API_KEY: '', CAIRN_MODEL: '' };
  const thread = await (await connect({ env: bare })).open();

  await expect(thread.prompt('Hello')).rejects.toThrow('run "cairn login"');
  expect(await thread.prompt('/help')).toBe('end_turn');
});

test.each([
  ['max_turn_requests', 'limit of 2 steps', 'maxSteps: 2', LOOK],
  ['max_tokens', 'output limit', '', { ...LOOK, finish: 'length' }],
  ['refusal', 'content\\_filter', '', { text: 'No.', finish: 'content_filter' }],
])('a turn that ends as %s says why', async (reason, words, config, reply) => {
  const { thread } = await startEditor({ config, replies: () => reply });

  expect(await thread.prompt('Go')).toBe(reason);
  expect(thread.text()).toContain(words);
  expect(thread.calls().filter(({ status }) => status === 'pending')).toEqual([]);
});

test("a provider's failure is an error, and an editor that shows notices gets the retry as one", async () => {
  const { thread } = await startEditor({
    capabilities: { session: { notices: {} } },
    replies: [{ status: 503 }, { status: 401 }],
  });

  await expect(thread.prompt('Go')).rejects.toMatchObject({
    code: -32_603,
    message: expect.stringContaining('key'),
  });
  expect(thread.updates('notice')).toHaveLength(1);
  expect(thread.text()).toBe('');
});

test('a cancellation ends a stream, an open approval or a prompt that has not begun, and the next prompt runs', async () => {
  const withdrawn = latch();
  const { thread, server, editor } = await startEditor({
    permit: (_, signal) => signal.addEventListener('abort', () => withdrawn.open()),
    replies: [{ text: 'Counting', fault: 'stall' }, callWrite('a.txt')],
  });

  const streaming = thread.prompt('Count');
  await until(() => thread.text());
  await expect(thread.prompt('Meanwhile')).rejects.toThrow(/turn|busy|working/);
  void thread.cancel();
  const asking = thread.prompt('Write');
  expect(await streaming).toBe('cancelled');

  await until(() => editor.asked.length);
  await thread.cancel();
  expect(await asking).toBe('cancelled');
  expect(thread.calls()).toMatchObject([{ status: 'failed' }]);
  await withdrawn.opened;

  server.play({ fault: 'stall' }, { fault: 'stall' });
  expect((await Promise.all([thread.prompt('/plan Think'), thread.cancel()]))[0]).toBe('cancelled');

  const request = new AbortController();
  const last = thread.prompt('Once more', { cancellationSignal: request.signal });
  await until(() => server.requests.at(-1).text.includes('Once more'));
  request.abort();
  expect(await last).toBe('cancelled');
});

test('of two prompts that come at once, the second is refused and not queued', async () => {
  const { thread, server } = await startEditor({ replies: [{ text: 'One.' }] });

  const results = await Promise.allSettled([thread.prompt('First'), thread.prompt('Second')]);
  expect(results).toMatchObject([{ value: 'end_turn' }, { status: 'rejected' }]);
  expect(server.requests).toHaveLength(1);
});

test('a cancellation right behind a prompt ends it, and the next prompt runs', async () => {
  const { thread } = await startEditor({
    replies: (request) => (request.text.includes('Next') ? { text: 'Done.' } : { fault: 'stall' }),
  });

  const [first, , next] = await Promise.all([thread.prompt('Go'), thread.cancel(), thread.prompt('Next')]);
  expect([first, next]).toEqual(['cancelled', 'end_turn']);
});

test('commands are offered, kept up to date, and answered in the thread', async () => {
  const { thread, server, userHome } = await startEditor({ replies: [{ text: 'Hi, Ada.' }] });
  const offered = () => thread.updates('available_commands_update').at(-1)?.availableCommands;
  expect(await until(offered)).toContainEqual({
    name: 'rename',
    description: expect.any(String),
    input: { hint: expect.any(String) },
  });

  writeFiles(userHome, { '.claude/commands/greet.md': 'Say hello to $ARGUMENTS' });
  await thread.prompt('/greet Ada');
  expect(server.requests[0].text).toContain('Say hello to Ada');
  expect(offered().map(({ name }) => name)).toContain('greet');

  const answerTo = async (line: string) => {
    expect(await thread.prompt(line)).toBe('end_turn');
    return thread.updates('agent_message_chunk').at(-1).content.text;
  };
  expect(await answerTo('/history')).toContain('- 1: /greet Ada');
  expect(await answerTo('/mode edits')).toContain('Mode: Edits');
  expect(await answerTo('/export')).toContain('Hi, Ada.');
  expect(await answerTo('/new')).toContain('Start a new thread');
  expect(await answerTo('/fork')).toContain('from its list of threads');
  expect(thread.updates('current_mode_update')).toMatchObject([{ currentModeId: 'edits' }]);
  expect(server.requests).toHaveLength(1);
});

test('/goal runs its check, and the editor is told of a deleted test', async () => {
  const { thread, project } = await startEditor({
    replies: [DONE, runs('rm tests/answer.sh'), DONE],
    permit: choose('once'),
  });
  writeFiles(project, PROJECT);

  expect(await thread.prompt(`/goal ${CHECK}`)).toBe('end_turn');
  expect(thread.text()).toMatch(/goal is set[^]*have changed[^]*answer[^]*passed in round 2/);
});
