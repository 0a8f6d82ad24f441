import { resolve } from 'node:path';
import { readBytes, MEGABYTE } from '../../../files/text-file';
import { isInside, realLocation } from '../../../files/real-path';
import { isSameVersion, type Version } from '../../../session/file-change';
import type { Session } from '../../../session/session';
import { relocated, type ChangeRecord } from '../change-record';
import type { FileHistory } from '../file-history';
import { isMove } from '../log-changes';
import { isDiverted, versionAt } from '../restore/found';
import { markOf } from '../restore/rewind';
import { entryAt } from '../snapshot/entry';
import { folderOf, LiveRecord } from './live-record';

/** An earlier version is held in memory whole. */
const MAX_PAST_FILE_MEGABYTES = 64;

/**
 * History sees a file only when the agent changes it. If somebody else has changed it since the turn, the nearest
 * known version stands in, and `nearest` says whether that is from before the turn's end or after it.
 */
type Nearest = 'earlier' | 'later' | undefined;

export type PastFile =
  | { state: 'found'; bytes: Buffer; nearest: Nearest }
  /** `notKept` is for a version that has expired or was never copied, such as a secret's. */
  | { state: 'missing' | 'notKept' | 'tooLarge' };

type Items = ChangeRecord['changes'];

/**
 * A file of the session's folder as it was when a turn ended. `given` is absolute or relative to the folder, and may be
 * the file's name of then or of today. A path that leads outside the folder is `missing`. No deny rule is applied.
 */
export async function fileAfterTurn(
  history: FileHistory,
  session: Session,
  given: string,
  turn: number,
): Promise<PastFile> {
  await history.settle(session);
  const folder = await folderOf(session);
  const path = await realLocation(resolve(folder, given));
  if (!isInside(folder, path)) return { state: 'missing' };

  const record = await LiveRecord.borrow(session, (live) => live.record());
  const { version, onDisk, nearest } = await versionAfter(record, path, turn);
  if (!version || version.kind === 'folder') return { state: 'missing' };
  if (version.kind === 'link') return { state: 'notKept' };
  if ((version.size ?? 0) > MAX_PAST_FILE_MEGABYTES * MEGABYTE) return { state: 'tooLarge' };

  const isOnDisk = onDisk !== undefined && isInside(folder, onDisk) && !(await isDiverted(onDisk));
  const bytes = isOnDisk
    ? await readBytes(onDisk, MAX_PAST_FILE_MEGABYTES)
    : version.hash && (await (await history.keeper()).store.get(version.hash));
  return bytes ? { state: 'found', bytes, nearest } : { state: 'notKept' };
}

async function versionAfter(
  record: ChangeRecord,
  path: string,
  turn: number,
): Promise<{ version: Version; onDisk?: string; nearest?: Nearest }> {
  const { seq, endedAt = Infinity } = markOf(record, turn);
  const next = record.turns.find((each) => each.seq > seq)?.seq ?? Infinity;

  // A revert, or a turn that was rewound, can lie before the next turn's start.
  const end = record.changes.findIndex(
    (item) => item.seq >= next || (item.seq > seq && (!item.by || item.by.turn > turn)),
  );
  const earlier = end < 0 ? record.changes : record.changes.slice(0, end);
  const later = record.changes.slice(earlier.length);

  const then = nameBefore(later, path);
  const left = lastChange(earlier, then);
  const ahead = nextChange(later, then);
  const onDisk = 'path' in ahead ? ahead.path : undefined;
  const entry = onDisk === undefined ? undefined : entryAt(onDisk);
  const isHashed = left !== undefined && (entry?.size ?? 0) <= MAX_PAST_FILE_MEGABYTES * MEGABYTE;
  const found = 'path' in ahead ? await versionAt(ahead.path, isHashed) : ahead.before;

  if (left && isSameVersion(left.after, found)) return { version: found, onDisk };
  if (left && left.seq > seq) return { version: left.after };

  // A file that was copied in keeps its old modification time, and a move changes the other.
  const changedAt = onDisk === then ? entry?.changedAt : found?.time;
  if (found && changedAt !== undefined && changedAt <= endedAt) return { version: found, onDisk };
  return left ? { version: left.after, nearest: 'earlier' } : { version: found, onDisk, nearest: 'later' };
}

/** A path that held nothing until a file was moved there stands for that file. */
function nameBefore(later: Items, path: string): string {
  const index = later.findIndex((item) =>
    isMove(item) ? liesIn(item.from, path) || liesIn(item.to, path) : item.path === path,
  );
  const first = later[index];
  return first && isMove(first) && liesIn(first.to, path)
    ? nameBefore(later.slice(0, index), relocated(path, { from: first.to, to: first.from }))
    : path;
}

/** What the log last says was at a path. */
function lastChange(earlier: Items, start: string): { seq: number; after: Version } | undefined {
  let path = start;

  for (let index = earlier.length - 1; index >= 0; index--) {
    const item = earlier[index];
    if (!item) continue;
    if (!isMove(item)) {
      if (item.path === path) return item;
    } else if (liesIn(item.to, path)) path = relocated(path, { from: item.to, to: item.from });
    else if (liesIn(item.from, path)) return { seq: item.seq, after: null };
  }
  return undefined;
}

/** What the next change of a file found, or with none where the file is now. */
function nextChange(later: Items, start: string): { before: Version } | { path: string } {
  let path = start;

  for (const item of later) {
    if (isMove(item)) path = relocated(path, item);
    else if (item.path === path) return { before: item.before };
  }
  return { path };
}

function liesIn(folder: string, path: string): boolean {
  return path.startsWith(folder) && isInside(folder, path);
}
