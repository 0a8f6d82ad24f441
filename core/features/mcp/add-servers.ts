import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hint } from '../../../resources/translations/hints';
import { detailed, phrase } from '../../../resources/translations';
import { switched } from '../../agent/extension-state';
import type { Change } from '../../config/changes';
import { editConfigFile, isLayer, readConfigFile, type Layer } from '../../config/config-file';
import { userHomeOf, variable, type Environment } from '../../config/home';
import { userConfigPath } from '../../config/layers';
import { problemOf, UserError } from '../../errors/user-error';
import { brokenAt, parseLooseJson, readDataFile } from '../../files/data-file';
import { parseEntry, type Entry } from './entry';

const MAX_PASTED = 200_000;

/** Where Claude, VS Code's settings and its own file, and Codex keep the servers. */
const WRAPPERS = ['mcp', 'mcpServers', 'servers', 'mcp_servers'];

/** Adds the servers in JSON from a README to the user's config, all or none, and gives their names. */
export async function addServers(home: string, pasted: string): Promise<string[]> {
  const servers = serversIn(await parsePasted(pasted));
  const names = Object.keys(servers);
  if (names.length === 0) throw new UserError('mcp.add.none');
  if (typeof servers.command === 'string' || typeof servers.url === 'string')
    throw new UserError('mcp.add.noName');

  const existing = await ownServers(home);
  for (const [name, written] of Object.entries(servers)) {
    checkedEntry(name, written);
    if (Object.hasOwn(existing, name) && !isDeepStrictEqual(existing[name], withoutBlanks(written)))
      throw new UserError('mcp.add.taken', { name, path: userConfigPath(home) });
  }

  await save(
    home,
    servers,
    names.filter((name) => !Object.hasOwn(existing, name)),
  );
  return names;
}

/** The servers of the Claude desktop app, if it has any. Claude Code's and Codex's are read where they are. */
export async function importableServers(
  env: Environment,
  platform = process.platform,
): Promise<{ path: string; names: string[] } | undefined> {
  const { path, servers } = await desktopServers(env, platform);
  const names = Object.keys(servers);
  return names.length > 0 ? { path, names } : undefined;
}

/** Copies those servers to the user's config. One whose name is taken there is skipped. */
export async function importServers(
  home: string,
  env: Environment,
  platform = process.platform,
): Promise<{ added: string[]; skipped: string[] }> {
  const [{ servers }, existing] = await Promise.all([desktopServers(env, platform), ownServers(home)]);
  const names = Object.keys(servers);
  const added = names.filter((name) => !Object.hasOwn(existing, name));

  await save(home, servers, added);
  return { added, skipped: names.filter((name) => !added.includes(name)) };
}

export function checkedEntry(name: string, written: unknown): Entry {
  const entry = parseEntry(written);
  if (!('detail' in entry)) return entry;

  const field = [name, ...entry.keys].join('.');
  throw UserError.of({ message: detailed('mcp.add.invalid', [entry.detail], { field }), remedy: 'retry' });
}

export async function parsePasted(pasted: string): Promise<Layer> {
  if (pasted.length > MAX_PASTED) throw new UserError('mcp.add.tooLong', { limit: MAX_PASTED });

  const text = /^\s*```[^\n]*\n([^]*?)```/m.exec(pasted)?.[1] ?? pasted;
  const { stripComments } = await import('jsonc-parser');
  const bare = stripComments(text, ' ').trimEnd().replace(/,$/, '');

  try {
    return (await parseLooseJson(bare.trimStart().startsWith('{') ? bare : `{${bare}}`, '')).data;
  } catch (error) {
    const { line = 1 } = problemOf(error).message.values ?? {};
    throw UserError.of({
      message: detailed('mcp.add.notJson', [phrase('syntax.marks')], { line }),
      remedy: 'retry',
    });
  }
}

/** A server may itself be called `mcp` or `servers`. */
function serversIn(data: Layer): Layer {
  const inner = WRAPPERS.map((key) => data[key]).find(
    (value) => isLayer(value) && 'detail' in parseEntry(value),
  );
  return isLayer(inner) ? serversIn(inner) : data;
}

async function desktopServers(
  env: Environment,
  platform: NodeJS.Platform,
): Promise<{ path: string; servers: Layer }> {
  const user = userHomeOf(env);
  const folders: Partial<Record<NodeJS.Platform, string>> = {
    darwin: join(user, 'Library', 'Application Support'),
    win32: variable(env, 'APPDATA') ?? join(user, 'AppData', 'Roaming'),
  };
  const folder = folders[platform] ?? variable(env, 'XDG_CONFIG_HOME') ?? join(user, '.config');
  const path = join(folder, 'Claude', 'claude_desktop_config.json');

  const servers = (await readDataFile(path))?.data.mcpServers;
  return { path, servers: isLayer(servers) ? servers : {} };
}

export async function ownServers(home: string): Promise<Layer> {
  const path = userConfigPath(home);
  const { layer, lineOf } = await readConfigFile(path);
  const { mcpServers = {} } = layer;
  if (isLayer(mcpServers)) return mcpServers;

  // To write there would replace whatever the user meant by it.
  throw brokenAt(path, lineOf(['mcpServers']), hint('serversByName'));
}

async function save(home: string, servers: Layer, names: string[]): Promise<void> {
  if (names.length > 0)
    await editConfigFile(
      userConfigPath(home),
      // An earlier server of that name may have been turned off.
      names.flatMap((name): Change[] => [[['mcpServers', name], servers[name]], switched('mcp', name, true)]),
    );
}

/** A value as it would be read back from the config file. */
function withoutBlanks(value: unknown): unknown {
  if (!isLayer(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null && item !== '');
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutBlanks(item)]));
}
