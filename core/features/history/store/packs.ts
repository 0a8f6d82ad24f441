import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { appendFile, open, readdir, readFile, rm, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../../errors/user-error';
import { PRIVATE_FILE } from '../../../files/private-modes';
import { MEGABYTE } from '../../../files/text-file';
import { timeSlicer } from '../../../files/time-slicer';

/**
 * Objects lie end to end in `NAME.pack`, since a file each would take minutes for a large project.
 * `NAME.index` has a record for each, which is written only once the object is safely on disk.
 */

/** `list` holds the hashes of a content's chunks. A `clone` is a file of its own, and has no bytes in the pack. */
const KINDS = ['bytes', 'list', 'clone'] as const;

/** The hash (32 bytes), the offset (4), the size (6) and the kind (1). */
const RECORD_BYTES = 43;

/** Freeing room rewrites a pack, so each is small. */
const FULL_PACK_BYTES = 64 * MEGABYTE;

export interface Location {
  pack: string;
  offset: number;
  size: number;
  kind: (typeof KINDS)[number];
}

/** Where every object is. Several processes add to the folder, and `refresh` takes in what they have. */
export class PackIndex {
  readonly locations = new Map<string, Location>();
  /** Goes up whenever an object that was there may have gone. */
  epoch = 0;
  /** The room that everything takes, dead objects included. */
  bytes = 0;

  private readonly packs = new Map<string, { indexed: number; size: number }>();
  private cloneBytes = 0;
  private refreshing: Promise<unknown> = Promise.resolve();

  constructor(readonly folder: string) {}

  get names(): string[] {
    return [...this.packs.keys()];
  }

  sizeOf(pack: string): number {
    return this.packs.get(pack)?.size ?? 0;
  }

  refresh(): Promise<void> {
    const read = (): Promise<void> => this.readIndexes();
    return (this.refreshing = this.refreshing.then(read, read));
  }

  read({ pack, offset, size }: Location): Buffer {
    const file = fs.openSync(join(this.folder, `${pack}.pack`), 'r');
    try {
      const bytes = Buffer.allocUnsafe(size);
      return bytes.subarray(0, fs.readSync(file, bytes, 0, size, offset));
    } finally {
      fs.closeSync(file);
    }
  }

  /** Blanks a damaged object's record, so that the next file with its content is copied afresh. */
  async strike(hash: string): Promise<void> {
    const location = this.locations.get(hash);
    if (!location) return;
    this.locations.delete(hash);
    this.epoch++;

    const file = await unlessMissing(open(join(this.folder, `${location.pack}.index`), 'r+'));
    try {
      const at = (await file?.readFile())?.indexOf(hash, 0, 'hex') ?? -1;
      if (at >= 0) await file?.write(Buffer.alloc(RECORD_BYTES), 0, RECORD_BYTES, at);
    } finally {
      await file?.close();
    }
  }

  async remove(pack: string): Promise<void> {
    for (const ending of ['index', 'pack']) await rm(join(this.folder, `${pack}.${ending}`), { force: true });
  }

  private async readIndexes(): Promise<void> {
    const files = (await unlessMissing(readdir(this.folder))) ?? [];
    const sizeOf = (name: string): number =>
      fs.statSync(join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0;
    const found = new Map(
      [...new Set(files.map((name) => name.replace(/\.\w+$/, '')))].map((name) => [
        name,
        // The index first: a pack is always ahead of it.
        { indexed: sizeOf(`${name}.index`), size: sizeOf(`${name}.pack`) },
      ]),
    );

    const hasShrunk = [...this.packs].some(([name, known]) => {
      const now = found.get(name);
      return !now || now.size < known.size || now.indexed < known.indexed;
    });
    if (hasShrunk) {
      this.packs.clear();
      this.locations.clear();
      this.cloneBytes = 0;
      this.epoch++;
    }

    for (const [name, { indexed, size }] of found) {
      const [from, to] = [this.packs.get(name)?.indexed ?? 0, indexed - (indexed % RECORD_BYTES)];
      if (to > from) await this.readRecords(name, from, to, size);
      this.packs.set(name, { indexed: to, size });
    }
    this.bytes = [...found.values()].reduce((sum, each) => sum + each.size + each.indexed, this.cloneBytes);
  }

  private async readRecords(pack: string, from: number, to: number, packSize: number): Promise<void> {
    const records = (await unlessMissing(readFile(join(this.folder, `${pack}.index`)))) ?? Buffer.alloc(0);
    const pauseIfDue = timeSlicer();

    for (let at = from; at + RECORD_BYTES <= Math.min(to, records.length); at += RECORD_BYTES) {
      const [offset, size] = [records.readUInt32BE(at + 32), records.readUIntBE(at + 36, 6)];
      const kind = KINDS[records.readUInt8(at + 42) - 1];
      if (kind === 'clone') this.cloneBytes += size;
      if (kind === 'clone' || (kind && offset + size <= packSize))
        this.locations.set(records.toString('hex', at, at + 32), { pack, offset, size, kind });

      const due = pauseIfDue();
      if (due) await due;
    }
  }
}

interface OpenPack {
  name: string;
  file: number;
  size: number;
  /** Its new records, in a buffer that has room to spare. */
  records: Buffer;
  recorded: number;
}

/** Appends to the packs whose names start with `owner`, which only one writer may have at a time. */
export class PackWriter {
  /** What has been added and not yet flushed. */
  readonly added = new Set<string>();
  addedBytes = 0;
  private open: OpenPack[] = [];

  constructor(
    private readonly index: PackIndex,
    private readonly owner: string,
    private readonly startsAfresh = false,
  ) {}

  add(hash: string, kind: Location['kind'], bytes: Buffer, size = bytes.length): void {
    const pack = this.current();
    for (let done = 0; done < bytes.length;)
      done += fs.writeSync(pack.file, bytes, done, bytes.length - done, pack.size + done);

    if (pack.recorded === pack.records.length)
      pack.records = Buffer.concat([pack.records], 2 * pack.recorded);
    const record = pack.records.subarray(pack.recorded, (pack.recorded += RECORD_BYTES));
    record.write(hash, 'hex');
    record.writeUInt32BE(pack.size, 32);
    record.writeUIntBE(size, 36, 6);
    record.writeUInt8(KINDS.indexOf(kind) + 1, 42);

    this.added.add(hash);
    this.addedBytes += size + RECORD_BYTES;
    pack.size += bytes.length;
  }

  /** Makes what was added survive a power cut. The index has it after its next refresh. */
  async flush(): Promise<void> {
    const packs = this.open;
    this.open = [];

    try {
      for (const { file } of packs) fs.closeSync(file);
      for (const pack of packs) await this.finish(pack);
    } catch (error) {
      // Whoever was given these hashes must check them again.
      this.index.epoch++;
      throw error;
    } finally {
      this.added.clear();
      this.addedBytes = 0;
    }
  }

  private async finish({ name, records, recorded }: OpenPack): Promise<void> {
    const path = join(this.index.folder, name);
    await syncFile(`${path}.pack`);

    const size = fs.statSync(`${path}.index`, { throwIfNoEntry: false })?.size ?? 0;
    if (size % RECORD_BYTES > 0) await truncate(`${path}.index`, size - (size % RECORD_BYTES));
    await appendFile(`${path}.index`, records.subarray(0, recorded), { mode: PRIVATE_FILE });
    await syncFile(`${path}.index`);
  }

  private current(): OpenPack {
    const last = this.open.at(-1);
    if (last && last.size < FULL_PACK_BYTES) return last;

    const isReusable = (name: string): boolean =>
      name.startsWith(`${this.owner}-`) && this.index.sizeOf(name) < FULL_PACK_BYTES;
    const reused = last || this.startsAfresh ? undefined : this.index.names.find(isReusable);
    const name = reused ?? `${this.owner}-${randomBytes(6).toString('hex')}`;

    const flags = fs.constants.O_WRONLY | fs.constants.O_CREAT;
    const file = fs.openSync(join(this.index.folder, `${name}.pack`), flags, PRIVATE_FILE);
    const pack = {
      name,
      file,
      size: fs.fstatSync(file).size,
      records: Buffer.alloc(RECORD_BYTES),
      recorded: 0,
    };
    this.open.push(pack);
    return pack;
  }
}

export async function syncFile(path: string): Promise<void> {
  const file = await open(path, 'r+');
  await file.datasync().finally(() => file.close());
}
