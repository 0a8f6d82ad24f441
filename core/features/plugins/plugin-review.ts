import { relative } from 'node:path';
import { isLayer } from '../../config/config-file';
import { readManifest } from '../../config/plugins/manifest';
import type { FoundPlugin } from '../../config/plugins/read-plugin';
import { namesIn } from '../../agent/instruction-folders';

/** The events that have words of their own. Any other is shown by its name. */
const OCCASIONS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'Stop',
] as const;

/** Something that a plugin runs or connects to, once it is on. */
export interface PluginProgram {
  kind: 'code' | 'hook' | 'server' | 'service' | 'languageServer' | (typeof OCCASIONS)[number];
  /** A hook's event, or a server's name. */
  name: string;
  /** The command, the address or the file. */
  detail: string;
}

export function programsOf({ name, root, main, declarations }: FoundPlugin): PluginProgram[] {
  const programs: PluginProgram[] = main ? [{ kind: 'code', name, detail: relative(root, main) }] : [];

  for (const { hooks, mcpServers, lspServers } of declarations) {
    for (const [event, groups] of entriesOf(hooks)) {
      const each = [groups].flat().flatMap((group) => (isLayer(group) ? (group.hooks ?? group) : group));
      const kind = OCCASIONS.find((occasion) => occasion === event) ?? 'hook';
      for (const hook of each) programs.push({ kind, name: event, detail: lineOf(hook) });
    }
    for (const [key, server] of entriesOf(mcpServers)) {
      const kind = isLayer(server) && server.url && !server.command ? 'service' : 'server';
      programs.push({ kind, name: key.replace(`plugin:${name}:`, ''), detail: lineOf(server) });
    }
    for (const [key, server] of entriesOf(lspServers))
      programs.push({ kind: 'languageServer', name: key, detail: lineOf(server) });
  }
  return programs;
}

/** Many of Codex's plugins only name a connector that is hosted by ChatGPT, and give Cairn nothing. */
export async function isForConnectorsOnly(root: string): Promise<boolean> {
  const { apps, skills, commands, hooks, mcpServers, main } = (await readManifest(root))?.file.data ?? {};
  if (!apps || skills || commands || hooks || mcpServers || main) return false;
  return !(await namesIn(root)).some((name) => /^(skills|commands|hooks|\.mcp\.json)$/.test(name));
}

function entriesOf(section: unknown): [string, unknown][] {
  return isLayer(section) ? Object.entries(section) : [];
}

/** Its variables and headers are shown too: they can change what runs, or send a secret of the user's. */
function lineOf(definition: unknown): string {
  if (!isLayer(definition)) return wordOf(definition);

  const { command, args, url, env, headers } = definition;
  if (!command && !url) return JSON.stringify(definition);
  return [
    ...entriesOf(env).map(([name, value]) => `${name}=${wordOf(value)}`),
    ...[command ?? [], args ?? [], url ?? []].flat().map(wordOf),
    ...entriesOf(headers).map(([name, value]) => `[${name}: ${wordOf(value)}]`),
  ].join(' ');
}

function wordOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
