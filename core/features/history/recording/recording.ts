import { randomUUID } from 'node:crypto';
import { rm, utimes } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { gitBranchAt } from '../../../config/git-helpers';
import { PRIVATE_FILE } from '../../../files/private-modes';
import { replaceFile } from '../../../files/replace-file';
import type { EventOf } from '../../../session/events';
import type { FileChange, Move } from '../../../session/file-change';
import type { Session } from '../../../session/session';
import { readChangeRecord } from '../change-record';
import { logChanges } from '../log-changes';
import { statsAt, textOf, type Changes } from '../snapshot/entry';
import type { Refresh, Snapshot } from '../snapshot/snapshot';
import { describeChanges, type Circumstances } from './describe';
import { checkMoves, findMoves } from './find-moves';
import { HEARTBEAT_MS, pendingFolder, type Pending } from './pending';
import { rebase } from './rebase';

const MAX_LEFT_OUT = 50;

/** Copies and saves some snapshots, and runs `then` while nothing of them can leave the store. */
export type Keep = <T>(snapshots: Snapshot[], named: string[], then: () => Promise<T>) => Promise<T>;

export interface Flush extends Pick<Refresh, 'extent'> {
  /** Looked at in place of the paths that the call names. */
  named?: string[];
  /** What another call has just logged as its own. Without this, the session's log is asked. */
  others?: (FileChange | Move)[];
  isLast?: boolean;
}

/** One call or task from its start until all that it did is in the log. A record on disk stands in for it meanwhile. */
export class Recording {
  readonly circumstances: Circumstances = { isOverlapped: false };
  private readonly changes = new Map<Snapshot, Changes>();
  /** What others have logged since the snapshots that it is measured against. */
  private others: (FileChange | Move)[] = [];
  /** What git had checked out as it began. */
  branch: string | undefined;
  private heartbeat: NodeJS.Timeout | undefined;

  /** `snapshots` are those of `pending.roots`, in the same order. */
  constructor(
    readonly session: Session,
    readonly pending: Pending,
    readonly snapshots: Snapshot[],
    private readonly keep: Keep,
    readonly path = join(pendingFolder(session.folder), `${randomUUID()}.json`),
  ) {
    for (const snapshot of snapshots) {
      const changes: Changes = new Map();
      snapshot.tree.listeners.add(changes);
      this.changes.set(snapshot, changes);
    }
  }

  /** Call this from `keep`, before the call runs. */
  async save(): Promise<void> {
    const roots = this.pending.roots.map((root, index) => ({
      ...root,
      snapshot: this.snapshots[index]?.saved?.id ?? '',
    }));
    this.pending.roots = roots;
    await replaceFile(this.path, JSON.stringify({ version: 1, pending: this.pending }), PRIVATE_FILE);

    const beat = (): void => void utimes(this.path, new Date(), new Date()).catch(() => {});
    this.heartbeat ??= setInterval(beat, HEARTBEAT_MS).unref();
  }

  /**
   * Logs what has changed so far, and gives that. While the session's folder is missing it logs nothing: the
   * folder has probably been renamed, and the record waits for it to be found.
   */
  async flush({ named = this.pending.named, extent, others, isLast }: Flush = {}): Promise<
    (FileChange | Move)[]
  > {
    const { pending, session } = this;
    if (!statsAt(pending.workspace) || !statsAt(session.folder)) return [];

    const since = Date.now();
    const present = this.snapshots.filter(
      ({ location }, index) =>
        !location.isFolder || pending.roots[index]?.isRepository || statsAt(location.root),
    );
    for (const snapshot of present) await snapshot.refresh({ named, extent });
    this.others = this.others.concat(others ?? (await this.loggedMeanwhile()));
    pending.seq = session.log.progress.seq;

    return this.keep(this.snapshots, [], async () => {
      const { items, leftOut } = await this.describe();
      const { by, beyond } = pending;
      const hasNews = items.length > 0 || beyond !== undefined || leftOut.length > 0;

      if (hasNews) {
        const last = {
          beyond,
          checkout: await this.checkout(),
          leftOut: leftOut.length > 0 ? leftOut.slice(0, MAX_LEFT_OUT) : undefined,
        };
        await session.withLock(async () => {
          await logChanges(session, items, { by }, last);
          await session.log.sync();
        });
      }

      for (const changes of this.changes.values()) changes.clear();
      this.others = [];
      Object.assign(pending, {
        seq: session.log.progress.seq,
        beyond: undefined,
        leftOut: undefined,
        since: extent === 'named' ? pending.since : since,
      });
      const isBehind = pending.roots.some(
        ({ snapshot }, index) => snapshot !== this.snapshots[index]?.saved?.id,
      );

      if (isLast) await rm(this.path, { force: true });
      else if (this.heartbeat && (hasNews || isBehind)) await this.save();
      return items;
    });
  }

