import { resolve } from 'node:path';
import { isLayer } from '../config-file';
import type { Declaration } from '../declarations';

/** What is escaped or in quotes, so that it is passed over, or else the variable. */
const QUOTED_OR_ROOT =
  /\\.|'[^']*'|"(?:\\.|[^"\\])*"|(\$\{(?:CLAUDE|CAIRN)_PLUGIN_ROOT\}|\$(?:CLAUDE|CAIRN)_PLUGIN_ROOT\b)/g;

/** Within these, quotes follow other rules. */
const NESTED_SHELL = /\$\(|`|<</;

const MAX_DEPTH = 6;

/** Makes what a plugin declares work beside other plugins, and wherever it lies. */
export function fitted(
  declaration: Declaration,
  { name, root }: { name: string; root: string },
  isForCodex: boolean,
): Declaration {
  const { mcpServers, hooks } = declaration;
  const result = { ...declaration };

  // As in Claude Code: two plugins may each have a `db`, and agents, hooks and rules say `mcp__plugin_NAME_db__…`.
  if (isLayer(mcpServers)) {
    const prefix = `plugin:${name}:`;
    result.mcpServers = Object.fromEntries(
      Object.entries(mcpServers).map(([key, entry]) => [
        prefix + key,
        isForCodex ? startedIn(root, entry) : entry,
      ]),
    );
    result.lineOf = (section, keys) =>
      declaration.lineOf(
        section,
        keys.map((key, index) => (index === 0 ? String(key).replace(prefix, '') : key)),
      );
  }
  if (hooks !== undefined && /\s/.test(root) && process.platform !== 'win32')
    result.hooks = withRootQuoted(hooks);
  return result;
}

/** To Codex, a server's relative `cwd` is in the plugin and not in the project. */
function startedIn(root: string, server: unknown): unknown {
  const isRelative = isLayer(server) && typeof server.cwd === 'string' && !/^[$~]/.test(server.cwd);
  return isRelative ? { ...server, cwd: resolve(root, String(server.cwd)) } : server;
}

/** Most plugins leave the variable bare in a hook, where the shell would split their folder's path at a space. */
function withRootQuoted(node: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) return node;
  if (Array.isArray(node)) return node.map((each) => withRootQuoted(each, depth + 1));
  if (!isLayer(node)) return node;

  const { command, args } = node;
  if (typeof command !== 'string')
    return Object.fromEntries(
      Object.entries(node).map(([key, each]) => [key, withRootQuoted(each, depth + 1)]),
    );

  // With `args`, no shell reads it.
  if (args !== undefined || NESTED_SHELL.test(command)) return node;
  return {
    ...node,
    command: command.replace(QUOTED_OR_ROOT, (text, bare?: string) => (bare ? `"${bare}"` : text)),
  };
}
