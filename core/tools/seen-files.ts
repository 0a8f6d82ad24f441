import { createHash } from 'node:crypto';
import { formatByName, MAX_DOCUMENT_MEGABYTES } from '../documents/formats';
import type { Encoding } from '../files/encoding';
import { fileDigest } from '../files/digest';
import { MEGABYTE } from '../files/text-file';
import { ToolError } from './tool';

/** A file is changed in memory, on the process that also serves the UI. */
export const MAX_CHANGE_MEGABYTES = 16;

export function changeLimitOf(path: string): number {
  return formatByName(path) ? MAX_DOCUMENT_MEGABYTES : MAX_CHANGE_MEGABYTES;
}

/** Marks a file that the model has edited but never read, and so must still not replace. */
const UNREAD = 'unread:';

/** An entry may end in this and the encoding that the model read the file in, which its edits must then use. */
const READ_AS = '@';

export function seenAs(hash: string, encoding: string | undefined): string {
  return encoding ? hash + READ_AS + encoding : hash;
}

/** The encoding that an entry names. Given a hash, it counts only if the file is still the one that was seen. */
export function encodingSeen(seen: string | undefined, hash?: string): string | undefined {
  const [known, encoding] = seen?.replace(UNREAD, '').split(READ_AS) ?? [];
  return hash === undefined || hash === known ? encoding : undefined;
}

export function hashOf(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** A file too large to change is not hashed, or each page of a huge log would cost a read of all of it. */
export async function hashFile(path: string, size: number, signal: AbortSignal): Promise<string> {
  return size > changeLimitOf(path) * MEGABYTE ? `size:${size}` : fileDigest(path, signal);
}

/** One file, and its entry in the session's `seenFiles`. */
export interface Sighting {
  path: string;
  bytes: Buffer | undefined;
  seen: string | undefined;
  encoding?: Encoding;
}

/** Whether the file holds something that the model has never been shown. */
export function isUnread({ bytes, seen }: Sighting): boolean {
  return Boolean(bytes?.length) && (seen === undefined || seen.startsWith(UNREAD));
}

/** A file that has been deleted since is not stale: writing it again loses nothing. */
export function refuseStale({ path, bytes, seen }: Sighting): void {
  if (!bytes || seen === undefined || seen.replace(UNREAD, '').split(READ_AS)[0] === hashOf(bytes)) return;
  throw new ToolError(`${path} has changed since you last saw it, so nothing was done. Read it again.`);
}

export function seenAfterChange(before: Sighting, after: Buffer): string {
  const encoding = before.encoding?.isGuess
    ? before.encoding.name
    : before.bytes && encodingSeen(before.seen);
  return (isUnread(before) ? UNREAD : '') + seenAs(hashOf(after), encoding);
}
