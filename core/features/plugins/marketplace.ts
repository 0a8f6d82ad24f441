import { posix } from 'node:path';
import { z } from 'zod';
import { MANIFEST_FOLDERS, pathWithin } from '../../config/plugins/manifest';
import { UserError } from '../../errors/user-error';
import { readDataFile } from '../../files/data-file';
import { isGitUrl } from './git-source';

const entrySchema = z.looseObject({
  name: z.string(),
  description: z.string().optional().catch(undefined),
  source: z.unknown(),
});
export type Entry = z.infer<typeof entrySchema>;

const catalogSchema = z.object({
  metadata: z.object({ pluginRoot: z.string().optional() }).catch({}),
  plugins: z.array(z.unknown()).catch([]),
});

const remoteSchema = z.object({
  source: z.enum(['github', 'url', 'git-subdir']),
  repo: z.string().optional(),
  url: z.string().optional(),
  path: z.string().optional(),
  ref: z.string().optional(),
  sha: z.string().optional(),
});

export interface Marketplace {
  entries: Entry[];
  /** What a bare folder name is relative to. */
  pluginRoot: string;
}

/** Where an entry's files are: in the marketplace itself, unless it has a `url`. */
export interface EntryLocation {
  url?: string;
  ref?: string;
  folder?: string;
}

export async function readMarketplace(root: string): Promise<Marketplace | undefined> {
  for (const folder of MANIFEST_FOLDERS) {
    const file = await readDataFile(await pathWithin(root, `${folder}/marketplace.json`));
    if (!file) continue;

    const { metadata, plugins } = catalogSchema.parse(file.data);
    const entries = plugins.flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
    if (entries.length > 0) return { entries, pluginRoot: metadata.pluginRoot ?? '.' };
  }
  return undefined;
}

export function placeOf({ name, source }: Entry, { pluginRoot }: Marketplace): EntryLocation {
  if (typeof source === 'string') {
    if (isGitUrl(source)) return { url: source };
    return { folder: source.startsWith('.') ? source : posix.join(pluginRoot, source) };
  }

  const { repo, url: given = repo ?? '', path, ref, sha } = remoteSchema.safeParse(source).data ?? {};
  const url = /^\w[\w.-]*\/[\w.-]+$/.test(given) ? `https://github.com/${given}` : given;
  if (!isGitUrl(url)) throw new UserError('plugin.entryUnsupported', { name }, 'settings');
  return { url, ref: sha ?? ref, folder: path };
}
