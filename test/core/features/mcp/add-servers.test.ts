import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { addServers, importableServers, importServers } from '../../../../core/features/mcp/add-servers';
import { makeScratch, writeFiles } from '../../../support/scratch';

const CONFIG = '# Mine\nmcpServers:\n  old:\n    command: old # kept\n';
const ENTRY = { command: 'npx', args: ['-y', 'notes', 'https://notes.example//a'], env: { KEY: '' } };
const NOTES = `"notes": ${JSON.stringify(ENTRY)}`;

function setUp(config = CONFIG) {
  const scratch = makeScratch();
  onTestFinished(scratch.remove);
  writeFiles(scratch.home, { 'config.yaml': config });
  return { ...scratch, saved: () => readFileSync(join(scratch.home, 'config.yaml'), 'utf8') };
}

test.each([
  ["Claude's file", `{"mcpServers": {${NOTES}}, "theme": "dark"}`],
  ["VS Code's file", `{"inputs": [], "servers": {${NOTES}}}`],
  ["VS Code's settings", `{"mcp": {"servers": {${NOTES}}}}`],
  ['a map', `\uFEFF{${NOTES},}`],
  ['a fragment', `${NOTES}, // the last\r\n`],
  ['a wrapped fragment', `/* from the README */ "mcpServers": {${NOTES}}`],
  [
    'a code fence',
    `Add this:\r\n\r\n\`\`\`json\r\n// Notes\r\n{"mcpServers": {${NOTES}}}\r\n\`\`\`\r\nThen restart.`,
  ],
])('%s can be pasted, also twice, and the comments of the config stay', async (_, pasted) => {
  const { home, saved } = setUp();

  expect(await addServers(home, pasted)).toEqual(['notes']);
  expect(await addServers(home, pasted)).toEqual(['notes']);
  expect(saved()).toContain(CONFIG);
  expect(parse(saved()).mcpServers).toEqual({ old: { command: 'old' }, notes: ENTRY });
});

test('a server may be named as a wrapper is', async () => {
  expect(await addServers(setUp().home, '{"mcpServers": {"mcp": {"command": "x"}}}')).toEqual(['mcp']);
});

test.each([
  ['nothing', ' ', 'There is no server'],
  ['a command line', 'npx -y notes', 'not JSON (line 1'],
  ['broken JSON', `{\n${NOTES}\n"b": {}}`, 'not JSON (line 3'],
  ['a definition with no name', JSON.stringify(ENTRY), 'needs a name'],
  ['one bad entry', `${NOTES}, "b": {"command": "x", "args": 1}`, 'Correct b.args'],
  ['a name that is taken', `${NOTES}, "old": {"command": "new"}`, 'another server named old'],
  ['too much', ' '.repeat(200_001), 'over 200000 characters'],
  ['endless nesting', `{"a":${'['.repeat(100_000)}`, 'not JSON'],
])('%s is refused, and nothing is written', async (_, pasted, message) => {
  const { home, saved } = setUp();

  await expect(addServers(home, pasted)).rejects.toThrow(message);
  expect(saved()).toBe(CONFIG);
});

test('a section that is no map is not written over', async () => {
  await expect(addServers(setUp('mcpServers: [a]\n').home, NOTES)).rejects.toThrow(
    'expected the servers by name',
  );
});

test.each([
  ['darwin', 'Library/Application Support'],
  ['win32', 'Roaming'],
  ['linux', '.config'],
] as const)(
  "the Claude app's servers are imported on %s, less those whose name is taken",
  async (platform, folder) => {
    const { home, userHome, saved } = setUp();
    const env = { HOME: userHome, APPDATA: join(userHome, 'Roaming') };
    expect(await importableServers(env, platform)).toBeUndefined();

    const file = `${folder}/Claude/claude_desktop_config.json`;
    writeFiles(userHome, { [file]: `\uFEFF{"mcpServers": {${NOTES}, "old": {"command": "new"}}}` });

    expect(await importableServers(env, platform)).toEqual({
      path: join(userHome, file),
      names: ['notes', 'old'],
    });
    expect(await importServers(home, env, platform)).toEqual({ added: ['notes'], skipped: ['old'] });
    expect(parse(saved()).mcpServers).toEqual({ old: { command: 'old' }, notes: ENTRY });
  },
);
