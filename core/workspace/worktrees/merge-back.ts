import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing, UserError } from '../../errors/user-error';
import type { Git } from './run-git';

/** How a worktree stands to its project. */
export interface Standing {
  /** The branch that the project has checked out, if it is on one. */
  into: string | null;
  /** How many commits and uncommitted files the project lacks. */
  commits: number;
  files: number;
}

/** Unless it is `merged`, the project is as it was. `blocked` lists uncommitted files that would be overwritten. */
export type MergeResult =
  | { outcome: 'merged' }
  | { outcome: 'conflict' | 'blocked'; folder: string; files: string[] };

const NAMES = ['--name-only', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** A user's settings could otherwise stash, squash, or start a program to sign or verify. */
const PLAINLY = [
  '--no-autostash',
  '--no-overwrite-ignore',
  '--no-squash',
  '--no-gpg-sign',
  '--no-verify-signatures',
];

export async function standingOf(project: Git, worktree: Git): Promise<Standing> {
  const head = await worktree.run('rev-parse', 'HEAD');
  return {
    into: (await project.ask('symbolic-ref', '--short', 'HEAD')) ?? null,
    commits: Number(await project.run('rev-list', '--count', `HEAD..${head}`)),
    files: (await uncommitted(worktree)).length,
  };
}

/**
 * Commits the worktree's changes and merges there, where nothing is then uncommitted and a conflict can be
 * backed out of safely. The project itself is only ever fast-forwarded.
 */
export async function mergeBack(project: Git, worktree: Git, message: string): Promise<MergeResult> {
  for (const git of [project, worktree]) await refuseIfUnfinished(git);

  await worktree.run('add', '--all');
  if ((await worktree.list('diff', ...NAMES, '--cached')).length > 0)
    await worktree.run('commit', '--no-gpg-sign', '--message', message);

  const theirs = await project.run('symbolic-ref', 'HEAD');
  const refusal = (await blockage(worktree, theirs)) ?? (await catchUp(worktree, theirs));
  if (refusal) return refusal;

  const merged = await worktree.run('rev-parse', 'HEAD');
  const blocked = await blockage(project, merged);
  if (blocked) return blocked;

  await project.run('merge', '--ff-only', ...PLAINLY, merged);
  return { outcome: 'merged' };
}

/** Committing in the middle of these would commit conflict markers, or leave the user's work half done. */
async function refuseIfUnfinished(git: Git): Promise<void> {
  const isUnfinished =
    (await git.ask('symbolic-ref', 'HEAD')) === undefined ||
    (await git.ask('rev-parse', '--verify', '--quiet', 'MERGE_HEAD')) !== undefined ||
    (await conflicted(git)).length > 0;
  if (isUnfinished) throw new UserError('worktree.unfinished', { path: git.folder });
}

async function catchUp(worktree: Git, theirs: string): Promise<MergeResult | undefined> {
  try {
    await worktree.run('merge', '--ff', '--commit', '--no-edit', ...PLAINLY, theirs);
    return undefined;
  } catch (error) {
    const files = await conflicted(worktree);
    if (await worktree.ask('rev-parse', '--verify', '--quiet', 'MERGE_HEAD'))
      await worktree.run('merge', '--abort');
    if (files.length === 0) throw error;
    return { outcome: 'conflict', folder: worktree.folder, files };
  }
}

/** Git would refuse most of these itself, but it overwrites an ignored file without a word. */
async function blockage(git: Git, incoming: string): Promise<MergeResult | undefined> {
  const dirty = new Set(await uncommitted(git));
  const files = (await git.list('diff', ...NAMES, `HEAD...${incoming}`, '--')).filter((file) =>
    dirty.has(file),
  );

  const added = await git.list('diff', ...NAMES, '--diff-filter=A', `HEAD...${incoming}`, '--');
  const tracked = new Set(added.length > 0 ? await git.list('ls-files') : []);
  for (const file of added.filter((each) => !tracked.has(each) && !dirty.has(each))) {
    const stats = await unlessMissing(lstat(join(git.folder, file)));
    if (stats && !stats.isDirectory()) files.push(file);
  }
  return files.length > 0 ? { outcome: 'blocked', folder: git.folder, files } : undefined;
}

function conflicted(git: Git): Promise<string[]> {
  return git.list('diff', ...NAMES, '--diff-filter=U');
}

async function uncommitted(git: Git): Promise<string[]> {
  const entries = await git.list('status', '--porcelain', '--no-renames', '--untracked-files=all');
  return entries.map((entry) => entry.slice('XY '.length));
}
