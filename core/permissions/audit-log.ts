import { appendFileSync, statSync } from 'node:fs';
import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { modeSchema } from '../config/schema';
import { unlessMissing } from '../errors/user-error';
import { PRIVATE_FILE } from '../files/private-modes';
import { MEGABYTE } from '../files/text-file';
import { parseJson } from '../model/json';
import { clip } from '../workspace/bounded-text';
import { maskSecrets } from './mask-secrets';

const VERSION = 1;

/** Then the file is set aside under a name with the date, and a new one begins. Nothing is deleted. */
const MAX_BYTES = 10 * MEGABYTE;

/** The session's log has the whole of a longer text. */
const MAX_TEXT = 4000;

const paths = z.array(z.string()).optional();

const entrySchema = z.object({
  version: z.literal(VERSION),
  time: z.iso.datetime(),
  session: z.string(),
  call: z.string(),
  folder: z.string(),
  mode: modeSchema,
  tool: z.string(),
  /** Missing for a tool that declares none. */
  effects: z
    .object({
      reads: paths,
      writes: paths,
      removes: paths,
      command: z
        .object({
          line: z.string(),
          cwd: z.string(),
          dialect: z.enum(['bash', 'other']),
          leavesSandbox: z.boolean().optional(),
        })
        .optional(),
      host: z.string().optional(),
      plan: z.string().optional(),
    })
    .optional(),
  decision: z.enum(['allow', 'deny']),
  by: z.enum(['policy', 'hook', 'user', 'timeout', 'nobody', 'stop']),
  /** Why the policy allowed, denied or asked, in English. */
  reason: z.string(),
  isSandboxed: z.boolean().optional(),
  granted: z.object({ scope: z.enum(['session', 'project']), rules: z.array(z.string()) }).optional(),
});
export type AuditEntry = z.infer<typeof entrySchema>;

export function auditPath(home: string): string {
  return join(home, 'audit.jsonl');
}

/** One write a line, so that several processes can share the file. */
export async function audit(
  home: string,
  entry: Omit<AuditEntry, 'version' | 'time'>,
  keys: string[],
): Promise<void> {
  const time = new Date().toISOString();
  const line = JSON.stringify({ version: VERSION, time, ...entry }, (_, value: unknown) =>
    typeof value === 'string' ? clip(maskSecrets(value, keys), MAX_TEXT) : value,
  );

  // As with a session's log: the line is small, and goes to the page cache sooner than to another thread.
  appendFileSync(auditPath(home), `${line}\n`, { mode: PRIVATE_FILE });
  if ((statSync(auditPath(home), { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES)
    await unlessMissing(rename(auditPath(home), join(home, `audit-${time.replaceAll(':', '')}.jsonl`)));
}

/** A folder's entries in the current file, newest first. A damaged line is passed over. */
export async function* auditedIn(home: string, folder: string): AsyncGenerator<AuditEntry> {
  const text = (await unlessMissing(readFile(auditPath(home), 'utf8'))) ?? '';
  const mark = `"folder":${JSON.stringify(folder)}`;

  for (const line of text.split('\n').reverse()) {
    const entry = line.includes(mark) ? entrySchema.safeParse(parseJson(line)).data : undefined;
    if (entry) yield entry;
  }
}
