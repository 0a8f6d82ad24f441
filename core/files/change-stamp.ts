import { lstatSync } from 'node:fs';

/** A disk may record a change made this soon after the last one under the same time. */
const SETTLED_MS = 2000;

/** Stays the same while a file, or a folder's list of entries, does. Empty if that cannot be told yet. */
export function changeStamp(path: string): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return 'missing';
    return Date.now() - stats.ctimeMs > SETTLED_MS ? `${stats.ino} ${stats.ctimeMs} ${stats.mtimeMs}` : '';
  } catch {
    return '';
  }
}
