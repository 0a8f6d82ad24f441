import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../../files/private-modes';
import type { ContentStore } from '../store/content-store';
import { hashOfBytes } from '../store/content-writer';
import { Snapshot } from './snapshot';

/** Each holds an entry for every file of its folder in memory. */
const MAX_IDLE = 4;

const headSchema = z.object({ version: z.literal(1), root: z.string(), id: z.string() });

/** The latest saved snapshot of a folder, from which the next process carries on. It is a cache. */
export interface Head {
  path: string;
  root: string;
  id: string;
  usedAt: number;
}

/** The snapshots of the folders that are in use, and of a few more. */
export class SnapshotPool {
  /** The least recently used comes first. */
  private readonly open = new Map<string, Snapshot>();
  private readonly published = new WeakMap<Snapshot, string>();

  constructor(
    private readonly home: string,
    private readonly store: ContentStore,
  ) {}

  peek(root: string): Snapshot | undefined {
    return this.open.get(root);
  }

  async take(root: string): Promise<Snapshot> {
    const snapshot = this.open.get(root) ?? (await this.load(root));
    this.open.delete(root);
    this.open.set(root, snapshot);
    return snapshot;
  }

  /** Call this once a snapshot's save is committed. */
  publish(snapshot: Snapshot): void {
    const { root, saved } = snapshot;
    if (!saved || this.open.get(root) !== snapshot || this.published.get(snapshot) === saved.id) return;

    const path = headPath(this.store, root);
    mkdirSync(join(path, '..'), { recursive: true, mode: PRIVATE_FOLDER });
    writeFileSync(`${path}.${process.pid}`, JSON.stringify({ version: 1, root, id: saved.id }), {
      mode: PRIVATE_FILE,
    });
    renameSync(`${path}.${process.pid}`, path);
    this.published.set(snapshot, saved.id);
  }

  /** Closes all but the last few of those that nothing records, and that `isBusy` does not hold back. */
  async closeIdle(isBusy: (root: string) => boolean): Promise<void> {
    const idle = [...this.open.values()].filter(
      ({ tree, root }) => tree.listeners.size === 0 && !isBusy(root),
    );
    await this.close(idle.slice(0, -MAX_IDLE));
  }

  async close(snapshots = [...this.open.values()]): Promise<void> {
    for (const { root } of snapshots) this.open.delete(root);
    await Promise.all(snapshots.map((snapshot) => snapshot.close()));
  }

  private async load(root: string): Promise<Snapshot> {
    const snapshot = new Snapshot({ root, home: this.home, workingFolder: root, isFolder: true });
    const head = readHead(headPath(this.store, root));

    if (head) await this.store.index.refresh().then(() => snapshot.load(this.store, head.id));
    return snapshot;
  }
}

/** The most recently used comes first. One that cannot be read has no `root`. */
export function headsIn(store: ContentStore): Head[] {
  const folder = join(store.folder, 'folders');
  const names = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];

  return names
    .map((name) => readHead(join(folder, name)) ?? { path: join(folder, name), root: '', id: '', usedAt: 0 })
    .sort((a, b) => b.usedAt - a.usedAt);
}

function headPath(store: ContentStore, root: string): string {
  return join(store.folder, 'folders', `${hashOfBytes(Buffer.from(root)).slice(0, 24)}.json`);
}

function readHead(path: string): Head | undefined {
  try {
    const { root, id } = headSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
    return { path, root, id, usedAt: statSync(path).mtimeMs };
  } catch {
    // The folder is then read afresh.
    return undefined;
  }
}
