import { promisify } from 'node:util';
import { inflateRaw } from 'node:zlib';
import { errorCode } from '../errors/user-error';
import { MEGABYTE } from '../files/text-file';
import { damaged, encrypted, unpacksTooLarge } from './document-error';

/** For all the parts that one read unpacks. A document's pictures are never unpacked. */
const MAX_MEGABYTES = 64;

const END_SIGNATURE = Buffer.from('PK\x05\x06', 'latin1');

/** Where the fields of the zip format's three records lie, and how long each record's fixed part is. */
const END = { count: 10, directory: 16 };
const ENTRY = { flags: 8, method: 10, packed: 20, name: 28, extra: 30, comment: 32, header: 42, size: 46 };
const HEADER = { name: 26, extra: 28, size: 30 };

const STORED = 0;
const ENCRYPTED_FLAG = 1;

interface Entry {
  data: Buffer;
  isStored: boolean;
}

/**
 * The parts of an Office file. The sizes that a zip states can lie, so the limit is kept while
 * unpacking, which zlib does off the UI's thread.
 */
export class ZipArchive {
  private readonly entries: Map<string, Entry>;
  private room = MAX_MEGABYTES * MEGABYTE;

  constructor(bytes: Buffer) {
    try {
      this.entries = readDirectory(bytes);
    } catch (error) {
      throw error instanceof RangeError ? damaged('it is not a whole zip archive') : error;
    }
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  async text(name: string): Promise<string> {
    const entry = this.entries.get(name);
    if (!entry) throw damaged(`it has no ${name}`);

    const bytes = entry.isStored ? entry.data : await this.unpack(name, entry.data);
    this.room -= bytes.length;
    if (this.room <= 0) throw unpacksTooLarge(MAX_MEGABYTES);
    return bytes.toString('utf8');
  }

  private async unpack(name: string, data: Buffer): Promise<Buffer> {
    try {
      return await promisify(inflateRaw)(data, { maxOutputLength: this.room });
    } catch (error) {
      if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw unpacksTooLarge(MAX_MEGABYTES);
      throw damaged(`${name} does not unpack`);
    }
  }
}

/** Throws a `RangeError` where a record lies outside the file. */
function readDirectory(bytes: Buffer): Map<string, Entry> {
  const end = bytes.lastIndexOf(END_SIGNATURE);
  if (end === -1) throw new RangeError('No directory');

  const short = (position: number): number => bytes.readUInt16LE(position);
  const entries = new Map<string, Entry>();
  let at = bytes.readUInt32LE(end + END.directory);

  for (let left = short(end + END.count); left > 0; left--) {
    if (short(at + ENTRY.flags) & ENCRYPTED_FLAG) throw encrypted();

    const header = bytes.readUInt32LE(at + ENTRY.header);
    const start = header + HEADER.size + short(header + HEADER.name) + short(header + HEADER.extra);
    const nameEnd = at + ENTRY.size + short(at + ENTRY.name);

    entries.set(bytes.toString('utf8', at + ENTRY.size, nameEnd), {
      data: bytes.subarray(start, start + bytes.readUInt32LE(at + ENTRY.packed)),
      isStored: short(at + ENTRY.method) === STORED,
    });
    at = nameEnd + short(at + ENTRY.extra) + short(at + ENTRY.comment);
  }
  return entries;
}
