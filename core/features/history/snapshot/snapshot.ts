import { isInside } from '../../../files/real-path';
import type { ContentStore } from '../store/content-store';
import type { ContentWriter } from '../store/content-writer';
import { timeSlicer } from '../../../files/time-slicer';
import { entryAt, isSameEntry } from './entry';
import { loadTree, saveTree, type Saved } from './saved-tree';
import { Scan } from './scan';
import { Tree } from './tree';
import { Watcher } from './watcher';

/** A smaller folder is scanned in a few milliseconds, which is not worth a thread. */
const MIN_WATCHED_ENTRIES = 2000;

export interface SnapshotLocation {
  root: string;
  home: string;
  /** The working folder that holds the root, or is the root. */
  workingFolder: string;
  /** Set for the snapshot of a whole folder, which outlasts the call, and for which a watcher can pay. */
  isFolder?: boolean;
}

export interface Refresh {
  /** Scanned whatever the watcher says. */
  named?: string[];
  /** `named` scans nothing else, and `all` does not go by the watcher. */
  extent?: 'named' | 'changed' | 'all';
  signal?: AbortSignal;
}

/** What is at and under one path, kept up to date. The caller runs one of its methods at a time. */
export class Snapshot {
  readonly tree: Tree;
  saved: Saved | undefined;
  /** When the latest scan of everything ended. */
  scannedAt = 0;

  private watcher: Watcher | undefined;
  /** Whether every change since the last refresh is among the watcher's. */
  private isInStep = false;
  private checkedEpoch = -1;

  constructor(readonly location: SnapshotLocation) {
    this.tree = new Tree(location.root);
  }

  get root(): string {
    return this.location.root;
  }

  get isWatched(): boolean {
    return this.watcher?.isWorking ?? false;
  }

  /** Carries on from a saved tree. `false` means that it has gone from the store. */
  async load(store: ContentStore, id: string): Promise<boolean> {
    this.saved = await loadTree(this.tree, store, id);
    return this.saved !== undefined;
  }

  async refresh({ named = [], extent = 'changed', signal }: Refresh = {}): Promise<void> {
    const { tree, root } = this;
    const inside = named.flatMap((path) => (isInside(root, path) ? [path] : []));
    const scan = async (paths: Iterable<string>, watchesAll: boolean): Promise<Scan> => {
      const pass = new Scan(tree, { ...this.location, watcher: this.watcher, watchesAll, signal });
      await pass.run(paths);
      return pass;
    };

    const wasInStep = this.isInStep;
    this.isInStep = false;
    if (extent === 'named') {
      this.isInStep = !(await scan(inside, false)).hasNewLink && wasInStep;
      return;
    }

    if (this.location.isFolder && tree.count >= MIN_WATCHED_ENTRIES) this.watcher ??= Watcher.start();
    const changed = await this.watcher?.takeChanges();
    const top = entryAt(root);
    const isKnown = wasInStep && changed && top && tree.top && isSameEntry(top, tree.top);

    const partial =
      isKnown && (await scan([...changed, ...tree.silent, ...inside.filter((path) => path !== root)], true));
    if (!partial || partial.hasNewLink || extent === 'all') {
      await scan([root], !partial);
      this.scannedAt = Date.now();
    }
    this.isInStep = this.isWatched;
  }

  /** Forgets the copies that have left the store. Call it while writing, so that no more can leave. */
  async checkCopies(store: ContentStore): Promise<void> {
    const { epoch } = store.index;
    if (epoch === this.checkedEpoch) return;
    const pauseIfDue = timeSlicer();

    for (const [path, entry] of this.tree.walk()) {
      if (entry.hash && !store.objectsOf(entry.hash))
        this.tree.update(path, entry, { hash: '', gap: undefined });
      const due = pauseIfDue();
      if (due) await due;
    }
    if (this.saved?.pages.some((page) => !store.objectsOf(page))) this.saved = undefined;
    this.checkedEpoch = epoch;
  }

  /** Gives its id. */
  async save(writer: ContentWriter): Promise<string> {
    this.saved = await saveTree(this.tree, writer, this.saved);
    return this.saved.id;
  }

  /** Every content that it needs in the store. */
  *hashes(): Iterable<string> {
    yield* this.saved?.pages ?? [];
    for (const [, { hash }] of this.tree.walk()) if (hash) yield hash;
  }

  async close(): Promise<void> {
    await this.watcher?.close();
  }
}
