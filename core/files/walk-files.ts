import type { Dirent, Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../errors/user-error';

export interface WalkedFile {
  path: string;
  /** Of the entry itself, which may be a link. */
  info: Stats;
}

/** All that is under a folder and is no folder, in a fixed order. It follows no link, and enters only what is wanted. */
export async function* walkFiles(
  folder: string,
  isWanted: (entry: Dirent) => boolean,
  ifUnreadable: 'fail' | 'skip' = 'fail',
): AsyncGenerator<WalkedFile> {
  const attempt = <T>(work: Promise<T>): Promise<T | undefined> =>
    ifUnreadable === 'skip' ? work.catch(() => undefined) : unlessMissing(work);

  const entries = ((await attempt(readdir(folder, { withFileTypes: true }))) ?? [])
    .filter(isWanted)
    .sort((a, b) => (a.name < b.name ? -1 : 1));

  const paths = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => join(folder, name));
  const infos = await Promise.all(paths.map((path) => attempt(lstat(path))));
  for (const [index, path] of paths.entries()) if (infos[index]) yield { path, info: infos[index] };

  for (const entry of entries)
    if (entry.isDirectory()) yield* walkFiles(join(folder, entry.name), isWanted, ifUnreadable);
}

/** It changes whenever the file does. */
export function stampOf({ ino, size, ctimeMs }: Stats): string {
  return `${ino} ${size} ${ctimeMs}`;
}
