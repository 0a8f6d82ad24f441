import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadAgentTypes } from '../../../../core/features/subagents/agent-files';
import { allowsTool, denyRulesOf } from '../../../../core/features/subagents/agent-types';
import type { WorkspaceSettings } from '../../../../core/agent/workspace-settings';
import { makeScratch, writeFiles } from '../../../support/scratch';

const file = (head: string, body = '') => `---\ndescription: Mine\n${head}\n---\n${body}`;

async function load(files: Record<string, string | Uint8Array>) {
  const { root, home, project, remove } = makeScratch();
  onTestFinished(remove);
  writeFiles(root, files);
  const place = { workspace: project, extensions: { plugins: [] } } as WorkspaceSettings;
  const { types, problems } = await loadAgentTypes({ home, env: { HOME: join(root, 'user') } }, place);
  return { types, problems: problems.map(({ message }) => message) };
}

test('the project beats the user, and .cairn beats .claude', async () => {
  const folders = ['project/.cairn', 'project/.claude', 'home', 'user/.claude'];

  for (const [index, winner] of folders.entries()) {
    const files = folders.slice(index).map((folder) => [`${folder}/agents/a.md`, file('', folder)]);
    expect((await load(Object.fromEntries(files))).types.get('a').prompt).toBe(winner);
  }
});

test('a file saved on Windows, in other letter case, works like a clean one', async () => {
  const text =
    '\uFEFF---\r\nName: Reviewer\r\nDescription: Use when: 审查\r\nPermissionMode: AcceptEdits\r\nmaxTurns: "3"\r\nmodel: sonnet\r\n---\r\nLook.\r\n';
  const { types, problems } = await load({
    'home/agents/X.MD': Buffer.from(text, 'utf16le'),
    'home/agents/README.md': 'Hi',
  });

  expect(problems).toEqual([]);
  expect(types.get('reviewer')).toEqual({
    name: 'Reviewer',
    ask: [],
    unhonoured: [],
    description: 'Use when: 审查',
    mode: 'edits',
    maxSteps: 3,
    prompt: 'Look.',
    origin: { owner: 'user', path: expect.stringMatching(/X\.MD$/) },
  });
});

test.each([
  ['', 'read_file write_file edit_file bash grep mcp__db__query'],
  ['tools: Read, Grep', 'read_file grep'],
  ['tools: read_file Bash(git diff *) GREP', 'read_file bash grep'],
  ['tools:\n  - Edit\n  - mcp__db', 'edit_file mcp__db__query'],
  ['tools: []', ''],
  ['tools: "*"\ndisallowedTools: Write, Bash, mcp__*', 'read_file edit_file grep'],
])('%j leaves the tools %j', async (head, expected) => {
  const type = (await load({ 'home/agents/a.md': file(head) })).types.get('a');
  const tools = ['read_file', 'write_file', 'edit_file', 'bash', 'grep', 'mcp__db__query'];
  expect(tools.filter((tool) => allowsTool(type, tool)).join(' ')).toBe(expected);
});

test('taking away both Write and Edit forbids writing by other tools too', async () => {
  const { types } = await load({
    'home/agents/a.md': file('disallowedTools: Write, Edit, Bash(git push *)'),
  });
  expect(denyRulesOf(types.get('a'))).toEqual(['Bash(git push *)', 'Edit']);
});

test.each([
  'permissionMode: readonly',
  'maxTurns: 0',
  'maxTurns: many',
  'tools: {write: false}',
  'disallowedTools: Bash(rm',
  'name: a/b',
])('a file with %j is refused, and not run without that limit', async (head) => {
  const { types, problems } = await load({ 'home/agents/a.md': file(head), 'home/agents/b.md': file('') });

  expect([...types.keys()]).toEqual(['general', 'explore', 'plan', 'b']);
  expect(problems).toMatchObject([
    {
      key: 'agentFile.badField',
      values: { path: expect.stringMatching(/a\.md$/), name: head.split(':')[0] },
    },
  ]);
});

test('a file that is too large, or is a folder, is named', async () => {
  const { problems } = await load({
    'home/agents/a.md': file('', 'x'.repeat(300_000)),
    'home/agents/b.md/c': '',
  });
  expect(problems.map(({ key }) => key)).toEqual(['error.fileTooLarge', 'error.isFolder']);
});
