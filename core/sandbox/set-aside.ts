import { randomBytes } from 'node:crypto';
import { lstat, readdir, readlink, rename, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unlessMissing } from '../errors/user-error';
import { readPlainFile } from './git-layout';
import { ifReachable } from './reachable';
import type { Confinement } from './sandbox';

/** The lines that `git init`, `git clone` and naming an author write. None of them makes git run a program. */
const HARMLESS_CONFIG = [
  /^\s*$/,
  /^\[(core|user|extensions|(remote|branch) "[\w./-]+")\]$/,
  /^\s*(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks) = \w+$/,
  /^\s*(objectformat|refstorage|name|email|url|fetch|remote|merge) = (?!.*::)[^\\]*$/,
];

/** A file's time of birth may lag the clock by this much. */
const CLOCK_SLACK_MS = 1000;

/** Each function here gives the new names of what it has set aside. */
type Moved = Promise<string[]>;

/**
 * Notes what no mount can guard: controls that are missing or are links, and protected names that the
 * workspace's top lacks. The function that it gives sets aside whatever has taken their place.
 */
export async function watchMissingControls(
  confinement: Confinement,
  controls: string[],
  newRepositories: () => Promise<string[]>,
): Promise<() => Moved> {
  const { workspace, stateFolders = [] } = confinement;
  const start = Date.now() - CLOCK_SLACK_MS;
  const list = async (): Promise<string[]> => {
    const lists = [workspace, ...stateFolders].map(async (folder) =>
      ((await unlessMissing(readdir(folder))) ?? []).map((name) => join(folder, name)),
    );
    return (await Promise.all(lists)).flat();
  };
  const before = new Set(await list());
  const missing: string[] = [];
  const links = new Map<string, string>();

  for (const path of controls) {
    const stats = await ifReachable(lstat(path));
    if (!stats) missing.push(path);
    else if (stats.isSymbolicLink()) links.set(path, await readlink(path));
  }

  return async () => {
    const moved: string[] = [];
    for (const path of missing) moved.push(...(await setAside(path)));
    for (const [path, target] of links) moved.push(...(await restoreLink(path, target)));

    for (const path of await list()) {
      if (before.has(path)) continue;

      if (path === join(workspace, '.git')) moved.push(...(await disarmRepository(path)));
      else if (confinement.isControl(path) && !(await isEmptyFolder(path)))
        moved.push(...(await setAside(path)));
    }

    // One that was moved here is older, and one that is a file belongs to a submodule or a worktree.
    for (const dotGit of await newRepositories()) {
      const stats = dirname(dotGit) === workspace ? undefined : await ifReachable(lstat(dotGit));
      if (stats?.isDirectory() && stats.birthtimeMs >= start) moved.push(...(await disarmRepository(dotGit)));
    }
    return moved;
  };
}

/** It is renamed and not removed, because the user may have made it while the command ran. */
async function setAside(path: string): Moved {
  const name = `${path}.set-aside-${randomBytes(4).toString('hex')}`;
  return (await unlessMissing(rename(path, name).then(() => [name]))) ?? [];
}

/** Such a folder is harmless, and may be another command's stand-in. */
async function isEmptyFolder(path: string): Promise<boolean> {
  const stats = await ifReachable(lstat(path));
  return stats?.isDirectory() === true && (await ifReachable(readdir(path)))?.length === 0;
}

async function restoreLink(path: string, target: string): Moved {
  const stats = await ifReachable(lstat(path));
  if (stats?.isSymbolicLink() && (await readlink(path)) === target) return [];
  if (!(await ifReachable(lstat(dirname(path))))?.isDirectory()) return [];

  const moved = await setAside(path);
  await symlink(target, path);
  return moved;
}

/** A command may make a repository, but not one that runs its programs when the user next calls git. */
async function disarmRepository(dotGit: string): Moved {
  if (!(await lstat(dotGit)).isDirectory()) return setAside(dotGit);
  const moved = [
    ...(await setAside(join(dotGit, 'commondir'))),
    ...(await setAside(join(dotGit, 'config.worktree'))),
  ];

  const hooks = join(dotGit, 'hooks');
  const names = await ifReachable(readdir(hooks));
  if (!names?.every((name) => name.endsWith('.sample'))) moved.push(...(await setAside(hooks)));

  const config = join(dotGit, 'config');
  const lines = (await readPlainFile(config))?.toString().split('\n');
  const harmless = lines?.filter((line) => HARMLESS_CONFIG.some((pattern) => pattern.test(line))) ?? [];
  if (harmless.length === lines?.length) return moved;

  moved.push(...(await setAside(config)));
  await writeFile(config, harmless.join('\n'), { flag: 'wx' });
  return moved;
}
