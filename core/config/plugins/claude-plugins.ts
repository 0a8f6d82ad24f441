import { stat } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { readDataFile } from '../../files/data-file';
import { realLocation } from '../../files/real-path';
import { isLayer } from '../config-file';
import { listingIn, readCatalog, readCatalogFile, type Catalog, type Listing } from './catalog';
import type { PluginLocation } from './read-plugin';

const installSchema = z.object({
  installPath: z.string().refine(isAbsolute),
  projectPath: z.string().optional(),
});

const marketplaceSchema = z.object({
  installLocation: z.string().refine(isAbsolute),
  source: z.object({ source: z.string(), repo: z.string(), url: z.string() }).partial().catch({}),
});

export interface ClaudeMarketplace {
  name: string;
  /** Its folder, or its one file. */
  path: string;
  /** Where it was downloaded from, unless it is the user's own folder. */
  from?: string;
}

export function claudeRecordPath(claudeHome: string): string {
  return join(claudeHome, 'plugins', 'installed_plugins.json');
}

/**
 * The plugins that Claude Code has installed and enabled. A project's settings speak only for those that the
 * user installed for that project, and can turn none of the user's on or off.
 */
export async function claudePlugins(claudeHome: string, folder: string | null): Promise<PluginLocation[]> {
  const record = (await readDataFile(claudeRecordPath(claudeHome)))?.data.plugins;
  if (!isLayer(record)) return [];

  const ofUser = await enabledIn(claudeHome, ['settings.json']);
  const ofProject =
    folder === null ? {} : await enabledIn(join(folder, '.claude'), ['settings.json', 'settings.local.json']);

  return Object.entries(record).flatMap(([id, value]): PluginLocation[] => {
    // Version 1 of the file has one install for each plugin, and version 2 a list.
    const installs = [value].flat().flatMap((each) => installSchema.safeParse(each).data ?? []);
    const here = installs.find(({ projectPath }) => projectPath === folder && (ofProject[id] ?? ofUser[id]));
    const install = here ?? installs.find(({ projectPath }) => projectPath === undefined && ofUser[id]);
    if (!install) return [];

    const [name = id, marketplace = ''] = id.split('@');
    const listing = (): Promise<Listing | undefined> =>
      listingOf(claudeHome, marketplace, name, install.installPath);
    return [{ source: 'claude', path: install.installPath, name, listing }];
  });
}

async function enabledIn(folder: string, names: string[]): Promise<Record<string, unknown>> {
  const enabled = {};

  for (const name of names) {
    // The reader of hooks reports these files when they are broken.
    const file = await readDataFile(join(folder, name)).catch(() => undefined);
    if (isLayer(file?.data.enabledPlugins)) Object.assign(enabled, file.data.enabledPlugins);
  }
  return enabled;
}

/** The marketplaces that were added in Claude Code. If its record is broken, there are none. */
export async function claudeMarketplaces(claudeHome: string): Promise<ClaudeMarketplace[]> {
  const path = join(dirname(claudeRecordPath(claudeHome)), 'known_marketplaces.json');
  const file = await readDataFile(path).catch(() => undefined);

  return Object.entries(file?.data ?? {}).flatMap(([name, value]) => {
    const { installLocation, source } = marketplaceSchema.safeParse(value).data ?? {};
    if (!installLocation || !source) return [];

    const isOwn = source.source === 'directory' || source.source === 'file';
    return [{ name, path: installLocation, from: isOwn ? undefined : (source.repo ?? source.url ?? name) }];
  });
}

/** Claude Code keeps a marketplace that is only a list as a file, and any other as a folder. */
export async function catalogAt(path: string): Promise<Catalog | undefined> {
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  return isFile ? readCatalogFile(path) : readCatalog(await realLocation(path));
}

/** A plugin that is a whole marketplace has a copy of the list, which serves if the original has gone. */
async function listingOf(
  claudeHome: string,
  marketplace: string,
  name: string,
  installPath: string,
): Promise<Listing | undefined> {
  const known = (await claudeMarketplaces(claudeHome)).find((each) => each.name === marketplace);
  const usual = join(dirname(claudeRecordPath(claudeHome)), 'marketplaces', marketplace);

  const catalog = await catalogAt(known?.path ?? usual);
  const listing = catalog && listingIn(catalog, name);
  if (listing) return { ...listing, marketplace };

  const copy = await catalogAt(installPath);
  const own = copy && listingIn(copy, name);
  return own?.isShared ? { ...own, marketplace } : undefined;
}
