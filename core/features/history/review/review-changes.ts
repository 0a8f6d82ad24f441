import { UserError } from '../../../errors/user-error';
import { fs } from '../../../files/plain-fs';
import { MEGABYTE } from '../../../files/text-file';
import { isSameVersion, type Version } from '../../../session/file-change';
import type { Session } from '../../../session/session';
import type { FileDiff } from '../../../workspace/file-diff';
import { readChangeRecord, type Change } from '../change-record';
import type { Keeper } from '../keeper';
import { stagesOf, type Stage } from '../net-changes';
import { versionAt } from '../restore/found';
import type { Restoration } from '../restore/plan';
import { missingFolder, type RewindServices } from '../restore/rewind';
import { statsAt } from '../snapshot/entry';
import type { ContentStore } from '../store/content-store';
import type { ChangedPath } from './changed-files';
import { diffFile, traceLine, withoutHunk, type HunkRange } from './line-history';

/** A larger file can be reverted, but its lines are not compared. */
const MAX_COMPARED_BYTES = 16 * MEGABYTE;

const NOTHING = Buffer.alloc(0);

/** A changed file, from before a turn or the session to what is on disk now. */
export interface FileReview {
  /** Missing for a binary file, and where the old content is no longer kept. */
  diff?: FileDiff;
  isBinary: boolean;
  canRevert: boolean;
  /** Identifies what is on disk, so that a revert applies only to what was shown. */
  basis: string;
  isEditedSince: boolean;
}

async function contentOf(store: ContentStore, version: Version): Promise<Buffer | undefined> {
  if (!version || version.kind === 'folder') return NOTHING;
  return (store.sizeOf(version.hash) ?? Infinity) <= MAX_COMPARED_BYTES ? store.get(version.hash) : undefined;
}

async function diskAt(path: string): Promise<{ current: Version; now: Buffer | undefined; basis: string }> {
  const current = await versionAt(path, (statsAt(path)?.size ?? 0) <= MAX_COMPARED_BYTES);
  if (!current || current.kind === 'folder') return { current, now: NOTHING, basis: '' };
  if (!current.hash) return { current, now: undefined, basis: `${current.size} ${current.time}` };
  return {
    current,
    now: await (current.kind === 'link' ? fs.promises.readlink(path, 'buffer') : fs.promises.readFile(path)),
    basis: current.hash,
  };
}

export async function reviewFile(
  { history }: Pick<RewindServices, 'history'>,
  change: ChangedPath,
): Promise<FileReview> {
  const { store } = await history.keeper();
  const { path, first, last, isInterleaved } = change;
  const { current, now, basis } = await diskAt(path);
  if (isSameVersion(first, last))
    return { isBinary: false, canRevert: current !== null, basis, isEditedSince: false };

  const before = await contentOf(store, first);
  const diff = before && now && (await diffFile(path, before, now));
  const canRevert = !first || first.kind === 'folder' || store.sizeOf(first.hash) !== undefined;
  const isEditedSince =
    isInterleaved || !isSameVersion(current && { ...current, mode: last?.mode ?? 0 }, last);
  return { diff, isBinary: Boolean(before && now && !diff), canRevert, basis, isEditedSince };
}

