import { createHash, randomUUID } from 'node:crypto';
import { lstat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unlessMissing, UserError } from '../../errors/user-error';
import type { Trash } from '../../workspace/trash';
import type { Intent, MergeIntents, Move } from './merge-intents';
import { beginMove, draftIndex, makeMove, settleMove, withScratch } from './move-branch';
import type { Git } from './run-git';

/** How a worktree stands to its project. */
export interface Standing {
  /** The branch that the project has checked out, if it is on one. */
  into: string | null;
  /** How many commits and uncommitted files the project lacks. */
  commits: number;
  files: number;
  /** What became of a merge that a crash had interrupted. */
  resumed?: MergeResult;
}

/**
 * Unless it is `merged`, the project lacks the work. `blocked` lists uncommitted files that would be overwritten,
 * and `interrupted` those edited since a crash. `trashed` has the places of files that a crash left half written.
 */
export type MergeResult = { trashed?: string[] } & (
  | { outcome: 'merged' }
  | { outcome: 'conflict' | 'blocked' | 'interrupted'; folder: string; files: string[] }
);

interface Merge {
  project: Git;
  worktree: Git;
  intents: MergeIntents;
  trash: Trash;
}

/** Gives the files in the way, or moves a folder's branch from one commit to the other. */
type Advance = (git: Git, move: Pick<Move, 'kind' | 'from' | 'to'>) => Promise<MergeResult | undefined>;

