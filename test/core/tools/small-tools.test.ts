import { expect, test } from 'vitest';
import builtInServers from '../../../resources/plugins/language-servers/.lsp.json';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

test('todos are set, added to and listed, also in plan mode, up to a limit', async () => {
  const { calls, call, session } = await startEngine({ mode: 'plan' });
  const done = { content: 'Read', status: 'completed' };

  const results = await calls(
    { name: 'todo_list' },
    { name: 'todo_set', args: { todos: [done] } },
    { name: 'todo_add', args: { content: ' Fix ' } },
    { name: 'todo_list' },
  );
  expect([results[0].output, results[3].output]).toEqual(['No todos.', '[x] Read\n[ ] Fix']);

  expect((await call('todo_set', { todos: Array.from({ length: 201 }, () => done) })).output).toContain(
    'at most 200',
  );
  expect(session.state.todos).toEqual([done, { content: 'Fix', status: 'pending' }]);
});

test('current_time tells the time in a zone, and refuses a zone that does not exist', async () => {
  const { call } = await startEngine();

  expect((await call('current_time', { timezone: 'Asia/Shanghai' })).output).toMatch(
    /\(Asia\/Shanghai\)\n\d{4}-.*Z$/,
  );
  expect((await call('current_time')).outcome).toBe('ok');
  expect((await call('current_time', { timezone: 'Mars/Base' })).output).toContain('not a time zone');
});

test('everyday tools are listed, and the rest are named, described by tool_search and called by use_tool', async () => {
  // Not every machine has a browser.
  const { call, server } = await startEngine({ config: 'disabled: ["tool:browser"]' });

  const found = JSON.parse((await call('tool_search', { query: 'Arithmetic' })).output);
  expect(found).toMatchObject({ name: 'calculator', parameters: { required: ['expression'] } });
  expect((await call('use_tool', { name: found.name, arguments: { expression: '6*7' } })).output).toBe('42');
  expect((await call('tool_search', { query: 'zzz' })).output).toContain('Nothing matches');

  const { tools, messages } = server.requests.at(-1).body;
  expect(tools.map((tool) => tool.function.name).join(' ')).toBe(
    'use_skill read_file write_file edit_file glob grep list_directory calculate bash todo_set ask_user agent web_fetch tool_search use_tool',
  );
  expect(messages[0].content).toContain('todo_add, todo_list, calculator, current_time');
});

test('a tool is named and found only once it can work, and the start of each request stays the same', async () => {
  const config = `disabled: ${JSON.stringify(Object.keys(builtInServers).map((name) => `lsp:${name}`))}\n`;
  const { call, server, session, home } = await startEngine({ config });
  const names = ['lsp', 'run_workflow', 'submit_plan'];
  const found = async () => {
    const { output } = await call('tool_search', { query: names.join(' ') });
    return names.filter((name) => output.includes(name));
  };
  const start = () =>
    JSON.stringify([server.requests.at(-1).body.tools, server.requests.at(-1).body.messages[0]]);

  expect(await found()).toEqual([]);
  const first = start();
  expect(first).not.toMatch(/\blsp\b|run_workflow|submit_plan|cloud_delegate/);

  writeFiles(home, {
    'config.yaml': `${config}lspServers: { own: { command: ${process.execPath}, extensionToLanguage: { .x: x } } }`,
    'workflows/flow.yaml': 'version: 1\nnodes: { out: { type: output, with: { value: 1 } } }',
  });
  await session.record({ type: 'session.changed', mode: 'plan' });
  expect(await found()).toEqual(names);
  expect(start()).toBe(first);
});
