import { gitBranchAt } from '../../../config/git-helpers';
import { rootOf, type WorkingFolders } from '../../../permissions/extra-folders';
import { runsOtherPrograms } from '../../../permissions/cover';
import type { FileChange, Move } from '../../../session/file-change';
import type { Session } from '../../../session/session';
import { isMove } from '../log-changes';
import { versionAt } from '../restore/found';
import { chooseCopies, keepCopies, type CopyRequest } from '../snapshot/copies';
import { entryAt, identityOf, statsAt, versionOf } from '../snapshot/entry';
import { Snapshot } from '../snapshot/snapshot';
import { SnapshotPool } from '../snapshot/snapshot-pool';
import type { ContentStore } from '../store/content-store';
import { makeRoom } from '../store/retention';
import { coverOf, type Cover, type Survey } from './gaps';
import type { Pending, PendingFile } from './pending';
import { Recording, type Flush, type Keep } from './recording';
import { missingFoldersAbove, overlap, type ScopedCall } from './scope';
import { Surveyor } from './surveyor';

/** Where a call works, and the settings that its copies are made under. */
export interface Setting
  extends WorkingFolders, Pick<CopyRequest, 'budget' | 'keys' | 'retries' | 'onProgress' | 'signal'> {}

/** Follows the calls and tasks of one engine, so that each change is logged once, in order, as whose it was. */
export class Recorder {
  readonly pool: SnapshotPool;
  private readonly surveyor: Surveyor;
  /** With the working folders of each. */
  private readonly open = new Map<Recording, string[]>();
  private readonly queue = new Set<{ folders: string[]; done: Promise<unknown> }>();

  constructor(
    private readonly home: string,
    private readonly store: ContentStore,
  ) {
    this.pool = new SnapshotPool(home, store);
    this.surveyor = new Surveyor(home, this.pool);
  }

  /** What would have no copy if all the budget were free. Nothing is copied. */
  estimate(call: ScopedCall, setting: Setting): Promise<Cover> {
    return this.inTurn(foldersOf(setting), async () => {
      const survey = await this.surveyor.survey(call, setting, setting.signal);
      await this.store.index.refresh();

      const request = { snapshots: snapshotsOf(survey), named: survey.scope.named, retries: true };
      const { refused } = chooseCopies(request, await this.store.limit(setting.budget));
      const unfit = new Set(refused.map(({ entry }) => entry));
      return coverOf(survey, call, setting, (entry) =>
        unfit.has(entry) ? 'noRoom' : withoutRoom(entry.gap),
      );
    });
  }

  /** Copies what a call can change, and says what is left without a copy. */
  cover(call: ScopedCall, setting: Setting): Promise<Cover> {
    return this.inTurn(foldersOf(setting), async () => {
      const survey = await this.surveyor.survey(call, setting, setting.signal);
      const snapshots = snapshotsOf(survey);
      if (snapshots.length > 0) await this.keeper(setting)(snapshots, survey.scope.named, async () => {});
      return coverOf(survey, call, setting, ({ gap }) => gap);
    });
  }

  /** The same, and then starts to record. `accept` may throw to keep the call from running. */
  begin(
    session: Session,
    call: ScopedCall,
    setting: Setting,
    about: Pick<Pending, 'by' | 'beyond' | 'isTask'>,
    accept: (cover: Cover) => void,
  ): Promise<Recording> {
    const folders = foldersOf(setting);

    return this.inTurn(folders, async () => {
      const since = Date.now();
      const survey = await this.surveyor.survey(call, setting, setting.signal);
      const { kind, named } = survey.scope;
      await this.flushAround(folders, () => ({ named, extent: kind === 'open' ? 'changed' : 'named' }));

      return this.keeper(setting)([...snapshotsOf(survey), ...survey.witnesses], named, async () => {
        accept(coverOf(survey, call, setting, ({ gap }) => gap));

        const pending = {
          ...pendingOf(survey, call, setting),
          ...about,
          since,
          seq: session.log.progress.seq,
        };
        if (kind !== 'open') pending.beyond = undefined;
        const later = this.keeper({ ...setting, retries: false, signal: undefined, onProgress: undefined });
        const recording = new Recording(session, pending, snapshotsOf(survey), later);
        recording.branch = await gitBranchAt(setting.workspace);
        recording.circumstances.isCommand = kind === 'open' || call.effects?.command !== undefined;
        for (const other of this.neighboursOf(folders))
          if (other.session !== session && !other.pending.isTask && !pending.isTask)
            other.circumstances.isOverlapped = recording.circumstances.isOverlapped = true;
        this.open.set(recording, folders);

        await recording.save().catch((error: unknown) => {
          this.stop(recording);
          throw error;
        });
        pending.startedAt = Date.now();
        return recording;
      });
    });
  }

