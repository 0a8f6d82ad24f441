import { chmod, lstat, mkdir, rm, rmdir, symlink } from 'node:fs/promises';
import { dirname } from 'node:path';
import { unlessMissing } from '../../errors/user-error';
import { realLocation } from '../../files/real-path';
import { replaceFile } from '../../files/replace-file';
import { MAX_FILE_BYTES } from './list-tree';
import { readVersion, type Version } from './version';

export interface Found {
  version: Version;
  bytes?: Buffer;
}

/** What is at a path now. It gives nothing for what could not be kept, and so must not be replaced. */
export async function versionAt(path: string): Promise<Found | undefined> {
  const stats = await unlessMissing(lstat(path));
  if (!stats) return { version: null };

  const isKeepable =
    stats.isDirectory() || stats.isSymbolicLink() || (stats.isFile() && stats.size <= MAX_FILE_BYTES);
  return isKeepable ? readVersion(path, stats) : undefined;
}

/** Whether a folder on the way has become a link, so that the path now leads somewhere else. */
export async function isDiverted(path: string): Promise<boolean> {
  return (await realLocation(dirname(path))) !== dirname(path);
}

/** Takes away what is at a path. A folder goes only if it is empty, and the result says whether it went. */
export async function removeEntry(path: string, { kind }: NonNullable<Version>): Promise<boolean> {
  if (kind !== 'folder') return rm(path, { force: true }).then(() => true);
  return rmdir(path).then(
    () => true,
    () => false,
  );
}

/** Puts a version where there is nothing, or a file or folder in place of another of its kind. */
export async function writeEntry(
  path: string,
  { kind, mode }: NonNullable<Version>,
  bytes: Buffer,
): Promise<void> {
  await mkdir(kind === 'folder' ? path : dirname(path), { recursive: true });
  if (kind === 'link') return symlink(bytes, path);

  // A read-only file is restored too, and a private one is never readable on the way.
  if (kind === 'file') {
    await unlessMissing(chmod(path, mode | 0o200));
    await replaceFile(path, bytes, mode);
  }
  await chmod(path, mode);
}
