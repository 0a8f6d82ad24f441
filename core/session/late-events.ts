import { randomUUID } from 'node:crypto';
import { readdir, readFile, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing, UserError } from '../errors/user-error';
import { PRIVATE_FILE } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import type { NewEvent } from './events';
import { decodeLine, encodeEvent, HEADER } from './log-format';
import type { Session } from './session';

/**
 * Records the outcome of background work, which can come at any time. While another process holds the
 * session, it waits in a file beside the log, in the log's own format, for the next `takeInLateEvents`.
 */
export async function recordLate(session: Session, event: NewEvent): Promise<void> {
  const appendUnlessHeld = (work: () => Promise<void> | void): Promise<boolean> =>
    session
      .withLock(async () => work(), 0)
      .then(
        () => true,
        (error: unknown) => (isHeldElsewhere(error) ? false : Promise.reject(error)),
      );

  if (await appendUnlessHeld(() => append(session, event))) return;

  const path = join(folderOf(session), `${Date.now()}-${randomUUID()}.jsonl`);
  await replaceFile(path, HEADER + encodeEvent(event, 1, Date.now()), PRIVATE_FILE);

  // The lock's holder may have checked for this file just before it was written.
  await appendUnlessHeld(() => takeInLateEvents(session));
}

/** Marks the session's checks as stale. The change itself has been made, so a log that cannot be written does not fail it. */
export function recordUserEdit(session: Session): Promise<void> {
  return recordLate(session, { type: 'user.edited', ignorable: true }).catch(() => {});
}

/** The caller must hold the session's lock. */
export async function takeInLateEvents(session: Session): Promise<void> {
  const names = (await unlessMissing(readdir(folderOf(session)))) ?? [];

  for (const name of names.filter((each) => each.endsWith('.jsonl')).sort()) {
    const path = join(folderOf(session), name);
    const lines = (await unlessMissing(readFile(path, 'utf8')))?.split('\n') ?? [];
    const records = lines.flatMap((line) => decodeLine(line, 0));
    if (records.some(({ kind }) => kind === 'newer')) continue;

    // Callers in one process share the lock, and only the one that removes the file may append it.
    if (!(await unlessMissing(unlink(path).then(() => true)))) continue;
    for (const record of records) {
      if (record.kind !== 'event') continue;
      const { seq: _seq, time: _time, offset: _offset, ...event } = record.event;
      append(session, event);
    }
  }
}

/** Views take a log's turns to be in order, so a late event joins the latest. */
function append({ log, state }: Session, event: NewEvent): void {
  log.append('turn' in event ? { ...event, turn: state.turn } : event);
}

function folderOf(session: Session): string {
  return join(session.folder, 'late');
}

function isHeldElsewhere(error: unknown): boolean {
  return error instanceof UserError && error.problem.message.key === 'error.sessionElsewhere';
}
