import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { PRIVATE_FILE } from '../files/replace-file';
import type { SessionState } from './session-state';

/** Raise this whenever `Progress` or the fold behind it changes: older caches are then rebuilt. */
const VERSION = 1;

/** How far a log has been read, and what it said up to there. */
export interface Progress {
  offset: number;
  seq: number;
  damagedLines: number;
  /** A newer Cairn wrote something that we would misread. */
  isReadOnly: boolean;
  state: SessionState;
}

interface Cache extends Progress {
  version: number;
  modified: number;
}

/** A cache counts only for the very log that it was made from. Any fault just costs a reread. */
export async function readCache(path: string, log: Stats): Promise<Progress | undefined> {
  try {
    const { version, modified, ...progress } = JSON.parse(await readFile(path, 'utf8')) as Cache;
    const isCurrent = version === VERSION && modified === log.mtimeMs && progress.offset === log.size;
    return isCurrent && !progress.isReadOnly && progress.state ? progress : undefined;
  } catch {
    return undefined;
  }
}

export async function writeCache(path: string, log: Stats, progress: Progress): Promise<void> {
  const cache: Cache = { version: VERSION, modified: log.mtimeMs, ...progress };
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, JSON.stringify(cache), { mode: PRIVATE_FILE });
    await rename(draft, path);
  } catch {
    await rm(draft, { force: true });
  }
}
