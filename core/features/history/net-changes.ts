import { isInside } from '../../files/real-path';
import { isSameVersion, type Version } from '../../session/file-change';
import type { Change, ChangeRecord, LoggedMove } from './change-record';
import { isMove } from './log-changes';

/** What has become of one path over a stretch of the log. */
export interface NetChange {
  path: string;
  first: Version;
  last: Version;
  /** Whether somebody else changed it between two of these changes. */
  isInterleaved: boolean;
  isUncertain: boolean;
  isNewLink: boolean;
  changes: Change[];
}

/** A move changes what paths mean, so changes are summed up only between moves. */
export type Stage = LoggedMove | NetChange[];

export function addChange(net: Map<string, NetChange>, change: Change): void {
  const { path, before, after, isUncertain = false, isNewLink = false } = change;
  const known = net.get(path) ?? {
    path,
    first: before,
    last: before,
    isInterleaved: false,
    isUncertain,
    isNewLink,
    changes: [],
  };

  // A restore that was killed as it wrote to the log writes all of it again.
  const latest = known.changes.at(-1);
  if (latest && isSameVersion(latest.before, before) && isSameVersion(latest.after, after)) return;

  known.isInterleaved ||= !isSameVersion(known.last, before);
  known.isUncertain ||= isUncertain;
  known.isNewLink ||= isNewLink;
  known.last = after;
  known.changes.push(change);
  net.set(path, known);
}

/** What these come to, in order. A path that ends as it began is left out, and so is a move that was taken back. */
export function stagesOf(changes: ChangeRecord['changes']): Stage[] {
  const moves: { earlier: Map<string, NetChange>; move: LoggedMove }[] = [];
  let net = new Map<string, NetChange>();

  for (const change of changes) {
    const top = moves.at(-1);

    if (!isMove(change)) addChange(net, change);
    else if (top?.move.from === change.to && top.move.to === change.from && !concerns(net, change)) {
      const later = net;
      net = top.earlier;
      moves.pop();
      for (const each of effective(later)) for (const inner of each.changes) addChange(net, inner);
    } else {
      moves.push({ earlier: net, move: change });
      net = new Map();
    }
  }

  const stages = [...moves.flatMap(({ earlier, move }) => [effective(earlier), move]), effective(net)];
  return stages.filter((stage) => !Array.isArray(stage) || stage.length > 0);
}

function effective(net: Map<string, NetChange>): NetChange[] {
  return [...net.values()].filter(({ first, last }) => !isSameVersion(first, last));
}

function concerns(net: Map<string, NetChange>, { from, to }: LoggedMove): boolean {
  const isRelated = (one: string, other: string): boolean =>
    (one.startsWith(other) && isInside(other, one)) || (other.startsWith(one) && isInside(one, other));
  return effective(net).some(({ path }) => isRelated(path, from) || isRelated(path, to));
}
