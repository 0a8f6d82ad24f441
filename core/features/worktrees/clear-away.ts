import { lstat, readdir, readFile, rename, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { unlessMissing } from '../../errors/user-error';
import { moveEntry } from '../../files/move-entry';
import { putInTrash, type Trash } from '../../workspace/trash';
import { deleteCopies } from './delete-copies';
import { gitPath, type Git } from './run-git';

/** What was kept of a worktree, because its project lacks it. */
export interface Kept {
  /** Where its files are in the trash. */
  trashed?: string;
  branches: string[];
}

interface Leaving {
  /** The worktree's folder, which has its parent folder to itself. */
  path: string;
  branch: string;
  project: string;
  /** Each is missing where git cannot be run in that folder. */
  git: { project?: Git; worktree?: Git };
}

const TRACKED_ONLY = ['--porcelain', '--no-renames', '--untracked-files=no', '--ignore-submodules'];

/**
 * Removes a worktree, however much of it was made, and deletes only what the project has too. The folder is renamed
 * first, so that a crash leaves it whole or gone, and a second call carries on from any point.
 */
export async function clearAway({ path, branch, project, git }: Leaving, trash: Trash): Promise<Kept> {
  const { signal } = new AbortController();
  const aside = `${dirname(path)}.removed`;
  const files = join(aside, basename(path));

  let committed = new Set<string>();
  if (!(await unlessMissing(lstat(aside)))) {
    // Where git cannot tell, as in a half-made worktree, the files are only compared with the project's.
    const status = await git.worktree?.list('status', ...TRACKED_ONLY).catch(() => undefined);
    if (git.worktree && status) {
      committed = await committedFiles(git.worktree, status);
      await copyStaged(git.worktree, status, `${path}.staged`);
    }
    await unlessMissing(rename(dirname(path), aside));
  }

  const record = git.project && (await recordOf(git.project, path));
  if (git.project && record) {
    await keepDetachedCommits(git.project, record, branch);
    // The repositories of its submodules may hold commits that were never pushed.
    // The time keeps the name clear of a copy to another disk that was cut short.
    await unlessMissing(moveEntry(join(record, 'modules'), `${files}.modules-${Date.now()}`, signal));
    await rm(record, { recursive: true });
  }
  const branches = git.project ? await deleteIfMerged(git.project, branch) : [];

  if ((await unlessMissing(lstat(join(files, '.git'))))?.isFile()) await rm(join(files, '.git'));
  await deleteCopies(files, project, committed);

  if ((await unlessMissing(readdir(aside)))?.length)
    return { trashed: await putInTrash(trash, aside, signal), branches };
  await unlessMissing(rmdir(aside));
  return { branches };
}

/** Leaves out the files whose changes git would not notice: those marked as unchanged, and those that a filter cleans. */
async function committedFiles(worktree: Git, status: string[]): Promise<Set<string>> {
  const tagged = await worktree.list('ls-files', '-v', '--', ':(attr:!filter)');
  const files = new Set(
    tagged.filter((entry) => entry.startsWith('H ')).map((entry) => entry.slice('H '.length)),
  );

  for (const entry of status) files.delete(entry.slice('XY '.length));
  return files;
}

/** A version that was staged and then changed again is only in the index, which goes with the worktree. */
async function copyStaged(worktree: Git, status: string[], target: string): Promise<void> {
  const staged = status.filter((entry) => /^[AMT][MDT]/.test(entry));
  const input = staged.map((entry) => `${entry.slice('XY '.length)}\0`).join('');
  if (input)
    await worktree.with({ input }).list('checkout-index', '--force', `--prefix=${target}/`, '--stdin');
}

/** The folder in which git keeps a worktree's HEAD and index. */
async function recordOf(project: Git, path: string): Promise<string | undefined> {
  const all = await gitPath(project, 'worktrees');

  for (const name of (await unlessMissing(readdir(all))) ?? []) {
    const pointer = await unlessMissing(readFile(join(all, name, 'gitdir'), 'utf8'));
    if (pointer && resolve(all, name, pointer.trim()) === join(path, '.git')) return join(all, name);
  }
  return undefined;
}

async function keepDetachedCommits(project: Git, record: string, branch: string): Promise<void> {
  const head = await project.ask('rev-parse', '--verify', `worktrees/${basename(record)}/HEAD^{commit}`);
  if (head && (await project.run('rev-list', '-1', head, '--not', '--branches')))
    await project.run('branch', `${branch}-${head.slice(0, 7)}`, head);
}

/** Deletes the branch if other branches have all of its commits, and gives the worktree's branches that stay. */
async function deleteIfMerged(project: Git, branch: string): Promise<string[]> {
  const ref = `refs/heads/${branch}`;
  const own = await project.ask('rev-list', '-1', ref, '--not', `--exclude=${branch}*`, '--branches');

  // Git refuses if the user has checked it out elsewhere.
  if (own === '') await project.ask('branch', '--delete', '--force', branch);
  const left = await project.run('for-each-ref', '--format=%(refname:short)', ref, `${ref}-*`);
  return left.split('\n').filter(Boolean);
}
