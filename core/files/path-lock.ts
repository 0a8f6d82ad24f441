import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../errors/user-error';
import { takeLock } from './file-lock';
import { PRIVATE_FOLDER } from './private-modes';

/** A change holds the lock for well under a second, so this outlasts a queue of them. */
const PATIENCE_MS = 10_000;

/**
 * Runs `work` while no other session or process on this home changes the file. The lock lies in
 * the home, so that nothing is left among the user's files.
 */
export async function withPathLock<T>(home: string, realPath: string, work: () => Promise<T>): Promise<T> {
  const folder = join(home, 'locks');
  await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });

  const name = createHash('sha256').update(realPath).digest('hex');
  const unlock = await takeLock(join(folder, `${name}.lock`), PATIENCE_MS);
  if (!unlock) throw new UserError('files.locked', { path: realPath });

  try {
    return await work();
  } finally {
    await unlock();
  }
}
