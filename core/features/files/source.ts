import { constants } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { aboutFile, UserError } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { isInside } from '../../files/real-path';
import { fileAfterTurn, type PastFile } from '../history';
import { treeName, type FileServices, type Located } from './locate';

const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = constants;

/** A file's bytes, on disk or from file history. */
export interface Source {
  size: number;
  /** Changes when the content does. */
  stamp: string;
  nearest?: Extract<PastFile, { state: 'found' }>['nearest'];
  /** Gives fewer bytes at the end of the file. */
  read: (start: number, length: number) => Promise<Buffer>;
}

/** Opens without waiting and checks what was opened, so that a pipe or a device put in a file's place cannot hang it. */
export async function withFile<T>(
  { folder, path }: Located,
  work: (source: Source) => Promise<T>,
): Promise<T> {
  const refusal = new UserError('open.notAFile', { path: treeName(folder, path) });
  let file: FileHandle | undefined;

  try {
    if (!(await fs.promises.lstat(path)).isFile()) throw refusal;
    const opened = (file = await fs.promises.open(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW));
    const stats = await opened.stat();
    if (!stats.isFile()) throw refusal;

    const { size, ino, mtimeMs, ctimeMs } = stats;
    return await work({
      size,
      stamp: [ino, size, mtimeMs, ctimeMs].join(' '),
      read: (start, length) => readRange(opened, start, Math.max(0, Math.min(length, size - start))),
    });
  } catch (error) {
    throw aboutFile(error, path);
  } finally {
    await file?.close();
  }
}

/** A short read is not the end: some network folders give a file in pieces. */
async function readRange(file: FileHandle, start: number, length: number): Promise<Buffer> {
  const bytes = Buffer.alloc(length);
  let filled = 0;

  while (filled < length) {
    const { bytesRead } = await file.read(bytes, filled, length - filled, start + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

export async function pastSource(
  { history }: FileServices,
  { session, folder, path }: Located,
  turn: number,
): Promise<Source> {
  const past = isInside(folder, path) ? await fileAfterTurn(history, session, path, turn) : undefined;
  if (past?.state !== 'found') throw new UserError(past ? `past.${past.state}` : 'past.outside', { turn });

  const { bytes, nearest } = past;
  return {
    size: bytes.length,
    stamp: [turn, bytes.length, nearest].join(' '),
    nearest,
    read: async (start, length) => bytes.subarray(start, start + length),
  };
}
