import { existsSync } from 'node:fs';
import { realLocation } from '../../files/real-path';
import { MEGABYTE } from '../../files/text-file';
import { knownKeys } from '../../model/providers';
import type { NewEvent } from '../../session/events';
import type { Author } from '../../session/file-change';
import type { Session } from '../../session/session';
import { readChangeRecord, type ChangeRecord } from './change-record';
import type { HistoryServices } from './file-history';
import type { Trashed } from './restore/trash';
import type { Stage } from './net-changes';
import { CallRecorder } from './recording/call-recorder';
import { readPending, type PendingFile } from './recording/pending';
import { Recorder } from './recording/recorder';
import { planIncoming, type Incoming } from './restore/apply';
import { beginningOf, journalPath, readJournal, type JournalPlan } from './restore/journal';
import { planRestorations, type Planning, type Restoration } from './restore/plan';
import { beginRestore, finishRestore, type RestoreOutcome } from './restore/restore';
import { findRelocations, noteFolders, reconcile } from './settle';
import { ContentStore } from './store/content-store';
import { makeRoom, removeUnused } from './store/retention';
import { upgradeHome, upgradeSession } from './store/upgrade';
import { sessionFolders } from './store/uses';

export type RestoreRequest = Pick<Planning, 'chooses'> & Pick<JournalPlan, 'opening' | 'undoes' | 'isNews'>;

/** File history's working parts, which load on first use: the store, the recorder, and restoring. */
export class Keeper {
  readonly store: ContentStore;
  readonly calls: CallRecorder;
  private readonly recorder: Recorder;
  private readonly settling = new Map<Session, Promise<unknown>>();
  /** By session, its working folders when it was last looked for a folder that has moved. */
  private readonly checked = new WeakMap<Session, string>();

  constructor(private readonly services: HistoryServices) {
    this.store = new ContentStore(services.home);
    this.recorder = new Recorder(services.home, this.store);
    this.calls = new CallRecorder(this.recorder, services.shells);
  }

  upgrade(): Promise<void> {
    return upgradeHome(this.services.home, this.store);
  }

  /**
   * Brings a session's log up to date with the disk, between turns. If that finishes a restore which a crash had
   * cut short, it gives the outcome.
   */
  settle(
    session: Session,
    before: 'restore' | 'turn' | 'view' = 'restore',
  ): Promise<RestoreOutcome | undefined> {
    return this.inTurn(session, async () => {
      await upgradeSession(session.folder, this.store);
      if (before !== 'turn') await this.store.index.refresh();
      // A view leaves running tasks alone, or it would be read again for each change that this logs, without end.
      if (before !== 'view') await this.calls.catchUp(session, before === 'restore');

      const folders = JSON.stringify([session.state.workspace, session.state.folders]);
      const isLiveTask = ({ pending, aliveUntil }: PendingFile): boolean =>
        Boolean(pending.isTask) && aliveUntil > Date.now();
      const waiting = (await this.abandoned(session)).filter(
        (file) => before !== 'view' || !isLiveTask(file),
      );
      const isBehind = existsSync(journalPath(session.folder)) || waiting.length > 0;
      if (!isBehind && this.checked.get(session) === folders) return undefined;

      const relocations = await findRelocations(this.services.home, session);
      const outcome =
        isBehind || relocations.length > 0
          ? await session.withLock(() => this.recover(session, relocations))
          : undefined;
      this.checked.set(session, folders);
      return outcome;
    });
  }

  noteUser(folder: string, since: number): void {
    this.recorder.noteUser(folder, since);
  }

  async hasPending(session: Session): Promise<boolean> {
    return (await this.abandoned(session)).length > 0;
  }

  async preview(session: Session, record: ChangeRecord, stages: Stage[]): Promise<Restoration[]> {
    const planning = { store: this.store, folders: await foldersOf(session, record), chooses: () => true };
    const groups = stages.length > 0 ? await this.store.write(() => planRestorations(stages, planning)) : [];
    return groups
      .flat()
      .map(
        ({ isChosen: _isChosen, source: _source, mayBeUsers: _mayBeUsers, ...restoration }) => restoration,
      );
  }

  /** Undoes stages, and logs that as changes which can be undone in turn. The caller holds the session's lock. */
  restore(
    session: Session,
    record: ChangeRecord,
    stages: Stage[],
    { chooses, ...how }: RestoreRequest,
  ): Promise<RestoreOutcome & { kept: Restoration[]; trashed?: Trashed }> {
    const { store } = this;
    const restoring = { home: this.services.home, store, session };

    return this.inTurn(session, async () => {
      const [folders, { keys, budget }] = await Promise.all([foldersOf(session, record), this.settings()]);

      return this.recorder.restore(session, folders, async () => {
        const { journal, groups, trashed } = await store.write(async (writer) => {
          const planned = await planRestorations(stages, { store, folders, chooses });
          const options = {
            ...how,
            keys,
            limit: await store.limit(budget),
            folders: folders.filter((each) => existsSync(each)),
          };
          return { groups: planned, ...(await beginRestore(restoring, writer, planned, options)) };
        });
        const outcome = await store.write(() => finishRestore(restoring, journal));
        return { ...outcome, trashed, kept: groups.flat().filter(({ isChosen }) => !isChosen) };
      });
    });
  }

