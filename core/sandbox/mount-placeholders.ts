import { mkdir, rmdir } from 'node:fs/promises';
import { errorCode } from '../errors/user-error';
import { ifReachable } from './reachable';

export const AGENT_FOLDERS = ['.cairn', '.claude', '.codex', '.agents'];

/**
 * Only what exists can be mounted read-only, so an empty folder, which git does not see, stands in for
 * a protected one while commands run. Removing it would undo the mount for all of them, hence the count.
 */
export class MountPlaceholders {
  private readonly users = new Map<string, number>();
  private queue: Promise<unknown> = Promise.resolve();

  /** Gives those of the paths that are now stand-ins. Hand them to `drop` afterwards. */
  hold(paths: string[]): Promise<string[]> {
    return this.inTurn(async () => {
      const held: string[] = [];
      for (const path of paths) {
        const users = this.users.get(path) ?? 0;
        if (!(await createFolder(path)) && users === 0) continue;
        this.users.set(path, users + 1);
        held.push(path);
      }
      return held;
    });
  }

  drop(paths: string[]): Promise<void> {
    return this.inTurn(async () => {
      for (const path of paths) {
        const users = (this.users.get(path) ?? 1) - 1;
        this.users.set(path, users);
        if (users > 0) continue;

        this.users.delete(path);
        await removeIfEmpty(path);
      }
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    // The caller gets the failure. The next in line only waits.
    this.queue = result.catch(() => {});
    return result;
  }
}

async function createFolder(path: string): Promise<boolean> {
  try {
    return (await ifReachable(mkdir(path).then(() => true))) ?? false;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

async function removeIfEmpty(path: string): Promise<void> {
  try {
    await ifReachable(rmdir(path));
  } catch (error) {
    // The user has put something there meanwhile, so it is theirs now.
    if (errorCode(error) !== 'ENOTEMPTY') throw error;
  }
}
