import type { Stats } from 'node:fs';
import { createHash, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { fs } from '../../../files/plain-fs';
import { PRIVATE_FILE } from '../../../files/private-modes';
import { MEGABYTE } from '../../../files/text-file';
import { holdsPrivateKey } from '../../../permissions/sensitive-paths';
import { timeSlicer } from '../../../files/time-slicer';
import { syncFile, type Location, type PackIndex, type PackWriter } from './packs';

/** Read past a chunk's end before it is stored, so that no part of a key that lies across the cut is. */
const LOOK_AHEAD = 4096;

/** A key file is small. A larger one that holds a key is a test suite or a program. */
export const MAX_KEY_FILE = 32 * 1024;

/** A smaller file takes less room in a pack than a file of its own does. */
const MIN_CLONE = MEGABYTE;

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, COPYFILE_FICLONE_FORCE } = fs.constants;

/** Why a file was not stored. */
export type Refusal = 'secret' | 'noRoom' | 'unreadable';

export interface CopyOptions {
  /** API keys. A file that holds one is not stored. */
  keys: string[];
  /** How large the store may grow. */
  limit: number;
  /** A clone costs no room while the file stays as it is, but shares nothing with its other versions. */
  prefersClone?: boolean;
  signal?: AbortSignal;
}

interface Contents {
  index: PackIndex;
  objectsOf(hash: string): string[] | undefined;
}

export function hashOfBytes(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Adds contents to the store. They can be read once they are committed. */
export class ContentWriter {
  private readonly pauseIfDue = timeSlicer();
  private readonly withoutClones = new Set<number>();
  private buffer: Buffer | undefined;

  constructor(
    private readonly store: Contents,
    private readonly packs: PackWriter,
    private readonly clones: string,
  ) {}

  /** The size of the store, with what has been added. */
  get bytes(): number {
    return this.store.index.bytes + this.packs.addedBytes;
  }

  async commit(): Promise<void> {
    const hasAdded = this.packs.added.size > 0;
    await this.packs.flush();
    if (hasAdded) await this.store.index.refresh();
  }

  /** For what is Cairn's own or already in memory, which no limit holds back. */
  addBytes(bytes: Buffer): string {
    const chunks: string[] = [];
    for (let rest = bytes; chunks.length === 0 || rest.length > 0;) {
      const chunk = rest.subarray(0, bytes.length <= MAX_CHUNK ? undefined : chunkLength(rest));
      chunks.push(this.put(hashOfBytes(chunk), 'bytes', chunk));
      rest = rest.subarray(chunk.length);
    }
    return this.join(chunks, () => hashOfBytes(bytes));
  }

  /** Reads a regular file once, as far as it went when it was opened. */
  async addFile(path: string, options: CopyOptions): Promise<{ hash: string } | Refusal> {
    let file: number;
    try {
      file = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    } catch {
      return 'unreadable';
    }

    try {
      const stats = fs.fstatSync(file);
      if (!stats.isFile()) return 'unreadable';

      const cloned =
        options.prefersClone && stats.size >= MIN_CLONE && (await this.clone(path, stats, options));
      return cloned || (await this.chunk(file, stats.size, options, true));
    } finally {
      fs.closeSync(file);
    }
  }

  private async chunk(
    file: number,
    size: number,
    { keys, limit, signal }: CopyOptions,
    stores: boolean,
  ): Promise<{ hash: string } | Refusal> {
    const buffer = (this.buffer ??= Buffer.allocUnsafe(MAX_CHUNK + LOOK_AHEAD));
    const whole = size > MAX_CHUNK ? createHash('sha256') : undefined;
    const chunks: string[] = [];

    for (let position = 0; position < size || chunks.length === 0;) {
      signal?.throwIfAborted();
      const bytes = readAt(file, buffer.subarray(0, size - position), position);
      if (!bytes) return 'unreadable';
      if (keys.some((key) => bytes.includes(key)) || (size <= MAX_KEY_FILE && holdsKey(bytes)))
        return 'secret';

      const chunk = bytes.subarray(0, whole ? chunkLength(bytes) : undefined);
      const hash = stores ? hashOfBytes(chunk) : '';
      if (stores && !this.has(hash) && this.bytes + chunk.length > limit) return 'noRoom';

      chunks.push(stores ? this.put(hash, 'bytes', chunk) : hash);
      whole?.update(chunk);
      position += chunk.length;

      const due = this.pauseIfDue();
      if (due) await due;
    }

    const digest = (): string => whole?.digest('hex') ?? '';
    return { hash: stores ? this.join(chunks, digest) : digest() };
  }

  /** Gives nothing where the file system cannot clone, or a clone would not fit. */
  private async clone(
    path: string,
    { dev, size }: Stats,
    options: CopyOptions,
  ): Promise<{ hash: string } | Refusal | undefined> {
    if (this.withoutClones.has(dev) || this.bytes + size > options.limit) return undefined;
    const draft = join(this.clones, randomUUID());

    try {
      const isCloned = await fs.promises.copyFile(path, draft, COPYFILE_FICLONE_FORCE).then(
        () => true,
        () => false,
      );
      if (!isCloned) return void this.withoutClones.add(dev);

      await fs.promises.chmod(draft, PRIVATE_FILE);
      const file = fs.openSync(draft, 'r');
      const cloned = fs.fstatSync(file).size;
      const result = await this.chunk(file, cloned, options, false).finally(() => fs.closeSync(file));
      if (typeof result === 'string' || this.has(result.hash)) return result;
      if (!result.hash) return undefined;

      await syncFile(draft);
      await fs.promises.rename(draft, join(this.clones, result.hash));
      this.packs.add(result.hash, 'clone', Buffer.alloc(0), cloned);
      return result;
    } finally {
      await fs.promises.rm(draft, { force: true });
    }
  }

  private join(chunks: string[], wholeHash: () => string): string {
    const [first = ''] = chunks;
    return chunks.length === 1 ? first : this.put(wholeHash(), 'list', Buffer.from(chunks.join(''), 'hex'));
  }

  private put(hash: string, kind: Location['kind'], bytes: Buffer): string {
    if (!this.has(hash)) this.packs.add(hash, kind, bytes);
    return hash;
  }

  private has(hash: string): boolean {
    return this.packs.added.has(hash) || this.store.objectsOf(hash) !== undefined;
  }
}

/** Gives nothing if the file cannot be read, or has become shorter. */
function readAt(file: number, into: Buffer, position: number): Buffer | undefined {
  try {
    return fs.readSync(file, into, 0, into.length, position) === into.length ? into : undefined;
  } catch {
    return undefined;
  }
}

export function holdsKey(bytes: Buffer): boolean {
  return bytes.includes('PRIVATE KEY') && holdsPrivateKey(bytes.toString('latin1'));
}

/** A content is cut where its own bytes say, so an insertion changes one chunk and leaves the rest shared. */

const MIN_CHUNK = 64 * 1024;
const MAX_CHUNK = 256 * 1024;

/** Sixteen bits must be zero, which adds 64 KB to a chunk on average. */
const BOUNDARY = 0xffff0000;

/** A fixed pseudo-random number for each byte. Other numbers would cost only the sharing with what is stored. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul(byte + 1, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
});

/** The length of the first chunk of these bytes. */
function chunkLength(bytes: Buffer): number {
  const end = Math.min(bytes.length, MAX_CHUNK);
  let rolling = 0;

  for (let index = MIN_CHUNK; index < end; index++) {
    rolling = ((rolling << 1) + (GEAR[bytes[index] ?? 0] ?? 0)) | 0;
    if ((rolling & BOUNDARY) === 0) return index + 1;
  }
  return end;
}
