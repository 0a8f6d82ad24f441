import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { problemOf, unlessMissing, UserError } from '../../errors/user-error';
import { readDataFile, type DataFile, type Keys } from '../../files/data-file';
import { realLocation } from '../../files/real-path';
import { isLayer } from '../config-file';
import { declarationIn, type Declaration, type Plugin, type Section } from '../declarations';
import { keptListing, type Listing } from './catalog';
import { checkedName, pathWithin, readManifest } from './manifest';
import { fitted } from './plugin-declaration';
import { identityOf, sourcesOf, type Description } from './plugin-parts';
import { unusedParts } from './unused-parts';

export const SCRIPT = /\.m?js$/i;

const USUAL_FILES: [Section, string][] = [
  ['hooks', 'hooks/hooks.json'],
  ['mcpServers', '.mcp.json'],
  ['lspServers', '.lsp.json'],
];

export interface FoundPlugin extends Plugin {
  /** They count only once it is known to be enabled and trusted. */
  declarations: Declaration[];
}

export interface PluginLocation extends Pick<Plugin, 'source' | 'path'> {
  /** For a plugin whose folder is not named after it. */
  name?: string;
  /** Finds its entry in a marketplace, where it does not keep that itself. */
  listing?(): Promise<Listing | undefined>;
}

/** It never fails: a fault is noted in `problems`, and costs only the part that has it. */
export async function readPlugin(location: PluginLocation): Promise<FoundPlugin> {
  const plugin = emptyPlugin(location);

  await noting(plugin, async () => {
    const real = await realLocation(location.path);
    const info = await unlessMissing(stat(real));
    if (!info) throw new UserError('plugin.missing', { path: location.path }, 'settings');

    if (info.isDirectory()) {
      plugin.root = real;
      const listing = await noting(plugin, async () =>
        location.source === 'installed' ? keptListing(real) : location.listing?.(),
      );
      await readFolder(plugin, { manifest: await readManifest(real), listing });
    } else {
      plugin.name = checkedName(plugin.name.replace(SCRIPT, ''), location.path);
      Object.assign(plugin, { root: dirname(real), main: real, isOneFile: true });
    }
  });
  return plugin;
}

export function emptyPlugin({ source, path, name = basename(path) }: PluginLocation): FoundPlugin {
  return {
    name,
    source,
    owner: source === 'claude' || source === 'installed' ? 'user' : source,
    path,
    root: path,
    isEnabled: true,
    folders: { skills: [], commands: [], agents: [] },
    problems: [],
    unhonoured: [],
    declarations: [],
  };
}

async function readFolder(plugin: FoundPlugin, described: Description): Promise<void> {
  const { manifest, listing } = described;
  const fields = identityOf(described);
  const { version, description, main, router } = fields;
  plugin.name = checkedName(fields.name ?? plugin.name, manifest?.path ?? plugin.path);
  Object.assign(plugin, { version, description, isRouter: router });

  if (plugin.source === 'installed') plugin.revision = (await stat(plugin.root)).ino;
  if (listing?.marketplace) plugin.listedAs = `${listing.fields.name}@${listing.marketplace}`;

  const format = manifest && basename(dirname(manifest.path));
  const dialect = format === '.cairn-plugin' ? 'cairn' : 'claude';
  plugin.unhonoured = unusedParts(plugin.root, [manifest, listing], format);

  // Claude Code runs no `main`, so one that it has installed was not written to be run, nor installed for that.
  if (main !== undefined && (plugin.source !== 'claude' || dialect === 'cairn'))
    [plugin.main] = await locate(plugin, [main]);

  for (const kind of ['skills', 'commands', 'agents'] as const) {
    const { from, hasUsual } = sourcesOf(kind, described);
    const named = from.flatMap((each) => each.fields[kind] ?? []);
    plugin.folders[kind] = await locate(plugin, named, hasUsual ? kind : undefined);

    // A skill's own folder is a plugin of that one skill.
    const isUnsaid = kind === 'skills' && hasUsual && named.length + plugin.folders.skills.length === 0;
    if (isUnsaid && (await unlessMissing(stat(join(plugin.root, 'SKILL.md')))))
      plugin.folders.skills = [plugin.root];
  }

  const declare = (section: Section, path: string, file: DataFile, keys: Keys, value: unknown): void => {
    const { owner, name, root } = plugin;
    // Both `{"mcpServers": {…}}` and the bare entries are in use.
    const sections = { [section]: isLayer(value) && section in value ? [...keys, section] : keys };
    plugin.declarations.push(
      ...declarationIn(file, { owner, path, plugin: { name, root }, dialect, sections }).map((each) =>
        fitted(each, plugin, format === '.codex-plugin'),
      ),
    );
  };

  for (const [section, usual] of USUAL_FILES) {
    const { from, hasUsual } = sourcesOf(section, described);
    const named = from
      .flatMap((each) => each.fields[section] ?? [])
      .filter((entry) => typeof entry === 'string');

    for (const path of await locate(plugin, named, hasUsual ? usual : undefined)) {
      const file = await noting(plugin, () => readDataFile(path));
      if (file) declare(section, path, file, [], file.data);
    }
    for (const {
      path,
      file,
      fields: { [section]: given },
    } of from) {
      for (const [index, entry] of [given].flat().entries()) {
        if (isLayer(entry))
          declare(section, path, file, Array.isArray(given) ? [section, index] : [section], entry);
      }
    }
  }
}

/** The real paths of those that exist, each once. Only the usual place may be missing. */
async function locate(plugin: FoundPlugin, named: string[], usual?: string): Promise<string[]> {
  const found = new Set<string>();

  for (const given of usual === undefined ? named : [usual, ...named]) {
    await noting(plugin, async () => {
      const path = await pathWithin(plugin.root, given);
      if (await unlessMissing(stat(path))) found.add(path);
      else if (given !== usual) throw new UserError('plugin.missing', { path }, 'settings');
    });
  }
  return [...found];
}

async function noting<T>({ problems }: FoundPlugin, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    problems.push(problemOf(error).message);
    return undefined;
  }
}