/** Puts a file back, or one hunk of it. What it replaces is kept, and the revert is a change like any other. */
export function revert(
  { history, turns }: RewindServices,
  session: Session,
  change: ChangedPath,
  shown: { basis: string; hunk?: HunkRange },
): Promise<{ from: number; to: number }> {
  const { path, first, last, movedFrom, moves } = change;

  return turns.whileIdle(session, async () => {
    const keeper = await history.keeper();
    await keeper.settle(session);
    const { current, now, basis } = await diskAt(path);
    if (basis !== shown.basis) throw new UserError('history.changedMeanwhile', { path });

    const before = shown.hunk && (await contentOf(keeper.store, first));
    if (shown.hunk && !(before && now)) throw new UserError('history.notKept', { path });
    const bytes =
      shown.hunk && before && now && current?.kind === 'file' && (await withoutHunk(before, now, shown.hunk));

    const [move] = moves;
    const stages: Stage[] = [];
    if (move && movedFrom && !shown.hunk) stages.push({ ...move, from: movedFrom, to: path });

    const hash =
      bytes &&
      before &&
      !bytes.equals(before) &&
      (await keeper.store.write(async (writer) => writer.addBytes(bytes)));
    const target = hash && current ? { kind: current.kind, mode: current.mode, hash } : first;
    if (!isSameVersion(first, last)) stages.push([{ ...change, first: target }]);

    const from = session.log.progress.seq + 1;
    await restoreOrThrow(keeper, session, stages, true);
    return { from, to: session.log.progress.seq + 1 };
  });
}

/** Takes back the revert that was logged between these two, unless its file has been edited since. */
export function undoRevert(
  { history, turns }: RewindServices,
  session: Session,
  from: number,
  to: number,
): Promise<void> {
  return turns.whileIdle(session, async () => {
    const keeper = await history.keeper();
    await keeper.settle(session);

    const { changes } = await readChangeRecord(session);
    await restoreOrThrow(
      keeper,
      session,
      stagesOf(changes.filter(({ seq, by }) => seq >= from && seq < to && !by)),
      false,
    );
  });
}

const REFUSALS = {
  edited: 'changes.editedAfterRevert',
  uncertain: 'changes.editedAfterRevert',
  lost: 'history.notKept',
  damaged: 'history.damaged',
  blocked: 'history.blocked',
  needed: 'history.needed',
} as const satisfies Record<Exclude<Restoration['state'], 'clean'>, string>;

async function restoreOrThrow(
  keeper: Keeper,
  session: Session,
  stages: Stage[],
  overwrites: boolean,
): Promise<void> {
  const missing = missingFolder(session);
  if (missing) throw missing;

  const how = { chooses: () => overwrites, isNews: true };
  const { failed, kept } = await keeper.restore(session, await readChangeRecord(session), stages, how);
  for (const { error } of failed) throw error;
  for (const { path, state } of kept) if (state !== 'clean') throw new UserError(REFUSALS[state], { path });
}

/**
 * The call that wrote a line of the file as it is now, or that removed a line of the file as it was. It
 * gives nothing for a line that somebody else wrote or removed.
 */
export async function authorOf(
  { history }: Pick<RewindServices, 'history'>,
  change: ChangedPath,
  side: 'new' | 'old',
  line: number,
): Promise<Change['by']> {
  const versions: { version: Version; by?: Change['by'] }[] = withoutUndone(change.changes).flatMap(
    ({ before, after, by }) => [{ version: before }, { version: after, by }],
  );
  const [{ store }, { now }] = await Promise.all([history.keeper(), diskAt(change.path)]);
  const contents = async (index: number): Promise<Buffer | undefined> =>
    index === versions.length ? now : contentOf(store, versions[index]?.version ?? null);

  const steps = Array.from({ length: versions.length }, (_, index) => index + 1);
  let number: number | undefined = line;

  for (const index of side === 'new' ? steps.reverse() : steps) {
    const [earlier, later] = await Promise.all([contents(index - 1), contents(index)]);
    if (!earlier || !later) return undefined;

    if (!earlier.equals(later))
      number = await (side === 'new'
        ? traceLine(change.path, later, earlier, number)
        : traceLine(change.path, earlier, later, number));
    if (number === undefined) return versions[index]?.by;
  }
  return undefined;
}

/** A revert or a rewind that was undone wrote nothing, so the lines that it brought back keep their authors. */
function withoutUndone(changes: Change[]): Change[] {
  const kept: Change[] = [];

  for (const change of changes) {
    const last = kept.at(-1);
    if (last && !last.by && !change.by && isSameVersion(last.before, change.after)) kept.pop();
    else kept.push(change);
  }
  return kept;
}
