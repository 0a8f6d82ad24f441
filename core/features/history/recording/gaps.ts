import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { insideAny, isInside } from '../../../files/real-path';
import { opensRepository, runsOtherPrograms, writesOf, type Gap } from '../../../permissions/cover';
import { rootOf, type WorkingFolders } from '../../../permissions/extra-folders';
import { liesInDisposable } from '../snapshot/disposable';
import type { Entry } from '../snapshot/entry';
import type { Snapshot } from '../snapshot/snapshot';
import type { Scope, ScopedCall } from './scope';

/** Each is a mount in the sandbox. Past this, whole folders are made read-only, and failing that the command asks. */
const MAX_READ_ONLY = 200;

/** The snapshots that one call is measured against. */
export interface Survey {
  scope: Scope;
  /** Of the working folders, and of paths that the call names. */
  files: Snapshot[];
  /** Of each `.git` that the sandbox will let it write. */
  repositories: Snapshot[];
  /** Of working folders that the call is not measured against, but which must be seen before it writes evidence there. */
  witnesses: Snapshot[];
  /** Working folders that have none. */
  tooLarge: string[];
}

export interface Cover {
  /** What the call could change for good. */
  gaps: Gap[];
  /** What the sandbox keeps it from changing. */
  readOnly: string[];
}

/** Why an entry has no copy, or will get none. */
export type GapOf = (entry: Entry) => Entry['gap'];

/** Sorts all that has no copy into what the user must be asked about and what the sandbox can protect. */
export function coverOf(survey: Survey, call: ScopedCall, working: WorkingFolders, gapOf: GapOf): Cover {
  const { scope, files, repositories, tooLarge } = survey;
  const { effects, touches, isSandboxed } = call;
  const writes = writesOf(touches);

  const uncopied = ({ tree }: Snapshot): [string, Entry['gap']][] =>
    [...tree.uncopied].flatMap(([path, entry]) => (gapOf(entry) ? [[path, gapOf(entry)]] : []));
  const dotGits = files.flatMap(({ tree }) => [...tree.repositories]);
  const lacking = new Map([...files.flatMap(uncopied), ...dotGits.map((path) => [path, undefined] as const)]);

  const isRemoved = insideAny(writes.filter((touch) => touch.isRemoved).map(({ target }) => target));
  const targets = new Set(
    scope.named.filter((path) => !working.folders.includes(path) && path !== working.workspace),
  );
  const isNamed = (path: string): boolean => scope.kind === 'named' || targets.has(path) || isRemoved(path);
  const gaps = [...lacking]
    .filter(([path]) => isNamed(path))
    .map(([path, gap]): Gap => ({ path, why: gap === 'noRoom' ? 'noRoom' : 'noCopy' }));
  if (scope.kind !== 'open' || !effects?.command) return { gaps, readOnly: [] };

  const isInRepository = insideAny(dotGits);
  for (const { target, destroys, isTemporary } of writes) {
    const root = rootOf(working, target);
    const isUnseen =
      root === undefined ? !(isTemporary && isSandboxed) : root === target || isInRepository(target);
    if (destroys && isUnseen) gaps.push({ path: target, why: 'noCopy' });
  }
  gaps.push(...tooLarge.map((path): Gap => ({ path, why: 'folderTooLarge' })));

  const rest = [...lacking].filter(
    ([path]) => !isNamed(path) && !(dotGits.includes(path) && opensRepository(touches, path)),
  );
  const roots = [working.workspace, ...working.folders];
  const readOnly = isSandboxed
    ? foldUp(
        rest.map(([path]) => path),
        roots,
      )
    : [];

  // Outside the sandbox, a command runs on the user's word, which stands for secrets and for git too.
  const isUnkept = ([, gap]: [string, Entry['gap']]): boolean => gap === 'noRoom' || gap === 'tooLarge';
  const exposed = isSandboxed ? rest.filter(() => !readOnly) : rest.filter(isUnkept);
  const unkept = [
    ...roots.filter((root) => exposed.some(([path]) => isInside(root, path))),
    ...repositories
      .filter((each) => runsOtherPrograms(touches) && uncopied(each).some(isUnkept))
      .map(({ root }) => root),
  ];
  const folderGap = (path: string): Gap => {
    const name = lacking.get(path) === 'badName' && readdirSync(path).find((each) => each.includes('\uFFFD'));
    return name ? { path: join(path, name), why: 'badName' } : { path, why: 'folderNotKept' };
  };
  gaps.push(...unkept.map(folderGap));
  return { gaps, readOnly: readOnly ?? [] };
}

/** With file history off, a command still asks before it deletes what it names, unless that can be made again. */
export function gapsWithoutHistory({ touches, isSandboxed }: ScopedCall, working: WorkingFolders): Gap[] {
  return writesOf(touches)
    .filter(({ target, destroys, isTemporary }) => {
      const root = rootOf(working, target);
      return (
        destroys && (root === undefined ? !(isTemporary && isSandboxed) : !liesInDisposable(target, root))
      );
    })
    .map(({ target }) => ({ path: target, why: 'noCopy' }));
}

/** Puts the most crowded folders in place of their paths until few enough are left. It gives nothing if that takes a root. */
function foldUp(paths: string[], roots: string[]): string[] | undefined {
  if (paths.some((path) => roots.includes(path))) return undefined;
  if (paths.length <= MAX_READ_ONLY) return paths;

  const counts = new Map<string, number>();
  for (const path of paths) counts.set(dirname(path), (counts.get(dirname(path)) ?? 0) + 1);

  const folders: string[] = [];
  let left = paths.length;
  for (const [folder, count] of [...counts].sort(([, a], [, b]) => b - a)) {
    if (left <= MAX_READ_ONLY || count < 2 || roots.includes(folder)) continue;
    folders.push(folder);
    left -= count - 1;
  }

  const isFolded = insideAny(folders);
  const folded = [...folders, ...paths.filter((path) => !isFolded(path))];
  return folders.length > 0 ? foldUp(folded, roots) : undefined;
}
