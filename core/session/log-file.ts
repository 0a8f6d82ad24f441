import { ftruncateSync, writeSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { aboutFile } from '../errors/user-error';
import { decodeLine, HEADER, type LogRecord } from './log-format';

/** Small enough that parsing one chunk never holds up the UI. */
const CHUNK_BYTES = 256 * 1024;
const LINE_FEED = 0x0a;

export interface LogBatch {
  records: LogRecord[];
  /** The offset just past the last whole line. */
  end: number;
}

/** Reads the whole lines between two offsets. An unfinished last line is left for its writer. */
export async function* readLog(path: string, from: number, to: number): AsyncIterable<LogBatch> {
  if (from >= to) return;

  const file = await open(path, 'r');
  try {
    let unfinished: Buffer[] = [];
    let lineStart = from;

    for (let position = from; position < to;) {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, to - position));
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
      if (bytesRead === 0) return;

      const chunk = buffer.subarray(0, bytesRead);
      const records: LogRecord[] = [];
      let start = 0;

      for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
        const line = Buffer.concat([...unfinished, chunk.subarray(start, end)]);
        records.push(...decodeLine(line.toString('utf8'), lineStart));
        unfinished = [];
        start = end + 1;
        lineStart = position + start;
      }

      unfinished.push(chunk.subarray(start));
      position += bytesRead;
      yield { records, end: lineStart };
    }
  } catch (error) {
    throw aboutFile(error, path);
  } finally {
    await file.close();
  }
}

/** The open end of a log. Only the holder of the session's lock may have one. */
export class LogWriter {
  private constructor(
    private readonly path: string,
    private readonly file: FileHandle,
    private size: number,
  ) {}

  /** Repairs an empty file or an unfinished line after a crash, so that the next event starts on a new line. */
  static async open(path: string): Promise<LogWriter> {
    const file = await open(path, 'r+');
    try {
      const { size } = await file.stat();
      const writer = new LogWriter(path, file, size);
      const { buffer } = await file.read(Buffer.alloc(1), 0, 1, Math.max(0, size - 1));
      if (size === 0) writer.write(HEADER);
      else if (buffer[0] !== LINE_FEED) writer.write('\n');
      return writer;
    } catch (error) {
      await file.close();
      throw error;
    }
  }

  /**
   * Writes all of the text or none, and gives the new size. It is synchronous so that events keep
   * their order and survive the death of the process; an event is small, and goes to the page cache.
   */
  write(text: string): number {
    const bytes = Buffer.from(text);
    try {
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.file.fd, bytes, done, bytes.length - done, this.size + done);
      }
    } catch (error) {
      ftruncateSync(this.file.fd, this.size);
      throw aboutFile(error, this.path);
    }
    return (this.size += bytes.length);
  }

  /** Makes what was written survive a power cut. */
  async sync(): Promise<void> {
    await this.file.datasync().catch((error: unknown) => Promise.reject(aboutFile(error, this.path)));
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
