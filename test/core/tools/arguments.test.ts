import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { webFetch } from '../../../core/features/web/web-fetch';
import { checkArguments, parametersOf, validate } from '../../../core/tools/arguments';
import { argumentsSchema } from '../../../core/tools/output-schema';
import { startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

/** Each place in a schema that holds an object with named members, as a value that has an unknown member there. */
function strays(schema: any): unknown[] {
  if (schema?.items) return strays(schema.items).map((item) => [item]);
  if (!schema?.properties || schema.additionalProperties) return [];
  const inner = Object.entries(schema.properties).flatMap(([name, each]) =>
    strays(each).map((value) => ({ [name]: value })),
  );
  return [{ stray: 1 }, ...inner];
}

test('no tool runs with an argument that it does not know, at any depth', async () => {
  const { engine } = await startEngine();
  const tools = engine.tools.own();
  const open = tools.filter((tool) => strays(parametersOf(tool)).length === 0);
  // Its arguments are the answer, which is checked against the user's schema.
  expect(open.map(({ name }) => name)).toEqual(['structured_output']);
  expect(tools.length).toBeGreaterThan(30);

  for (const tool of tools)
    for (const input of strays(parametersOf(tool)))
      expect(() => validate(tool, input)).toThrow(/\.stray is unknown/);
});

test("other agents' names and plain meanings are repaired before the gate and the log see the call", async () => {
  const { call, events, project } = await startEngine({
    mode: 'edits',
    files: { 'a.txt': 'one\nTwo\n' },
    config: 'permissions: { deny: [Edit(kept.txt)] }',
  });

  expect((await call('read_file', { path: 'a.txt', offset: '2', limit: null })).output).toBe('2|Two');
  expect((await call('Grep', { pattern: 'two', '-i': 'true', '-n': true })).output).toContain('a.txt:2:Two');
  expect((await call('functions.shell', { cmd: 'echo hi' })).output).toBe('hi');
  await call('Write', { filePath: 'b.txt', contents: '7' });
  expect(readFileSync(join(project, 'b.txt'), 'utf8')).toBe('7');
  expect(events('call.opened').at(-1)).toMatchObject({
    card: { tool: 'write_file' },
    arguments: '{"file_path":"b.txt","content":"7"}',
  });

  expect((await call('create_file', { filename: 'kept.txt', text: '' })).outcome).toBe('denied');
  expect((await call('read_file', { file_path: 'a.txt', path: 'b.txt' })).output).toContain('mean the same');
  expect((await call('grep', { pattern: 'o', output_mode: 'count' })).output).toContain(
    'output_mode is unknown',
  );
  expect(existsSync(join(project, 'kept.txt'))).toBe(false);
});

test("an outside tool's arguments are repaired by its schema, and pass whole where that is open", async () => {
  const toolOf = async (parameters) => ({
    name: 'outside',
    parameters,
    schema: await argumentsSchema(parameters),
  });
  const properties = {
    per_page: { type: 'integer' },
    state: { type: 'string', enum: ['open'] },
    file_path: { type: 'string' },
  };
  const closed = await toolOf({ type: 'object', properties });

  expect(validate(closed, { perPage: '5', state: 'OPEN' })).toEqual({ per_page: 5, state: 'open' });
  expect(() => validate(closed, { path: 'a' })).toThrow('It takes: per_page, state, file_path.');
  expect(() => validate(closed, { per_page: '12345678901234567890' })).toThrow('Invalid arguments');
  for (const schema of [{ properties, additionalProperties: true }, { properties: {} }])
    expect(validate(await toolOf({ type: 'object', ...schema }), { path: 'a' })).toEqual({ path: 'a' });
});

test('tool_search says when nothing fits, and what cannot work is not offered', async () => {
  const { call, server, home } = await startEngine();
  const search = async (query: string) => (await call('tool_search', { query })).output;

  for (const query of ['create spreadsheet chart', 'edit a video', 'web_search'])
    expect(await search(query)).not.toMatch(/"name":"(web_search|notebook_edit|schedule_create)"/);
  expect(await search('create spreadsheet chart')).toContain('"name":"edit_sheet"');
  expect(await search('create podcast jingle')).toMatch(/^Nothing matches/);
  expect(await search('scheduling a daily job')).toContain('"name":"schedule_create"');

  const first = JSON.stringify(server.requests[0].body);
  for (const name of ['use_skill', 'ask_user', 'agent', 'web_fetch'])
    expect(first).toContain(`"name":"${name}"`);
  expect(first).not.toContain('web_search');

  writeFiles(home, { 'config.yaml': 'webSearch: { url: "http://search.test" }' });
  expect(await search('web_search')).toContain('"name":"web_search"');
  expect(JSON.stringify(server.requests.at(-1).body)).toContain('Web search is now set up');
});

test('an argument that is let through without effect is named in the result', async () => {
  const { call } = await startEngine({ files: { 'a.txt': 'one\n' } });
  const todos = ['Build', 'Test'].map((content) => ({ content, status: 'pending', activeForm: 'Working' }));

  expect((await call('TodoWrite', { todos })).output.match(/\[activeForm had no effect/g)).toHaveLength(1);
  expect((await call('grep', { pattern: 'one', '-n': false })).output).toContain('[-n had no effect');
  expect((await call('grep', { pattern: 'one', '-n': true })).output).toBe('a.txt:1:one');
  expect(checkArguments(webFetch(), { url: 'http://localhost', prompt: 'Sum up' }).notes).toEqual([
    expect.stringContaining('prompt had no effect'),
  ]);
});
