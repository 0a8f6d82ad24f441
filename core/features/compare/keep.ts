import { join, relative } from 'node:path';
import { UserError } from '../../errors/user-error';
import type { ComparisonRecord } from '../../session/comparisons';
import type { NewEvent } from '../../session/events';
import type { FileChange, Move } from '../../session/file-change';
import type { Session } from '../../session/session';
import { isMove, nameIn, readChangeRecord, relocated, statsAt } from '../history';
import { adoptionOf } from './adopt';
import type { CompareServices } from './comparisons';
import { newsOfKeep, setAside } from './left-behind';
import { differencesFor } from './measure';
import { mergeInto } from './merge';
import { placesOf, type Moved } from './places';
import { copyImages } from './run';
import type { KeepResult } from './view-types';

/**
 * Makes an attempt's changes in the user's folder, and its conversation the session's. One write to the log decides
 * both: before it a crash changes nothing, and after it file history's journal carries the rest through. The caller
 * holds the session's lock.
 */
export async function applyAttempt(
  { history, home, programs }: CompareServices,
  session: Session,
  attempt: Session,
  started: ComparisonRecord,
): Promise<KeepResult & { error?: unknown }> {
  const keeper = await history.keeper();
  await keeper.settle(session);
  const comparison = await asItIsNow(session, started);
  const { folder, top } = comparison;
  if (!statsAt(folder)) throw new UserError('history.folderMissing', { path: folder }, 'folder');

  const named = (paths: string[]): string[] => paths.map((path) => nameIn(folder, path));
  const differences = await differencesFor(attempt, comparison);
  const { changes, merged, conflicts } = await mergeInto(differences.list);
  if (conflicts.length > 0) return { outcome: 'conflict', files: named(conflicts) };

  const index = comparison.attempts.findIndex((each) => each.session === attempt.id);
  const copy = placesOf(session, comparison).copies[index] ?? '';
  const adoption = await adoptionOf(session, attempt, comparison, copy);
  const { notBrought, routes, commits } = await differences.leftBehind();
  const { turn, step } = adoption;
  await copyImages(attempt, session);

  const begin = async (
    marker: NewEvent[],
    operations: (FileChange | Move)[],
    refused: string[],
  ): Promise<void> => {
    notBrought.names.push(...named(refused));
    routes.push(...refused.map((path) => relative(top, path)));
    const news = newsOfKeep(turn, notBrought, named(merged), await setAside(home, copy, { routes, commits }));
    const kept = { turn, attempt: attempt.id, changes: operations.filter(mustSucceed).length };
    session.log.appendAll([
      ...adoption.events(...news, { type: 'compare.kept', ...kept, ignorable: true }),
      { type: 'session.changed', model: attempt.state.model },
      ...marker,
    ]);
  };

  if (changes.length === 0) {
    await begin([], [], []);
    await session.log.sync();
    return { outcome: 'kept', fileCount: 0, merged: named(merged), notBrought };
  }

  await programs.carryChanges(attempt.state.copy ?? '', folder);
  const by = { turn, step, call: attempt.id };
  const { logged, failed } = await keeper.apply(session, folder, changes, by, (marker, ...rest) =>
    begin([marker], ...rest),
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
    notBrought,
    error: failed[0]?.error,
  };
}

/** The user may have renamed or moved the folder, and chosen it again for the session. */
async function asItIsNow(session: Session, comparison: ComparisonRecord): Promise<ComparisonRecord & Moved> {
  const { top, folder } = comparison;
  if (statsAt(folder)) return comparison;

  const now = (await readChangeRecord(session)).relocations.reduce(relocated, folder);
  const route = relative(top, folder);
  const topNow = join(now, relative(folder, top));
  return join(topNow, route) === now
    ? { ...comparison, folder: now, top: topNow, copiedFrom: top }
    : comparison;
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
