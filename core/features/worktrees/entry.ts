import { chmod, lstat, mkdir, readFile, readlink, rm, rmdir, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { unlessMissing } from '../../errors/user-error';
import { isInside } from '../../files/real-path';
import { replaceFile } from '../../files/replace-file';

/** What git knows of a file. A link's bytes are its target. */
export interface Entry {
  kind: 'file' | 'program' | 'link';
  bytes: Buffer;
}

export function isSame(a: Entry | null, b: Entry | null): boolean {
  return a && b ? a.kind === b.kind && a.bytes.equals(b.bytes) : a === b;
}

/** It follows no link. `blocked` is a folder in the file's place, or anything but folders on the way to it. */
export async function readEntry(root: string, path: string): Promise<Entry | null | 'blocked'> {
  const full = join(root, path);
  if (relative(root, full) === '' || !isInside(root, full)) return 'blocked';

  for (const folder of foldersBetween(root, full))
    if ((await unlessMissing(lstat(folder)))?.isDirectory() === false) return 'blocked';

  const stats = await unlessMissing(lstat(full));
  if (!stats) return null;
  if (stats.isSymbolicLink()) return { kind: 'link', bytes: await readlink(full, 'buffer') };
  if (!stats.isFile()) return 'blocked';
  return { kind: stats.mode & 0o100 ? 'program' : 'file', bytes: await readFile(full) };
}

/** With no entry it deletes the file and, as git does, the folders that this leaves empty. */
export async function writeEntry(root: string, path: string, entry: Entry | null): Promise<void> {
  const full = join(root, path);
  const stats = await unlessMissing(lstat(full));
  if (stats && (!entry || entry.kind === 'link' || stats.isSymbolicLink())) await rm(full);

  if (!entry) {
    for (const folder of foldersBetween(root, full)) await rmdir(folder).catch(() => {});
    return;
  }

  await mkdir(dirname(full), { recursive: true });
  if (entry.kind === 'link') return symlink(entry.bytes, full);

  await replaceFile(full, entry.bytes);
  const { mode } = await lstat(full);
  if (Boolean(mode & 0o100) !== (entry.kind === 'program'))
    await chmod(full, entry.kind === 'program' ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
}

/** Innermost first. The root may be spelt otherwise than `join` spells it: `C:/work`, or with a slash at its end. */
function foldersBetween(root: string, file: string): string[] {
  const folders: string[] = [];
  for (let route = dirname(relative(root, file)); route !== dirname(route); route = dirname(route))
    folders.push(join(root, route));
  return folders;
}
