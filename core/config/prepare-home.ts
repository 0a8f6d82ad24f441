import { chmod, mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { aboutFile } from '../errors/user-error';
import { PRIVATE_FOLDER } from '../files/private-modes';

/** Creates the home folder if need be, and keeps it private to its owner. */
export async function prepareHome(home: string): Promise<void> {
  try {
    await mkdir(home, { recursive: true, mode: PRIVATE_FOLDER });
    const { mode, uid } = await stat(home);

    // A sticky folder, such as /tmp, is shared on purpose and is not ours to close.
    const isShared = (mode & 0o1000) !== 0;
    if (uid === process.getuid?.() && (mode & 0o077) !== 0 && !isShared) await chmod(home, PRIVATE_FOLDER);
  } catch (error) {
    throw aboutFile(error, home);
  }

  // An earlier version kept compiled code here. Nothing reads it, so failing to remove it must not stop a start.
  await rm(join(home, 'code-cache'), { recursive: true, force: true }).catch(() => {});
}
