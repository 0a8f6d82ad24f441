import { isInside } from '../../../files/real-path';
import { isSameVersion } from '../../../session/file-change';
import { relocated, type Change, type ChangeRecord, type LoggedMove } from '../change-record';
import { isMove } from '../log-changes';
import { addChange, type NetChange } from '../net-changes';
import { markOf } from '../restore/rewind';

/** A file or a moved folder, under the path that it has now. */
export interface ChangedPath extends NetChange {
  /** Where it was at first, if it has itself been moved. */
  movedFrom?: string;
  moves: LoggedMove[];
}

/** What one turn changed, or with none the whole session. They are followed up to now, as a revert would take that away. */
export function changesIn(record: ChangeRecord, turn?: number): ChangedPath[] {
  if (turn === undefined) return changedPaths(record.changes);

  const { seq } = markOf(record, turn);
  const end = record.turns.find((each) => each.seq > seq)?.seq ?? Infinity;
  const isOwn = (item: Change | LoggedMove): boolean => item.seq < end && item.by !== undefined;

  return changedPaths(record.changes.filter((each) => each.seq >= seq)).filter(
    ({ first, changes, moves }) => {
      const last = changes.findLast(isOwn);
      return moves.some(isOwn) || (last !== undefined && !isSameVersion(first, last.after));
    },
  );
}

export function changedPaths(changes: ChangeRecord['changes']): ChangedPath[] {
  const net = new Map<string, NetChange>();
  const moved = new Map<string, LoggedMove[]>();

  for (const change of changes) {
    if (!isMove(change)) addChange(net, change);
    else {
      if (!moved.has(change.from)) moved.set(change.from, []);
      carry(net, change);
      carry(moved, change);
      moved.get(change.to)?.push(change);
    }
  }

  return [...new Set([...net.keys(), ...moved.keys()])].flatMap((path): ChangedPath[] => {
    const moves = moved.get(path) ?? [];
    const [move] = moves;
    const version = move ? { kind: move.kind, hash: '', mode: 0 } : null;
    const untouched = {
      first: version,
      last: version,
      isInterleaved: false,
      isUncertain: false,
      isNewLink: false,
      changes: [],
    };
    const change = net.get(path) ?? untouched;

    const movedFrom = change.first && move && move.from !== path ? move.from : undefined;
    const isFile = [change.first, change.last].some((each) => each && each.kind !== 'folder');
    const isTrashed = moves.at(-1)?.isToTrash;
    const isShown =
      !isTrashed && (movedFrom !== undefined || (isFile && !isSameVersion(change.first, change.last)));
    return isShown ? [{ ...change, path, movedFrom, moves }] : [];
  });
}

/** Takes what is known of a path, and of all under it, along with its move. */
function carry<Value>(known: Map<string, Value>, move: LoggedMove): void {
  const { from, kind } = move;
  const paths =
    kind === 'folder'
      ? [...known.keys()].filter((path) => path.startsWith(from) && isInside(from, path))
      : [from];

  for (const path of paths) {
    const value = known.get(path);
    known.delete(path);
    if (value !== undefined) known.set(relocated(path, move), value);
  }
}
