import { errorCode } from '../../../errors/user-error';
import { fs } from '../../../files/plain-fs';
import { insideAny } from '../../../files/real-path';
import type { ContentStore } from '../store/content-store';
import type { ContentWriter, CopyOptions, Refusal } from '../store/content-writer';
import { timeSlicer } from '../../../files/time-slicer';
import { entryAt, isSameEntry, type Entry } from './entry';
import type { Snapshot } from './snapshot';

/** Files that no call names may fill this much of the budget, so that the rest is left for earlier turns. */
const UNNAMED_SHARE = 0.5;

/** Large files stop short of that, so that a folder full of them still has room for new small ones. */
const LARGE_SHARE = 0.45;
const SMALL_FILE_SHARE = 0.001;

/** A file's times are only as fine as the clock's tick, which on some disks is two seconds. */
const TICK_MS = 20;
const COARSE_TICK_MS = 2500;

export interface Wanted {
  snapshot: Snapshot;
  path: string;
  entry: Entry;
  isNamed: boolean;
}

export interface CopyRequest {
  snapshots: Snapshot[];
  /** What is at or under these comes first, and may take the whole budget. */
  named: string[];
  budget: number;
  keys: string[];
  /** Whether to try again the unnamed files for which there was no room before. */
  retries: boolean;
  /** Frees room for as many of these sizes as can fit, and keeps the snapshots' contents. */
  makeRoom?: (sizes: number[]) => Promise<void>;
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

/** Sorts the files that lack a copy into those that get one if there is room, in order, and those that cannot. */
export function chooseCopies(
  { snapshots, named, retries }: Pick<CopyRequest, 'snapshots' | 'named' | 'retries'>,
  limit: number,
): { chosen: Wanted[]; refused: Wanted[] } {
  const isNamed = insideAny(named);
  const groups: Wanted[][] = [[], ...snapshots.map(() => [])];

  for (const [index, snapshot] of snapshots.entries()) {
    for (const [path, entry] of snapshot.tree.uncopied) {
      if (entry.kind === 'folder' || entry.gap === 'secret') continue;
      const wanted = { snapshot, path, entry, isNamed: isNamed(path) };
      if (wanted.isNamed || retries || entry.gap !== 'noRoom')
        groups[wanted.isNamed ? 0 : index + 1]?.push(wanted);
    }
  }

  const [chosen, refused]: [Wanted[], Wanted[]] = [[], []];
  let all = snapshots.reduce((sum, { tree }) => sum + tree.copiedBytes, 0);
  let ofNamed = 0;

  // The smallest first, which covers the most files.
  for (const wanted of groups.flatMap((group) => group.sort((a, b) => a.entry.size - b.entry.size))) {
    const { kind, size } = wanted.entry;
    const share = size > limit * SMALL_FILE_SHARE ? LARGE_SHARE : UNNAMED_SHARE;
    const isFree = kind === 'link' || size === 0;
    const fits = isFree || (wanted.isNamed ? ofNamed + size <= limit : all + size <= limit * share);
    (fits ? chosen : refused).push(wanted);
    if (fits) all += size;
    if (fits && wanted.isNamed) ofNamed += size;
  }
  return { chosen, refused };
}

/** Copies what lacks a copy as far as there is room, and saves the snapshots. `then` runs while all of that is safe. */
export async function keepCopies<T>(
  store: ContentStore,
  request: CopyRequest,
  then: () => Promise<T>,
): Promise<T> {
  const { snapshots, makeRoom, signal } = request;

  const attempt = (isLast: boolean): Promise<{ result: T } | { sizes: number[] }> =>
    store.write(async (writer) => {
      for (const snapshot of snapshots) await snapshot.checkCopies(store);
      const limit = await store.limit(request.budget);
      const waiting = await copyAll(writer, request, limit, isLast);
      if (waiting.length > 0) return { sizes: waiting.map(({ entry }) => entry.size) };

      for (const snapshot of snapshots) await snapshot.save(writer);
      await writer.commit();
      return { result: await then() };
    }, signal);

  // A file may share all its chunks with what is stored, so room is made only once one has not fitted.
  for (let outcome = await attempt(!makeRoom); ; outcome = await attempt(true)) {
    if ('result' in outcome) return outcome.result;
    await makeRoom?.(outcome.sizes);
  }
}

/** Unless `isLast`, it stops at the first file for which there is no room, and gives that and the rest. */
async function copyAll(
  writer: ContentWriter,
  request: CopyRequest,
  limit: number,
  isLast: boolean,
): Promise<Wanted[]> {
  const { keys, signal, onProgress } = request;
  const { chosen, refused } = chooseCopies(request, limit);
  const total = chosen.reduce((sum, { entry }) => sum + entry.size, 0);
  const pauseIfDue = timeSlicer(signal);
  let done = 0;

  for (const { snapshot, path, entry } of refused)
    snapshot.tree.update(path, entry, { hash: '', gap: 'noRoom' });

  for (const [index, { snapshot, path, entry }] of chosen.entries()) {
    const prefersClone = snapshot.location.isFolder && snapshot.saved === undefined;
    const result = await copy(writer, path, entry, { keys, limit, signal, prefersClone });
    if (result === 'noRoom' && !isLast) return chosen.slice(index);

    const state = typeof result === 'string' ? { hash: '', gap: result } : { ...result, gap: undefined };
    snapshot.tree.update(path, entry, state);
    done += entry.size;

    const due = pauseIfDue();
    if (due) await due.then(() => onProgress?.(done, total));
  }
  return [];
}

async function copy(
  writer: ContentWriter,
  path: string,
  entry: Entry,
  options: CopyOptions,
): Promise<{ hash: string } | Refusal> {
  const tick = Number.isInteger(entry.changedAt / 10) ? COARSE_TICK_MS : TICK_MS;
  const isFresh = Date.now() - entry.changedAt < tick;

  const result = await copyEntry(writer, path, entry.kind, options);
  const now = entryAt(path);
  entry.isRacy = isFresh || !now || !isSameEntry(entry, now);
  return result;
}

export async function copyEntry(
  writer: ContentWriter,
  path: string,
  kind: Entry['kind'],
  options: CopyOptions,
): Promise<{ hash: string } | Refusal> {
  try {
    if (kind === 'file') return await writer.addFile(path, options);
    return { hash: writer.addBytes(fs.readlinkSync(path, 'buffer')) };
  } catch (error) {
    if (['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '')) return 'noRoom';
    if (kind === 'link') return 'unreadable';
    throw error;
  }
}
