import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsAt } from '../../../core/agent/workspace-settings';
import { inspectAll } from '../../../core/view-models/extensions';
import { startEngine } from '../../support/engine';

async function inspect(files: Record<string, string>) {
  const { engine, project } = await startEngine({ files });
  return { project, ...(await inspectAll(engine, await settingsAt(engine, project), false)) };
}

test("a fault in Codex's config names the line of the value, also in an array of tables", async () => {
  const lines = [
    '[mcp_servers."a.b"] # mine',
    'command = "x"',
    'args = "y"',
    '[[hooks.PreToolUse]]',
    '[[hooks.PreToolUse.hooks]]',
    'command = "true"',
    '[[hooks.PreToolUse]]',
    'matcher = "("',
    '[[hooks.PreToolUse.hooks]]',
    'command = "true"',
    '[[hooks.Stop]]',
    '[[hooks.Stop.hooks]]',
    'command = "true"',
    '[[hooks.Stop.hooks]]',
    'command = "false"',
    'timeout = -1',
  ];
  const { states } = await inspect({ '../user-home/.codex/config.toml': lines.join('\r\n') });

  const failed = states.filter(({ status }) => status === 'failed');
  expect(failed.map(({ detail }) => Number(detail.values.line)).sort((a, b) => a - b)).toEqual([3, 8, 16]);
});

test('a server may have empty fields and numbers as text, and one outside "mcpServers" is reported', async () => {
  const loose = { command: 'x', args: null, env: null, startup_timeout_sec: '20' };
  const { states, problems, project } = await inspect({
    '../user-home/.claude.json': JSON.stringify({ mcpServers: { loose } }),
    '.mcp.json': JSON.stringify({ servers: { lost: { command: 'x' } } }),
  });

  expect(states.find(({ name }) => name === 'loose').status).toBe('idle');
  expect(problems).toMatchObject([{ values: { path: join(project, '.mcp.json'), line: 1 } }]);
});
