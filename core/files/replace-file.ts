import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, lstat, mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { aboutFile, errorCode, unlessMissing } from '../errors/user-error';
import { PRIVATE_FOLDER } from './private-modes';
import { realLocation } from './real-path';

const DRAFT = /^\.cairn-[\da-f-]{36}\.tmp$/;

/**
 * Gives a file new content, so that a crash or a full disk leaves the old or the new and never
 * half. Links, owner and mode bits survive. `mode` is for a file that is ours to keep private.
 */
export async function replaceFile(path: string, content: string | Buffer, mode?: number): Promise<void> {
  try {
    const target = await realLocation(path);
    const before = await unlessMissing(stat(target));
    if (before) await access(target, constants.W_OK);
    else await mkdir(dirname(target), { recursive: true, mode: mode && PRIVATE_FOLDER });

    // A rename would split a hard link, and needs rights over the folder that we may not have.
    const isSwapped = (before?.nlink ?? 1) === 1 && (await swapIn(target, content, before, mode));
    if (!isSwapped) await overwrite(target, Buffer.from(content));
  } catch (error) {
    throw aboutFile(error, path);
  }
}

/** Removes the drafts that a process which died between these times has left beside these files. */
export async function removeDrafts(paths: string[], from: number, until: number): Promise<void> {
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    const names = await readdir(folder).catch((): string[] => []);

    for (const draft of names.filter((name) => DRAFT.test(name)).map((name) => join(folder, name))) {
      const info = await unlessMissing(lstat(draft));
      if (info?.isFile() && info.mtimeMs >= from && info.mtimeMs <= until) await rm(draft, { force: true });
    }
  }
}

async function swapIn(
  target: string,
  content: string | Buffer,
  before?: Stats,
  mode?: number,
): Promise<boolean> {
  const draft = join(dirname(target), `.cairn-${randomUUID()}.tmp`);
  const wanted = mode ?? before?.mode;

  try {
    const file = await open(draft, 'wx', wanted);
    try {
      await file.writeFile(content);
      if (before && process.platform !== 'win32') await file.chown(before.uid, before.gid);
      if (wanted !== undefined) await file.chmod(wanted);
      await file.datasync();
    } finally {
      await file.close();
    }
    await rename(draft, target);
    return true;
  } catch (error) {
    await rm(draft, { force: true });
    if (before && ['EACCES', 'EPERM', 'EBUSY'].includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}

/** Grows the file first, so that a full disk fails before any old byte is touched. */
async function overwrite(target: string, content: Buffer): Promise<void> {
  const file = await open(target, 'r+');
  try {
    const { size } = await file.stat();
    if (content.length > size) {
      const { bytesWritten } = await file.write(content, size, content.length - size, size);
      if (bytesWritten < content.length - size) {
        await file.truncate(size);
        throw Object.assign(new Error('The disk is full'), { code: 'ENOSPC' });
      }
    }
    await file.writeFile(content);
    await file.truncate(content.length);
    await file.datasync();
  } finally {
    await file.close();
  }
}
