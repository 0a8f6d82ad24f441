import { dirname } from 'node:path';
import { nameIn } from '../review/live-record';
import type { Restoration } from './plan';

/** How restorations are shown, in the window and on the command line alike. */

export function groupOf({
  state,
  target,
  movesTo,
}: Restoration): Exclude<Restoration['state'], 'clean'> | 'restore' | 'move' | 'remove' {
  if (state !== 'clean') return state;
  if (movesTo !== undefined) return 'move';
  return target ? 'restore' : 'remove';
}

export function nameOf(folder: string, { path, movesTo }: Restoration): string {
  return movesTo === undefined
    ? nameIn(folder, path)
    : `${nameIn(folder, path)} → ${nameIn(folder, movesTo)}`;
}

export function isFolder({ target, current, movesTo }: Restoration): boolean {
  return movesTo === undefined && [target, current].every((version) => !version || version.kind === 'folder');
}

/** Each path once, in order. A folder goes or comes back with its files, and needs a line only where it has none. */
export function listed(files: Restoration[]): Restoration[] {
  const parents = parentsOf(files);
  const lines = new Map<string, Restoration>();

  for (const file of files) {
    const key = `${file.path}\0${file.movesTo ?? ''}`;
    const isNeeded = !isFolder(file) || !parents.has(file.path);
    if (isNeeded && (lines.get(key)?.state ?? 'clean') === 'clean') lines.set(key, file);
  }
  return [...lines.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function parentsOf(files: Restoration[]): Set<string> {
  const parents = new Set<string>();
  for (const path of files.flatMap((file) => [file.path, file.movesTo ?? file.path]))
    for (let parent = dirname(path); !parents.has(parent); parent = dirname(parent)) parents.add(parent);
  return parents;
}
