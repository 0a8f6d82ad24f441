import { once } from 'node:events';
import { readFileSync, statfsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import program from './watcher-thread.js?raw';

/** ext4, btrfs, XFS, tmpfs, overlayfs, F2FS and ZFS. A network disk does not tell of other machines' changes. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x9123683e, 0x58465342, 0x01021994, 0x794c7630, 0xf2f52010, 0x2fc12fc1];

/** Past this many, one scan is quicker than a look at each. */
const MAX_CHANGED = 20_000;

/**
 * Tells which paths have changed, so that a large folder need not be scanned. It is for Linux, where it can
 * be known that no event is still on its way or was dropped. The caller makes one request at a time.
 */
export class Watcher {
  private readonly devices = new Set<number>();
  private readonly ended = new AbortController();

  private constructor(private readonly worker: Worker) {
    worker.on('error', () => {}).on('exit', () => this.ended.abort());
    worker.unref();
  }

  static start(): Watcher | undefined {
    const limit = (name: string): number => Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8'));

    try {
      // Half of the watches are left for the user's editor.
      const limits = { maxBurst: limit('max_queued_events') / 4, maxFolders: limit('max_user_watches') / 2 };
      const workerData = { ...limits, maxChanged: MAX_CHANGED };
      return new Watcher(new Worker(program, { eval: true, env: {}, execArgv: [], workerData }));
    } catch {
      return undefined;
    }
  }

  /** Once it has given up, it tells of nothing. */
  get isWorking(): boolean {
    return !this.ended.signal.aborted;
  }

  /** Call this before the folder is listed. */
  async watch(folder: string, device: number): Promise<void> {
    if (!this.isLocal(folder, device) || !(await this.ask<boolean>('start', folder))) await this.close();
  }

  unwatch(folder: string): void {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin
    this.worker.postMessage(['stop', folder]);
  }

  /** Every path that has changed since the last time, up to this moment. Nothing, if that is in doubt. */
  async takeChanges(): Promise<string[] | undefined> {
    return (await this.ask<string[] | null>('report')) ?? undefined;
  }

  async close(): Promise<void> {
    this.ended.abort();
    await this.worker.terminate();
  }

  private async ask<T>(...request: string[]): Promise<T | undefined> {
    if (!this.isWorking) return undefined;

    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin
    this.worker.postMessage(request);
    this.worker.ref();
    const [answer] = await once(this.worker, 'message', { signal: this.ended.signal }).catch(() => []);
    this.worker.unref();
    return answer as T | undefined;
  }

  private isLocal(folder: string, device: number): boolean {
    try {
      if (!this.devices.has(device) && LOCAL_FILE_SYSTEMS.includes(statfsSync(folder).type))
        this.devices.add(device);
    } catch {
      // It has gone since it was seen, and is then not known to be local.
    }
    return this.devices.has(device);
  }
}
