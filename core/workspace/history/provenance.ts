import { lstatSync } from 'node:fs';
import type { Snapshot } from './compare';
import { attempt } from './list-tree';

/** A file's times lag behind the clock by up to a tick. */
const TICK_MS = 50;

export interface Provenance {
  /** It was there before the call, in a place of which no copy is kept. Removing it could remove the only one. */
  isMovedIn: boolean;
  /** It has become another name for some other file, which writing to it would change as well. */
  isNewLink: boolean;
}

/** Tells where the file that a call has left at a path came from. `since` is when the call began. */
export function provenanceAfter(
  before: Snapshot,
  since: number,
  reachesOutside: boolean,
): (path: string) => Provenance {
  let known: Set<number> | undefined;

  return (path) => {
    const stats = attempt(() => lstatSync(path));
    if (!stats?.isFile()) return { isMovedIn: false, isNewLink: false };

    // A move from another disk makes a new file, and only its modification time is old.
    const madeAt = Math.min(stats.birthtimeMs || Infinity, reachesOutside ? stats.mtimeMs : Infinity);
    return {
      isMovedIn: madeAt < since - TICK_MS && !(known ??= new Set(before.inodes.values())).has(stats.ino),
      isNewLink: stats.nlink > 1 && before.inodes.get(path) !== stats.ino,
    };
  };
}
