import { basename, dirname, join } from 'node:path';
import type { ChangingCall } from '../../../agent/call-hooks';
import { foldersAbove, isInside, realLocation } from '../../../files/real-path';
import { isOpenEnded, writesOf } from '../../../permissions/cover';
import type { PlannedMove } from '../../../permissions/effects';
import { rootOf, type WorkingFolders } from '../../../permissions/extra-folders';
import { mayPassForDisposable } from '../snapshot/disposable';
import { statsAt } from '../snapshot/entry';

/** One path to take a snapshot of, for one call. Only what is under `workingFolder` can be disposable. */
export interface NamedRoot {
  root: string;
  workingFolder: string;
}

/** What a call can change, and so what must be looked at before and after it. */
export interface Scope {
  /** `moves` need no snapshot, `named` calls one of each path, and `open` ones one of each working folder. */
  kind: 'moves' | 'named' | 'open';
  /** The real paths that it says it writes. */
  named: string[];
  roots: NamedRoot[];
  moves: PlannedMove[];
}

export type ScopedCall = Pick<ChangingCall, 'effects' | 'touches' | 'isSandboxed'>;

export async function scopeOf(call: ScopedCall, working: WorkingFolders): Promise<Scope> {
  const { effects, touches, isSandboxed } = call;
  const writes = writesOf(touches).filter(
    ({ isTemporary, target }) => !(isTemporary && isSandboxed) || rootOf(working, target),
  );

  // A tool removes a link itself, where the gate has judged what the link leads to.
  const removed = effects?.command
    ? writes.filter(({ isRemoved }) => isRemoved).map(({ target }) => target)
    : await Promise.all((effects?.removes ?? []).map(entryLocation));
  const written = effects?.command
    ? writes.filter(({ isRemoved }) => !isRemoved).map(({ target }) => target)
    : await Promise.all((effects?.writes ?? []).map((path) => realLocation(path)));

  const roots = outermost([
    ...removed.map((root) => ({ root, workingFolder: rootOf(working, root) ?? root })),
    ...written
      .filter((path) => !statsAt(path)?.isDirectory())
      .map(firstMissing)
      .map((root) => ({ root, workingFolder: root })),
  ]);
  const scope = { named: [...new Set([...removed, ...written])], roots, moves: [] };
  if (isOpenEnded(effects, touches)) return { ...scope, kind: 'open' };

  const moves = await movesOf(call);
  if (moves.length === 0) return { ...scope, kind: 'named' };
  if (areRenames(moves, working, isSandboxed)) return { ...scope, kind: 'moves', moves };
  return { ...scope, kind: effects?.command ? 'open' : 'named' };
}

async function movesOf({ effects, touches }: ScopedCall): Promise<PlannedMove[]> {
  const declared = (effects?.moves ?? []).map(async ({ from, to }) => ({
    from: await entryLocation(from),
    to: [await entryLocation(to)],
  }));
  const typed = touches.flatMap((touch) => (touch.kind === 'command' && touch.moves) || []);
  return [...(await Promise.all(declared)), ...typed];
}

/**
 * A move to another disk or mount is a copy and a deletion, which can be cut short. And what lands among build
 * output can be deleted unasked later. Both need a copy.
 */
function areRenames(moves: PlannedMove[], working: WorkingFolders, isSandboxed: boolean): boolean {
  const deviceOf = (path: string): number | undefined => statsAt(dirname(firstMissing(path)))?.dev;

  return moves.every(({ from, to }) =>
    to.every((landing) => {
      const root = rootOf(working, landing);
      if (deviceOf(from) !== deviceOf(landing)) return false;
      if (isSandboxed && (root === undefined || root !== rootOf(working, from))) return false;
      return root === undefined || !mayPassForDisposable(landing, root);
    }),
  );
}

async function entryLocation(path: string): Promise<string> {
  return join(await realLocation(dirname(path)), basename(path));
}

/** The path itself, or the highest folder that a write to it would make. */
function firstMissing(path: string): string {
  return missingFoldersAbove(path).at(-1) ?? path;
}

/** The nearest comes first. */
export function missingFoldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path || statsAt(parent) ? [] : [parent, ...missingFoldersAbove(parent)];
}

function outermost(roots: NamedRoot[]): NamedRoot[] {
  const byPath = new Map(roots.map((each) => [each.root, each]));
  return [...byPath.values()].filter(({ root }) => !foldersAbove(root).some((folder) => byPath.has(folder)));
}

export function overlap(folders: string[], others: string[]): boolean {
  return folders.some((one) => others.some((other) => isInside(one, other) || isInside(other, one)));
}
