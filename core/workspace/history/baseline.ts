import type { Stats } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../files/private-modes';
import { replaceFile } from '../../files/replace-file';
import { MEGABYTE } from '../../files/text-file';
import { skippedAs, type Snapshot } from './compare';
import { attempt, listTree, timeSlicer, type Matchers } from './list-tree';
import { Packs, type Place } from './packs';
import { hashOfBytes, readVersion, type Version } from './version';

const FORMAT = 1;

/** A file's times are only as fine as the clock's tick, so one this fresh could change again unseen. */
const TICK_MS = 50;
const COARSE_TICK_MS = 2500;

/** Past either, the copy starts afresh: packs only grow. */
const MAX_PACKS = 40;
const MAX_WASTE_BYTES = 256 * MEGABYTE;

/** Copies of other folders go, least recently used first, when all together are larger than this. */
const MAX_STORE_BYTES = 2048 * MEGABYTE;

type Known = { stamp: string; version: NonNullable<Version> };
type Row = [
  path: string,
  stamp: string,
  kind: NonNullable<Version>['kind'],
  hash: string,
  mode: number,
  place?: Place,
];

/**
 * A copy of a folder's files, so that their old bytes are at hand once a command has changed them. A
 * snapshot reads only what has changed since the last. The copy is a cache: deleting it loses nothing.
 */
export class Baseline {
  private readonly known = new Map<string, Known>();
  private readonly packs: Packs;
  private readonly matchers: Matchers = new Map();
  private changes = 0;

  private constructor(
    private readonly folder: string,
    private readonly home: string,
  ) {
    this.packs = new Packs(folder);
  }

  static async open(home: string, workspace: string): Promise<Baseline> {
    const store = join(home, 'baselines');
    const folder = join(store, hashOfBytes(Buffer.from(workspace)).slice(0, 24));
    await makeRoom(store, folder);

    const baseline = new Baseline(folder, home);
    await baseline.load();
    await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
    return baseline;
  }

  /** A file that holds one of `keys` is not copied, since API keys are never stored in the open. */
  async snapshot(roots: string[], keys: string[], signal?: AbortSignal): Promise<Snapshot> {
    const { entries, ...rest } = await listTree(roots, this.home, signal, this.matchers);
    const snapshot: Snapshot = { ...rest, versions: new Map(), inodes: new Map(), gone: new Set() };
    const pauseIfDue = timeSlicer(signal);

    for (const [path, stats] of rest.isTooLarge ? [] : entries) {
      const version = this.versionOf(path, stats, keys);
      if (version) snapshot.versions.set(path, version);
      else snapshot.skipped.set(path, 'unfit');
      if (version) snapshot.inodes.set(path, stats.ino);

      const due = pauseIfDue();
      if (due) await due;
    }
    return snapshot;
  }

  /** A file that was kept before is looked at again, even if an ignore file or the folder's size would now hide it. */
  async snapshotAfter(before: Snapshot, roots: string[], keys: string[]): Promise<Snapshot> {
    const after = await this.snapshot(roots, keys);
    const isHidden = (path: string): boolean =>
      !after.versions.has(path) && (after.isTooLarge || skippedAs(after.skipped, path) !== undefined);

    const hidden = [...before.versions].filter(([path]) => isHidden(path));
    const again = await this.snapshot(
      hidden.filter(([, { kind }]) => kind !== 'folder').map(([path]) => path),
      keys,
    );

    for (const [path, version] of hidden) {
      const now = version.kind === 'folder' ? version : again.versions.get(path);
      if (now) after.versions.set(path, now);
      else after.gone.add(path);
    }
    for (const [path, why] of again.skipped) {
      after.skipped.set(path, why);
      after.gone.delete(path);
    }
    return after;
  }

  /** Whether so much has been added that it should be opened afresh, which drops the waste. */
  get hasGrown(): boolean {
    return this.packs.written > MAX_WASTE_BYTES;
  }

  contentOf(hash: string): Buffer | undefined {
    return this.packs.read(hash);
  }

  forget(path: string): void {
    this.known.delete(path);
  }

  /** Saves what the next process needs to carry on from here. It never fails, since nothing depends on it. */
  async close(): Promise<void> {
    const lines = [String(FORMAT)];
    const pauseIfDue = timeSlicer();

    for (const [path, { stamp, version }] of this.changes > 0 ? this.known : []) {
      const { kind, hash, mode } = version;
      lines.push(JSON.stringify([path, stamp, kind, hash, mode, this.packs.places.get(hash)] satisfies Row));
      await pauseIfDue();
    }

    this.packs.close();
    if (this.changes > 0)
      await replaceFile(join(this.folder, 'index'), lines.join('\n'), PRIVATE_FILE).catch(() => {});
  }

  private versionOf(path: string, stats: Stats, keys: string[]): NonNullable<Version> | undefined {
    const stamp = `${stats.ino} ${stats.size} ${stats.mode} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const known = this.known.get(path);
    if (known?.stamp === stamp) return known.version;

    const isFresh =
      Date.now() - stats.ctimeMs < (Number.isInteger(stats.ctimeMs / 10) ? COARSE_TICK_MS : TICK_MS);
    const { version, bytes } = attempt(() => readVersion(path, stats)) ?? {};
    if (!version || !bytes || keys.some((key) => bytes.includes(key))) return undefined;

    if (version.hash) this.packs.add(version.hash, bytes);
    this.known.set(path, { stamp: isFresh ? '' : stamp, version });
    this.changes++;
    return version;
  }

  private async load(): Promise<void> {
    const [format, ...lines] = (await readFile(join(this.folder, 'index'), 'utf8').catch(() => '')).split(
      '\n',
    );
    const pauseIfDue = timeSlicer();

    for (const line of format === String(FORMAT) ? lines : []) {
      attempt(() => {
        const [path, stamp, kind, hash, mode, place] = JSON.parse(line) as Row;
        if (!place || this.packs.adopt(hash, place))
          this.known.set(path, { stamp, version: { kind, hash, mode } });
      });
      const due = pauseIfDue();
      if (due) await due;
    }

    const live = [...this.packs.places.values()].reduce((sum, [, , size]) => sum + size, 0);
    const { bytes, files } = await measure(this.folder);
    if (files <= MAX_PACKS && bytes - live <= MAX_WASTE_BYTES) return;

    this.packs.close();
    this.packs.places.clear();
    this.known.clear();
    await rm(this.folder, { recursive: true, force: true }).catch(() => {});
  }
}

async function measure(
  folder: string,
): Promise<{ folder: string; bytes: number; files: number; usedAt: number }> {
  const names = await readdir(folder).catch(() => []);
  const all = await Promise.all(
    names.map((name) => stat(join(folder, name)).catch(() => ({ size: 0, mtimeMs: 0 }))),
  );
  const bytes = all.reduce((sum, { size }) => sum + size, 0);
  return { folder, bytes, files: all.length, usedAt: Math.max(0, ...all.map(({ mtimeMs }) => mtimeMs)) };
}

async function makeRoom(store: string, wanted: string): Promise<void> {
  const names = await readdir(store).catch(() => []);
  const copies = await Promise.all(names.map((name) => measure(join(store, name))));
  let total = 0;

  for (const { folder, bytes } of copies.sort((a, b) => b.usedAt - a.usedAt)) {
    total += bytes;
    if (total > MAX_STORE_BYTES && folder !== wanted)
      await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}
