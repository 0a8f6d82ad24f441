import { dirname, join, relative } from 'node:path';
import { phrase, type Phrase } from '../../resources/translations';
import type { FolderCopy } from '../config/projects';
import { isInside } from '../files/real-path';
import type { FileTouch } from './effects';
import type { Policy } from './policy';

/** An attempt works in a copy of the user's folder, and must leave that folder and the other copies alone. */
export interface CopyBounds extends FolderCopy {
  /** The user's other folders, which it may only read. */
  readOnly: string[];
}

export function inCopy(policy: Policy, copy: FolderCopy): Policy {
  return {
    ...policy,
    copy: { ...copy, readOnly: [...policy.folders, policy.project] },
    folders: [],
    readable: policy.folders,
    repository: copy.to === policy.workspace ? undefined : copy.to,
  };
}

/** Why a touch is denied in every mode. Reading the original would also mislead, since it lacks the attempt's edits. */
export function beyondCopy(
  { copy, home, readable, workspace }: Policy,
  touch: FileTouch,
): Phrase | undefined {
  const { kind, target } = touch;
  if (!copy || isInside(copy.to, target)) return undefined;
  if (isInside(dirname(dirname(copy.to)), target)) return phrase('reason.otherCopy', { path: workspace });

  // Cairn's home may lie in one of the user's folders, and has rules of its own.
  const holds = (folder: string): boolean =>
    isInside(folder, target) && (isInside(home, folder) || !isInside(home, target));
  const isOffered = readable.some((folder) => isInside(copy.from, folder) && isInside(folder, target));
  if (holds(copy.from) && !(kind === 'read' && isOffered))
    return phrase('reason.original', { path: join(copy.to, relative(copy.from, target)) });

  const takesAway = (folder: string): boolean =>
    Boolean(touch.isRemoved || touch.destroys) && isInside(target, folder);
  if (kind === 'write' && [copy.from, ...copy.readOnly].some((folder) => holds(folder) || takesAway(folder)))
    return phrase('reason.besideCopy', { path: workspace });
  return undefined;
}

/** The same touch as it would be in the user's folder, so that a rule or a secret's place holds in the copy too. */
export function asInOriginal(policy: Policy, touch: FileTouch): [Policy, FileTouch] | undefined {
  const { copy } = policy;
  if (!copy || !isInside(copy.to, touch.target)) return undefined;

  const mapped = (path: string): string =>
    isInside(copy.to, path) ? copy.from + path.slice(copy.to.length) : path;
  return [
    { ...policy, copy: undefined, workspace: copy.original, repository: policy.repository && copy.from },
    { ...touch, target: mapped(touch.target), alias: touch.alias && mapped(touch.alias) },
  ];
}
