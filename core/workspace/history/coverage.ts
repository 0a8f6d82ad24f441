import { isInside } from '../../files/real-path';
import { MAX_SESSION_BYTES } from './content-store';
import type { Tree } from './list-tree';

/** Whether file history would keep all that is at a path of this tree, apart from what may be lost. */
export function isCovered(tree: Tree, path: string, mayBeLost: (path: string) => boolean): boolean {
  if (tree.isTooLarge || !tree.entries.has(path)) return false;

  const isUnder = (other: string): boolean => other.startsWith(path) && isInside(path, other);
  if ([...tree.skipped.keys()].some((other) => isUnder(other) && !mayBeLost(other))) return false;

  const sizes = tree.entries.get(path)?.isDirectory()
    ? [...tree.entries].filter(([other]) => isUnder(other))
    : [];
  return sizes.reduce((sum, [, { size }]) => sum + size, 0) <= MAX_SESSION_BYTES / 2;
}
