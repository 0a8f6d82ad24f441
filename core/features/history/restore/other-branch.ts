import { join } from 'node:path';
import { gitBranchAt } from '../../../config/git-helpers';
import { insideAny, isInside } from '../../../files/real-path';
import { gitRecords } from '../../../workspace/git';
import type { Change, LoggedMove } from '../change-record';

const CHANGED = [
  'diff',
  'HEAD',
  '--name-only',
  '--relative',
  '--no-renames',
  '--no-ext-diff',
  '--ignore-submodules=dirty',
  '-z',
];
const UNTRACKED = ['ls-files', '--others', '--directory', '-z'];

/**
 * Gives a test for the changes that were made on another branch, where what is at their path now belongs to the one
 * that is checked out. Work that came along uncommitted does not.
 */
export async function otherBranchTest(
  changes: (Change | LoggedMove)[],
): Promise<(change: Change | LoggedMove) => boolean> {
  const places = new Map<string, { branch: string | undefined; isLoose?: (path: string) => boolean }>();

  for (const { checkout } of changes) {
    if (!checkout) continue;
    const place = places.get(checkout.folder) ?? { branch: await gitBranchAt(checkout.folder) };
    places.set(checkout.folder, place);
    if (place.branch && place.branch !== checkout.branch) place.isLoose ??= await looseTest(checkout.folder);
  }

  return (change) => {
    const place = places.get(change.checkout?.folder ?? '');
    if (!place?.isLoose || place.branch === change.checkout?.branch) return false;
    return !place.isLoose('to' in change ? change.to : change.path);
  };
}

/** Whether a path is, lies in or holds something that the checked-out commit does not have as it is. */
async function looseTest(folder: string): Promise<(path: string) => boolean> {
  const lists = await Promise.all(
    [CHANGED, UNTRACKED].map((args) => gitRecords(args, folder, { skipsFilters: true })),
  );
  const paths = lists.flatMap((names = []) => names.map((name) => join(folder, name.replace(/\/$/, ''))));
  const isWithin = insideAny(paths);
  return (path) => isWithin(path) || paths.some((each) => each.startsWith(path) && isInside(path, each));
}
