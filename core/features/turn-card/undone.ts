import { isInside } from '../../files/real-path';
import { isSameVersion, type Version } from '../../session/file-change';
import { isMove, relocated, type ChangedPath, type ChangeRecord, type LoggedMove } from '../history';

interface Followed {
  file: ChangedPath;
  /** The turn's last change to it. */
  seq: number;
  isContentBack: boolean;
  isPlaceBack: boolean;
  isInTrash?: boolean;
}

/** Those of a turn's files that the user has put back, by a revert or a rewind, and has not brought back since. */
export function undoneAmong(files: ChangedPath[], changes: ChangeRecord['changes']): Set<ChangedPath> {
  const all = files.map((file): Followed => ({
    file,
    seq: Math.max(file.changes.at(-1)?.seq ?? 0, file.moves.at(-1)?.seq ?? 0),
    isContentBack: isSameVersion(file.first, file.last),
    isPlaceBack: file.movedFrom === undefined,
  }));
  const byPath = new Map(all.map((each) => [each.file.path, each]));

  // A rewind to an earlier turn passes over the version that this one found.
  const earlier = new Map<string, Version[]>();

  for (const change of changes) {
    if (isMove(change)) {
      follow(byPath, change);
      continue;
    }
    const followed = byPath.get(change.path);
    if (!followed) continue;

    const { file, seq } = followed;
    const versions = earlier.get(file.path) ?? [file.first];
    earlier.set(file.path, versions);

    if (change.seq < (file.changes[0]?.seq ?? seq)) versions.push(change.before);
    else if (change.seq > seq && !change.by)
      followed.isContentBack = versions.some((version) => isSameVersion(version, change.after));
  }

  const undone = all.filter(
    ({ isContentBack, isPlaceBack, isInTrash }) => isInTrash || (isContentBack && isPlaceBack),
  );
  return new Set(undone.map(({ file }) => file));
}

function follow(byPath: Map<string, Followed>, move: LoggedMove): void {
  const { from, kind, by, isToTrash } = move;
  const paths =
    kind === 'folder'
      ? [...byPath.keys()].filter((path) => path.startsWith(from) && isInside(from, path))
      : [from];

  for (const path of paths) {
    const followed = byPath.get(path);
    if (!followed || move.seq <= followed.seq) continue;

    const to = relocated(path, move);
    byPath.delete(path);
    byPath.set(to, followed);
    if (by) continue;

    const { movedFrom, path: own } = followed.file;
    followed.isInTrash = isToTrash;
    if (movedFrom && (to === movedFrom || to === own)) followed.isPlaceBack = to === movedFrom;
  }
}
