import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callBash, callWrite } from '../../../support/cli';
import { choose, startEditor } from '../../../support/editor';
import { testTool } from '../../../support/engine';
import { callAgent } from '../../../support/subagents';

const DONE = { text: 'Done.' };

test('a call shows its kind, title, place, diff and status, and todos are the plan', async () => {
  const todos = [{ content: 'Edit it', status: 'in_progress' }];
  const calls = [
    { name: 'read_file', args: { file_path: 'a.txt' } },
    {
      name: 'use_tool',
      args: { name: 'edit_file', arguments: { file_path: 'a.txt', old_string: 'two', new_string: '2' } },
    },
    { name: 'write_file', args: { file_path: 'b.txt', content: 'new\n' } },
    { name: 'glob', args: { pattern: '*.txt' } },
    { name: 'move_files', args: { moves: [{ from: 'b.txt', to: 'c.txt' }] } },
    { name: 'todo_set', args: { todos } },
    { name: 'read_file', args: '{"file_path": 1}' },
  ];
  const { editor, project, root } = await startEditor({
    files: { 'a.txt': 'one\ntwo\n' },
    permit: choose('allow_once'),
    replies: [{ calls }, DONE],
  });
  const cwd = join(root, 'link');
  symlinkSync(project, cwd);
  const thread = await editor.open({ cwd });
  await thread.prompt('Go');

  const [read, edit, write] = thread.calls();
  const path = join(cwd, 'a.txt');
  const diff = { type: 'diff', path, oldText: 'one\ntwo\n', newText: 'one\n2\n' };
  expect(thread.calls().map(({ kind, status }) => `${kind} ${status}`)).toEqual([
    ...['read', 'edit', 'edit', 'search', 'move', 'other'].map((kind) => `${kind} completed`),
    'other failed',
  ]);
  expect(read).toMatchObject({
    title: 'Read a.txt',
    locations: [{ path }],
    rawInput: { file_path: 'a.txt' },
  });
  expect(edit.content[0]).toEqual(diff);
  expect(write.content[0]).toMatchObject({ oldText: null, newText: 'new\n' });
  expect(editor.asked[0].toolCall).toMatchObject({
    toolCallId: edit.toolCallId,
    content: [{}, diff, { path: join(cwd, 'b.txt'), newText: 'new\n' }],
  });

  const statuses = thread.updates().filter(({ toolCallId }) => toolCallId === edit.toolCallId);
  expect(statuses.map(({ status }) => status)).toEqual(['pending', 'in_progress', 'completed']);
  expect(thread.updates('plan')).toMatchObject([{ entries: todos }]);
});

test.each([
  ['session', 2],
  ['project', 1],
])('to allow always in the %s spares later questions there', async (scope, asked) => {
  const ping = { calls: [{ name: 'ping' }] };
  const { editor, thread, server } = await startEditor({
    host: { features: [{ tools: [testTool('ping', { effects: undefined })] }] },
    permit: choose(scope),
    replies: [ping, ping, DONE, ping, DONE],
  });

  await thread.prompt('Go');
  expect(editor.asked).toHaveLength(1);
  expect(editor.asked[0].options.map(({ kind }) => kind)).toEqual([
    'allow_once',
    'allow_always',
    'allow_always',
    'reject_once',
  ]);

  await (await editor.open()).prompt('Go');
  expect(editor.asked).toHaveLength(asked);
  expect(server.requests.at(-1).results).toEqual(['ping ran']);
});

test('a rejected, cancelled, failed or senseless answer is a denial', async () => {
  const answers = [
    choose('reject_once'),
    () => ({ outcome: { outcome: 'cancelled' } }),
    () => Promise.reject(new Error('The panel broke')),
    () => ({ outcome: { outcome: 'selected', optionId: 'bypass' } }),
    () => ({}),
  ];
  const calls = answers.flatMap((_, index) => callWrite(`${index}.txt`).calls);
  const { thread, project } = await startEditor({
    permit: (request) => answers.shift()(request),
    replies: [{ calls }, DONE],
  });

  expect(await thread.prompt('Go')).toBe('end_turn');
  expect(thread.calls().map(({ status }) => status)).toEqual(calls.map(() => 'failed'));
  expect(thread.calls()[0].content[0].content.text).toBe('The user denied it.');
  expect(calls.filter(({ args }) => existsSync(join(project, args.file_path)))).toEqual([]);
});

test('a request shows the whole command with nothing disguised, and no "always" for what must always ask', async () => {
  const command = `echo '${'x'.repeat(400)}\u202E\n\`\`\`' > .env`;
  const { editor, thread } = await startEditor({
    permit: choose('reject_once'),
    replies: [callBash(command), DONE],
  });
  await thread.prompt('Go');

  const [{ toolCall, options }] = editor.asked;
  expect(toolCall.kind).toBe('execute');
  expect(toolCall.content[0].content.text).toContain(
    `\`\`\`\`\n${command.replace('\u202E', '\\u{202E}')}\n\`\`\`\``,
  );
  expect(options.map(({ kind }) => kind)).toEqual(['allow_once', 'reject_once']);
});

