import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../../files/json-store';
import { isInside } from '../../files/real-path';
import { watchFolder } from '../../files/watch-folder';

const storedSchema = z.object({ folders: z.array(z.string()).default([]) });

/** The folders that the agent has changed without a question, in any session and any process. */
export class ChangedFolders {
  private readonly store: JsonStore<z.infer<typeof storedSchema>>;

  constructor(private readonly home: string) {
    this.store = new JsonStore(join(home, 'changed-folders.json'), storedSchema);
  }

  async all(): Promise<string[]> {
    return (await this.store.read()).folders;
  }

  /** Takes real paths, and says whether any was new. */
  async add(folders: string[]): Promise<boolean> {
    const known = await this.all();
    if (folders.every((folder) => known.includes(folder))) return false;

    // Worktrees and scratch folders never come back. The user's own may be on a disk that is unplugged.
    const matters = (folder: string): boolean => !isInside(this.home, folder) || existsSync(folder);
    await this.store.update((data) => {
      data.folders = [...new Set([...data.folders.filter(matters), ...folders])];
    });
    return true;
  }

  /** Follows what other processes add, until the returned function is called. */
  watch(onChange: () => Promise<void>): () => void {
    return watchFolder(this.home, async (name) => name === 'changed-folders.json' && onChange());
  }
}
