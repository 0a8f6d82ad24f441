import { join } from 'node:path';
import { writeFiles } from '../../support/scratch';

export const EXAMPLE_PLUGIN = join(import.meta.dirname, '../../../docs/examples/changelog');

/** A project and a home as Claude's apps leave them, with one fault. */
export function setUpForClaude({ root, project, userHome }: Record<'root' | 'project' | 'userHome', string>) {
  const program = join(import.meta.dirname, '../../support/mcp/stdio-server.mjs');
  const notes = { command: process.execPath, args: [program, JSON.stringify({ log: join(root, 'heard') })] };
  const guard = { type: 'command', command: "echo 'Use pnpm here.' >&2; exit 2" };

  writeFiles(project, {
    '.mcp.json': JSON.stringify({ mcpServers: { notes, odd: { args: 3 } } }, null, 2),
    '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [guard] }] } }),
    '.claude/commands/index.md':
      '---\ndescription: Index my notes\nargument-hint: [topic]\n---\nIndex the notes on $0.',
  });
  writeFiles(userHome, {
    '.config/Claude/claude_desktop_config.json': JSON.stringify({
      mcpServers: { diary: { command: 'no-such-diary' } },
    }),
  });
}

export function makeMarketplace(root: string) {
  const plugins = ['lint', 'notes'].map((name) => ({
    name,
    description: `Adds /${name}.`,
    source: `./${name}`,
  }));
  writeFiles(join(root, 'market'), {
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'market', plugins }),
    ...Object.fromEntries(plugins.map(({ name }) => [`${name}/commands/${name}.md`, 'Go.'])),
  });
  return join(root, 'market');
}