  /** Logs what a recording has seen. The calls and tasks beside it then leave that out. */
  flush(recording: Recording, how: Flush): Promise<void> {
    const folders = this.open.get(recording) ?? [];

    return this.inTurn(folders, async () => {
      if (!this.open.has(recording)) return;
      try {
        await this.tellNeighbours(folders, recording.session, await recording.flush(how), recording);
      } finally {
        if (how.isLast) this.stop(recording);
      }
    });
  }

  noteUser(folder: string, since: number): void {
    for (const { circumstances } of this.neighboursOf([folder]))
      if (circumstances.isCommand)
        circumstances.userSince = Math.min(since, circumstances.userSince ?? since);
  }

  recordingsOf(session: Session): Recording[] {
    return [...this.open.keys()].filter((recording) => recording.session === session);
  }

  /** Runs work that changes files on the user's behalf and logs that itself. It gives what it has logged. */
  restore<T extends { logged: (FileChange | Move)[] }>(
    session: Session,
    folders: string[],
    work: () => Promise<T>,
  ): Promise<T> {
    return this.inTurn(folders, async () => {
      await this.flushAround(folders, () => ({}));
      const outcome = await work();
      await this.tellNeighbours(folders, session, outcome.logged);
      return outcome;
    });
  }

  /** Runs a write to one file that no session logs, as none logs what the user saves in another program. */
  asUser<T>(path: string, write: () => Promise<T>): Promise<T> {
    const flush = async (others?: FileChange[]): Promise<void> => {
      for (const other of this.neighboursOf([path]).filter(({ pending }) => !pending.moves))
        await other.flush({ named: [path], extent: 'named', others }).catch(() => {});
    };

    return this.inTurn([path], async () => {
      await flush();
      const before = versionOf(entryAt(path));
      const outcome = await write();
      await flush([{ path, before, after: await versionAt(path) }]);
      return outcome;
    });
  }

  /** Logs what has changed since a record whose owner has died, or runs in another process. */
  reconcile(session: Session, { path, pending, aliveUntil }: PendingFile, setting: Setting): Promise<void> {
    return this.inTurn(foldersOf(setting), async () => {
      await this.store.index.refresh();
      const snapshots = new Map<Pending['roots'][number], Snapshot>();
      const leftOut = [...(pending.leftOut ?? [])];

      for (const root of pending.roots) {
        const snapshot = new Snapshot({
          root: root.path,
          workingFolder: root.workingFolder,
          home: this.home,
        });
        const isAway = root.isFolder && !root.isRepository && !statsAt(root.path);
        if (!isAway && (await snapshot.load(this.store, root.snapshot))) snapshots.set(root, snapshot);
        else leftOut.push(root.path);
      }

      const found = { ...pending, leftOut, roots: [...snapshots.keys()] };
      const recording = new Recording(session, found, [...snapshots.values()], this.keeper(setting), path);
      recording.circumstances.aliveUntil = aliveUntil;
      await recording.flush({ isLast: !pending.isTask || aliveUntil < Date.now() });
    });
  }

  /** Scans the watched folders whole, for what a watcher cannot see. */
  rescan(working: WorkingFolders): Promise<void> {
    return this.inTurn(foldersOf(working), async () => {
      for (const snapshot of this.watchedIn(working)) await snapshot.refresh({ extent: 'all' });
    });
  }

