import { link, lstat, readFile, rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCode, unlessMissing, UserError } from '../../errors/user-error';
import type { Unlock } from '../../files/file-lock';
import { moveEntry } from '../../files/move-entry';
import { replaceFile } from '../../files/replace-file';
import type { Move } from './merge-intents';
import { gitPath, type Git } from './run-git';

/** A live git holds the lock of a ref for a few milliseconds. */
const REF_LOCK_MS = 1000;

/**
 * Takes git's lock on the index, as git would, but writes the move's id in it. Git's own lock does not say whose
 * it is. One that this move left behind is taken over, and any other is left alone.
 */
export async function lockIndex(git: Git, move: Move, draft: string): Promise<Unlock> {
  const lock = await gitPath(git, 'index.lock');
  const mark = `Cairn is merging a worktree: ${move.id}\n`;
  const refLocks = await Promise.all(
    ['HEAD', 'ORIG_HEAD', move.ref].map((ref) => gitPath(git, `${ref}.lock`)),
  );

  const isOwn = (await unlessMissing(readFile(lock, 'utf8'))) === mark;
  if (isOwn) await clearRefLocks(refLocks, move, (await lstat(lock)).mtimeMs);
  for (const path of refLocks)
    if (await unlessMissing(lstat(path))) throw new UserError('worktree.locked', { path });

  if (!isOwn) {
    // It appears with its mark or not at all.
    await replaceFile(draft, mark);
    const withoutLinks = (): Promise<void> => moveEntry(draft, lock, new AbortController().signal);
    await link(draft, lock)
      .then(() => rm(draft), withoutLinks)
      .catch((error: unknown) => {
        throw errorCode(error) === 'EEXIST' ? new UserError('worktree.locked', { path: lock }) : error;
      });
  }
  return () => rm(lock, { force: true });
}

/**
 * While the move has the index, no git of the user's can commit, merge or switch. Locks that were made in that time,
 * name no commit but the move's, and outlast any live update, are those of the move's own killed git.
 */
async function clearRefLocks(paths: string[], { from, to }: Move, since: number): Promise<void> {
  const look = async (): Promise<{ path: string; time: number; text: string }[]> => {
    const found = [];
    for (const path of paths) {
      const [stats, text] = await Promise.all([
        unlessMissing(lstat(path)),
        unlessMissing(readFile(path, 'utf8')),
      ]);
      if (stats && text !== undefined) found.push({ path, time: stats.mtimeMs, text: text.trim() });
    }
    return found;
  };

  const locks = await look();
  if (locks.length === 0 || !locks.every(({ time, text }) => time >= since && ['', from, to].includes(text)))
    return;

  await delay(REF_LOCK_MS);
  if (JSON.stringify(await look()) === JSON.stringify(locks)) for (const { path } of locks) await rm(path);
}