  /** Stops listening. A record that has not had its last flush stays on disk, as after a crash. */
  close(): void {
    clearInterval(this.heartbeat);
    for (const [snapshot, changes] of this.changes) snapshot.tree.listeners.delete(changes);
  }

  /** A switch is the call's own only if the user had no chance to make it. */
  private async checkout(): Promise<EventOf<'files.changed'>['checkout']> {
    const { branch, pending, circumstances } = this;
    if (!branch) return undefined;

    const isAlone = circumstances.isCommand && !pending.isTask && circumstances.userSince === undefined;
    const now = isAlone ? await gitBranchAt(pending.workspace) : branch;
    return { folder: pending.workspace, branch, switchedTo: now === branch ? undefined : now };
  }

  /** Another process may have worked in the session, or this record's owner may have logged part of it before it died. */
  private async loggedMeanwhile(): Promise<(FileChange | Move)[]> {
    const { session, pending } = this;
    await session.log.catchUp();
    if (session.state.filesChangedAt <= pending.seq) return [];
    return (await readChangeRecord(session)).changes.filter(({ seq }) => seq > pending.seq);
  }

  private async describe(): Promise<{ items: (FileChange | Move)[]; leftOut: string[] }> {
    const { pending, circumstances, others } = this;
    const [files, damage]: [Changes, Changes] = [new Map(), new Map()];

    for (const [index, [{ root }, changes]] of [...this.changes].entries()) {
      const isRepository = pending.roots[index]?.isRepository;
      const found = isRepository ? damageTo(root, changes, pending.runsOtherPrograms ?? false) : changes;
      for (const [path, change] of found) (isRepository ? damage : files).set(path, change);
    }

    const own = rebase(files, others);
    const sorted = pending.isOpenEnded
      ? findMoves(own)
      : { made: new Map(), moves: [], rest: own, missing: [] };
    const { made, moves, rest, missing } = pending.moves ? checkMoves(pending, others) : sorted;
    const lostRepositories = [...rest].filter(([, { before, after }]) => before?.leftOut === 'git' && !after);

    return {
      items: [
        ...(await describeChanges(rebase(made, pending.moves ? others : []), pending, circumstances)),
        ...moves,
        ...(await describeChanges(rest, pending, circumstances)),
        ...(await describeChanges(rebase(damage, others), { ...pending, isOpenEnded: false }, circumstances)),
      ],
      leftOut: [
        ...(pending.leftOut ?? []),
        ...missing,
        ...lostRepositories.map(([path]) => path).filter((path) => !damage.has(path)),
      ],
    };
  }
}

/**
 * A rewind does not undo what git does, such as a commit. But a line that may write `.git` can also run a script
 * or a hook. If the repository has lost something that way, this gives every file that it had before and has no
 * longer as it was. New files are left out, since later commits may build on them.
 */
function damageTo(repository: string, changes: Changes, ranOtherPrograms: boolean): Changes {
  const routes = [...changes].map(([path, change]) => ({
    route: path.slice(repository.length + 1).replaceAll(sep, '/'),
    ...change,
  }));
  const hasPacked = routes.some(({ route, before, after }) => !before && after && route.endsWith('.pack'));
  let packedRefs: string | undefined;

  const isDamaged = routes.some(({ route, before, after }) => {
    if (before?.kind !== 'file' || before.size === 0) return false;
    const size = after?.size ?? 0;

    if (/(^|\/)(lfs\/objects\/|objects\/([\da-f]{2}\/|pack\/.*\.pack$))/.test(route)) {
      if (after) return Boolean(before.hash && after.hash) && before.hash !== after.hash;
      return ranOtherPrograms || !hasPacked;
    }
    if (/^(HEAD|index)$/.test(route)) return size === 0;

    // On its own, git drops a branch or a stash only as the gate has judged.
    if (!ranOtherPrograms) return false;
    if (/^(packed-refs|logs\/(HEAD|refs\/(heads\/.*|stash)))$/.test(route)) return size < before.size;
    if (size > 0 || !/^refs\/(heads\/|tags\/|stash$)/.test(route)) return false;
    return !(packedRefs ??= textOf(join(repository, 'packed-refs'))).includes(` ${route}\n`);
  });
  return new Map(isDamaged ? [...changes].filter(([, { before }]) => before) : []);
}
