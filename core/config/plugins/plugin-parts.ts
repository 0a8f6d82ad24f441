import type { Listing } from './catalog';
import type { Manifest } from './manifest';

const PARTS = ['skills', 'commands', 'agents', 'hooks', 'mcpServers', 'lspServers'] as const;
type Part = (typeof PARTS)[number];

/** What describes a plugin: its own manifest, its entry in a marketplace, or both. */
export interface Description {
  manifest?: Manifest;
  listing?: Listing;
}

/** Which files name one kind of part, and whether its usual place is read too. It follows Claude Code. */
export function sourcesOf(
  part: Part,
  { manifest, listing }: Description,
): { from: Manifest[]; hasUsual: boolean } {
  const isWhole = listing?.fields.strict === false;
  if (listing?.fields[part] !== undefined && (isWhole || (part === 'skills' && listing.isShared)))
    return { from: [listing], hasUsual: false };

  const from = (isWhole ? [listing] : [manifest, listing]).filter((each) => each !== undefined);
  // A manifest's commands and agents replace their usual folder. All else adds to the usual.
  const isReplaced = (part === 'commands' || part === 'agents') && from[0]?.fields[part] !== undefined;
  return { from, hasUsual: !isReplaced };
}

/** The plugin's name, version and code. The manifest has the last word, unless the entry makes a plugin of its own. */
export function identityOf({ manifest, listing }: Description): Manifest['fields'] {
  const { name, version, description } = manifest?.fields ?? {};
  if (listing?.fields.strict === false) return { name, version, description, ...defined(listing.fields) };

  // Several entries may each pick from one folder, which has only one manifest.
  const picks = listing?.isShared && PARTS.some((part) => listing.fields[part] !== undefined);
  const [under, over] = picks ? [manifest, listing] : [listing, manifest];
  return { ...under?.fields, ...defined(over?.fields ?? {}) };
}

function defined(fields: Manifest['fields']): Manifest['fields'] {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
