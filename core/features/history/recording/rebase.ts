import { isInside } from '../../../files/real-path';
import { isSameVersion, type FileChange, type Move, type Version } from '../../../session/file-change';
import { relocated } from '../change-record';
import { isMove } from '../log-changes';
import { versionOf, type Changes, type Entry } from '../snapshot/entry';

/** Takes out of a call's changes what others have logged meanwhile, so that each starts from where they left it. */
export function rebase(seen: Changes, logged: (FileChange | Move)[]): Changes {
  if (logged.length === 0) return seen;
  const changes: Changes = new Map(seen);
  const setBefore = (path: string, before: Entry | undefined): void =>
    void changes.set(path, { before, after: changes.get(path)?.after });

  for (const item of logged) {
    if (!isMove(item)) {
      if (changes.has(item.path)) setBefore(item.path, entryFor(item.after));
      continue;
    }

    const { from, kind } = item;
    const paths =
      kind === 'folder'
        ? [...changes.keys()].filter((path) => path.startsWith(from) && isInside(from, path))
        : [from];
    for (const path of paths) {
      const before = changes.get(path)?.before;
      if (!before) continue;
      setBefore(path, undefined);
      setBefore(relocated(path, item), before);
    }
  }
  return new Map(
    [...changes].filter(([, { before, after }]) => !isSameVersion(versionOf(before), versionOf(after))),
  );
}

/** The log does not say which file it was, so this is never taken for one that has moved. */
function entryFor(version: Version): Entry | undefined {
  if (!version) return undefined;

  const { kind, hash, mode, size = 0, time = 0 } = version;
  const unknown = { changedAt: 0, inode: 0, bornAt: 0, links: 1, isRacy: false };
  return {
    kind,
    hash,
    mode,
    size,
    modifiedAt: time,
    ...unknown,
    gap: undefined,
    leftOut: undefined,
    children: undefined,
  };
}
