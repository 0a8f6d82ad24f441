import { join } from 'node:path';
import { insideAny, isInside } from '../../../files/real-path';
import { opensRepository } from '../../../permissions/cover';
import type { WorkingFolders } from '../../../permissions/extra-folders';
import { repositoryOf } from '../../../sandbox/git-layout';
import { becomesEvidence } from '../snapshot/disposable';
import { Snapshot } from '../snapshot/snapshot';
import type { SnapshotPool } from '../snapshot/snapshot-pool';
import type { Survey } from './gaps';
import { scopeOf, type ScopedCall } from './scope';

/** Finding out again that a folder is too large would cost every command several seconds. */
const TOO_LARGE_FOR_MS = 600_000;

/** A call that the gate has just surveyed is not scanned for again as it starts. */
const FRESH_FOR_MS = 250;

/** Takes the snapshots that a call needs, and brings them up to date. It copies nothing. */
export class Surveyor {
  private readonly tooLargeAt = new Map<string, number>();
  /** By a call's effects, what the gate's survey left for the one at its start. */
  private readonly earlier = new WeakMap<object, { snapshots: Map<string, Snapshot>; at: number }>();

  constructor(
    private readonly home: string,
    private readonly pool: SnapshotPool,
  ) {}

  async survey(call: ScopedCall, working: WorkingFolders, signal?: AbortSignal): Promise<Survey> {
    const scope = await scopeOf(call, working);
    const survey: Survey = { scope, files: [], repositories: [], witnesses: [], tooLarge: [] };
    const earlier = call.effects && this.earlier.get(call.effects);

    const refresh = async (snapshot: Snapshot): Promise<Snapshot> => {
      const isFresh =
        earlier?.snapshots.get(snapshot.root) === snapshot && Date.now() - earlier.at < FRESH_FOR_MS;
      const isCheap = snapshot.isWatched || !snapshot.location.isFolder;
      if (isCheap || !isFresh) await snapshot.refresh({ named: scope.named, signal });
      return snapshot;
    };

    const evidence = [...scope.named, ...scope.moves.flatMap(({ to }) => to)].filter(becomesEvidence);

    for (const root of [working.workspace, ...working.folders]) {
      if (scope.kind !== 'open' && !evidence.some((path) => isInside(root, path))) continue;
      const snapshot = await this.folderAt(root, refresh);

      if (snapshot) (scope.kind === 'open' ? survey.files : survey.witnesses).push(snapshot);
      else if (scope.kind === 'open') survey.tooLarge.push(root);
    }

    // In a folder that is too large, what a command names can still be kept.
    const isAlone = scope.kind === 'named' ? () => true : insideAny(survey.tooLarge);
    for (const location of scope.roots.filter(({ root }) => isAlone(root))) {
      const known = earlier?.snapshots.get(location.root);
      survey.files.push(await refresh(known ?? new Snapshot({ ...location, home: this.home })));
    }

    for (const root of call.isSandboxed ? await repositoriesOf(call, working, survey.files) : [])
      survey.repositories.push(await refresh(await this.pool.take(root)));

    const snapshots = new Map([...survey.files, ...survey.repositories].map((each) => [each.root, each]));
    if (call.effects) this.earlier.set(call.effects, { snapshots, at: Date.now() });
    return survey;
  }

  /** Gives nothing for a folder that is too large. */
  private async folderAt(
    root: string,
    refresh: (snapshot: Snapshot) => Promise<Snapshot>,
  ): Promise<Snapshot | undefined> {
    if (Date.now() - (this.tooLargeAt.get(root) ?? 0) < TOO_LARGE_FOR_MS) return undefined;

    const snapshot = await refresh(await this.pool.take(root));
    if (snapshot.tree.top?.gap !== 'tooLarge') return snapshot;

    this.tooLargeAt.set(root, Date.now());
    if (snapshot.tree.listeners.size === 0) await this.pool.close([snapshot]);
    return undefined;
  }
}

/** The repositories that the sandbox opens to a call. That of a linked worktree lies elsewhere. */
async function repositoriesOf(
  { touches }: ScopedCall,
  { workspace }: WorkingFolders,
  files: Snapshot[],
): Promise<string[]> {
  const found = files
    .flatMap(({ tree }) => [...tree.repositories])
    .filter((path) => opensRepository(touches, path));
  const own = opensRepository(touches, join(workspace, '.git')) ? await repositoryOf(workspace) : undefined;
  return [
    ...new Set([...found, ...(own && files.some(({ root }) => root === workspace) ? [own.commonDir] : [])]),
  ];
}
