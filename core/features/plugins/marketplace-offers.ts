import type { Phrase } from '../../../resources/translations';
import type { Plugin } from '../../config/declarations';
import { agentHomesOf } from '../../config/home';
import { folderOf, type Catalog, type Entry } from '../../config/plugins/catalog';
import { findPlugins } from '../../config/plugins/find-plugins';
import { pathWithin, readManifest } from '../../config/plugins/manifest';
import { isLayer } from '../../config/config-file';
import { problemOf } from '../../errors/user-error';
import { realLocation } from '../../files/real-path';
import { withoutCredentials } from './git-source';
import { isListAddress } from './list-source';
import { allMarketplaces, catalogOf, type Homes, type Marketplace } from './marketplaces';
import { isForConnectorsOnly } from './plugin-review';
import { repositoryOf } from './plugin-source';

const MAX_DESCRIPTION = 600;
const MAX_WORD = 100;

/** Entries may each need a file read, and the system allows only so many open files. */
const READ_AT_ONCE = 50;

/** One plugin of a marketplace. */
export interface Offer {
  /** `NAME@MARKETPLACE`, which installs it. */
  id: string;
  name: string;
  description: string;
  category: string;
  /** `claude` is installed by Claude Code. The last two cannot be installed. */
  state: 'available' | 'installed' | 'claude' | 'unsupported' | 'connectors';
}

/** A marketplace as the user sees it. */
export interface Shelf {
  name: string;
  source: string;
  /** `copy` is a repository that Cairn has downloaded. */
  kind: 'copy' | 'folder' | 'claude';
  offers: Offer[];
  problem?: Phrase;
}

/** What was read of each entry's own files, which is the slow part of browsing. */
export type Looks = Map<string, Pick<Offer, 'description' | 'state'>>;

/** Reads only what is on disk. A marketplace that is broken hides no other. */
export async function browseMarketplaces(homes: Homes, looks: Looks = new Map()): Promise<Shelf[]> {
  const { found } = await findPlugins(homes.home, agentHomesOf(homes.env).claude, null);

  const shelves = (await allMarketplaces(homes)).map(async (marketplace): Promise<Shelf> => {
    const { name, from, ref, path, isClaudes } = marketplace;
    const source = withoutCredentials(from ?? path) + (ref ? `#${ref}` : '');
    const own = from ? 'copy' : 'folder';
    const shelf = { name, source, kind: isClaudes ? 'claude' : own, offers: [] } satisfies Shelf;

    try {
      return { ...shelf, offers: await offersOf(marketplace, found, looks) };
    } catch (error) {
      return { ...shelf, problem: problemOf(error).message };
    }
  });
  return Promise.all(shelves);
}

async function offersOf(marketplace: Marketplace, plugins: Plugin[], looks: Looks): Promise<Offer[]> {
  const catalog = await catalogOf(marketplace);
  const root = isListAddress(marketplace.from) ? undefined : await realLocation(marketplace.path);
  const entries = new Map<string, Entry>();
  for (const entry of catalog.entries) {
    const { name, policy } = entry;
    const isWithdrawn = isLayer(policy) && policy.installation === 'NOT_AVAILABLE';
    if (!isWithdrawn && name.length <= MAX_WORD && !entries.has(name.toLowerCase()))
      entries.set(name.toLowerCase(), entry);
  }

  const offerOf = async (entry: Entry): Promise<Offer> => {
    const { name, category } = entry;
    const id = `${name}@${marketplace.name}`;
    const key = JSON.stringify([root, entry]);
    const { description, state } = looks.get(key) ?? (await lookAt(entry, catalog, root));
    looks.set(key, { description, state });

    const source = plugins.findLast(({ listedAs }) => listedAs === id)?.source;
    return {
      id,
      name,
      description: description.replace(/\s+/g, ' ').slice(0, MAX_DESCRIPTION),
      category: typeof category === 'string' ? category.slice(0, MAX_WORD) : '',
      state: source === 'installed' || source === 'claude' ? source : state,
    };
  };

  const left = [...entries.values()];
  const offers: Offer[] = [];
  while (left.length > 0) offers.push(...(await Promise.all(left.splice(0, READ_AT_ONCE).map(offerOf))));
  return offers;
}

async function lookAt(
  entry: Entry,
  catalog: Catalog,
  root: string | undefined,
): Promise<Pick<Offer, 'description' | 'state'>> {
  const { description = '' } = entry;
  const folder = folderOf(entry, catalog);
  if (folder === undefined || root === undefined)
    return { description, state: repositoryOf(entry) ? 'available' : 'unsupported' };
  if (description) return { description, state: 'available' };

  // Codex's entries leave the description to the plugin's manifest.
  try {
    const path = await pathWithin(root, folder);
    const state = (await isForConnectorsOnly(path)) ? 'connectors' : 'available';
    return { description: (await readManifest(path))?.fields.description ?? '', state };
  } catch {
    // Installing it says what is wrong.
    return { description, state: 'available' };
  }
}
