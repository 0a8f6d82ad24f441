import { basename, dirname, join } from 'node:path';
import { phrase } from '../../resources/translations';
import { errorText } from '../errors/user-error';
import { isInside, realLocation } from '../files/real-path';
import { isFileTouch } from '../permissions/effects';
import type { Session } from '../session/session';
import { ToolError } from '../tools/tool';
import type { Baseline } from '../workspace/history/baseline';
import { BaselinePool } from '../workspace/history/baseline-pool';
import { compare, type Snapshot } from '../workspace/history/compare';
import { ContentStore } from '../workspace/history/content-store';
import { provenanceAfter } from '../workspace/history/provenance';
import { inBatches, isSameVersion, type FileChange } from '../workspace/history/version';
import { ancestorsOf, notify, perTurn, type Feature, type RunningCall, type Turn } from './feature';

/** In a shorter command, it is unlikely that a person saves a file. */
const CERTAIN_WITHIN_MS = 1000;

const MAX_LEFT_OUT = 50;

/** A call that is changing files now, and what others have changed meanwhile. */
interface Watch {
  session: Session;
  /** The workspace and the extra folders. */
  folders: string[];
  isOverlapped: boolean;
  byOthers: Map<string, FileChange>;
}

/** Records the exact bytes before and after each call that can change files. */
export class FileHistory implements Feature {
  private readonly baselines: BaselinePool;
  private readonly watches = new Set<Watch>();
  private readonly stateIn = perTurn((turn) => ({
    store: new ContentStore(turn.session.root.folder),
    isTooLarge: false,
  }));

  constructor(home: string) {
    this.baselines = new BaselinePool(home);
  }

  /** The gate lets a deletion through because it can be undone, so a call whose snapshot fails must not run. */
  async aroundEffects(turn: Turn, call: RunningCall): Promise<(() => Promise<void>) | undefined> {
    if (!turn.config.fileHistory) return undefined;

    // Finding out again that the folder is too large would cost every command a second or two. One that names
    // a file is still tried, as the gate may have found the folder small again and counted on that.
    const isGivenUp = this.stateIn(turn).isTooLarge && namedBy(call).length === 0;
    if (isGivenUp && isOpenEndedCall(call)) return async () => logChanges(turn, call, [], []);

    const roots = await rootsOf(turn, call);
    const { baseline, release } = await this.baselines.take(turn.workspace);
    const watch = this.watch(turn, call);
    const finish = (): Promise<void> => {
      this.watches.delete(watch);
      return release();
    };

    const before = await baseline
      .snapshot(roots, turn.keys, turn.signal)
      .then((snapshot) => requireCopies(snapshot, call))
      .catch((error: unknown) => finish().then(() => Promise.reject(error)));
    const [start, startedAt] = [performance.now(), Date.now()];

    return async () => {
      const isLong = performance.now() - start > CERTAIN_WITHIN_MS;
      try {
        const after = before.isTooLarge ? before : await baseline.snapshotAfter(before, roots, turn.keys);
        await this.record(turn, call, {
          baseline,
          before,
          after,
          watch,
          startedAt,
          isDoubtful: isLong || watch.isOverlapped,
        });
      } catch (error) {
        notify(turn, 'warning', phrase('history.failed', { detail: errorText(error) }));
      }
      await finish();
    };
  }

  close(): Promise<void> {
    return this.baselines.close();
  }

  private watch({ session, workspace }: Turn, call: RunningCall): Watch {
    const folders = [workspace, ...call.folders];
    const watch: Watch = { session: session.root, folders, isOverlapped: false, byOthers: new Map() };

    for (const other of this.neighboursOf(watch))
      if (other.session !== watch.session) other.isOverlapped = watch.isOverlapped = true;
    this.watches.add(watch);
    return watch;
  }

  private neighboursOf(watch: Watch): Watch[] {
    const overlaps = ({ folders }: Watch): boolean =>
      folders.some((theirs) =>
        watch.folders.some((ours) => isInside(theirs, ours) || isInside(ours, theirs)),
      );
    return [...this.watches].filter((other) => other !== watch && overlaps(other));
  }

