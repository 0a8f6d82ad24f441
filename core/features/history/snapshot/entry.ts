import type { Stats } from 'node:fs';
import { fs } from '../../../files/plain-fs';
import { MEGABYTE } from '../../../files/text-file';
import type { Version } from '../../../session/file-change';
import type { Refusal } from '../store/content-writer';

const MAX_TEXT_BYTES = 16 * MEGABYTE;

/** A file, link or folder as a snapshot last saw it. When it changes, another entry takes its place. */
export interface Entry {
  kind: NonNullable<Version>['kind'];
  mode: number;
  size: number;
  modifiedAt: number;
  changedAt: number;
  /** With `bornAt`, this tells one file from another wherever it is moved. Inode numbers alone are reused. */
  inode: number;
  bornAt: number;
  links: number;
  /** Of its copy in the store. Empty while it has none. */
  hash: string;
  /** Why it has no copy. For a folder, why not all that is in it is known. */
  gap: Refusal | 'tooLarge' | 'badName' | undefined;
  /** Why a folder is not looked into. */
  leftOut: 'disposable' | 'git' | 'home' | undefined;
  /** It was read within a tick of the clock of its last change, so it could have changed again unseen. */
  isRacy: boolean;
  children: Map<string, Entry> | undefined;
}

/** By path, the first entry that was replaced there and the latest that took its place. */
export type Changes = Map<string, { before: Entry | undefined; after: Entry | undefined }>;

/** Gives nothing for a socket, pipe or device, which holds no data. */
export function entryOf(stats: Stats): Entry | undefined {
  const isLink = stats.isSymbolicLink();
  if (!isLink && !stats.isFile() && !stats.isDirectory()) return undefined;
  const plain = isLink ? 'link' : 'file';

  return {
    kind: stats.isDirectory() ? 'folder' : plain,
    mode: isLink ? 0 : stats.mode & 0o7777,
    size: stats.size,
    modifiedAt: stats.mtimeMs,
    changedAt: stats.ctimeMs,
    inode: stats.ino,
    bornAt: stats.birthtimeMs,
    links: stats.nlink,
    hash: '',
    gap: undefined,
    leftOut: undefined,
    isRacy: false,
    children: undefined,
  };
}

/** Gives nothing for a path that is not there or may not be looked at. */
export function statsAt(path: string): Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Gives nothing for what is not a small file that can be read. */
export function textOf(path: string): string {
  const stats = statsAt(path);
  try {
    return stats?.isFile() && stats.size < MAX_TEXT_BYTES ? fs.readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

export function entryAt(path: string): Entry | undefined {
  const stats = statsAt(path);
  return stats && entryOf(stats);
}

export function identityOf({ kind, inode, bornAt }: Entry): string {
  return `${kind} ${inode} ${bornAt}`;
}

export function isSameEntry(one: Entry, other: Entry): boolean {
  if (one.kind !== other.kind || one.inode !== other.inode || one.bornAt !== other.bornAt) return false;
  if (one.kind === 'folder') return one.mode === other.mode;
  return (
    one.changedAt === other.changedAt &&
    one.modifiedAt === other.modifiedAt &&
    one.size === other.size &&
    one.mode === other.mode
  );
}

export function versionOf(entry: Entry | undefined): Version {
  if (!entry) return null;

  const { kind, hash, mode, size, modifiedAt } = entry;
  return kind === 'folder' ? { kind, hash: '', mode } : { kind, hash, mode, size, time: modifiedAt };
}
