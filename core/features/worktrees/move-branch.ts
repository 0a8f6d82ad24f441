import { copyFile, mkdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../errors/user-error';
import type { Unlock } from '../../files/file-lock';
import { putInTrash, type Trash } from '../../workspace/trash';
import { isSame, readEntry, writeEntry, type Entry } from './entry';
import { lockIndex } from './git-locks';
import type { Move } from './merge-intents';
import { gitPath, type Git } from './run-git';

/** What settling a move found among the files that it was to write. */
export interface Settled {
  /** Changed by someone else since, and left as they are. */
  edited: string[];
  /** Where the half-written ones are now. */
  trashed: string[];
}

/** A write that is cut short ends at a page. */
const PAGE_BYTES = 4096;

/** Gives `work` an empty folder beside the index, so that a file can be renamed from one to the other. */
export async function withScratch<T>(git: Git, work: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = await gitPath(git, 'cairn-merge');
  await rm(scratch, { recursive: true, force: true });
  await mkdir(scratch);
  return work(scratch).finally(() => rm(scratch, { recursive: true, force: true }));
}

/** Git on a copy of the index, which it can be killed in the middle of writing. */
export async function draftIndex(git: Git, scratch: string): Promise<Git> {
  const [index, draft] = [await gitPath(git, 'index'), join(scratch, 'index')];
  const { atime, mtime } = await stat(index);
  await copyFile(index, draft);

  // Git rereads the files that are no older than the index, so the copy must not look newer.
  await utimes(draft, atime, mtime);
  return git.with({ index: draft });
}

/** Takes the lock for a move that is on record. Once this resolves, the move must be made or settled. */
export function beginMove(git: Git, move: Move): Promise<Unlock> {
  return withScratch(git, (scratch) => lockIndex(git, move, join(scratch, 'lock')));
}

/** Changes the files, then the index, then the branch. `settleMove` relies on that order. */
export async function makeMove(git: Git, move: Move): Promise<void> {
  if (!(await isAtStart(git, move))) throw new UserError('worktree.movedMeanwhile', { path: git.folder });

  await withScratch(git, async (scratch) => {
    const draft = await draftIndex(git, scratch);
    if (move.kind === 'commit') await draft.run('add', '--all');
    else {
      await draft.run('update-index', '-q', '--refresh');
      await draft.run('read-tree', '-m', '-u', '--no-recurse-submodules', move.from, move.to);
    }
    await rename(join(scratch, 'index'), await gitPath(git, 'index'));
  });
  await moveRef(git, move);
}

/** Ends a move that was cut short. One that got as far as the index is completed, and any other is taken back. */
export async function settleMove(git: Git, move: Move, trash: Trash): Promise<Settled> {
  const unlock = await beginMove(git, move);
  try {
    const changed = await git.list('diff-tree', '-r', '--name-only', move.from, move.to);
    const stagedAs = async (commit: string): Promise<string[]> => {
      const others = new Set(await git.list('diff-index', '--cached', '--name-only', commit, '--'));
      return changed.filter((path) => !others.has(path));
    };

    if ((await stagedAs(move.to)).length === changed.length) {
      if (await isAtStart(git, move)) await moveRef(git, move);
    } else if (move.kind === 'checkout') {
      // What the user has staged or committed since is theirs.
      return await takeBack(git, move, await stagedAs(move.from), trash);
    }
    return { edited: [], trashed: [] };
  } finally {
    await unlock();
  }
}

async function isAtStart(git: Git, { ref, from }: Move): Promise<boolean> {
  return (await git.ask('symbolic-ref', 'HEAD')) === ref && (await git.run('rev-parse', 'HEAD')) === from;
}

async function moveRef(git: Git, { ref, from, to }: Move): Promise<void> {
  await git.run('update-ref', 'ORIG_HEAD', from);
  await git.run('update-ref', '-m', 'cairn: merge a worktree', ref, to, from);
}

/** Puts back each file that is as git's checkout could have left it: missing, half written, or whole. */
function takeBack(git: Git, move: Move, paths: string[], trash: Trash): Promise<Settled> {
  return withScratch(git, async (scratch) => {
    const sparse = new Set(await git.list('ls-files', '-t'));
    const wanted = new Set(paths.filter((path) => !sparse.has(`S ${path}`)));
    const old = await checkOut(git, move.from, wanted, join(scratch, 'from'));
    await checkOut(git, move.to, wanted, join(scratch, 'to'));

    const settled: Settled = { edited: [], trashed: [] };
    const versionOf = async (side: string, path: string): Promise<Entry | null> => {
      const entry = await readEntry(join(scratch, side), path);
      return entry === 'blocked' ? null : entry;
    };

    // New files go first, since one may stand where an old folder was, or the reverse.
    for (const path of [...[...wanted].filter((each) => !old.has(each)), ...old]) {
      const [before, after] = [await versionOf('from', path), await versionOf('to', path)];
      const now = await readEntry(git.folder, path);
      if (now === 'blocked' || isSame(now, before)) continue;

      if (now && !after?.bytes.equals(now.bytes)) {
        if (!after || before?.bytes.equals(now.bytes) || !isCutShort(now.bytes, after.bytes)) {
          settled.edited.push(path);
          continue;
        }
        settled.trashed.push(await putInTrash(trash, join(git.folder, path), new AbortController().signal));
      }
      await writeEntry(git.folder, path, before);
    }
    return settled;
  });
}

/** Writes those of `paths` that a commit has under `target`, as a checkout would, and gives them. */
async function checkOut(git: Git, commit: string, paths: Set<string>, target: string): Promise<Set<string>> {
  const draft = git.with({ index: `${target}.index` });
  await draft.run('read-tree', commit);

  const found = (await draft.list('ls-files')).filter((path) => paths.has(path));
  const input = found.map((path) => `${path}\0`).join('');
  await draft.with({ input }).list('checkout-index', `--prefix=${target}/`, '--stdin');
  return new Set(found);
}

/** A file that lacks only its last lines was shortened by a person. */
function isCutShort(bytes: Buffer, whole: Buffer): boolean {
  const endsLine = bytes.subarray(-1).includes('\n') && bytes.length % PAGE_BYTES !== 0;
  return !endsLine && whole.subarray(0, bytes.length).equals(bytes);
}
