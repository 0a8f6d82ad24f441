import { createWriteStream, type WriteStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { errorText } from '../../errors/user-error';
import { PRIVATE_FILE } from '../../files/private-modes';
import { MEGABYTE } from '../../files/text-file';
import { BoundedText } from '../../workspace/bounded-text';

/** Room for any build log, while a command that prints for ever cannot fill the disk. */
const MAX_FILE_MEGABYTES = 64;

/** Keeps a command's whole output, but makes no file until there is too much for a result. */
export class OutputFile {
  private early = '';
  private readonly gauge: BoundedText;
  private stream: WriteStream | undefined;
  private room = MAX_FILE_MEGABYTES * MEGABYTE;
  private failure: string | undefined;

  /** The folder of `path` must exist. `limit` is what a result may hold, in bytes. */
  constructor(
    private readonly path: string,
    limit: number,
  ) {
    this.gauge = new BoundedText(limit);
  }

  /** Tells the model where the output is. */
  get note(): string {
    if (this.failure) return `[The whole output could not be saved: ${this.failure}]`;
    if (this.room < 0) return `[The first ${MAX_FILE_MEGABYTES} MB of the output are in ${this.path}]`;
    return `[The whole output is in ${this.path}]`;
  }

  /** Gives a promise when the disk is behind. Wait for it before adding more. */
  add(text: string): Promise<void> | undefined {
    if (this.stream) return this.write(this.stream, text);

    const all = this.early + text;
    this.gauge.add(text);
    this.early = this.gauge.isCut ? '' : all;
    if (!this.gauge.isCut) return undefined;

    this.stream = createWriteStream(this.path, { flags: 'wx', mode: PRIVATE_FILE });
    this.stream.on('error', (error) => (this.failure ??= errorText(error)));
    return this.write(this.stream, all);
  }

  async close(): Promise<void> {
    this.early = '';
    // A failure is reported by `note`.
    if (this.stream) await finished(this.stream.end()).catch(() => {});
  }

  private write(stream: WriteStream, text: string): Promise<void> | undefined {
    if (this.room < 0 || this.failure || text === '') return undefined;

    const bytes = Buffer.from(text);
    const kept = bytes.subarray(0, this.room);
    this.room -= bytes.length;

    const written = new Promise<void>((resolve) => stream.write(kept, () => resolve()));
    return stream.writableNeedDrain ? written : undefined;
  }
}
