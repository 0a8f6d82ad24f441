import type { Dirent } from 'node:fs';
import { sep } from 'node:path';
import { errorCode, unlessMissing } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { PRIVATE_FOLDER } from '../../files/private-modes';

/** Measures and deletes folder trees without following a link. Paths are bytes, since a name need not be valid text. */

/** Few enough that other work does not wait long for Node's file threads. */
const AT_ONCE = 32;

export interface TreeSize {
  bytes: number;
  files: number;
  /** Whether something could not be read, and so is not counted. */
  isPartial: boolean;
}

export interface Entry {
  path: Buffer;
  name: string;
  isFolder: boolean;
}

/** A folder that is not there has none. */
export async function entriesOf(folder: Buffer): Promise<Entry[]> {
  const found = await unlessMissing(fs.promises.readdir(folder, { withFileTypes: true, encoding: 'buffer' }));

  return (found ?? []).map((entry: Dirent<Buffer>) => ({
    path: Buffer.concat([folder, Buffer.from(sep), entry.name]),
    name: entry.name.toString(),
    isFolder: entry.isDirectory(),
  }));
}

export async function measure(entries: Entry[]): Promise<TreeSize> {
  const size: TreeSize = { bytes: 0, files: 0, isPartial: false };
  const skip = (): undefined => void (size.isPartial = true);

  const add = async (listed: Entry[]): Promise<void> => {
    await eachFile(listed, async (path) => {
      const stats = await unlessMissing(fs.promises.lstat(path)).catch(skip);
      size.bytes += stats?.size ?? 0;
      size.files++;
    });
    for (const { path, isFolder } of listed)
      if (isFolder) await add((await entriesOf(path).catch(skip)) ?? []);
  };

  await add(entries);
  return size;
}

/** Deletes these for good, read-only folders included. */
export async function remove(entries: Entry[], signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await eachFile(entries, (path) => unlessMissing(fs.promises.unlink(path)));

  for (const { path } of entries.filter(({ isFolder }) => isFolder)) {
    await makeWritable(path);
    await remove(await entriesOf(path), signal);
    await unlessMissing(fs.promises.rmdir(path));
  }
}

/** Another user's folder keeps its mode, which may still allow what comes next. */
export async function makeWritable(folder: Buffer): Promise<void> {
  await unlessMissing(fs.promises.chmod(folder, PRIVATE_FOLDER)).catch((error: unknown) => {
    if (errorCode(error) !== 'EPERM') throw error;
  });
}

async function eachFile(entries: Entry[], work: (path: Buffer) => Promise<unknown>): Promise<void> {
  const files = entries.filter(({ isFolder }) => !isFolder);
  for (let start = 0; start < files.length; start += AT_ONCE)
    await Promise.all(files.slice(start, start + AT_ONCE).map(({ path }) => work(path)));
}
