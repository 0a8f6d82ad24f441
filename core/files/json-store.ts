import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { detailed, phrase, type Detail } from '../../resources/translations';
import { settingFault } from '../errors/input-faults';
import { errorText, UserError } from '../errors/user-error';
import { takeLock } from './file-lock';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './private-modes';
import { replaceFile } from './replace-file';
import { readText } from './text-file';

const VERSION = 1;
const MAX_MEGABYTES = 16;
const LOCK_PATIENCE_MS = 5000;

/** A small private JSON file that several Cairn processes may change. `{}` must satisfy the schema. */
export class JsonStore<T extends object> {
  constructor(
    private readonly path: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  async read(): Promise<T> {
    const { path } = this;
    const text = (await readText(path, MAX_MEGABYTES))?.trim() || '{}';

    let data: unknown;
    try {
      data = JSON.parse(text);
    } catch (error) {
      // The parser's own message quotes the file, which may hold keys.
      const position = /position (\d+)/.exec(errorText(error))?.[1];
      const line = text.slice(0, Number(position)).split('\n').length;
      throw this.damaged(position ? phrase('hint.nearLine', { line }) : phrase('syntax.marks'));
    }

    const version = z.object({ version: z.number() }).safeParse(data).data?.version ?? VERSION;
    if (version > VERSION) throw new UserError('error.storeNewer', { path }, 'settings');

    const parsed = this.schema.safeParse(data);
    if (parsed.success) return parsed.data;
    throw this.damaged(settingFault(parsed.error.issues[0]));
  }

  async update(change: (data: T) => unknown): Promise<void> {
    await withFileLock(this.path, async () => {
      const data = await this.read();
      await change(data);
      await this.write(data);
    });
  }

  /** Writes over whatever is there, even a damaged file. Use it only for data that can be fetched again. */
  replace(data: T): Promise<void> {
    return withFileLock(this.path, () => this.write(data));
  }

  private damaged(fault: Detail): UserError {
    const message = detailed('error.storeDamaged', [fault], { path: this.path });
    return UserError.of({ message, remedy: 'settings' });
  }

  private async write(data: T): Promise<void> {
    await replaceFile(this.path, `${JSON.stringify({ version: VERSION, ...data }, null, 2)}\n`, PRIVATE_FILE);
  }
}

/** Runs a read, change and write of one of our own files without losing another process's change. */
export async function withFileLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  const unlock = await takeLock(`${path}.lock`, LOCK_PATIENCE_MS);
  if (!unlock) throw new UserError('error.noAccess', { path, code: 'locked' });

  try {
    return await work();
  } finally {
    await unlock();
  }
}
