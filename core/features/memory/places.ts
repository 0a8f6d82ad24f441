import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { z } from 'zod';
import { slugOf } from './memory-file';

/** A place is a folder of memories. Every session reads this one. */
export const USER_PLACE = 'user';

/** Only sessions with no folder read this one. */
const NO_FOLDER_PLACE = 'no-folder';

/** A place becomes a folder's name, so nothing else may pass for one. */
export const placeSchema = z.string().regex(/^[\p{L}\p{M}\p{N}-]{1,80}$/u);

/** The place that only the sessions of this folder read. */
export function placeOf(folder: string | null): string {
  if (folder === null) return NO_FOLDER_PLACE;
  return `${slugOf(basename(folder))}-${createHash('sha256').update(folder).digest('hex').slice(0, 10)}`;
}

export function readersOf(place: string): 'all' | 'noFolder' | 'folder' {
  if (place === USER_PLACE) return 'all';
  return place === NO_FOLDER_PLACE ? 'noFolder' : 'folder';
}
