import { z } from 'zod';

/** What the log says about files. These are stored, so add optional fields, and never change them. */

const kindSchema = z.enum(['file', 'link', 'folder']);

/** What is at a path. `null` is nothing. */
const versionSchema = z
  .object({
    kind: kindSchema,
    /** The SHA-256 of a file's bytes or of a link's target. Empty for a folder, and where no copy was kept. */
    hash: z.string().regex(/^([\da-f]{64})?$/),
    mode: z.int(),
    size: z.number().optional(),
    /** When it was last modified, in milliseconds. */
    time: z.number().optional(),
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
  /** A program ran that did not name it. It is probably that program's doing, so a rewind undoes it but keeps a copy. */
  isUnnamed: z.boolean().optional(),
  /** It has become a hard link to another file. */
  isNewLink: z.boolean().optional(),
});
export type FileChange = z.infer<typeof fileChangeSchema>;

/** A folder moves with all that is in it. Nothing was at `to` before. */
export const moveSchema = z.object({
  from: z.string(),
  to: z.string(),
  kind: kindSchema,
  /** A rewind has put it in Cairn's trash, since no copy of it could be kept. */
  isToTrash: z.boolean().optional(),
});
export type Move = z.infer<typeof moveSchema>;

/** The call that changed files, and the subagent's own if it was one's. */
export const authorSchema = z.object({
  turn: z.int(),
  step: z.int(),
  call: z.string(),
  agent: z.object({ session: z.string(), step: z.int(), call: z.string() }).optional(),
});
export type Author = z.infer<typeof authorSchema>;

/** Where either has no copy, size and date stand in for the content. */
export function isSameVersion(one: Version, other: Version): boolean {
  if (!one || !other) return one === other;
  if (one.kind !== other.kind || one.mode !== other.mode) return false;
  if (one.kind === 'folder' || (one.hash && other.hash)) return one.hash === other.hash;
  return one.size === other.size && one.time === other.time;
}