  watchedIn(working: WorkingFolders): Snapshot[] {
    return foldersOf(working)
      .flatMap((root) => this.pool.peek(root) ?? [])
      .filter(({ isWatched }) => isWatched);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.queue].map(({ done }) => done));
    for (const recording of this.open.keys()) recording.close();
    await this.pool.close();
  }

  private stop(recording: Recording): void {
    recording.close();
    this.open.delete(recording);
  }

  private keeper(setting: Setting): Keep {
    const { store, home, pool } = this;

    return (snapshots, named, then) => {
      const keep = (): Iterable<string>[] => snapshots.map((snapshot) => snapshot.hashes());
      const request = {
        ...setting,
        snapshots,
        named,
        makeRoom: (sizes: number[]) => makeRoom(home, store, { ...setting, sizes, keep: keep() }),
      };

      return keepCopies(store, request, () => {
        for (const snapshot of snapshots) pool.publish(snapshot);
        return then();
      });
    };
  }

  private neighboursOf(folders: string[]): Recording[] {
    return [...this.open].filter(([, theirs]) => overlap(folders, theirs)).map(([recording]) => recording);
  }

  private tellNeighbours(
    folders: string[],
    session: Session,
    items: (FileChange | Move)[],
    own?: Recording,
  ): Promise<void> {
    return this.flushAround(items.length > 0 ? folders : [], (other) => {
      // What may be anybody's change is logged by every session that could have made it.
      const others = items.filter((item) => other.session === session || isMove(item) || !item.isUncertain);
      const named = others.flatMap((item) => (isMove(item) ? [item.from, item.to] : [item.path]));
      return other === own ? undefined : { named, extent: 'named', others };
    });
  }

  /** One that cannot log now, as while another process has its session, keeps what it has seen for the next time. */
  private async flushAround(folders: string[], how: (other: Recording) => Flush | undefined): Promise<void> {
    for (const other of this.neighboursOf(folders).filter(({ pending }) => pending.isOpenEnded)) {
      const flush = how(other);
      if (flush) await other.flush(flush).catch(() => {});
    }
  }

  /** Work on folders that overlap takes turns. */
  private inTurn<T>(folders: string[], work: () => Promise<T>): Promise<T> {
    const earlier = [...this.queue].filter((each) => overlap(folders, each.folders)).map(({ done }) => done);
    const done = Promise.allSettled(earlier).then(work);
    const entry = { folders, done };
    this.queue.add(entry);

    return done.finally(() => {
      this.queue.delete(entry);
      return this.pool.closeIdle((root) => [...this.queue].some((each) => overlap([root], each.folders)));
    });
  }
}

function foldersOf({ workspace, folders }: WorkingFolders): string[] {
  return [workspace, ...folders];
}

function snapshotsOf({ files, repositories }: Survey): Snapshot[] {
  return [...files, ...repositories];
}

function withoutRoom<Why>(gap: Why): Why | undefined {
  return gap === 'noRoom' ? undefined : gap;
}

function pendingOf(
  survey: Survey,
  { touches }: ScopedCall,
  working: WorkingFolders,
): Omit<Pending, 'by' | 'since' | 'seq'> {
  const { kind, named, moves } = survey.scope;
  const planned = moves.flatMap(({ from, to }) => {
    const entry = entryAt(from);
    return entry ? [{ from, to, identity: identityOf(entry) }] : [];
  });
  const newFolders = (): string[] =>
    [...named, ...moves.flatMap(({ to }) => to)].flatMap((path) =>
      statsAt(path) ? [] : [path, ...missingFoldersAbove(path)],
    );

  return {
    workspace: working.workspace,
    startedAt: Date.now(),
    named,
    roots: snapshotsOf(survey).map((each) => ({
      path: each.root,
      workingFolder: each.location.workingFolder,
      snapshot: '',
      isFolder: each.location.isFolder,
      isRepository: survey.repositories.includes(each) || undefined,
    })),
    ...(kind === 'moves' && { moves: planned, newFolders: [...new Set(newFolders())] }),
    isOpenEnded: kind === 'open',
    runsOtherPrograms: runsOtherPrograms(touches),
    reachesOutside: named.some((path) => !rootOf(working, path)),
    leftOut: survey.tooLarge,
  };
}
