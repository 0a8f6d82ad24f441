import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { z } from 'zod';

/** What is at a path. A link's content is where it points, and a folder has none. `null` is nothing. */
export const versionSchema = z
  .object({
    kind: z.enum(['file', 'link', 'folder']),
    hash: z.string().regex(/^([\da-f]{64})?$/),
    mode: z.int(),
  })
  .nullable();
export type Version = z.infer<typeof versionSchema>;

export const fileChangeSchema = z.object({
  /** A real path, but for its last part. */
  path: z.string(),
  before: versionSchema,
  after: versionSchema,
  /** It changed while a command ran, and somebody else may have done it. Or it was moved in, and is the only copy. */
  isUncertain: z.boolean().optional(),
  /** It has become a hard link to another file. */
  isNewLink: z.boolean().optional(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

export function isSameVersion(one: Version, other: Version): boolean {
  return one?.kind === other?.kind && one?.hash === other?.hash && one?.mode === other?.mode;
}

export function hashOfBytes(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** The version that these stats describe, with its content. The caller has checked its size. */
export function readVersion(path: string, stats: Stats): { version: NonNullable<Version>; bytes: Buffer } {
  const mode = stats.mode & 0o7777;
  if (stats.isDirectory()) return { version: { kind: 'folder', hash: '', mode }, bytes: Buffer.alloc(0) };

  const bytes = stats.isSymbolicLink() ? readlinkSync(path, 'buffer') : readFileSync(path);
  const kind = stats.isSymbolicLink() ? 'link' : 'file';
  return { version: { kind, hash: hashOfBytes(bytes), mode: kind === 'link' ? 0 : mode }, bytes };
}

/** Keeps a line of the log small enough to parse at once. */
const CHANGES_PER_EVENT = 500;

export function inBatches(changes: FileChange[]): FileChange[][] {
  const count = Math.ceil(changes.length / CHANGES_PER_EVENT);
  return Array.from({ length: count }, (_, index) =>
    changes.slice(index * CHANGES_PER_EVENT, (index + 1) * CHANGES_PER_EVENT),
  );
}