const NAMES = ['--name-only', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** Git 2.38 was the first that can merge without touching a folder. It exits with 1 if there are conflicts. */
const FIRST_WITH_MERGE_TREE = 38;
const CONFLICTS = 1;

export async function standingOf(project: Git, worktree: Git): Promise<Standing> {
  const head = await worktree.run('rev-parse', 'HEAD');
  return {
    into: (await project.ask('symbolic-ref', '--short', 'HEAD')) ?? null,
    commits: Number(await project.run('rev-list', '--count', `HEAD..${head}`)),
    files: (await uncommitted(worktree)).length,
  };
}

/**
 * Commits the worktree's changes, merges the project's branch into it, and fast-forwards the project. Each commit is
 * made before any folder is touched, so that each step is a recorded move between two known commits.
 * The caller must have settled the project's earlier merge, and keep others from starting.
 */
export async function mergeBack(merge: Merge, into: string, message: string): Promise<MergeResult> {
  const { project, worktree, intents, trash } = merge;
  for (const git of [project, worktree]) await refuseIfUnfinished(git);

  const intent = { worktree: worktree.folder, into, message, fingerprint: await fingerprintOf(worktree) };
  await intents.set(project.folder, intent);
  let isSettled = true;

  const advance: Advance = async (git, { kind, from, to }) => {
    if (from === to) return undefined;
    const files = kind === 'checkout' ? await filesInTheWay(git, from, to) : [];
    if (files.length > 0) return { outcome: 'blocked', folder: git.folder, files };

    const ref = await git.run('symbolic-ref', 'HEAD');
    const move = { id: randomUUID(), folder: git.folder, ref, from, to, kind };
    await intents.set(project.folder, { ...intent, move });

    const unlock = await beginMove(git, move);
    try {
      await makeMove(git, move);
    } catch (error) {
      // If it cannot be taken back now, as on a full disk, it stays on record for the next try.
      isSettled = await settleMove(git, move, trash).then(Boolean, () => false);
      throw error;
    }
    await unlock();
    return undefined;
  };

  try {
    return await takeSteps(merge, message, advance);
  } finally {
    if (isSettled) await intents.set(project.folder, undefined);
  }
}

/** Whether a worktree holds just what the user asked to merge, whether or not the merge has committed that. */
export async function isAsIntended(worktree: Git, { fingerprint, move }: Intent): Promise<boolean> {
  if ((await fingerprintOf(worktree)) === fingerprint) return true;

  const head = await worktree.run('rev-parse', 'HEAD');
  return [move?.from, move?.to].includes(head) && (await uncommitted(worktree)).length === 0;
}

async function takeSteps(
  { project, worktree }: Merge,
  message: string,
  advance: Advance,
): Promise<MergeResult> {
  const start = await worktree.run('rev-parse', 'HEAD');
  const ours = await commitOfChanges(worktree, start, message);
  await advance(worktree, { kind: 'commit', from: start, to: ours });

  const theirs = await project.run('rev-parse', 'HEAD');
  const merged = await commitOfMerge(
    worktree,
    ours,
    theirs,
    await project.run('symbolic-ref', '--short', 'HEAD'),
  );
  if (typeof merged !== 'string') return { outcome: 'conflict', folder: worktree.folder, files: merged };

  return (
    (await advance(worktree, { kind: 'checkout', from: ours, to: merged })) ??
    (await advance(project, { kind: 'checkout', from: theirs, to: merged })) ?? { outcome: 'merged' }
  );
}

async function commitOfChanges(worktree: Git, head: string, message: string): Promise<string> {
  const tree = await withScratch(worktree, async (scratch) => {
    const draft = await draftIndex(worktree, scratch);
    await draft.run('add', '--all');
    return draft.run('write-tree');
  });
  if (tree === (await worktree.run('rev-parse', `${head}^{tree}`))) return head;
  return worktree.run('commit-tree', '--no-gpg-sign', '-p', head, '-m', message, tree);
}

/** Gives a commit that has both sides, or the files that conflict. */
async function commitOfMerge(
  git: Git,
  ours: string,
  theirs: string,
  name: string,
): Promise<string | string[]> {
  const base = await git.run('merge-base', ours, theirs);
  if (base === theirs) return ours;
  if (base === ours) return theirs;

  const [major = 0, minor = 0] = (await git.run('version')).match(/\d+/g)?.map(Number) ?? [];
  if (major === 2 && minor < FIRST_WITH_MERGE_TREE) throw new UserError('worktree.oldGit', { name });

  // After a conflict the tree is followed by its files, an empty field, and messages.
  const printed = await git
    .with({ alsoAccept: CONFLICTS })
    .run('merge-tree', '--write-tree', '-z', '--name-only', ours, theirs);
  const [tree = '', ...rest] = printed.split('\0');
  if (rest.some(Boolean)) return rest.slice(0, rest.indexOf(''));
  return git.run(
    'commit-tree',
    '--no-gpg-sign',
    '-p',
    ours,
    '-p',
    theirs,
    '-m',
    `Merge branch '${name}'`,
    tree,
  );
}

/** Committing in the middle of these would commit conflict markers, or leave the user's work half done. */
async function refuseIfUnfinished(git: Git): Promise<void> {
  const isUnfinished =
    (await git.ask('symbolic-ref', 'HEAD')) === undefined ||
    (await git.ask('rev-parse', '--verify', '--quiet', 'MERGE_HEAD')) !== undefined ||
    (await git.ask('rev-parse', '--verify', '--quiet', 'CHERRY_PICK_HEAD')) !== undefined ||
    (await git.list('ls-files', '--unmerged')).length > 0;
  if (isUnfinished) throw new UserError('worktree.unfinished', { path: git.folder });
}

/** Git would refuse most of these itself, but it overwrites an ignored file or folder without a word. */
async function filesInTheWay(git: Git, from: string, to: string): Promise<string[]> {
  const dirty = new Set(await uncommitted(git));
  const files = new Set((await git.list('diff', ...NAMES, from, to, '--')).filter((file) => dirty.has(file)));

  const added = await git.list('diff', ...NAMES, '--diff-filter=A', from, to, '--');
  const tracked = new Set(added.length > 0 ? await git.list('ls-files') : []);

  for (const file of added) {
    for (let path = file; path !== '.'; path = dirname(path)) {
      const stats = tracked.has(path) ? undefined : await unlessMissing(lstat(join(git.folder, path)));
      if (stats && !stats.isDirectory()) files.add(path);
      else if (stats && path === file)
        for (const inside of await git.list('ls-files', '--others', '--', `:(literal)${file}`))
          files.add(inside);
    }
  }
  return [...files];
}

async function fingerprintOf(worktree: Git): Promise<string> {
  const hash = createHash('sha256').update(await worktree.run('rev-parse', 'HEAD'));
  for (const file of (await uncommitted(worktree)).sort()) {
    const stats = await unlessMissing(lstat(join(worktree.folder, file)));
    hash.update(`\0${file}\0${stats?.size} ${stats?.mtimeMs}`);
  }
  return hash.digest('hex');
}

async function uncommitted(git: Git): Promise<string[]> {
  const entries = await git.list('status', '--porcelain', '--no-renames', '--untracked-files=all');
  return entries.map((entry) => entry.slice('XY '.length));
}
