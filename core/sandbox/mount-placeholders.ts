import { randomBytes } from 'node:crypto';
import { lstat, mkdir, readdir, readlink, rename, rmdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorCode, unlessMissing } from '../errors/user-error';
import { readPlainFile } from './git-layout';
import { ifReachable } from './reachable';
import type { Confinement } from './sandbox';

export const AGENT_FOLDERS = ['.cairn', '.claude', '.codex', '.agents'];

/** The lines that `git init`, `git clone` and naming an author write. None of them makes git run a program. */
const HARMLESS_CONFIG = [
  /^\s*$/,
  /^\[(core|user|extensions|(remote|branch) "[\w./-]+")\]$/,
  /^\s*(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks) = \w+$/,
  /^\s*(objectformat|refstorage|name|email|url|fetch|remote|merge) = (?!.*::)[^\\]*$/,
];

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

/** It is renamed and not removed, because the user may have made it while the command ran. */
async function setAside(path: string): Promise<void> {
  await unlessMissing(rename(path, `${path}.set-aside-${randomBytes(4).toString('hex')}`));
}

/**
 * Notes what no mount can guard: controls that are missing or are links, and protected names that the
 * workspace's top lacks. The function that it gives sets aside whatever has taken their place.
 */
export async function watchMissingControls(
  confinement: Confinement,
  controls: string[],
): Promise<() => Promise<void>> {
  const { workspace } = confinement;
  const before = new Set(await readdir(workspace));
  const missing: string[] = [];
  const links = new Map<string, string>();

  for (const path of controls) {
    const stats = await ifReachable(lstat(path));
    if (!stats) missing.push(path);
    else if (stats.isSymbolicLink()) links.set(path, await readlink(path));
  }

  return async () => {
    for (const path of missing) await setAside(path);
    for (const [path, target] of links) await restoreLink(path, target);

    for (const name of (await unlessMissing(readdir(workspace))) ?? []) {
      const path = join(workspace, name);
      if (before.has(name)) continue;

      if (name === '.git') await disarmRepository(path);
      else if (confinement.isProtected(path) && !(await isEmptyFolder(path))) await setAside(path);
    }
  };
}

/** Such a folder is harmless, and may be another command's stand-in. */
async function isEmptyFolder(path: string): Promise<boolean> {
  const stats = await ifReachable(lstat(path));
  return stats?.isDirectory() === true && (await ifReachable(readdir(path)))?.length === 0;
}

async function restoreLink(path: string, target: string): Promise<void> {
  const stats = await ifReachable(lstat(path));
  if (stats?.isSymbolicLink() && (await readlink(path)) === target) return;
  if (!(await ifReachable(lstat(dirname(path))))?.isDirectory()) return;

  await setAside(path);
  await symlink(target, path);
}

/** A command may make a repository, but not one that runs its programs when the user next calls git. */
async function disarmRepository(dotGit: string): Promise<void> {
  if (!(await lstat(dotGit)).isDirectory()) return setAside(dotGit);

  await setAside(join(dotGit, 'commondir'));
  await setAside(join(dotGit, 'config.worktree'));

  const hooks = join(dotGit, 'hooks');
  const names = await ifReachable(readdir(hooks));
  if (!names?.every((name) => name.endsWith('.sample'))) await setAside(hooks);

  const config = join(dotGit, 'config');
  const lines = (await readPlainFile(config))?.toString().split('\n');
  const harmless = lines?.filter((line) => HARMLESS_CONFIG.some((pattern) => pattern.test(line))) ?? [];
  if (harmless.length === lines?.length) return;

  await setAside(config);
  await writeFile(config, harmless.join('\n'), { flag: 'wx' });
}
