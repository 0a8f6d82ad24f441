import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isInside } from '../../../files/real-path';
import { notesOf } from '../session-notes';
import { Snapshot } from '../snapshot/snapshot';
import { headsIn, type Head } from '../snapshot/snapshot-pool';
import { timeSlicer } from '../../../files/time-slicer';
import type { ContentStore } from './content-store';
import { readUses, type SessionUse, type TurnUse } from './uses';

/** Room is freed down to this share of the limit, so that it need not be done again at the next call. */
const LOW_WATER = 0.9;

/** A pack is not rewritten for less waste than this share of it. */
const TOLERATED_WASTE = 0.05;

interface Shortage {
  budget: number;
  /** Of the files that wait for room, in order. */
  sizes: number[];
  /** Contents that must stay although nothing on disk names them yet. */
  keep: Iterable<string>[];
  signal?: AbortSignal;
}

/**
 * Frees room. First goes what nothing needs, then the copies of folders that are not in use, and then whole
 * turns, the oldest first. A turn in progress never does.
 */
export function makeRoom(
  home: string,
  store: ContentStore,
  { budget, sizes, keep, signal }: Shortage,
): Promise<void> {
  const findLive = async (): Promise<Set<string>> => {
    const { live, turns } = await inUse(home, store);
    for (const hashes of keep) await live.add(hashes);

    // No turn is given up for a file that would not fit even so.
    const limit = await store.limit(budget);
    const needed = sizes.reduce((sum, size) => (live.bytes + sum + size <= limit ? sum + size : sum), 0);
    let target = needed > 0 ? limit * LOW_WATER - needed : limit;
    const expired = new Set<string>();

    for (const turn of turns) {
      if (expired.has(turn.folder) || (await live.add(turn.hashes, target))) continue;
      await expire(turn);
      expired.add(turn.folder);
      target = 0;
    }
    await keepHeads(store, live, target);
    return live.objects;
  };
  return store.sweep(findLive, TOLERATED_WASTE, signal);
}

/** Removes all that no remaining session needs. With `clears`, every turn that is not in progress expires first. */
export function removeUnused(home: string, store: ContentStore, clears: boolean): Promise<void> {
  const findLive = async (): Promise<Set<string>> => {
    const { live, turns, uses } = await inUse(home, store);
    for (const turn of turns) await (clears ? expire(turn) : live.add(turn.hashes));
    for (const { folder } of clears ? uses : [])
      await rm(join(folder, 'history'), { recursive: true, force: true });

    const folders = clears ? [] : uses.flatMap((use) => use.workingFolders);
    await keepHeads(store, live, Infinity, ({ root }) => folders.some((folder) => isInside(folder, root)));
    return live.objects;
  };
  return store.sweep(findLive, 0);
}

/** What can never go, and the turns that can, the latest first. */
async function inUse(
  home: string,
  store: ContentStore,
): Promise<{ live: LiveSet; turns: TurnUse[]; uses: SessionUse[] }> {
  const uses = await readUses(home);
  const live = new LiveSet(store);

  for (const { pinned, snapshots } of uses) {
    await live.add(pinned);
    for (const id of snapshots) await live.add(await hashesOfSnapshot(store, id));
  }
  const turns = uses.flatMap((use) => use.turns).sort((a, b) => b.time - a.time || b.endSeq - a.endSeq);
  return { live, turns, uses };
}

function expire({ folder, endSeq }: TurnUse): Promise<void> {
  return notesOf(folder).update((notes) => (notes.expiredBefore = Math.max(notes.expiredBefore, endSeq)));
}

async function keepHeads(
  store: ContentStore,
  live: LiveSet,
  target: number,
  isWanted: (head: Head) => boolean = () => true,
): Promise<void> {
  for (const head of headsIn(store)) {
    const isKept =
      head.id && isWanted(head) && (await live.add(await hashesOfSnapshot(store, head.id), target));
    if (!isKept) await rm(head.path, { force: true });
  }
}

async function hashesOfSnapshot(store: ContentStore, id: string): Promise<Iterable<string>> {
  // Its rows are relative, so any root will do.
  const snapshot = new Snapshot({ root: store.folder, workingFolder: store.folder, home: '' });
  await snapshot.load(store, id);
  return snapshot.hashes();
}

/** The objects that are to stay, and the room that they take. */
class LiveSet {
  readonly objects = new Set<string>();
  bytes = 0;
  private readonly pauseIfDue = timeSlicer();

  constructor(private readonly store: ContentStore) {}

  /** Adds all of these contents, or none if they would take it past `target`. What takes no more room always fits. */
  async add(hashes: Iterable<string>, target = Infinity): Promise<boolean> {
    const added = new Set<string>();
    let bytes = 0;

    for (const hash of hashes) {
      for (const object of this.objects.has(hash) || added.has(hash)
        ? []
        : (this.store.objectsOf(hash) ?? [])) {
        if (this.objects.has(object) || added.has(object)) continue;
        added.add(object);
        bytes += this.store.index.locations.get(object)?.size ?? 0;
      }
      const due = this.pauseIfDue();
      if (due) await due;
    }
    if (bytes > 0 && this.bytes + bytes > target) return false;

    for (const object of added) this.objects.add(object);
    this.bytes += bytes;
    return true;
  }
}
