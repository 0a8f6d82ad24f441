import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../files/json-store';
import { watchFolder } from '../files/watch-folder';

const marksSchema = z.object({
  /** When a window first listed this home. What ended before that does not count as unread. */
  since: z.number().optional(),
  pinned: z.array(z.string()).default([]),
  archived: z.array(z.string()).default([]),
  /** By session id, its `updatedAt` when it was last on screen. */
  seen: z.record(z.string(), z.number()).default({}),
});
export type Marks = z.infer<typeof marksSchema>;

export const NO_MARKS: Marks = { pinned: [], archived: [], seen: {} };

/** How the user has filed their sessions. It is no part of a log, so a busy or read-only session can be filed too. */
export class MarkStore extends EventEmitter<{ changed: [] }> {
  private readonly folder: string;
  private readonly store: JsonStore<Marks>;

  constructor(home: string) {
    super();
    this.setMaxListeners(0);
    this.folder = join(home, 'sidebar');
    this.store = new JsonStore(join(this.folder, 'marks.json'), marksSchema);
  }

  /** On a disk that takes no writes, `since` is the present. */
  async read(): Promise<Marks> {
    const marks = await this.store.read();
    if (marks.since !== undefined) return marks;

    const since = Date.now();
    await this.store.update((stored) => void (stored.since ??= since)).catch(() => {});
    return { ...marks, since };
  }

  /** A session is pinned, archived or neither. Gives whether it now has the mark. */
  async toggle(id: string, mark: 'pinned' | 'archived'): Promise<boolean> {
    let isSet = false;
    await this.update((marks) => {
      isSet = !marks[mark].includes(id);
      marks.pinned = marks.pinned.filter((other) => other !== id);
      marks.archived = marks.archived.filter((other) => other !== id);
      if (isSet) marks[mark].push(id);
    });
    return isSet;
  }

  see(id: string, updatedAt: number): Promise<void> {
    return this.update(({ seen }) => void (seen[id] = updatedAt));
  }

  /** For sessions that have been deleted for good. */
  forget(ids: string[]): Promise<void> {
    const gone = new Set(ids);
    return this.update((marks) => {
      marks.pinned = marks.pinned.filter((id) => !gone.has(id));
      marks.archived = marks.archived.filter((id) => !gone.has(id));
      for (const id of gone) delete marks.seen[id];
    });
  }

  /** Follows this process and others, from the first `read` on, until the returned function is called. */
  watch(listener: () => void): () => void {
    this.on('changed', listener);
    const stop = watchFolder(this.folder, async (name) => name === 'marks.json' && listener());
    return () => {
      this.off('changed', listener);
      stop();
    };
  }

  private async update(change: (marks: Marks) => void): Promise<void> {
    await this.store.update(change);
    this.emit('changed');
  }
}
