import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { errorCode } from '../../../errors/user-error';
import { JsonStore } from '../../../files/json-store';
import { PRIVATE_FOLDER } from '../../../files/private-modes';
import { MEGABYTE } from '../../../files/text-file';
import { timeSlicer } from '../../../files/time-slicer';
import { ContentWriter, hashOfBytes } from './content-writer';
import { PackIndex, PackWriter, type Location } from './packs';
import { lockAsSweeper, lockAsWriter } from './store-lock';

/** History leaves this much of the disk free, or half of what is free if that is less. */
const SPARE_DISK_BYTES = 1024 * MEGABYTE;

/** A content is not there, or is not what was put there. */
export class DamagedContent extends Error {}

/** The home's one store of file contents, each under its SHA-256. Equal chunks are stored once. */
export class ContentStore {
  readonly folder: string;
  readonly index: PackIndex;
  private readonly locks: string;
  private readonly clones: string;

  constructor(home: string) {
    this.folder = join(home, 'history');
    this.index = new PackIndex(join(this.folder, 'packs'));
    this.locks = join(this.folder, 'locks');
    this.clones = join(this.folder, 'clones');
  }

  /** Nothing leaves the store while `work` runs. It must commit, and then record, whatever it wants to stay. */
  async write<T>(work: (writer: ContentWriter) => Promise<T>, signal?: AbortSignal): Promise<T> {
    await this.prepare();
    const { slot, unlock } = await lockAsWriter(this.locks, signal);

    try {
      await this.index.refresh();
      const writer = new ContentWriter(this, new PackWriter(this.index, String(slot)), this.clones);
      return await work(writer).finally(() => writer.commit());
    } finally {
      await unlock();
    }
  }

  /** Removes every object that `findLive` does not name. A pack with less than `tolerance` of waste is left as it is. */
  async sweep(findLive: () => Promise<Set<string>>, tolerance: number, signal?: AbortSignal): Promise<void> {
    await this.prepare();
    const unlock = await lockAsSweeper(this.locks, signal);

    try {
      await this.index.refresh();
      await this.repack(await findLive(), tolerance);
      for (const name of await readdir(this.clones))
        if (this.index.locations.get(name)?.kind !== 'clone')
          await rm(join(this.clones, name), { force: true });
    } finally {
      await unlock();
    }
  }

  /** How large the store may be: the budget, as far as the disk allows. */
  async limit(budget: number): Promise<number> {
    const { bavail, bsize } = await statfs(existsSync(this.folder) ? this.folder : join(this.folder, '..'));
    const free = bavail * bsize;
    return Math.min(budget, this.index.bytes + free - Math.min(SPARE_DISK_BYTES, free / 2));
  }

  /** The objects that a content consists of, if all of them are there. */
  objectsOf(hash: string): string[] | undefined {
    const location = this.index.locations.get(hash);
    if (location?.kind !== 'list') return location && [hash];

    const chunks = this.chunksOf(location);
    return chunks?.every((chunk) => this.index.locations.has(chunk)) ? [hash, ...chunks] : undefined;
  }

  sizeOf(hash: string): number | undefined {
    const objects = this.objectsOf(hash);
    const parts = objects?.slice(objects.length > 1 ? 1 : 0);
    return parts?.reduce((sum, each) => sum + (this.index.locations.get(each)?.size ?? 0), 0);
  }

  /** A content piece by piece. It throws `DamagedContent` at the latest after the last. */
  async *read(hash: string): AsyncIterable<Buffer> {
    const [first, ...chunks] = this.objectsOf(hash) ?? [];
    if (!first) throw new DamagedContent();
    const whole = createHash('sha256');
    const pauseIfDue = timeSlicer();

    for (const object of chunks.length > 0 ? chunks : [hash]) {
      for await (const bytes of this.piecesOf(object)) {
        if (object !== hash && hashOfBytes(bytes) !== object) throw await this.damaged(object);
        whole.update(bytes);
        yield bytes;
        await pauseIfDue();
      }
    }
    if (whole.digest('hex') !== hash) throw await this.damaged(hash);
  }

  /** Gives nothing for a content that has gone or is damaged. */
  async get(hash: string): Promise<Buffer | undefined> {
    const pieces: Buffer[] = [];
    return (await this.isIntact(hash, (piece) => pieces.push(piece))) ? Buffer.concat(pieces) : undefined;
  }

  async isIntact(hash: string, take?: (piece: Buffer) => unknown): Promise<boolean> {
    try {
      for await (const piece of this.read(hash)) take?.(piece);
      return true;
    } catch (error) {
      if (error instanceof DamagedContent) return false;
      throw error;
    }
  }

  private async *piecesOf(object: string): AsyncIterable<Buffer> {
    const location = this.index.locations.get(object);
    if (!location) throw new DamagedContent();

    try {
      if (location.kind !== 'clone') yield this.index.read(location);
      else yield* createReadStream(join(this.clones, object), { highWaterMark: MEGABYTE });
    } catch (error) {
      throw ['ENOENT', 'EIO'].includes(errorCode(error) ?? '') ? await this.damaged(object) : error;
    }
  }

  private async damaged(object: string): Promise<DamagedContent> {
    await this.index.strike(object);
    return new DamagedContent();
  }

  private chunksOf(list: Location): string[] | undefined {
    try {
      return this.index.read(list).toString('hex').match(/.{64}/g) ?? undefined;
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  private async repack(live: Set<string>, tolerance: number): Promise<void> {
    const { index } = this;
    const packs = new Map(index.names.map((name) => [name, { kept: [] as [string, Location][], waste: 0 }]));
    for (const [hash, location] of index.locations) {
      const pack = packs.get(location.pack);
      if (live.has(hash)) pack?.kept.push([hash, location]);
      else if (pack && location.kind === 'clone') pack.waste = Infinity;
    }

    // Those with nothing to copy go first, since on a full disk they make the room for the rest.
    for (const [name, { kept, waste }] of [...packs].sort(([, a], [, b]) => a.kept.length - b.kept.length)) {
      const used = kept.reduce((sum, [, { kind, size }]) => sum + (kind === 'clone' ? 0 : size), 0);
      if (kept.length > 0 && waste + index.sizeOf(name) - used <= tolerance * index.sizeOf(name)) continue;

      const writer = new PackWriter(index, '0', true);
      const pauseIfDue = timeSlicer();
      try {
        for (const [hash, location] of kept) {
          const { kind, size } = location;
          writer.add(hash, kind, kind === 'clone' ? Buffer.alloc(0) : index.read(location), size);
          await pauseIfDue();
        }
      } finally {
        await writer.flush();
      }
      await index.remove(name);
    }
    await index.refresh();
  }

  private async prepare(): Promise<void> {
    const format = new JsonStore(join(this.folder, 'format.json'), z.object({}));
    await format.read();

    for (const folder of [this.folder, this.index.folder, this.locks, this.clones])
      if (!existsSync(folder)) await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
    if (!existsSync(join(this.folder, 'format.json'))) await format.update(() => {});
  }
}
