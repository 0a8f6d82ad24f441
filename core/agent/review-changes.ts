import { UserError } from '../errors/user-error';
import { netChanges, type Change, type ChangeRecord, type NetChange } from '../session/change-record';
import type { Session } from '../session/session';
import type { FileDiff } from '../workspace/file-diff';
import { ContentStore } from '../workspace/history/content-store';
import { diffBytes, traceLine, withoutHunk, type HunkPlace } from '../workspace/history/line-history';
import { versionAt } from '../workspace/history/restore';
import { hashOfBytes, isSameVersion, type Version } from '../workspace/history/version';
import { restoreFiles } from './restore-files';
import { markOf, type RewindServices } from './rewind';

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

/** What one turn changed, or with none the whole session. */
export function changesIn(record: ChangeRecord, turn?: number): NetChange[] {
  if (turn === undefined) return netChanges(record);

  const { seq } = markOf(record, turn);
  const end = record.turns.find((each) => each.seq > seq)?.seq ?? Infinity;
  const own = new Set(
    netChanges(record, seq, end)
      .filter(({ changes }) => changes.some(({ by }) => by))
      .map(({ path }) => path),
  );

  // They are followed up to now, because that is what a revert would take away.
  return netChanges(record, seq).filter(({ path }) => own.has(path));
}

interface Sides {
  before: Buffer | undefined;
  now: Buffer | undefined;
  current: Version;
}

async function sidesOf(session: Session, { path, first }: NetChange): Promise<Sides> {
  const found = await versionAt(path);
  return {
    before: await contentOf(session, first),
    now: found && (found.bytes ?? NOTHING),
    current: found?.version ?? null,
  };
}

async function contentOf(session: Session, version: Version): Promise<Buffer | undefined> {
  return version?.hash ? new ContentStore(session.folder).get(version.hash) : NOTHING;
}

export async function reviewFile(session: Session, change: NetChange): Promise<FileReview> {
  const { before, now, current } = await sidesOf(session, change);
  const diff = before && now && (await diffBytes(before, now));
  const canRevert = before !== undefined && now !== undefined;
  const isEditedSince = change.isInterleaved || current?.hash !== change.last?.hash;
  return { diff, isBinary: canRevert && !diff, canRevert, basis: current?.hash ?? '', isEditedSince };
}

/** Puts a file back, or one hunk of it. What it replaces is kept, and the revert is a change like any other. */
export function revert(
  services: RewindServices,
  session: Session,
  change: NetChange,
  { basis, hunk }: { basis: string; hunk?: HunkPlace },
): Promise<void> {
  const { path, first, isNewLink } = change;

  return services.turns.whileIdle(session, async () => {
    const { before, now, current } = await sidesOf(session, change);
    if ((current?.hash ?? '') !== basis) throw new UserError('history.changedMeanwhile', { path });
    if (!before || !now) throw new UserError('history.notKept', { path });

    const bytes = hunk && current?.kind === 'file' ? await withoutHunk(before, now, hunk) : undefined;
    const isPartial = bytes && current && !bytes.equals(before);
    if (isPartial) await new ContentStore(session.folder).put(hashOfBytes(bytes), bytes);

    const target = isPartial ? { ...current, hash: hashOfBytes(bytes) } : first;
    const [failure] = (
      await restoreFiles(session, services.home, [{ path, target, current, state: 'clean', isNewLink }])
    ).failed;
    if (failure) throw failure.error ?? new UserError('history.changedMeanwhile', { path });
  });
}

/**
 * The call that wrote a line of the file as it is now, or that removed a line of the file as it was. It
 * gives nothing for a line that somebody else wrote or removed.
 */
export async function authorOf(
  session: Session,
  change: NetChange,
  side: 'new' | 'old',
  line: number,
): Promise<Change['by']> {
  const versions: { version: Version; by?: Change['by'] }[] = withoutUndone(change.changes).flatMap(
    ({ before, after, by }) => [{ version: before }, { version: after, by }],
  );
  const { now } = await sidesOf(session, change);
  const contents = async (index: number): Promise<Buffer | undefined> =>
    index === versions.length ? now : contentOf(session, versions[index]?.version ?? null);

  const steps = Array.from({ length: versions.length }, (_, index) => index + 1);
  let number: number | undefined = line;

  for (const index of side === 'new' ? steps.reverse() : steps) {
    const [earlier, later] = await Promise.all([contents(index - 1), contents(index)]);
    if (!earlier || !later) return undefined;

    if (!earlier.equals(later))
      number = await (side === 'new' ? traceLine(later, earlier, number) : traceLine(earlier, later, number));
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
