import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { z } from 'zod';
import { describeIssues, errorText, UserError } from '../errors/user-error';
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
      const position = /position \d+/.exec(errorText(error))?.[0] ?? 'syntax';
      throw new UserError('error.storeDamaged', { path, detail: `JSON ${position}` }, 'settings');
    }

    const version = z.object({ version: z.number() }).safeParse(data).data?.version ?? VERSION;
    if (version > VERSION) throw new UserError('error.storeNewer', { path }, 'settings');

    const parsed = this.schema.safeParse(data);
    if (parsed.success) return parsed.data;
    throw new UserError(
      'error.storeDamaged',
      { path, detail: describeIssues(parsed.error.issues) },
      'settings',
    );
  }

  async update(change: (data: T) => unknown): Promise<void> {
    await withFileLock(this.path, async () => {
      const data = await this.read();
      await change(data);
      await replaceFile(
        this.path,
        `${JSON.stringify({ version: VERSION, ...data }, null, 2)}\n`,
        PRIVATE_FILE,
      );
    });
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
