import { UserError } from '../../errors/user-error';
import type { ComparisonRecord } from '../../session/comparisons';
import type { NewEvent } from '../../session/events';
import type { FileChange, Move } from '../../session/file-change';
import type { Session } from '../../session/session';
import { isMove, nameIn, readChangeRecord, statsAt } from '../history';
import { adoptionOf } from './adopt';
import type { CompareServices } from './comparisons';
import { differencesFor } from './measure';
import { mergeInto } from './merge';
import { placesOf } from './places';
import { copyImages } from './run';
import type { KeepResult } from './view-types';

/**
 * Makes an attempt's changes in the user's folder, and its conversation the session's. One write to the log decides
 * both: before it a crash changes nothing, and after it file history's journal carries the rest through. The caller
 * holds the session's lock.
 */
export async function applyAttempt(
  { history, programs }: CompareServices,
  session: Session,
  attempt: Session,
  comparison: ComparisonRecord,
): Promise<KeepResult & { error?: unknown }> {
  const { folder } = comparison;
  const keeper = await history.keeper();
  await keeper.settle(session);
  if (!statsAt(folder)) throw new UserError('history.folderMissing', { path: folder }, 'folder');

  const named = (paths: string[]): string[] => paths.map((path) => nameIn(folder, path));
  const { list, notBrought } = await differencesFor(attempt, comparison);
  const { changes, merged, conflicts } = await mergeInto(list);
  if (conflicts.length > 0) return { outcome: 'conflict', files: named(conflicts) };

  const index = comparison.attempts.findIndex((each) => each.session === attempt.id);
  const adoption = await adoptionOf(
    session,
    attempt,
    comparison,
    placesOf(session, comparison).copies[index] ?? '',
  );
  const { turn, step } = adoption;
  await copyImages(attempt, session);

  const begin = (marker: NewEvent[], operations: (FileChange | Move)[]): void => {
    const kept = { turn, attempt: attempt.id, changes: operations.filter(mustSucceed).length };
    session.log.appendAll([
      ...adoption.events({ type: 'compare.kept', ...kept, ignorable: true }),
      { type: 'session.changed', model: attempt.state.model },
      ...marker,
    ]);
  };

  if (changes.length === 0) {
    begin([], []);
    await session.log.sync();
    return { outcome: 'kept', fileCount: 0, merged: named(merged), notBrought };
  }

  await programs.carryChanges(attempt.state.copy ?? '', folder);
  const by = { turn, step, call: attempt.id };
  const { logged, refused, failed } = await keeper.apply(session, folder, changes, by, (marker, operations) =>
    begin([marker], operations),
  );
  const files = logged.flatMap((each) =>
    !isMove(each) && [each.before, each.after].some((version) => version && version.kind !== 'folder')
      ? each.path
      : [],
  );
  return {
    outcome: 'kept',
    fileCount: new Set(files).size,
    merged: named(merged),
    notBrought: { ...notBrought, names: [...notBrought.names, ...named(refused)] },
    error: failed[0]?.error,
  };
}

/** Whether all of a Keep's changes have been made. One fails if its file is locked, or was edited after a crash. */
export async function isWhole(
  session: Session,
  kept: NonNullable<ComparisonRecord['kept']>,
): Promise<boolean> {
  if (kept.changes === 0) return true;

  const { changes } = await readChangeRecord(session);
  const made = changes
    .filter(({ by, seq }) => seq > kept.seq && by?.call === kept.attempt)
    .filter(mustSucceed);
  // A restore that was killed as it wrote to the log writes all of it again.
  return new Set(made.map((each) => JSON.stringify({ ...each, seq: 0 }))).size >= kept.changes;
}

/** A folder that the attempt removed stays if the user has put something in it. */
function mustSucceed(operation: FileChange | Move): boolean {
  return isMove(operation) || operation.after !== null || operation.before?.kind !== 'folder';
}
