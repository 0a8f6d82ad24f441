import { expect, test } from 'vitest';
import { parseWorkflow } from '../../../core/features/workflows/workflow-file';
import { parseEntry } from '../../../core/features/mcp/entry';
import { startEngine } from '../../support/engine';
import { FLOW, startFlow } from '../../support/workflows';

test.each([
  ['```yaml\nmodel: a\ntitle: b\n```\n', /line 1: a Markdown fence/],
  ['model:\u00A0a\ntitle: b\n', /line 1: it has a no-break space/],
  ['model: a\r\ntitle：b\r\n', /line 2: it has a full-width colon/],
])('a config or a workflow written as %j is refused with the cause', async (text, words) => {
  const { engine } = await startEngine({ config: text });

  await expect(engine.loadConfig(null)).rejects.toThrow(words);
  expect(() => parseWorkflow(text, 'flow.yaml')).toThrow(words);
});

test('a workflow may have blank fields, a quoted version and types in any letter case', () => {
  const text =
    'version: "1"\ntitle:\nnodes:\n  a:\n    type: Loop\n    with:\n    nodes:\n      b: { type: INPUT, with: { default: null } }';

  expect(parseWorkflow(text, 'flow.yaml')).toEqual({
    version: 1,
    nodes: { a: { type: 'loop', nodes: { b: { type: 'input', with: { default: null } } } } },
  });
});

test('an empty workflow file is refused, and does not pass for a run that worked', async () => {
  const { start } = await startFlow({}, { files: { [FLOW]: '' } });
  await expect(start()).rejects.toThrow('flow has no nodes');
});

test("an MCP server's type may be blank, or have spaces", () => {
  expect(parseEntry({ type: '', command: 'notes' })).toMatchObject({ command: 'notes' });
  expect(parseEntry({ type: ' Streamable HTTP ', url: 'http://127.0.0.1/' })).toMatchObject({ type: 'http' });
});