  /**
   * Makes changes in a folder as the work of one call. `begin` must log its `marker` before any file is touched. A
   * crash before that changes nothing, and after it the next process finishes. The caller holds the session's lock.
   */
  apply(
    session: Session,
    folder: string,
    changes: Incoming[],
    by: Author,
    begin: (marker: NewEvent, operations: JournalPlan['operations'], refused: string[]) => Promise<void>,
  ): Promise<RestoreOutcome> {
    const { store } = this;
    const restoring = { home: this.services.home, store, session };

    return this.inTurn(session, async () => {
      const { keys, budget } = await this.settings();
      await noteFolders(session, [folder]);

      return this.recorder.restore(session, [folder], () =>
        store.write(async (writer) => {
          const { planned, refused } = await planIncoming(writer, changes, keys);
          const options = { keys, limit: await store.limit(budget), folders: [folder], isNews: false, by };
          const { journal } = await beginRestore(restoring, writer, [planned], options);

          await begin(
            { type: 'files.changed', changes: [], settles: beginningOf(journal.plan) },
            journal.plan.operations,
            refused,
          );
          await session.log.sync();
          return finishRestore(restoring, journal);
        }),
      );
    });
  }

  /** Runs a write of the user's own to one file, so that no call that runs meanwhile takes it for its doing. */
  asUser<T>(path: string, write: () => Promise<T>): Promise<T> {
    return this.recorder.asUser(path, write);
  }

  /** Expires the oldest turns until the store is within its budget. */
  async trim(): Promise<void> {
    const { budget } = await this.settings();
    for (const folder of new Set((await sessionFolders(this.services.home)).flat()))
      await upgradeSession(folder, this.store);
    await this.store.index.refresh();
    if (this.store.index.bytes > budget)
      await makeRoom(this.services.home, this.store, { budget, sizes: [], keep: [] });
  }

  /** Frees the contents of sessions that have been deleted for good. */
  removeUnused(): Promise<void> {
    return removeUnused(this.services.home, this.store, false);
  }

  /** Expires every turn that is not in progress. */
  clear(): Promise<void> {
    return removeUnused(this.services.home, this.store, true);
  }

  async close(): Promise<void> {
    await Promise.all(this.settling.values());
    await this.calls.close();
    await this.recorder.close();
  }

  private async recover(
    session: Session,
    relocations: ChangeRecord['relocations'],
  ): Promise<RestoreOutcome | undefined> {
    const restoring = { home: this.services.home, store: this.store, session };
    for (const relocation of relocations) session.log.append({ type: 'files.relocated', ...relocation });

    const record = await readChangeRecord(session);
    const journal = await readJournal(session.folder, record.relocations);
    const finish =
      journal && ((): Promise<RestoreOutcome> => this.store.write(() => finishRestore(restoring, journal)));
    const outcome = finish && (await this.recorder.restore(session, journal.plan.folders, finish));

    const setting = { ...(await this.settings()), retries: false };
    await reconcile(
      this.services.home,
      this.recorder,
      session,
      record,
      await this.abandoned(session),
      setting,
    );
    return outcome;
  }

  /** The pending records that are not this engine's own. */
  private async abandoned(session: Session): Promise<PendingFile[]> {
    const files = await readPending(session.folder);
    const own = this.recorder.recordingsOf(session).map(({ path }) => path);
    return files.filter(({ path }) => !own.includes(path) && existsSync(path));
  }

  private async settings(): Promise<{ keys: string[]; budget: number }> {
    const { config } = await this.services.loadConfig(null);
    return {
      keys: (await knownKeys(config, this.services)).own,
      budget: config.fileHistoryMegabytes * MEGABYTE,
    };
  }

  /** A view may settle a session just as a rewind of it begins. */
  private inTurn<T>(session: Session, work: () => Promise<T>): Promise<T> {
    const done = (this.settling.get(session) ?? Promise.resolve()).then(work, work);
    const over: Promise<unknown> = Promise.allSettled([done]).then(
      () => this.settling.get(session) === over && this.settling.delete(session),
    );
    this.settling.set(session, over);
    return done;
  }
}

async function foldersOf(session: Session, { folders }: ChangeRecord): Promise<string[]> {
  return [...new Set([...folders, await realLocation(session.scratchFolder)])];
}
