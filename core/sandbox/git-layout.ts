import { createHash } from 'node:crypto';
import { lstat, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isInside } from '../files/real-path';
import { ifReachable } from './reachable';

/** Where a working tree's repository is. The two differ in a linked worktree. */
export interface Repository {
  gitDir: string;
  commonDir: string;
}

export interface GitControls {
  /** Folders that must keep their names, or a look-alike could take their place. */
  pinned: string[];
  /** What decides which programs git runs. They need not exist. */
  controls: string[];
}

const CONTROLS = ['hooks', 'config', 'config.worktree', 'commondir', 'gitdir'];

/** What a commit in a linked worktree writes in the main repository. */
const SHARED = ['objects', 'refs', 'logs', 'reftable', 'lfs', 'rr-cache'];

/** Bounds the search for submodules and worktrees, each of which takes several mounts. */
const MAX_GIT_FOLDERS = 100;

/** A config or a secret is far smaller. */
const MAX_FILE_BYTES = 1 << 20;

/** The index of a repository with about half a million files. */
const MAX_INDEX_BYTES = 64 << 20;

/** A command may have left anything under a name that we expect, such as a pipe that never ends. */
export async function readPlainFile(path: string, maxBytes = MAX_FILE_BYTES): Promise<Buffer | undefined> {
  const stats = await ifReachable(lstat(path));
  return stats?.isFile() && stats.size <= maxBytes ? ifReachable(readFile(path)) : undefined;
}

async function follow(file: string, prefix = ''): Promise<string | undefined> {
  const text = (await readPlainFile(file))?.toString().trim();
  if (!text?.startsWith(prefix) || text.includes('\0')) return undefined;
  return ifReachable(realpath(resolve(dirname(file), text.slice(prefix.length))));
}

/** Anyone can write a `.git` file, so it counts only where the repository that it names points back. */
export async function repositoryOf(workspace: string): Promise<Repository | undefined> {
  const dotGit = join(workspace, '.git');
  if ((await ifReachable(lstat(dotGit)))?.isDirectory()) return { gitDir: dotGit, commonDir: dotGit };

  const gitDir = await follow(dotGit, 'gitdir: ');
  if (!gitDir || (await follow(join(gitDir, 'gitdir'))) !== dotGit) return undefined;

  const commonDir = await follow(join(gitDir, 'commondir'));
  return commonDir && dirname(gitDir) === join(commonDir, 'worktrees') ? { gitDir, commonDir } : undefined;
}

/** The folders that committing needs, less any link, which could lead anywhere. */
export async function foldersForCommit({ gitDir, commonDir }: Repository): Promise<string[]> {
  const names = await subfolders(commonDir);
  return [gitDir, ...SHARED.map((name) => join(commonDir, name)).filter((path) => names.includes(path))];
}

async function subfolders(folder: string): Promise<string[]> {
  const entries = (await ifReachable(readdir(folder, { withFileTypes: true }))) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => join(folder, entry.name));
}

/** The controls of a `.git`, with those of its submodules and worktrees. */
export async function controlsOf(dotGit: string): Promise<GitControls> {
  if (!(await ifReachable(stat(dotGit)))?.isDirectory()) return { pinned: [], controls: [dotGit] };

  const found: GitControls = { pinned: [], controls: [] };
  const queue = [dotGit];

  for (const folder of queue) {
    if (found.pinned.push(folder) > MAX_GIT_FOLDERS) break;

    // A submodule's name may have slashes, so there are plain folders on the way to it.
    const children = await subfolders(folder);
    if (folder !== dotGit && !(await ifReachable(lstat(join(folder, 'HEAD'))))) {
      queue.push(...children);
      continue;
    }
    found.controls.push(...CONTROLS.map((name) => join(folder, name)));
    queue.push(
      ...children.filter((path) => ['modules', 'worktrees'].some((name) => path === join(folder, name))),
    );
  }
  return found;
}

/** The folder that the repository's config names for its hooks, as husky has it do. */
export async function chosenHooks(workspace: string, { commonDir }: Repository): Promise<string[]> {
  const config = (await readPlainFile(join(commonDir, 'config')))?.toString() ?? '';
  const folder = /^\s*hooksPath\s*=\s*"?([^"\n\0]*[^"\s\0])/im.exec(config)?.[1];
  return folder ? [resolve(workspace, folder)] : [];
}

/**
 * Leaves out the files whose very content git already holds, since hiding one would break `git add -A`. We look for the content's hash in the index,
 * which a command cannot forge without knowing the content.
 */
export async function unknownToGit(paths: string[], { gitDir }: Repository): Promise<string[]> {
  const index = paths.length > 0 && (await readPlainFile(join(gitDir, 'index'), MAX_INDEX_BYTES));
  if (!index) return paths;

  const unknown: string[] = [];
  for (const path of paths) {
    const content = await readPlainFile(path);
    const hash = content && createHash('sha1').update(`blob ${content.length}\0`).update(content).digest();
    if (!hash || !index.includes(hash)) unknown.push(path);
  }
  return unknown;
}

/** Where a `.git` keeps its index and its objects, if it is to be believed. */
export async function foldersOfGit(dotGit: string): Promise<Repository> {
  const gitDir = (await follow(dotGit, 'gitdir: ')) ?? dotGit;
  return { gitDir, commonDir: (await follow(join(gitDir, 'commondir'))) ?? gitDir };
}

/** The first of these files that a repository tracks, or of these folders in which it tracks a file. */
export async function trackedAmong(paths: string[], dotGit: string): Promise<string | undefined> {
  const tree = dirname(dotGit);
  const inside = paths.filter((path) => isInside(tree, path));
  if (inside.length === 0) return undefined;

  const index = await readPlainFile(join((await foldersOfGit(dotGit)).gitDir, 'index'), MAX_INDEX_BYTES);
  return index && inside.find((path) => isInIndex(index, relative(tree, path)));
}

/** An entry's name follows two bytes that end in its length. Version 4 shortens names, so there only the end is sure. */
function isInIndex(index: Buffer, route: string): boolean {
  if (index[7] === 4) return index.includes(`${basename(route)}\0`) || index.includes(`${basename(route)}/`);

  for (let at = index.indexOf(route); at !== -1; at = index.indexOf(route, at + 1)) {
    const name = index.subarray(at, index.indexOf(0, at));
    const isEntry = (index.readUInt16BE(at - 2) & 0xfff) === name.length;
    if (isEntry && `${name.toString()}/`.startsWith(`${route}/`)) return true;
  }
  return false;
}
