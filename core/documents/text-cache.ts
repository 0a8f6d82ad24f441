import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync, type BigIntStats } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { version } from '../../resources/version';
import { unlessMissing } from '../errors/user-error';
import { PRIVATE_FOLDER } from '../files/private-modes';
import { readHead } from '../files/text-chunks';
import { MEGABYTE } from '../files/text-file';
import { DocumentError, faultOf } from './document-error';
import { documentFormatOf, MAX_DOCUMENT_MEGABYTES } from './formats';
import { runJob } from './run-job';
import type { TextGap } from './worker/text-files';

/** Of an entry's layout. Each release has entries of its own too, since its readers may find other text. */
const VERSION = 1;

const MAX_CACHE_MEGABYTES = 500;
const KEPT_DAYS = 30;

/** The coarsest clock of a file system. A file that is younger could change again and keep its times. */
const SETTLED_MS = 2000;

export type Gap = TextGap | 'late' | 'unreadable';

/** `entry` is the path of its files in the cache, without their endings. */
export type CachedText = { entry?: string; gap?: Gap } | 'notADocument';

export function textCacheOf(home: string): string {
  return join(home, 'document-text');
}

/** The text of documents, for one search. An entry is named by its file's path, and by all that a change of the file alters. */
export class TextCache {
  private readonly folder: string;
  private hasGrown = false;

  constructor(
    home: string,
    private readonly signal: AbortSignal,
  ) {
    this.folder = textCacheOf(home);
  }

  /** `mayParse` is asked only for a document that is not in the cache. */
  async textOf(file: string, mayParse: () => boolean): Promise<CachedText> {
    const info = statsOf(file);
    if (!info) return { gap: 'unreadable' };

    const isSettled = [info.mtimeMs, info.ctimeMs].every(
      (ms) => Math.abs(Date.now() - Number(ms)) > SETTLED_MS,
    );
    const stamp = isSettled ? [info.dev, info.ino, info.size, info.mtimeNs, info.ctimeNs] : [randomUUID()];
    const entry = join(this.folder, `${digest(file)}-${digest([VERSION, version, ...stamp].join(' '))}`);
    const known = entryAt(entry);
    if (known) return known;

    const head = await readHead(file).catch(() => undefined);
    if (!head) return { gap: 'unreadable' };
    const format = documentFormatOf(file, head);
    if (!format) return 'notADocument';
    if (info.size > MAX_DOCUMENT_MEGABYTES * MEGABYTE) return { gap: 'tooLarge' };
    if (!mayParse()) return { gap: 'late' };

    await mkdir(this.folder, { recursive: true, mode: PRIVATE_FOLDER });
    this.hasGrown = true;
    try {
      await runJob('textFiles', { format, file, entry }, this.signal);
    } catch (error) {
      if (!(error instanceof DocumentError)) throw error;
      return { gap: faultOf(error) === 'tooLarge' ? 'tooLarge' : 'unreadable' };
    }
    return entryAt(entry) ?? { gap: 'unreadable' };
  }

  /** Removes the text of each file's earlier versions, and the oldest entries beyond the limits. */
  async trim(): Promise<void> {
    if (!this.hasGrown) return;

    const entries = new Map<string, { names: string[]; size: number; time: number }>();
    for (const name of (await unlessMissing(readdir(this.folder))) ?? []) {
      const info = await unlessMissing(stat(join(this.folder, name)));
      const [key = ''] = name.split('.');
      const { names = [], size = 0, time = 0 } = entries.get(key) ?? {};
      if (info)
        entries.set(key, {
          names: [...names, name],
          size: size + info.size,
          time: Math.max(time, info.mtimeMs),
        });
    }

    const files = new Set<string>();
    let room = MAX_CACHE_MEGABYTES * MEGABYTE;
    for (const [key, { names, size, time }] of [...entries].sort(([, a], [, b]) => b.time - a.time)) {
      const [file = ''] = key.split('-');
      const age = Date.now() - time;
      // Another search may still be using what was written a moment ago.
      const isReplaced = files.has(file) && age > SETTLED_MS;
      files.add(file);

      if (!isReplaced && size <= room && age < KEPT_DAYS * 86_400_000) room -= size;
      else for (const name of names.sort().reverse()) await rm(join(this.folder, name), { force: true });
    }
  }
}

/** A search looks up hundreds of entries, which is many times quicker without a thread's hand-over for each. */
function entryAt(entry: string): CachedText | undefined {
  if (!existsSync(`${entry}.text`) || !existsSync(`${entry}.places`)) return undefined;
  return {
    entry,
    gap: existsSync(`${entry}.gap`) ? (readFileSync(`${entry}.gap`, 'utf8') as Gap) : undefined,
  };
}

function statsOf(file: string): BigIntStats | undefined {
  try {
    return statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}
