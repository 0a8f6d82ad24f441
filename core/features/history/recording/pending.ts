import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { unlessMissing } from '../../../errors/user-error';
import { JsonStore } from '../../../files/json-store';
import { authorSchema } from '../../../session/file-change';

/** The owner of a record renews its date this often. */
export const HEARTBEAT_MS = 2000;

const rootSchema = z.object({
  path: z.string(),
  workingFolder: z.string(),
  /** The id of its saved snapshot. */
  snapshot: z.string(),
  /** A whole working folder or `.git`, and not a path that the call names. */
  isFolder: z.boolean().optional(),
  isRepository: z.boolean().optional(),
});

const pendingSchema = z.object({
  /** The session's log had got this far when the snapshots were taken. */
  seq: z.int(),
  by: authorSchema,
  workspace: z.string(),
  startedAt: z.number(),
  /** When the snapshots were taken. For a task that is later than its start. */
  since: z.number(),
  /** The paths that it says it writes. */
  named: z.array(z.string()),
  roots: z.array(rootSchema),
  /** Set for a call that only moves. It has no roots, and may make `newFolders`. */
  moves: z.array(z.object({ from: z.string(), to: z.array(z.string()), identity: z.string() })).optional(),
  newFolders: z.array(z.string()).optional(),
  isOpenEnded: z.boolean(),
  isTask: z.boolean().optional(),
  runsOtherPrograms: z.boolean().optional(),
  reachesOutside: z.boolean().optional(),
  /** These two go to the log with its first changes. */
  beyond: z.string().optional(),
  leftOut: z.array(z.string()).optional(),
});

/** How things stood before a call or task that has not been logged yet. It is on disk before the call runs. */
export type Pending = z.infer<typeof pendingSchema>;

export interface PendingFile {
  path: string;
  pending: Pending;
  /** Its call had ended by then, if it has ended. */
  aliveUntil: number;
}

export function pendingFolder(sessionFolder: string): string {
  return join(sessionFolder, 'pending');
}

/** The oldest comes first. */
export async function readPending(sessionFolder: string): Promise<PendingFile[]> {
  const folder = pendingFolder(sessionFolder);
  const found: PendingFile[] = [];

  for (const name of (await unlessMissing(readdir(folder))) ?? []) {
    const path = join(folder, name);
    const stats = name.endsWith('.json') ? await unlessMissing(stat(path)) : undefined;
    const { pending } = stats
      ? await new JsonStore(path, z.object({ pending: pendingSchema.optional() })).read()
      : {};
    if (stats && pending) found.push({ path, pending, aliveUntil: stats.mtimeMs + 1.5 * HEARTBEAT_MS });
  }
  return found.sort((a, b) => a.pending.since - b.pending.since);
}
