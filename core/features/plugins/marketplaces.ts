import { join } from 'node:path';
import { z } from 'zod';
import { agentHomesOf, type Environment } from '../../config/home';
import type { Catalog } from '../../config/plugins/catalog';
import { catalogAt, claudeMarketplaces } from '../../config/plugins/claude-plugins';
import { UserError } from '../../errors/user-error';
import { JsonStore } from '../../files/json-store';

/** It becomes a folder's name. */
export const MARKETPLACE_NAME = /^[a-z\d][\w.-]{0,63}$/i;

const addedSchema = z.object({
  name: z.string().regex(MARKETPLACE_NAME),
  /** A folder that is read where it is, or else the repository of which Cairn keeps a copy. */
  path: z.string().optional(),
  from: z.string().optional(),
  ref: z.string().optional(),
});
export type Added = z.infer<typeof addedSchema>;

const storeSchema = z.object({ marketplaces: z.array(addedSchema).default([]) });

export interface Homes {
  home: string;
  env: Environment;
}

export interface Marketplace extends Added {
  path: string;
  /** Set for one that Claude Code keeps, which Cairn only reads. */
  isClaudes?: boolean;
}

export function marketplaceStore(home: string): JsonStore<z.infer<typeof storeSchema>> {
  return new JsonStore(join(home, 'marketplaces.json'), storeSchema);
}

export function copiesFolder(home: string): string {
  return join(home, 'marketplaces');
}

export function isNamed(wanted: string): (one: { name: string }) => boolean {
  return ({ name }) => name.toLowerCase() === wanted.toLowerCase();
}

/** Those added here, then those of Claude Code that have other names. */
export async function allMarketplaces({ home, env }: Homes): Promise<Marketplace[]> {
  const { marketplaces: own } = await marketplaceStore(home).read();
  const claudes = await claudeMarketplaces(agentHomesOf(env).claude);

  return [
    ...own.map((each) => ({ ...each, path: each.path ?? join(copiesFolder(home), each.name) })),
    ...claudes.filter(({ name }) => !own.some(isNamed(name))).map((each) => ({ ...each, isClaudes: true })),
  ];
}

export async function marketplaceNamed(homes: Homes, name: string): Promise<Marketplace> {
  const marketplace = (await allMarketplaces(homes)).find(isNamed(name));
  if (!marketplace) throw new UserError('market.unknown', { name }, 'settings');
  return marketplace;
}

export async function catalogOf({ name, path }: Marketplace): Promise<Catalog> {
  const catalog = await catalogAt(path);
  if (!catalog) throw new UserError('market.gone', { name, path }, 'settings');
  return catalog;
}
