import type { Baseline } from './baseline';

/** Each holds a line for every file of its folder in memory. */
const MAX_IDLE = 3;

interface Entry {
  opening: Promise<Baseline>;
  users: number;
}

/** Keeps the copies of the folders in use open, and a few more. */
export class BaselinePool {
  /** The least recently used comes first. */
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly home: string) {}

  async take(workspace: string): Promise<{ baseline: Baseline; release: () => Promise<void> }> {
    const open = async (): Promise<Baseline> =>
      (await import('./baseline')).Baseline.open(this.home, workspace);
    const entry = this.entries.get(workspace) ?? { opening: open(), users: 0 };
    this.entries.delete(workspace);
    this.entries.set(workspace, entry);
    entry.users++;

    const baseline = await entry.opening.catch((error: unknown) => {
      this.entries.delete(workspace);
      throw error;
    });

    const release = async (): Promise<void> => {
      entry.users--;
      const idle = [...this.entries].filter(([, { users }]) => users === 0).map(([folder]) => folder);
      const spent = entry.users === 0 && baseline.hasGrown ? [workspace] : [];
      await this.close([...idle.slice(0, -MAX_IDLE), ...spent]);
    };
    return { baseline, release };
  }

  async close(workspaces = [...this.entries.keys()]): Promise<void> {
    const closing = workspaces.map(async (workspace) => {
      const entry = this.entries.get(workspace);
      this.entries.delete(workspace);
      await (await entry?.opening)?.close();
    });
    await Promise.allSettled(closing);
  }
}
