import { lstat, open, readdir, readlink, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unlessMissing } from '../../errors/user-error';

const CHUNK_BYTES = 1 << 20;

/**
 * Deletes under `root` the files that are `committed`, or that `project` has with the same bytes at the same place.
 * A folder with no committed file, such as a nested repository, is deleted or kept whole.
 */
export async function deleteCopies(root: string, project: string, committed: Set<string>): Promise<void> {
  const folders = new Set(['.']);
  for (const file of committed)
    for (let up = dirname(file); !folders.has(up); up = dirname(up)) folders.add(up);

  const visit = async (route: string): Promise<void> => {
    const path = join(root, route);
    const stats = await unlessMissing(lstat(path));
    if (!stats) return;

    if (stats.isDirectory() && folders.has(route)) {
      for (const name of await readdir(path)) await visit(route === '.' ? name : `${route}/${name}`);
      if ((await readdir(path)).length === 0) await rmdir(path);
    } else if ((committed.has(route) && !stats.isDirectory()) || (await isCopy(path, join(project, route)))) {
      await rm(path, { recursive: true });
    }
  };
  // What cannot be read or deleted, such as a read-only cache, can still be moved to the trash.
  await visit('.').catch(() => {});
}

/** Whether `original` has all that is in `path`. */
async function isCopy(path: string, original: string): Promise<boolean> {
  const [mine, theirs] = await Promise.all([lstat(path), unlessMissing(lstat(original))]);

  if (mine.isDirectory()) {
    for (const name of await readdir(path))
      if (!(await isCopy(join(path, name), join(original, name)))) return false;
    return true;
  }
  if (mine.isSymbolicLink())
    return Boolean(theirs?.isSymbolicLink()) && (await readlink(path)) === (await readlink(original));

  // A socket or a pipe holds nothing.
  if (!mine.isFile()) return true;
  return Boolean(theirs?.isFile()) && mine.size === theirs?.size && hasSameBytes(path, original, mine.size);
}

async function hasSameBytes(path: string, original: string, size: number): Promise<boolean> {
  const chunkAt = async (name: string, position: number): Promise<Buffer> => {
    const file = await open(name);
    const { buffer, bytesRead } = await file
      .read({ buffer: Buffer.alloc(Math.min(size, CHUNK_BYTES)), position })
      .finally(() => file.close());
    return buffer.subarray(0, bytesRead);
  };

  for (let position = 0; position < size; position += CHUNK_BYTES) {
    const [mine, theirs] = await Promise.all([chunkAt(path, position), chunkAt(original, position)]);
    if (!mine.equals(theirs)) return false;
  }
  return true;
}
