import { basename, dirname, join } from 'node:path';
import { RULE_SYNTAX } from '../../config/schema';
import { foldersAbove, insideAny, isInside, realLocation } from '../../files/real-path';
import { isGuarded, type Policy } from '../../permissions/policy';
import type { IsChangeable } from './program';

/** Rules with these names let files be written. One for a command counts once the command has run. */
const WRITES = /^(edit|write|multi_?edit|notebook_?edit|(edit|write)_file|move_files|\*)$/i;

export function mayChangeUnasked({ mode, allow }: Policy): boolean {
  if (mode === 'edits' || mode === 'auto') return true;
  return mode === 'normal' && allow.some((rule) => WRITES.test(RULE_SYNTAX.exec(rule)?.[1] ?? ''));
}

/** Whether any of the working folders lies in one of `roots`, or holds one. */
export function isExposed({ workspace, folders, home }: Policy, roots: string[]): boolean {
  // Worktrees and scratch folders are no part of a folder that merely holds Cairn's home.
  const holds = (outer: string, inner: string): boolean =>
    isInside(outer, inner) && isInside(home, outer) === isInside(home, inner);
  return [workspace, ...folders].some((folder) =>
    roots.some((root) => holds(root, folder) || holds(folder, root)),
  );
}

/** Where no policy is at hand, all that is in these folders counts as changeable. */
export function insideFolders(folders: string[]): IsChangeable {
  const isWithin = insideAny(folders);
  return async (path) => isWithin(path) || isWithin(await realLocation(path).catch(() => path));
}

/** What the agent can write in `roots`: all but what the policy guards, such as `.claude/`. */
export function changeableIn(policy: Policy, roots: string[]): IsChangeable {
  // Rules differ between folders and over time, so only what is always guarded counts.
  const isOpen = (target: string): boolean =>
    roots.some(
      (workspace) =>
        isInside(workspace, target) &&
        !isGuarded({ ...policy, workspace, folders: [], ask: [], deny: [] }, { kind: 'write', target }),
    );

  return async (path) => {
    if (roots.length === 0) return false;

    // A link on the way may itself be in such a folder, and be turned elsewhere.
    const links = foldersAbove(path).filter((folder) => dirname(folder) !== folder);
    const steps = [path, ...links].map(async (step) =>
      join(await realLocation(dirname(step)), basename(step)),
    );
    const found = await Promise.all([realLocation(path), ...steps]).catch(() => undefined);
    if (!found) return true;

    const [real, ...way] = found;
    return isOpen(real) || way.some((step) => !isInside(step, real) && isOpen(step));
  };
}
