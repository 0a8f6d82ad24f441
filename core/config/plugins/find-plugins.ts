import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Phrase } from '../../../resources/translations';
import { problemOf, unlessMissing, UserError } from '../../errors/user-error';
import { isInside, realLocation } from '../../files/real-path';
import type { Extensions, Origin, Plugin } from '../declarations';
import manifest from '../../../resources/plugins/language-servers/.cairn-plugin/plugin.json';
import lspServers from '../../../resources/plugins/language-servers/.lsp.json';
import { claudePlugins, claudeRecordPath } from './claude-plugins';
import { pluginDigest } from './plugin-files';
import { emptyPlugin, readPlugin, SCRIPT, type FoundPlugin, type PluginLocation } from './read-plugin';

const MAX_PER_FOLDER = 200;

export function installedFolder(home: string): string {
  return join(home, 'installed-plugins');
}

/** Every plugin there is, in rising order. It never fails, and runs nothing. */
export async function findPlugins(
  home: string,
  claudeHome: string,
  folder: string | null,
): Promise<{ found: FoundPlugin[]; broken: Extensions['broken'] }> {
  const broken: Extensions['broken'] = [];
  const unlessBroken = (origin: Origin, locations: Promise<PluginLocation[]>): Promise<PluginLocation[]> =>
    locations.catch((error: unknown) => {
      broken.push({ ...origin, message: problemOf(error).message });
      return [];
    });
  const list = (source: Plugin['source'], path: string): Promise<PluginLocation[]> =>
    unlessBroken({ owner: source === 'project' ? source : 'user', path }, locationsIn(path, source));

  // In the user's own home folder, `.cairn` is the home and not a project's.
  const isProject = folder !== null && join(folder, '.cairn') !== (await realLocation(home));
  const locations = await Promise.all([
    unlessBroken({ owner: 'user', path: claudeRecordPath(claudeHome) }, claudePlugins(claudeHome, folder)),
    list('installed', installedFolder(home)),
    list('user', join(home, 'plugins')),
    isProject ? list('project', join(folder, '.cairn', 'plugins')) : [],
  ]);

  const read = locations
    .flat()
    .map((location) =>
      location.source === 'project' && isProject ? readOfProject(location, folder) : readPlugin(location),
    );
  return { found: [...builtInPlugins(), ...(await Promise.all(read))], broken };
}

/** Settles which plugins count. The last to have a name keeps it, but one that waits takes it from no other. */
export function settlePlugins(
  found: FoundPlugin[],
  disabled: string[],
  isFolderWaiting: boolean,
): Pick<Extensions, 'plugins' | 'declarations'> & { warnings: Phrase[] } {
  const byName = new Map<string, FoundPlugin>();

  for (const plugin of found) {
    const isWaiting = isFolderWaiting && plugin.owner === 'project';
    const isEnabled = !disabled.includes(`plugin:${plugin.name}`);
    const key = `${isWaiting} ${plugin.name.toLowerCase()}`;
    byName.delete(key);
    byName.set(key, { ...plugin, isWaiting, isEnabled });
  }

  const kept = [...byName.values()];
  return {
    plugins: kept.map(({ declarations: _declarations, ...plugin }) => plugin),
    declarations: kept.filter(isActive).flatMap(({ declarations }) => declarations),
    warnings: kept.filter(isActive).flatMap(({ problems }) => problems),
  };
}

export function isActive({ isEnabled, isWaiting }: Plugin): boolean {
  return isEnabled && !isWaiting;
}

/** Where the active plugins keep one kind of Markdown file. */
export function pluginFolders(plugins: Plugin[], kind: keyof Plugin['folders']): Origin[] {
  return plugins
    .filter(isActive)
    .flatMap(({ name, root, owner, folders }) =>
      folders[kind].map((path) => ({ owner, path, plugin: { name, root } })),
    );
}

async function locationsIn(folder: string, source: Plugin['source']): Promise<PluginLocation[]> {
  const entries = (await unlessMissing(readdir(folder, { withFileTypes: true }))) ?? [];
  const names = entries
    .filter(
      (entry) => !/^(\.|node_modules$)/.test(entry.name) && (!entry.isFile() || SCRIPT.test(entry.name)),
    )
    .map(({ name }) => name);

  if (names.length > MAX_PER_FOLDER)
    throw new UserError('plugin.tooMany', { path: folder, limit: MAX_PER_FOLDER }, 'settings');
  return names.sort().map((name) => ({ source, path: join(folder, name) }));
}

/** What cannot be fingerprinted cannot be trusted, so such a plugin is left with nothing to give. */
async function readOfProject(location: PluginLocation, folder: string): Promise<FoundPlugin> {
  try {
    if (!isInside(folder, await realLocation(location.path)))
      throw new UserError('plugin.outside', { path: location.path, root: folder }, 'settings');

    const plugin = await readPlugin(location);
    return { ...plugin, digest: await pluginDigest(plugin) };
  } catch (error) {
    return { ...emptyPlugin(location), problems: [problemOf(error).message] };
  }
}

const lineOf = (): number => 1;

/** They are part of the bundle, since the packed app has no folder of resources. So their paths only name them. */
function builtInPlugins(): FoundPlugin[] {
  const plugin = {
    ...emptyPlugin({ source: 'built-in', path: `resources/plugins/${manifest.name}` }),
    ...manifest,
  };
  const { owner, name, root } = plugin;

  plugin.declarations.push({
    owner,
    path: `${root}/.lsp.json`,
    plugin: { name, root },
    dialect: 'cairn',
    lspServers,
    lineOf,
  });
  return [plugin];
}
