import { randomBytes } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE } from '../../files/private-modes';
import { attempt } from './list-tree';
import { hashOfBytes } from './version';

export type Place = [pack: string, offset: number, size: number];

/**
 * Contents by hash, end to end in a few large files, since a file each would take minutes for a large
 * project. Each process appends to a pack of its own, and holds open those that it relies on.
 */
export class Packs {
  readonly places = new Map<string, Place>();

  private readonly open = new Map<string, { descriptor: number; size: number } | undefined>();
  private readonly own = `${randomBytes(6).toString('hex')}.pack`;

  constructor(private readonly folder: string) {}

  /** How many bytes this process has added. */
  get written(): number {
    return this.open.get(this.own)?.size ?? 0;
  }

  /** Takes on a content that an earlier process has stored, if it is still there. */
  adopt(hash: string, place: Place): boolean {
    const [name, offset, size] = place;
    if (!this.open.has(name))
      this.open.set(
        name,
        attempt(() => this.openPack(name, 'r')),
      );

    const isThere = offset + size <= (this.open.get(name)?.size ?? -1);
    if (isThere) this.places.set(hash, place);
    return isThere;
  }

  add(hash: string, bytes: Buffer): void {
    if (this.places.has(hash)) return;

    const pack = this.open.get(this.own) ?? this.openPack(this.own, 'wx+');
    this.open.set(this.own, pack);
    for (let done = 0; done < bytes.length;)
      done += writeSync(pack.descriptor, bytes, done, bytes.length - done, pack.size + done);

    this.places.set(hash, [this.own, pack.size, bytes.length]);
    pack.size += bytes.length;
  }

  /** Gives nothing if what is stored is not what was put there. */
  read(hash: string): Buffer | undefined {
    const [name = '', offset = 0, size = 0] = this.places.get(hash) ?? [];
    const pack = this.open.get(name);
    const bytes = Buffer.alloc(size);

    if (pack) readSync(pack.descriptor, bytes, 0, size, offset);
    return hashOfBytes(bytes) === hash ? bytes : undefined;
  }

  close(): void {
    for (const pack of this.open.values()) if (pack) closeSync(pack.descriptor);
    this.open.clear();
  }

  private openPack(name: string, flags: string): { descriptor: number; size: number } {
    const descriptor = openSync(join(this.folder, name), flags, PRIVATE_FILE);
    return { descriptor, size: fstatSync(descriptor).size };
  }
}
