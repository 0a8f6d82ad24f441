import { Readable } from 'node:stream';
import { createInflateRaw, gzipSync, inflateRawSync } from 'node:zlib';
import { fromBufferPromise, getFileNameLowLevel } from 'yauzl';
import { errorCode } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { damaged, DocumentError, encrypted, unpacksTooLarge } from '../document-error';

/** For a part that is unpacked whole, and for one that is streamed. The sizes that a zip states can lie. */
const MAX_PART_MEGABYTES = 64;
const MAX_STREAM_MEGABYTES = 2048;
const MAX_ENTRIES = 20_000;

const STORED = 0;
const DEFLATED = 8;
const ZIP_VERSION = 20;
const UTF8_NAME = 0x800;

/** 1 January 1980, which Office gives every part too. */
const FIRST_DAY = 0x21;

/** An entry as it lies in the archive. */
export interface Packed {
  data: Buffer;
  method: number;
  crc: number;
  size: number;
}

export async function readZip(bytes: Buffer): Promise<Map<string, Packed>> {
  const entries = new Map<string, Packed>();

  try {
    const zip = await fromBufferPromise(bytes, { decodeStrings: false, validateEntrySizes: false });
    if (zip.entryCount > MAX_ENTRIES)
      throw new DocumentError(`has more than ${MAX_ENTRIES} parts, which is too many to read.`);

    for await (const entry of zip.eachEntry()) {
      if (entry.isEncrypted()) throw encrypted();
      const name = getFileNameLowLevel(
        entry.generalPurposeBitFlag,
        entry.fileNameRaw,
        entry.extraFields,
        false,
      );
      const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });

      const data = bytes.subarray(start, start + entry.compressedSize);
      entries.set(name, {
        data,
        method: entry.compressionMethod,
        crc: entry.crc32,
        size: entry.uncompressedSize,
      });
    }
  } catch (error) {
    throw error instanceof DocumentError ? error : damaged('it is not a whole zip archive');
  }
  return entries;
}

export function unpack(name: string, { data, method }: Packed): Buffer {
  try {
    return method === STORED
      ? data
      : inflateRawSync(data, { maxOutputLength: MAX_PART_MEGABYTES * MEGABYTE });
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') throw unpacksTooLarge(MAX_PART_MEGABYTES);
    throw damaged(`${name} does not unpack`);
  }
}

export async function* unpackInChunks(name: string, { data, method }: Packed): AsyncIterable<Buffer> {
  let room = MAX_STREAM_MEGABYTES * MEGABYTE;
  const stored = Readable.from([data]);

  try {
    for await (const chunk of method === STORED
      ? stored
      : stored.pipe(createInflateRaw({ chunkSize: 256 * 1024 }))) {
      room -= (chunk as Buffer).length;
      if (room < 0) throw unpacksTooLarge(MAX_STREAM_MEGABYTES);
      yield chunk as Buffer;
    }
  } catch (error) {
    throw error instanceof DocumentError ? error : damaged(`${name} does not unpack`);
  }
}

/** Between its head of 10 bytes and its tail of 8, gzip holds what a zip does. The tail starts with the checksum. */
function pack(bytes: Buffer): Packed {
  const gzip = gzipSync(bytes);
  return {
    data: gzip.subarray(10, -8),
    method: DEFLATED,
    crc: gzip.readUInt32LE(gzip.length - 8),
    size: bytes.length,
  };
}

/**
 * An entry that is still packed is copied as it is. Its two headers agree in every field, as strict readers demand. A streaming
 * writer's do not, and the Files pane's viewer refuses such a file.
 */
export function writeZip(entries: Iterable<[string, Packed | Buffer]>): Buffer {
  const [files, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;

  for (const [filename, entry] of entries) {
    const { data, method, crc, size } = Buffer.isBuffer(entry) ? pack(entry) : entry;
    const name = Buffer.from(filename);
    const flags = name.length === filename.length ? 0 : UTF8_NAME;
    const common = [
      shorts(ZIP_VERSION, flags, method, 0, FIRST_DAY),
      longs(crc, data.length, size),
      shorts(name.length, 0),
    ];

    const header = Buffer.concat([longs(0x04034b50), ...common, name]);
    files.push(header, data);
    directory.push(
      Buffer.concat([
        longs(0x02014b50),
        shorts(ZIP_VERSION),
        ...common,
        shorts(0, 0, 0),
        longs(0, offset),
        name,
      ]),
    );
    offset += header.length + data.length;
  }

  const [count, listing] = [directory.length, Buffer.concat(directory)];
  const end = [longs(0x06054b50), shorts(0, 0, count, count), longs(listing.length, offset), shorts(0)];
  return Buffer.concat([...files, listing, ...end]);
}

function shorts(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 2);
  for (const [index, value] of values.entries()) bytes.writeUInt16LE(value, index * 2);
  return bytes;
}

function longs(...values: number[]): Buffer {
  return shorts(...values.flatMap((value) => [value % 0x10000, Math.floor(value / 0x10000)]));
}
