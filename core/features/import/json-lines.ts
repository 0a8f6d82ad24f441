import { createReadStream } from 'node:fs';
import { aboutFile, errorCode } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { timeSlicer } from '../../files/time-slicer';
import { isObject, parseJson, type JsonObject } from '../../model/json';

/** A line holds at most a message with its images. A longer one counts as damaged, and is never held whole. */
const MAX_LINE_MEGABYTES = 64;

/** A few compressed bytes can stand for very many, so they are unpacked a little at a time. */
const PACKED_CHUNK_BYTES = 4096;
const LINE_FEED = 0x0a;

/** Gives the record of each line that is not blank, and `undefined` for a damaged one. `end` counts unpacked bytes. */
export async function* recordsOf(
  path: string,
  signal?: AbortSignal,
  end = Infinity,
): AsyncGenerator<JsonObject | undefined> {
  const pauseIfDue = timeSlicer();
  let unfinished: Buffer[] = [];
  let size = 0;
  let left = end;

  const add = (piece: Buffer): void => {
    size += piece.length;
    if (size <= MAX_LINE_MEGABYTES * MEGABYTE) unfinished.push(piece);
    else unfinished = [];
  };
  const take = (): (JsonObject | undefined)[] => {
    const isTooLong = size > MAX_LINE_MEGABYTES * MEGABYTE;
    // A crash can leave NUL padding before a whole record. Trimming also takes off a BOM and a CR.
    const line = Buffer.concat(unfinished).toString('utf8').replace(/^\0+/, '').trim();
    [unfinished, size] = [[], 0];

    const record = parseJson(line);
    return line === '' && !isTooLong ? [] : [isObject(record) ? record : undefined];
  };

  try {
    for await (const read of path.endsWith('.zst') ? unpacked(path) : createReadStream(path)) {
      const chunk = (read as Buffer).subarray(0, left);
      let start = 0;

      for (let at = chunk.indexOf(LINE_FEED); at !== -1; at = chunk.indexOf(LINE_FEED, start)) {
        add(chunk.subarray(start, at));
        start = at + 1;
        yield* take();
        await pauseIfDue();
      }
      add(chunk.subarray(start));
      signal?.throwIfAborted();
      if ((left -= chunk.length) <= 0) break;
    }
  } catch (error) {
    throw aboutFile(error, path);
  }

  // A record with no line feed yet may still be being written. The file's next reading will have it.
  const startsRecord = /^\s*\{/.test(
    unfinished.find(({ length }) => length > 0)?.toString('utf8', 0, 8) ?? '',
  );
  const mayGrow = left > 0 && !path.endsWith('.zst') && startsRecord;
  yield* take().filter((record) => record !== undefined || !mayGrow);
}

async function* unpacked(path: string): AsyncGenerator<Buffer> {
  const { Decompress } = await import('fzstd');
  const ready: Buffer[] = [];
  const decoder = new Decompress((bytes) => ready.push(Buffer.from(bytes)));

  try {
    for await (const chunk of createReadStream(path, { highWaterMark: PACKED_CHUNK_BYTES })) {
      decoder.push(chunk as Buffer);
      yield* ready.splice(0);
    }
    decoder.push(new Uint8Array(), true);
    yield* ready;
  } catch (error) {
    if (typeof errorCode(error) === 'string') throw error;
    // Nothing after the fault can be unpacked. What came before it stands, and the rest is one damaged line.
    yield* [...ready, Buffer.from('{\n')];
  }
}
