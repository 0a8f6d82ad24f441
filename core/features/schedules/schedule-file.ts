import { randomBytes } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { unlessMissing, UserError } from '../../errors/user-error';
import { isHeld, takeLock, type Unlock } from '../../files/file-lock';
import { JsonStore } from '../../files/json-store';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { watchFolder } from '../../files/watch-folder';
import { scheduleSchema, type Run, type Schedule } from './schedule';

const FILE = 'schedules.json';
const HOST_LOCK = /^host-\w+\.lock$/;
const MAX_HISTORY = 50;

const fileSchema = z.object({
  schedules: z.array(scheduleSchema).default([]),
  /** The latest few that were deleted, for Undo. */
  removed: z.array(scheduleSchema).default([]),
});
export type Stored = z.infer<typeof fileSchema>;

export function newId(): string {
  return randomBytes(4).toString('hex');
}

export function findIn(schedules: Schedule[], id: string): Schedule {
  const found = schedules.find((schedule) => schedule.id === id.toLowerCase());
  if (!found) throw new UserError('schedule.missing', { id: id.slice(0, 60) });
  return found;
}

/** The oldest line makes room, unless its run is still going. */
export function addRun(schedule: Schedule, run: Run): void {
  schedule.history.unshift(run);
  if (schedule.history.length <= MAX_HISTORY) return;

  const oldest = schedule.history.findLastIndex(({ status }) => status !== 'running');
  schedule.history.splice(oldest, 1);
}

/**
 * The schedules of one home, which all its processes share. A run holds its schedule's lock, which dies with its
 * process. That lock is taken and given back only inside `update`, so there it always agrees with the history.
 */
export class ScheduleFile {
  private readonly folder: string;
  private readonly store: JsonStore<Stored>;

  constructor(home: string) {
    this.folder = join(home, 'schedules');
    this.store = new JsonStore(join(this.folder, FILE), fileSchema);
  }

  /** A run whose process has died is closed on the way. */
  async read(): Promise<Schedule[]> {
    const { schedules } = await this.store.read();
    if ((await this.abandonedIn(schedules)).length === 0) return schedules;
    return this.update((stored) => stored.schedules);
  }

  async update<T>(change: (stored: Stored) => T | Promise<T>): Promise<T> {
    let result: T | undefined;

    await this.store.update(async (stored) => {
      for (const run of await this.abandonedIn(stored.schedules)) run.status = 'interrupted';
      result = await change(stored);
    });
    return result as T;
  }

  /** Gives `null` while a run of that schedule is going, in whichever process. */
  lockRun(id: string): Promise<Unlock | null> {
    return takeLock(this.runLock(id), 0);
  }

  /** Calls back when any process has changed the file, until the returned function is called. */
  async watch(onChange: () => void): Promise<() => void> {
    await mkdir(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    return watchFolder(this.folder, async (name) => name === FILE && onChange());
  }

  /** Lets other processes know that this one fires schedules, until the returned function is called. */
  async announceHost(): Promise<Unlock | null> {
    // Taking a dead host's lock and giving it back is what clears it.
    for (const path of await this.hostLocks()) await (await takeLock(path, 0))?.();
    return takeLock(join(this.folder, `host-${newId()}.lock`), 0);
  }

  async hasHost(): Promise<boolean> {
    return (await Promise.all((await this.hostLocks()).map(isHeld))).includes(true);
  }

  private async hostLocks(): Promise<string[]> {
    const names = (await unlessMissing(readdir(this.folder))) ?? [];
    return names.filter((name) => HOST_LOCK.test(name)).map((name) => join(this.folder, name));
  }

  private runLock(id: string): string {
    return join(this.folder, `run-${id}.lock`);
  }

  private async abandonedIn(schedules: Schedule[]): Promise<Run[]> {
    const abandoned: Run[] = [];

    for (const { id, history } of schedules) {
      const open = history.filter(({ status }) => status === 'running');
      if (open.length > 0 && !(await isHeld(this.runLock(id)))) abandoned.push(...open);
    }
    return abandoned;
  }
}
