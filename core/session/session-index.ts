import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ModelChoice } from '../config/schema';
import { unlessMissing } from '../errors/user-error';
import { PRIVATE_FILE } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import type { TurnEnd } from './events';
import type { Session } from './session';
import { hasOpenTurn } from './session-state';

/** Raise this whenever `SessionSummary` or the fold behind it changes: the index is then rebuilt. */
const VERSION = 4;

/** Few enough that a batch neither holds up the process nor uses up its file handles. */
const BATCH = 16;

/** What a list shows of a session. */
export interface SessionSummary {
  id: string;
  title: string;
  workspace: string | null;
  updatedAt: number;
  outcome: TurnEnd['outcome'] | null;
  /** The name of the workflow that it runs, if it runs one. */
  workflow?: string;
  /** The model that was chosen for it, if one was. */
  model?: ModelChoice;
  /** Whether its latest turn was imported, and so is no news to the user. */
  endsImported?: boolean;
}

/** `stamp` is the size and time of the log that the summary was made from. */
type Entry = SessionSummary & { stamp: string };

export function summaryOf({ id, state, lastEnd }: Session): SessionSummary {
  const { title, workspace, updatedAt } = state;
  return {
    id,
    title,
    workspace,
    updatedAt,
    outcome: lastEnd?.outcome ?? null,
    workflow: state.workflow?.name,
    model: state.model ?? undefined,
    endsImported: state.imported?.isLatest,
  };
}

/** Lists sessions without opening them. It is a cache: the folders say which there are, and the logs what they hold. */
export class SessionIndex {
  private entries: Promise<Map<string, Entry>> | undefined;

  constructor(
    private readonly home: string,
    private readonly open: (id: string) => Promise<Session>,
  ) {}

  /**
   * Gives the list as it is known, by id, after each batch of logs has been checked against it. The
   * first comes at once, with the likeliest changes checked, and the last is exact.
   */
  async *scan(): AsyncGenerator<{ found: SessionSummary[]; gone: string[]; isDone: boolean }> {
    const entries = await (this.entries ??= this.read());
    const names = new Set((await unlessMissing(readdir(join(this.home, 'sessions')))) ?? []);

    let isChanged = false;
    for (const id of entries.keys()) if (!names.has(id)) isChanged = entries.delete(id);

    const recency = (id: string): number => entries.get(id)?.updatedAt ?? Number.MAX_SAFE_INTEGER;
    const ids = [...names].reverse().sort((a, b) => recency(b) - recency(a));

    for (let start = 0; start === 0 || start < ids.length; start += BATCH) {
      const batch = ids.slice(start, start + BATCH);
      const checked = await Promise.all(batch.map((id) => this.check(id, entries.get(id))));
      const changed = batch.filter((id, position) => checked[position] !== entries.get(id));

      for (const [position, id] of batch.entries()) {
        const entry = checked[position];
        if (entry) entries.set(id, entry);
        else entries.delete(id);
      }

      const isDone = start + BATCH >= ids.length;
      isChanged ||= changed.length > 0;
      if (isDone && isChanged) await this.write(entries);

      const found = start === 0 ? [...entries.values()] : changed.flatMap((id) => entries.get(id) ?? []);
      yield { found, gone: changed.filter((id) => !entries.has(id)), isDone };
    }
  }

  /** The exact list, newest first. */
  async all(signal?: AbortSignal): Promise<SessionSummary[]> {
    for await (const _ of this.scan()) signal?.throwIfAborted();
    return [...((await this.entries)?.values() ?? [])].sort((a, b) => b.updatedAt - a.updatedAt);
  }

  /** A log that cannot be read must not hide the others. Opening it says what is wrong. */
  private async check(id: string, known: Entry | undefined): Promise<Entry | undefined> {
    try {
      const { size, mtimeMs } = await stat(join(this.home, 'sessions', id, 'log.jsonl'));
      const stamp = `${size}:${mtimeMs}`;
      if (known?.stamp === stamp) return known;

      const session = await this.open(id);
      await session.log.catchUp();

      // The process that runs an open turn can die without touching the log, so that is looked at every time.
      return { ...summaryOf(session), stamp: hasOpenTurn(session.state) ? '' : stamp };
    } catch {
      return undefined;
    }
  }

  private async read(): Promise<Map<string, Entry>> {
    try {
      const stored = JSON.parse(await readFile(this.path, 'utf8')) as { version: number; entries: Entry[] };
      const isSound = ({ title, workspace, updatedAt }: Entry): boolean =>
        typeof title === 'string' &&
        typeof updatedAt === 'number' &&
        (workspace === null || typeof workspace === 'string');

      const entries = stored.version === VERSION ? stored.entries.filter(isSound) : [];
      return new Map(entries.map((entry) => [entry.id, entry]));
    } catch {
      return new Map();
    }
  }

  /** Never fails, since nothing depends on a cache. */
  private async write(entries: Map<string, Entry>): Promise<void> {
    const text = JSON.stringify({ version: VERSION, entries: [...entries.values()] });
    await replaceFile(this.path, text, PRIVATE_FILE).catch(() => {});
  }

  /** No session can have this name. */
  private get path(): string {
    return join(this.home, 'index', 'all.sessions.json');
  }
}
