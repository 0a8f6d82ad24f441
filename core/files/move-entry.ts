import { constants } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, errorText } from '../errors/user-error';
import { fs as plainFs } from './plain-fs';

const fs = plainFs.promises;

/** The target is whole, but some or all of the source is still there. */
export class SourceRemains extends Error {
  constructor(target: string, cause: unknown) {
    super(
      `It was copied whole to ${target}, but not all of the original could be removed: ${errorText(cause)}`,
    );
  }
}

/**
 * Moves a file, folder or link, also to another device. A plain rename would replace the target, so
 * each way here claims the name first, and fails with `EEXIST` if something has taken it.
 */
export async function moveEntry(from: string, to: string, signal: AbortSignal): Promise<void> {
  const info = await fs.lstat(from);
  await fs.mkdir(dirname(to), { recursive: true });

  try {
    if (info.isDirectory()) await renameFolder(from, to);
    else await renameFile(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;

    await copyEntry(from, to, signal);
    await fs.rm(from, { recursive: true }).catch((cause: unknown) => {
      throw new SourceRemains(to, cause);
    });
  }
}

async function renameFile(from: string, to: string): Promise<void> {
  await fs.writeFile(to, '', { flag: 'wx' });
  await undoing(fs.rename(from, to), () => fs.unlink(to));
}

async function renameFolder(from: string, to: string): Promise<void> {
  await fs.mkdir(to);

  // Elsewhere a rename replaces the empty folder, and fails if something has been put in it.
  if (process.platform !== 'win32') return undoing(fs.rename(from, to), () => fs.rmdir(to));
  await fs.rmdir(to);
  await fs.rename(from, to);
}

/** A copy that fails leaves nothing behind. */
async function copyEntry(from: string, to: string, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const info = await fs.lstat(from);
  if (info.isSymbolicLink()) return fs.symlink(await fs.readlink(from), to);

  if (info.isDirectory()) await fs.mkdir(to);
  else if (info.isFile()) await fs.copyFile(from, to, constants.COPYFILE_EXCL);
  else throw new Error(`${from} is a device, pipe or socket, which cannot be moved to another disk`);

  const finish = async (): Promise<void> => {
    if (info.isDirectory()) {
      for (const name of await fs.readdir(from)) await copyEntry(join(from, name), join(to, name), signal);
      await fs.chmod(to, info.mode);
    }
    await fs.utimes(to, info.atime, info.mtime);
  };
  await undoing(finish(), () => fs.rm(to, { recursive: true }));
}

async function undoing(work: Promise<void>, undo: () => Promise<void>): Promise<void> {
  try {
    await work;
  } catch (error) {
    await undo();
    throw error;
  }
}