  private async record(turn: Turn, call: RunningCall, seen: Observation): Promise<void> {
    const { baseline, before, after, watch, startedAt, isDoubtful } = seen;
    const state = this.stateIn(turn);
    const isOpenEnded = isOpenEndedCall(call);
    const named = namedBy(call);

    const { changes: found, leftOut } = compare(before, after, named);
    const changes: FileChange[] = [];
    const reachesOutside =
      isOpenEnded && named.some((path) => !watch.folders.some((folder) => isInside(folder, path)));
    const provenanceOf = provenanceAfter(before, startedAt, reachesOutside);

    for (const change of found) {
      const { path } = change;
      const other = watch.byOthers.get(path);
      if (other && isSameVersion(other.after, change.after)) continue;

      if (!(await keepContents(change, baseline, state.store))) leftOut.push(path);
      const isNamed = named.some((each) => isInside(each, path) || isInside(path, each));
      const { isMovedIn, isNewLink } = provenanceOf(path);
      const isUncertain = isMovedIn || (isOpenEnded && isDoubtful && !isNamed);
      changes.push({ ...change, isUncertain: isUncertain || undefined, isNewLink: isNewLink || undefined });
      if (!change.after) baseline.forget(path);
    }

    for (const other of this.neighboursOf(watch)) {
      const ours = changes.filter(({ isUncertain }) => !isUncertain || other.session === watch.session);
      for (const change of ours) other.byOthers.set(change.path, change);
    }
    if (after.isTooLarge && isOpenEnded && !state.isTooLarge) {
      notify(turn, 'warning', phrase('history.folderTooLarge'));
      state.isTooLarge = true;
    }
    logChanges(turn, call, changes, leftOut);
  }
}

/** A subagent's changes are its parent's, to review and to rewind. */
function logChanges(turn: Turn, call: RunningCall, changes: FileChange[], leftOut: string[]): void {
  const { session } = turn;
  const delegation = ancestorsOf(turn).at(-1);
  const { step, call: id } = call.ids;
  const by = delegation ? { ...delegation.ids, agent: { session: session.id, step, call: id } } : call.ids;
  const beyond = isOpenEndedCall(call) ? call.card.subject || call.card.tool : undefined;
  const extras = { leftOut: leftOut.length > 0 ? leftOut.slice(0, MAX_LEFT_OUT) : undefined, beyond };

  const [first = [], ...rest] = inBatches(changes);
  if (first.length > 0 || extras.leftOut || beyond)
    session.root.log.append({ type: 'files.changed', by, changes: first, ...extras });
  for (const batch of rest) session.root.log.append({ type: 'files.changed', by, changes: batch });
}

interface Observation {
  baseline: Baseline;
  before: Snapshot;
  after: Snapshot;
  watch: Watch;
  startedAt: number;
  /** Whether somebody else had the chance to change files meanwhile. */
  isDoubtful: boolean;
}

/** A command, or a tool that declares nothing, can change any file. */
function isOpenEndedCall({ effects }: RunningCall): boolean {
  return effects === undefined || effects.command !== undefined;
}

/** The gate goes by names and sizes, and only the snapshot finds out what really has a copy. */
function requireCopies(snapshot: Snapshot, { touches }: RunningCall): Snapshot {
  const relied = touches
    .filter(isFileTouch)
    .filter(({ reliesOnHistory }) => reliesOnHistory)
    .map(({ target }) => target);
  const unfit = [...snapshot.skipped].filter(([, why]) => why === 'unfit').map(([path]) => path);

  const lost = snapshot.isTooLarge
    ? relied[0]
    : unfit.find((path) => relied.some((each) => isInside(each, path)));
  if (lost === undefined) return snapshot;
  throw new ToolError(
    `Not run: no copy of ${lost} can be kept, so this could not be undone. Use trash_files or edit_file.`,
  );
}

function namedBy({ touches }: RunningCall): string[] {
  return touches.filter(({ kind }) => kind === 'write').map(({ target }) => target);
}

/** The paths to watch: every working folder, or what the call names and the folders that it may make on the way. */
async function rootsOf({ workspace }: Turn, call: RunningCall): Promise<string[]> {
  if (isOpenEndedCall(call)) return [workspace, ...call.folders];

  const { versionAt } = await import('../workspace/history/restore');
  const { writes = [], removes = [] } = call.effects ?? {};
  const firstNew = async (path: string): Promise<string> =>
    (await versionAt(dirname(path)))?.version === null ? firstNew(dirname(path)) : path;

  return Promise.all([
    ...removes.map(async (path) => join(await realLocation(dirname(path)), basename(path))),
    ...writes.map(async (path) => firstNew(await realLocation(path))),
  ]);
}

/** Copies both sides from the folder's copy to the session's own store, and says whether both were there. */
async function keepContents(
  { before, after }: FileChange,
  baseline: Baseline,
  store: ContentStore,
): Promise<boolean> {
  let isWhole = true;

  for (const hash of [before?.hash, after?.hash]) {
    const bytes = hash ? baseline.contentOf(hash) : undefined;
    if (hash && bytes) await store.put(hash, bytes);
    else isWhole &&= !hash;
  }
  return isWhole;
}
