import { stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { searchChecks } from '../agent/gate/call-limits';
import { unlessMissing } from '../errors/user-error';
import { command } from '../mirror/protocol';
import { folderPolicy } from '../permissions/folder-policy';
import { childEnvironment } from '../workspace/child-environment';
import { listPaths, searchPaths, type PathList } from '../workspace/file-search';
import { realFolder } from '../workspace/folder';
import { mentionOf } from '../workspace/mention';
import type { Services } from '../agent/services';

const MAX_MATCHES = 30;
const MAX_QUERY = 300;

/** One listing serves the keystrokes of one mention. */
const LISTING_KEPT_MS = 10_000;

/** Of files with the dropped one's name, so many are compared with it. */
const MAX_NAMESAKES = 2000;

/** With no folder, a session has a scratch one, and a session that has not begun has nothing. */
const place = z.object({ folder: z.string().nullable(), id: z.string().nullable() });

interface Listing {
  root: string;
  list: PathList;
  mayList: (path: string) => boolean;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function mentionCommands(services: Services) {
  let kept: { key: string; listing: Promise<Listing | undefined>; timer: NodeJS.Timeout } | undefined;

  const listingOf = (where: z.infer<typeof place>, isFresh: boolean): Promise<Listing | undefined> => {
    const key = where.folder ?? where.id ?? '';
    const listing = kept?.key === key && !isFresh ? kept.listing : list(services, where);

    clearTimeout(kept?.timer);
    kept = { key, listing, timer: setTimeout(() => (kept = undefined), LISTING_KEPT_MS).unref() };
    return listing;
  };

  return {
    /** `isFresh` lists the folder again, as the first search of a mention should. */
    'files.search': command(
      place.extend({ query: z.string().max(MAX_QUERY), isFresh: z.boolean().default(false) }),
      async ({ query, isFresh, ...where }) => {
        const listing = await listingOf(where, isFresh);
        const paths = listing ? await searchPaths(listing.list, query, MAX_MATCHES, listing.mayList) : [];
        return {
          matches: paths.map((path) => ({ path, mention: mentionOf(path) })),
          isPartial: listing?.list.isPartial ?? false,
        };
      },
    ),

    /** A page is not told where a dropped file is, so it is known by its name, size and time. Gives each one's mention. */
    'files.locate': command(
      place.extend({
        files: z.array(z.object({ name: z.string(), size: z.number(), modified: z.number() })),
      }),
      async ({ files, ...where }) => {
        const listing = await listingOf(where, true);
        const mentions: (string | null)[] = [];
        for (const file of files) mentions.push(listing ? await locate(listing, file) : null);
        return mentions;
      },
    ),
  };
}

async function list(services: Services, { folder, id }: z.infer<typeof place>): Promise<Listing | undefined> {
  const scratch = !folder && id ? (await services.sessions.get(id)).scratchFolder : undefined;
  const root = folder ? await realFolder(folder) : scratch;
  if (!root || !(await unlessMissing(stat(root)))) return undefined;

  const [config, paths] = await Promise.all([
    services.loadConfig(folder && root),
    listPaths(root, childEnvironment(services.env), new AbortController().signal),
  ]);
  const { mayList } = searchChecks(await folderPolicy(services, config, root, 'normal'), '');
  return { root, list: paths, mayList: (path) => mayList(resolve(root, path)) };
}

async function locate(
  { root, list: { paths } }: Listing,
  { name, size, modified }: { name: string; size: number; modified: number },
): Promise<string | null> {
  const namesakes = paths.filter(({ path }) => path.includes(name) && basename(path) === name);
  const same: string[] = [];

  // A file under a deny rule is found too: as a mention it stays behind the gate, and as a copy it would not.
  for (const { path } of namesakes.slice(0, MAX_NAMESAKES)) {
    const info = await unlessMissing(stat(join(root, path)));
    if (info && Math.abs(info.mtimeMs - modified) <= 1 && (info.isDirectory() || info.size === size))
      same.push(path);
  }

  // Twins cannot be told apart, and the wrong path is worse than a copy.
  const [only] = same;
  return only !== undefined && same.length === 1 ? mentionOf(only) : null;
}
