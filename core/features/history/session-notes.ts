import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../../files/json-store';

const notesSchema = z.object({
  /** The contents of the changes before this `seq` are no longer kept. */
  expiredBefore: z.int().default(0),
  /** By path, the identity of each working folder, by which it is known again under another name. */
  folders: z.record(z.string(), z.string()).default({}),
});

export const NOTES_FILE = 'history.json';

/** Beside the log and not in it, since a turn can expire while its session is in the trash or open elsewhere. */
export function notesOf(sessionFolder: string): JsonStore<z.infer<typeof notesSchema>> {
  return new JsonStore(join(sessionFolder, NOTES_FILE), notesSchema);
}
