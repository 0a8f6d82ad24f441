import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { unlessMissing, UserError } from '../../../errors/user-error';
import { PRIVATE_FILE } from '../../../files/private-modes';
import { replaceFile } from '../../../files/replace-file';
import { eventSchema } from '../../../session/events';
import { authorSchema, fileChangeSchema, moveSchema } from '../../../session/file-change';
import { relocated, type ChangeRecord } from '../change-record';
import { isMove } from '../log-changes';

const planSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  /** The session's log had got this far. */
  seq: z.int(),
  /** These must be there for it to go on. */
  folders: z.array(z.string()),
  /** Logged before any file is touched. */
  opening: eventSchema.optional(),
  /** The `seq` of the rewind that it takes back. That is logged last, and not if a change has failed. */
  undoes: z.int().optional(),
  isNews: z.boolean(),
  /** Set for changes that are logged as a turn's own. Such a plan is void until the log has settled `beginningOf` it. */
  by: authorSchema.optional(),
  /** Each is logged as it stands once it is done. */
  operations: z.array(z.union([fileChangeSchema, moveSchema])),
});

export type JournalPlan = z.infer<typeof planSchema>;
export type Operation = JournalPlan['operations'][number];

/** One character for each operation. They are overwritten in place, which takes no room on a full disk. */
export const MARKS = { waiting: '.', begun: '~', done: '+', skipped: '-', failed: '!' } as const;

/** A restore that has begun: a line with its plan, and a line with how far it has got. */
export interface Journal {
  path: string;
  plan: JournalPlan;
  marks: string[];
  /** Where in the file the marks start. */
  offset: number;
}

export function beginningOf({ id }: JournalPlan): string {
  return `${id}/begun`;
}

export function journalPath(sessionFolder: string): string {
  return join(sessionFolder, 'restore.journal');
}

export async function writeJournal(sessionFolder: string, plan: JournalPlan): Promise<Journal> {
  const path = journalPath(sessionFolder);
  const line = `${JSON.stringify(plan)}\n`;
  const marks = plan.operations.map(() => MARKS.waiting);

  await replaceFile(path, `${line}${marks.join('')}\n`, PRIVATE_FILE);
  return { path, plan, marks, offset: Buffer.byteLength(line) };
}

/** Its paths follow the folders that have been renamed since it was written. */
export async function readJournal(
  sessionFolder: string,
  relocations: ChangeRecord['relocations'] = [],
): Promise<Journal | undefined> {
  const path = journalPath(sessionFolder);
  const text = await unlessMissing(readFile(path, 'utf8'));
  if (text === undefined) return undefined;

  const [line = '', marks = ''] = text.split('\n');
  try {
    return {
      path,
      plan: followed(planSchema.parse(JSON.parse(line)), relocations),
      marks: marks.split(''),
      offset: Buffer.byteLength(line) + 1,
    };
  } catch {
    throw new UserError('error.storeDamaged', { path, detail: 'JSON' }, 'settings');
  }
}

function followed(plan: JournalPlan, relocations: ChangeRecord['relocations']): JournalPlan {
  const since = relocations.filter(({ from }) => !existsSync(from));
  const moved = (path: string): string => since.reduce(relocated, path);

  const operations = plan.operations.map((each) =>
    isMove(each)
      ? { ...each, from: moved(each.from), to: moved(each.to) }
      : { ...each, path: moved(each.path) },
  );
  return { ...plan, folders: plan.folders.map(moved), operations };
}
