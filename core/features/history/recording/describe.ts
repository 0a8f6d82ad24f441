import { basename } from 'node:path';
import { insideAny } from '../../../files/real-path';
import { isSameVersion, type FileChange } from '../../../session/file-change';
import { AGENT_FOLDERS } from '../../../sandbox/mount-placeholders';
import { identityOf, versionOf, type Changes, type Entry } from '../snapshot/entry';
import { timeSlicer } from '../../../files/time-slicer';
import type { Pending } from './pending';

/** This soon after a command starts, it is unlikely that a person saves a file. */
const CERTAIN_WITHIN_MS = 1000;

/** A task can run all day, and a file that it names may be edited by hand in that time. */
const NAMED_BY_TASK_WITHIN_MS = 60_000;

/** A file's times lag behind the clock by up to a tick. */
export const TICK_MS = 50;

export interface Circumstances {
  /** Whether another session's call ran beside it. */
  isOverlapped: boolean;
  /** Set after a crash: what changed later was not the call's doing. */
  aliveUntil?: number;
  /** A file tool is over in a moment, and writes only what it names. */
  isCommand?: boolean;
  /** From when the user has worked beside it, in their terminal. */
  userSince?: number;
}

/** Turns replaced entries into changes for the log, and marks those that a rewind must not undo unasked. */
export async function describeChanges(
  changes: Changes,
  pending: Pending,
  { isOverlapped, aliveUntil = Infinity, userSince = Infinity }: Circumstances,
): Promise<FileChange[]> {
  const { startedAt, since, isOpenEnded, isTask, reachesOutside } = pending;
  const isNamed = insideAny(pending.named);
  const named = new Set(pending.named);
  const kept = new Set<string>();
  for (const { before } of changes.values()) if (before?.hash) kept.add(identityOf(before));

  const mayBeAnothers = (path: string, { changedAt }: Entry): boolean => {
    if (changedAt > aliveUntil || changedAt > userSince - TICK_MS) return true;
    if (!isOpenEnded || (isNamed(path) && (!isTask || changedAt < startedAt + NAMED_BY_TASK_WITHIN_MS)))
      return false;
    return isOverlapped || changedAt > startedAt + CERTAIN_WITHIN_MS;
  };

  // A move from another disk makes a new file, and only its modification time is old.
  const isMovedIn = (before: Entry | undefined, after: Entry): boolean =>
    Math.min(after.bornAt || Infinity, reachesOutside ? after.modifiedAt : Infinity) < since - TICK_MS &&
    !(before && identityOf(before) === identityOf(after)) &&
    !kept.has(identityOf(after));

  const describe = (path: string, before: Entry | undefined, after: Entry | undefined): FileChange[] => {
    const change = { path, before: versionOf(before), after: versionOf(after) };
    if (isSameVersion(change.before, change.after) || isNoWork(path, before, after)) return [];

    // Bringing back what has gone takes nothing from anybody, so a removal is never in doubt.
    if (!after || after.kind === 'folder') return [change];
    const isUncertain =
      mayBeAnothers(path, after) || (after.kind === 'file' && isOpenEnded && isMovedIn(before, after));
    const isNewLink = after.links > 1 && before?.inode !== after.inode;
    const isUnnamed = isOpenEnded && !isUncertain && !named.has(path);
    return [
      {
        ...change,
        isUncertain: isUncertain || undefined,
        isUnnamed: isUnnamed || undefined,
        isNewLink: isNewLink || undefined,
      },
    ];
  };

  const described: FileChange[] = [];
  const pauseIfDue = timeSlicer();
  for (const [path, { before, after }] of changes) {
    described.push(...describe(path, before, after));
    const due = pauseIfDue();
    if (due) await due;
  }
  return described;
}

/** A folder that is left out, or one of the sandbox's empty stand-ins, has come or gone. */
function isNoWork(path: string, before: Entry | undefined, after: Entry | undefined): boolean {
  const only = before && after ? undefined : (before ?? after);
  return (
    only?.leftOut !== undefined || (only?.children?.size === 0 && AGENT_FOLDERS.includes(basename(path)))
  );
}
