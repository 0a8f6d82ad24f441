import { appendFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { unlessMissing, UserError } from '../../errors/user-error';
import { PRIVATE_FILE } from '../../files/private-modes';
import { recordsOf } from './json-lines';

const VERSION = 1;

/** `session` is missing for a provider, and for a file that had nothing to import. */
const entrySchema = z.object({ key: z.string(), stamp: z.string(), session: z.string().optional() });
type LedgerEntry = z.infer<typeof entrySchema>;

/** What has been imported. It outlasts the sessions, so that one which the user deleted does not come back. */
export class Ledger {
  private constructor(
    private readonly path: string,
    private readonly entries: Map<string, LedgerEntry>,
  ) {}

  static async read(home: string): Promise<Ledger> {
    const path = join(home, 'import', 'ledger.jsonl');
    const entries = new Map<string, LedgerEntry>();

    for await (const record of (await unlessMissing(stat(path))) ? recordsOf(path) : []) {
      if (Number(record?.version) > VERSION) throw new UserError('error.storeNewer', { path }, 'settings');
      const entry = entrySchema.safeParse(record).data;
      if (entry) entries.set(entry.key, entry);
    }
    return new Ledger(path, entries);
  }

  get(key: string): LedgerEntry | undefined {
    return this.entries.get(key);
  }

  /** The caller must hold the import's lock. An entry starts its own line, in case a crash cut the last one short. */
  async put(entry: LedgerEntry): Promise<void> {
    await appendFile(this.path, `\n${JSON.stringify({ version: VERSION, ...entry })}`, {
      mode: PRIVATE_FILE,
    });
    this.entries.set(entry.key, entry);
  }
}