test("a subagent's call is shown and asked for in its parent's thread, and its words are not", async () => {
  const { editor, thread, project } = await startEditor({
    permit: choose('allow_once'),
    replies: [{ calls: [callAgent('write')] }, callWrite('a.txt'), { text: 'I wrote it.' }, DONE],
  });
  await thread.prompt('Go');

  const [agent, write] = thread.calls();
  expect(write).toMatchObject({ title: '[Task write] Write a.txt', status: 'completed' });
  expect(editor.asked).toMatchObject([
    { sessionId: thread.sessionId, toolCall: { toolCallId: write.toolCallId } },
  ]);
  expect(agent.content[0].content.text).toContain('I wrote it.');
  expect(thread.text()).toBe('Done.');
  expect(existsSync(join(project, 'a.txt'))).toBe(true);
});

test('a host that a running call wants is asked for as a call of its own', async () => {
  const reach = testTool('reach', {
    run: async (_, { hosts }) => ({ output: `${await hosts.allows('example.com')}` }),
  });
  const { thread, server } = await startEditor({
    host: { features: [{ tools: [reach] }] },
    permit: choose('reject_once'),
    replies: [{ calls: [{ name: 'reach' }] }, DONE],
  });
  await thread.prompt('Go');

  expect(thread.calls()).toMatchObject([
    { status: 'completed' },
    { title: 'Connect example.com', status: 'failed' },
  ]);
  expect(server.requests[1].results).toEqual(['false']);
});

test('the editor sets the mode, and hears of the one in which a plan is accepted', async () => {
  const plan = '# Notes\n\n1. Write them.';
  const { editor, thread } = await startEditor({
    permit: choose('edits'),
    replies: [
      callWrite('a.txt'),
      { calls: [{ name: 'submit_plan', args: { plan } }] },
      callWrite('a.txt'),
      DONE,
    ],
  });
  const setMode = (modeId: string) =>
    editor.request('session/set_mode', { sessionId: thread.sessionId, modeId });
  expect(thread.modes.currentModeId).toBe('normal');
  expect(thread.modes.availableModes.map(({ id }) => id)).toEqual([
    'plan',
    'normal',
    'edits',
    'auto',
    'bypass',
  ]);

  await expect(setMode('reckless')).rejects.toMatchObject({ code: -32_602 });
  await setMode('plan');
  await thread.prompt('Go');

  expect(editor.asked).toMatchObject([
    { toolCall: { kind: 'switch_mode', content: [{ content: { text: plan } }] } },
  ]);
  expect(thread.calls().map(({ status }) => status)).toEqual(['failed', 'completed', 'completed']);
  expect(thread.updates('current_mode_update').map(({ currentModeId }) => currentModeId)).toEqual([
    'plan',
    'edits',
  ]);
});

test.each([
  [{ elicitation: { form: {} } }, false, 'The user chose: Blue\nThe user wrote: Dark'],
  [{ elicitation: { form: {} } }, true, 'The user chose: Red\nThe user chose: Blue'],
  [{}, false, 'Nobody is there to answer'],
])(
  "the model's question is a form where the editor has them: %j, several: %s",
  async (capabilities, multiple, result) => {
    const args = { question: 'Which colour?', options: ['Red', 'Blue'], multiple };
    const { thread, server } = await startEditor({
      capabilities,
      fill: ({
        requestedSchema: {
          properties: { choice },
        },
      }) => ({
        action: 'accept',
        content: { choice: choice.items?.enum ?? choice.enum[1], text: 'Dark' },
      }),
      replies: [{ calls: [{ name: 'ask_user', args }] }, DONE],
    });

    await thread.prompt('Go');
    expect(server.requests[1].results[0]).toContain(result);
  },
);

test('a patch asks about what it trashes and names its files, and a pipe does not hide a failure', async () => {
  const input = '*** Begin Patch\n*** Update File: a\n-1\n+2\n*** Delete File: b\n*** End Patch';
  const { editor, project } = await startEditor({
    files: { a: '1\n', b: '' },
    permit: choose('allow_once'),
    replies: [{ calls: [{ name: 'apply_patch', args: { input } }] }, callBash('false | cat'), DONE],
  });
  const thread = await editor.open();
  await thread.prompt('Go');

  expect(JSON.stringify(editor.asked[0])).toContain('Change 1 file and move 1 to the trash?');
  expect(thread.calls()).toMatchObject([
    { status: 'completed', locations: [{ path: join(project, 'a') }] },
    { status: 'failed' },
  ]);
});
