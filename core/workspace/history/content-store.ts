import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../../errors/user-error';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../files/private-modes';
import { MEGABYTE } from '../../files/text-file';
import { timeSlicer } from './list-tree';
import { hashOfBytes } from './version';

/** For one session. Past it the oldest contents go, and their changes can be seen but not undone. */
export const MAX_SESSION_BYTES = 512 * MEGABYTE;

/** The contents of the files that one session has changed, each under its hash, beside the log. */
export class ContentStore {
  private readonly folder: string;
  private readonly pauseIfDue = timeSlicer();
  private size: Promise<number> | undefined;

  constructor(
    sessionFolder: string,
    private readonly limit = MAX_SESSION_BYTES,
  ) {
    this.folder = join(sessionFolder, 'history');
  }

  /** The writes are synchronous, since a command can change tens of thousands of files. */
  async put(hash: string, bytes: Buffer): Promise<void> {
    const before = await (this.size ??= this.shed(this.limit));
    await this.pauseIfDue();

    // A content that a crash has cut short has another size, and is written again.
    const path = join(this.folder, hash);
    if (statSync(path, { throwIfNoEntry: false })?.size === bytes.length)
      return utimesSync(path, new Date(), new Date());
    writeFileSync(path, bytes, { mode: PRIVATE_FILE });

    const size = before + bytes.length;
    this.size = size > this.limit ? this.shed(this.limit * 0.8) : Promise.resolve(size);
    await this.size;
  }

  /** Gives nothing for a content that has gone or is damaged. */
  async get(hash: string): Promise<Buffer | undefined> {
    const bytes = await unlessMissing(readFile(join(this.folder, hash)));
    return bytes && hashOfBytes(bytes) === hash ? bytes : undefined;
  }

  async has(hash: string): Promise<boolean> {
    return (await this.sizeOf(hash)) !== undefined;
  }

  async sizeOf(hash: string): Promise<number | undefined> {
    return (await unlessMissing(stat(join(this.folder, hash))))?.size;
  }

  /** Keeps the newest that fit, and gives their size. */
  private async shed(room: number): Promise<number> {
    await mkdir(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
    const all = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
    let kept = 0;

    for (const { path, stats } of all.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      if (kept + stats.size <= room) kept += stats.size;
      else await rm(path, { force: true });
    }
    return kept;
  }
}
