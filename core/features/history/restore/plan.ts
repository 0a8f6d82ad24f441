import { dirname } from 'node:path';
import { foldedPath, foldersAbove, insideAny } from '../../../files/real-path';
import { holdsSecrets } from '../../../permissions/sensitive-paths';
import { isSameVersion, type Version } from '../../../session/file-change';
import type { Change, LoggedMove } from '../change-record';
import type { NetChange, Stage } from '../net-changes';
import { statsAt } from '../snapshot/entry';
import type { ContentStore } from '../store/content-store';
import { otherBranchTest } from './other-branch';
import { SimulatedDisk } from './simulated-disk';

/** One path that would go back to an earlier version, or to an earlier place. */
export interface Restoration {
  path: string;
  /** Set for a move. Then `target` and `current` are the same. */
  movesTo?: string;
  target: Version;
  current: Version;
  /**
   * These wait for a choice: `edited` by somebody else since, or `uncertain` ever to have been the agent's.
   * These cannot go back: `lost` had no copy, `damaged` has none that is intact, `blocked` has no place to go
   * to or come from, and `needed` may be all that is left of a file which cannot be restored.
   */
  state: 'clean' | 'edited' | 'uncertain' | 'lost' | 'damaged' | 'blocked' | 'needed';
  /** It has been made a hard link, so writing to it would change another file too. */
  isNewLink?: boolean;
}

export interface Planned extends Restoration {
  isChosen: boolean;
  /** Where its current content can be read before anything has been moved. */
  source?: string;
  /** Its current content may be a person's work. */
  mayBeUsers?: boolean;
}

export interface Planning {
  store: ContentStore;
  /** The folders that the session has worked in. */
  folders: string[];
  /** Whether a file that waits for a choice goes back. */
  chooses: (restoration: Restoration) => boolean;
}

/** What it takes to undo these stages, given the files as they are now, in groups that must be done in this order. */
export async function planRestorations(stages: Stage[], planning: Planning): Promise<Planned[][]> {
  const logged = stages
    .flat()
    .flatMap((each): (Change | LoggedMove)[] => ('to' in each ? [each] : each.changes));
  const planner = new Planner(planning, stages, await otherBranchTest(logged));
  const groups: Planned[][] = [];

  for (const stage of stages.toReversed())
    groups.push(await (Array.isArray(stage) ? planner.undoChanges(stage) : planner.undoMove(stage)));
  return groups;
}

export function isChoice({ state }: Restoration): boolean {
  return state === 'edited' || state === 'uncertain';
}

class Planner {
  private readonly disk = new SimulatedDisk();
  private readonly intact = new Map<string, boolean>();
  private readonly isInMissingFolder: (path: string) => boolean;
  private readonly isInFolder: (path: string) => boolean;
  /** The latest `seq` at which a file went that cannot be brought back. */
  private lossAt = 0;

  constructor(
    private readonly planning: Planning,
    stages: Stage[],
    private readonly isOfOtherBranch: (change: Change | LoggedMove) => boolean,
  ) {
    // A folder that the session once worked in may since have been moved or removed by the session itself.
    const isOwnDoing = insideAny(stages.flat().map((each) => ('to' in each ? each.from : each.path)));
    this.isInMissingFolder = insideAny(
      planning.folders.filter((folder) => !statsAt(folder) && !isOwnDoing(folder)),
    );
    this.isInFolder = insideAny(planning.folders);
  }

  async undoMove(move: LoggedMove): Promise<Planned[]> {
    const { from, to, kind } = move;
    const [{ version: current }, { version: taken }] = [
      await this.disk.at(to, false),
      await this.disk.at(from, false),
    ];
    if (!current && taken) return [];

    const isRespelled = foldedPath(from) === foldedPath(to) && statsAt(from)?.ino === statsAt(to)?.ino;
    const isFree =
      current && (!taken || isRespelled) && !this.isOfOtherBranch(move) && (await this.hasPlaceFor(from));
    if (isFree) this.disk.move(to, from);

    const version = current ?? { kind, hash: '', mode: 0 };
    const state = isFree ? 'clean' : 'blocked';
    return [
      { path: to, movesTo: from, target: version, current: version, state, isChosen: state === 'clean' },
    ];
  }

  async undoChanges(changes: NetChange[]): Promise<Planned[]> {
    const found: [NetChange, Planned][] = [];

    for (const change of changes.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
      const { path, first: target, last, isNewLink } = change;
      const { version: current, source } = await this.disk.at(path, Boolean(target?.hash || last?.hash));
      if (isSameVersion(current, target)) continue;

      let state: Planned['state'] = change.isUncertain && current ? 'uncertain' : 'clean';
      if (!isSameVersion(current, last) || change.isInterleaved) state = 'edited';
      if (change.changes.some(this.isOfOtherBranch)) state = 'edited';
      const mayBeUsers = state !== 'clean' || change.changes.some(({ isUnnamed }) => isUnnamed);
      found.push([change, { path, target, current, state, isNewLink, source, mayBeUsers, isChosen: false }]);
    }

    // A content that has gone from the store may still be on disk, under the name that it was moved to.
    const onDisk = new Set(found.map(([, { current, source }]) => source && current?.hash));
    const made = new Set(changes.filter(({ first }) => first?.kind === 'folder').map(({ path }) => path));

    for (const [change, planned] of found) {
      const { path, target, current } = planned;
      if (!target) continue;

      if (target.kind !== 'folder' && !target.hash) planned.state = 'lost';
      else if (target.hash && !onDisk.has(target.hash) && !(await this.isIntact(target.hash)))
        planned.state = holdsSecrets(path) ? 'lost' : 'damaged';
      else if (!current && !made.has(dirname(path)) && !(await this.hasPlaceFor(path)))
        planned.state = 'blocked';
      else if (this.isInMissingFolder(path)) planned.state = 'blocked';
      else continue;

      if (!current && target.kind === 'file')
        this.lossAt = Math.max(this.lossAt, change.changes.at(-1)?.seq ?? 0);
    }

    for (const [change, planned] of found) {
      const { path, target, current } = planned;
      if (!target && current?.kind === 'file' && (change.changes[0]?.seq ?? 0) <= this.lossAt)
        planned.state = 'needed';

      planned.isChosen = planned.state === 'clean' || (isChoice(planned) && this.planning.chooses(planned));
      if (planned.isChosen && target) this.disk.write(path, current, target);
    }
    for (const [, { path, current, target, isChosen }] of found)
      if (isChosen && !target) this.disk.write(path, current, null);
    return found.map(([, planned]) => planned);
  }

  /** A missing folder is made again only inside a working folder that is there. */
  private async hasPlaceFor(path: string): Promise<boolean> {
    if (this.isInMissingFolder(path)) return false;

    for (const [index, folder] of foldersAbove(path).entries()) {
      const { version } = await this.disk.at(folder, false);
      if (version) return version.kind === 'folder' && (index === 0 || this.isInFolder(path));
    }
    return false;
  }

  private async isIntact(hash: string): Promise<boolean> {
    const isIntact = this.intact.get(hash) ?? (await this.planning.store.isIntact(hash));
    this.intact.set(hash, isIntact);
    return isIntact;
  }
}
