import { join, posix } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../errors/user-error';
import { readDataFile, type DataFile } from '../../files/data-file';
import { isLayer } from '../config-file';
import { manifestIn, pathWithin, type Manifest } from './manifest';

/** Ours, Claude Code's and Codex's. The first that lists anything counts. */
const CATALOG_FILES = ['.cairn-plugin', '.claude-plugin', '.agents/plugins'].map(
  (folder) => `${folder}/marketplace.json`,
);

/** Where an installed plugin keeps the entry that it came from. */
export const ENTRY_FILE = '.cairn-plugin/entry.json';

const MAX_ENTRIES = 5000;

const note = z.string().optional().catch(undefined);

const entrySchema = z.looseObject({ name: z.string(), description: note, source: z.unknown() });
export type Entry = z.infer<typeof entrySchema>;

const catalogSchema = z.object({
  name: note,
  metadata: z.object({ pluginRoot: note }).catch({}),
  plugins: z.array(z.unknown()).catch([]),
});

const localSchema = z.object({ source: z.literal('local'), path: z.string() });

/** A marketplace's list of plugins. */
export interface Catalog {
  name?: string;
  path: string;
  file: DataFile;
  entries: Entry[];
  /** What a bare folder name is relative to. */
  pluginRoot: string;
}

/** What a marketplace says of one plugin. */
export interface Listing extends Manifest {
  marketplace?: string;
  /** Whether its files are the whole marketplace, which other entries may share. */
  isShared: boolean;
}

/** `root` is a real path. */
export async function readCatalog(root: string): Promise<Catalog | undefined> {
  for (const name of CATALOG_FILES) {
    const catalog = await readCatalogFile(await pathWithin(root, name));
    if (catalog) return catalog;
  }
  return undefined;
}

export async function readCatalogFile(path: string): Promise<Catalog | undefined> {
  const file = await readDataFile(path);
  if (!file) return undefined;

  const { name, metadata, plugins } = catalogSchema.parse(file.data);
  if (plugins.length > MAX_ENTRIES) throw new UserError('market.tooMany', { path, limit: MAX_ENTRIES });

  const entries = plugins.flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
  return entries.length > 0
    ? { name, path, file, entries, pluginRoot: metadata.pluginRoot ?? '.' }
    : undefined;
}

/** Where an entry's files are in the marketplace itself, if they are there. */
export function folderOf({ source }: Entry, { pluginRoot }: Catalog): string | undefined {
  const path = typeof source === 'string' ? source : localSchema.safeParse(source).data?.path;
  if (path === undefined || /:\/\/|@.*:/.test(path)) return undefined;
  return /^([./]|[a-z]:)/i.test(path) ? path : posix.join(pluginRoot, path);
}

export function isShared(entry: Entry, catalog: Catalog): boolean {
  const folder = folderOf(entry, catalog);
  return folder !== undefined && posix.join(folder, '.') === '.';
}

export function listingIn(catalog: Catalog, name: string): Listing | undefined {
  const { file, path, entries } = catalog;
  const entry = entries.find((each) => each.name === name);
  if (!entry) return undefined;

  const index = [file.data.plugins].flat().findIndex((each) => isLayer(each) && each.name === name);
  const lineOf: DataFile['lineOf'] = (keys) => file.lineOf(['plugins', index, ...keys]);
  return { ...manifestIn({ data: entry, lineOf }, path), isShared: isShared(entry, catalog) };
}

export async function keptListing(root: string): Promise<Listing | undefined> {
  const path = join(root, ENTRY_FILE);
  const file = await readDataFile(path);
  if (!file) return undefined;

  const { version, entry, marketplace } = file.data;
  if (version !== 1 || !isLayer(entry)) throw new UserError('error.storeNewer', { path }, 'settings');
  return {
    ...manifestIn({ data: entry, lineOf: (keys) => file.lineOf(['entry', ...keys]) }, path),
    marketplace: note.parse(marketplace),
    isShared: file.data.isShared === true,
  };
}
