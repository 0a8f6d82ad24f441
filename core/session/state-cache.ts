import { createHash, randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { PRIVATE_FILE } from '../files/private-modes';
import type { SessionState } from './session-state';

/** Raise this whenever `Progress` or the fold behind it changes: older caches are then rebuilt. */
const VERSION = 16;

/** How far a log has been read, and what it said up to there. */
export interface Progress {
  offset: number;
  seq: number;
  damagedLines: number;
  /** A newer Cairn wrote something that we would misread. */
  isReadOnly: boolean;
  state: SessionState;
}

interface Cache {
  seal: string;
  progress: Progress;
}

/** A cache counts only as it was written, and for the very log that it was made from. Any fault just costs a reread. */
export async function readCache(path: string, logPath: string): Promise<Progress | undefined> {
  try {
    const { seal, progress } = JSON.parse(await readFile(path, 'utf8')) as Cache;
    const log = await stat(logPath);
    const isCurrent = seal === sealOf(progress, log) && progress.offset === log.size;

    // After an update, this Cairn may be the newer one that a read-only log was waiting for.
    return isCurrent && !progress.isReadOnly ? progress : undefined;
  } catch {
    return undefined;
  }
}

/** Never fails, since nothing depends on a cache. */
export async function writeCache(path: string, logPath: string, progress: Progress): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    const log = await stat(logPath);
    const cache: Cache = { seal: sealOf(progress, log), progress };
    await writeFile(draft, JSON.stringify(cache), { mode: PRIVATE_FILE });
    await rename(draft, path);
  } catch {
    await rm(draft, { force: true }).catch(() => {});
  }
}

function sealOf(progress: Progress, log: Stats): string {
  return createHash('sha256')
    .update(JSON.stringify([VERSION, log.mtimeMs, progress]))
    .digest('hex');
}
