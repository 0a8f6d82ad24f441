import { dirname } from 'node:path';
import { isSameVersion, type FileChange, type Version } from './version';

/** What is there and not kept. An `unfit` file is too large, unreadable or holds a key. A folder stands for all in it. */
export type Skipped = Map<string, 'ignored' | 'unfit'>;

export interface Snapshot {
  versions: Map<string, NonNullable<Version>>;
  /** By path, for telling a file that was moved from one that was made. */
  inodes: Map<string, number>;
  skipped: Skipped;
  /** Known not to be there, although the folder around them is skipped. */
  gone: Set<string>;
  /** Then it has nothing new, and at most what the snapshot before it had. */
  isTooLarge: boolean;
}

/** Why a path is not kept, if that is because it or a folder above it was skipped. */
export function skippedAs(skipped: Skipped, path: string): 'ignored' | 'unfit' | undefined {
  return skipped.get(path) ?? (dirname(path) === path ? undefined : skippedAs(skipped, dirname(path)));
}

/** What has changed between two snapshots, and what may have with no copy. `named` are paths that were meant to change. */
export function compare(
  before: Snapshot,
  after: Snapshot,
  named: string[],
): { changes: FileChange[]; leftOut: string[] } {
  const isUnseen = (snapshot: Snapshot, path: string): boolean =>
    !snapshot.versions.has(path) &&
    !snapshot.gone.has(path) &&
    skippedAs(snapshot.skipped, path) !== undefined;

  const changes: FileChange[] = [];
  const leftOut = new Set(
    named.filter((path) => before.isTooLarge || isUnseen(before, path) || isUnseen(after, path)),
  );
  const note = (path: string, change: Omit<FileChange, 'path'>): void => {
    // What an ignore file has only begun or ceased to hide was neither made nor removed.
    if (!isUnseen(before, path) && !isUnseen(after, path)) changes.push({ path, ...change });
  };

  for (const [path, version] of before.versions) {
    const now = after.versions.get(path) ?? null;
    if (!isSameVersion(version, now)) note(path, { before: version, after: now });
  }
  for (const [path, version] of after.versions)
    if (!before.versions.has(path)) note(path, { before: null, after: version });

  for (const [one, other] of [
    [before, after],
    [after, before],
  ] as const)
    for (const [path, why] of one.skipped)
      if (why === 'unfit' && other.skipped.get(path) !== why) leftOut.add(path);
  return { changes, leftOut: [...leftOut] };
}
