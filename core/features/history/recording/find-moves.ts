import { basename, dirname } from 'node:path';
import { fs } from '../../../files/plain-fs';
import { foldedPath, foldersAbove } from '../../../files/real-path';
import type { FileChange, Move } from '../../../session/file-change';
import { isMove } from '../log-changes';
import { entryAt, identityOf, type Changes } from '../snapshot/entry';
import type { Pending } from './pending';

/** What happened, in an order in which it can be taken back: first `made`, then the moves, then the rest. */
export interface Sorted {
  /** The new folders that things were moved into. */
  made: Changes;
  moves: Move[];
  rest: Changes;
  /** What has gone, and is nowhere to be found. */
  missing: string[];
}

/** Finds the moves between two snapshots by their inodes. One that depends on another stays a removal and an addition. */
export function findMoves(changes: Changes): Sorted {
  const gone = new Map<string, string>();
  for (const [path, { before, after }] of changes)
    if (before?.bornAt && !after) gone.set(identityOf(before), path);

  const added = [...changes].filter(
    ([, { before, after }]) => !before && after && gone.has(identityOf(after)),
  );
  const sorted: Sorted = { made: new Map(), moves: [], rest: new Map(), missing: [] };
  const [targets, sources, aboveSources] = [new Set<string>(), new Map<string, string>(), new Set<string>()];

  for (const [to, { after }] of added.sort(([a], [b]) => a.length - b.length)) {
    const from = after && gone.get(identityOf(after));
    if (!from || changes.get(from)?.before?.leftOut !== after.leftOut) continue;

    const [aboveFrom, aboveTo] = [foldersAbove(from), foldersAbove(to)];
    const wasNoFolder = (path: string): boolean => (changes.get(path)?.before?.kind ?? 'folder') !== 'folder';
    if (sources.has(from) || aboveSources.has(from) || aboveFrom.some((folder) => sources.has(folder)))
      continue;
    if (aboveTo.some((folder) => targets.has(folder) || wasNoFolder(folder))) continue;

    sorted.moves.push({ from, to, kind: after.kind });
    sources.set(from, to);
    targets.add(to);
    for (const folder of aboveFrom) aboveSources.add(folder);
    for (const folder of aboveTo) {
      const change = changes.get(folder);
      if (change && !change.before) sorted.made.set(folder, change);
    }
  }
  if (sorted.moves.length === 0) return { ...sorted, rest: changes };

  // Each `before` goes to where its move has taken it.
  for (const [path, { after }] of changes)
    if (after && !sorted.made.has(path)) sorted.rest.set(path, { before: undefined, after });
  for (const [path, { before }] of changes) {
    const from = before && [path, ...foldersAbove(path)].find((each) => sources.has(each));
    const now = from ? sources.get(from) + path.slice(from.length) : path;
    if (before) sorted.rest.set(now, { before, after: sorted.rest.get(now)?.after });
  }
  return sorted;
}

/** Sees which of the moves that a call planned have happened, and are not yet `logged`. No file is read. */
export function checkMoves({ moves = [], newFolders = [] }: Pending, logged: (FileChange | Move)[]): Sorted {
  const sorted: Sorted = { made: new Map(), moves: [], rest: new Map(), missing: [] };
  const known = new Set(logged.filter(isMove).map(({ from }) => from));

  for (const { from, to: landings, identity } of moves.filter((move) => !known.has(move.from))) {
    const found = landings.flatMap((to) => {
      const entry = entryAt(to);
      return entry ? [{ to, entry }] : [];
    });
    // On some disks a file has no lasting inode.
    const landed = found.find(({ entry }) => identityOf(entry) === identity) ?? found[0];
    const isRespelled = landed && foldedPath(landed.to) === foldedPath(from);
    const hasLeft = isRespelled ? !fs.readdirSync(dirname(from)).includes(basename(from)) : !entryAt(from);

    if (landed && (hasLeft || isReplaced(from, landed.to, identity)))
      sorted.moves.push({ from, to: landed.to, kind: landed.entry.kind });
    else if (hasLeft) sorted.missing.push(from);
  }

  const targets = new Set([...sorted.moves, ...logged.filter(isMove)].map(({ to }) => to));
  for (const path of newFolders) {
    const after = entryAt(path);
    const isMoved = [path, ...foldersAbove(path)].some((each) => targets.has(each));
    if (after?.kind === 'folder' && !isMoved) sorted.made.set(path, { before: undefined, after });
  }
  return sorted;
}

/** Whether it has moved, and something else has taken its old name since. */
function isReplaced(from: string, to: string, identity: string): boolean {
  const isAt = (path: string): boolean => {
    const entry = entryAt(path);
    return entry !== undefined && identityOf(entry) === identity;
  };
  return isAt(to) && !isAt(from);
}
