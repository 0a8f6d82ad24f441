import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from '../errors/user-error';
import type { LoggedEvent, NewEvent } from './events';
import { encodeEvent } from './log-format';
import type { Session } from './session';
import type { SessionState } from './session-state';
import type { SessionStore } from './session-store';

/** The files, the queue, the grants and the bill stay with the session that they belong to. */
const NOT_COPIED = /^(files|queue|grants|rewind|aside|agent|compare)\.|^session\.rewound$/;

type Copied = [event: NewEvent, seq: number, time: number];

/** A session's conversation up to an event. Events keep their numbers, which compactions name. */
export async function conversationBefore(
  source: Session,
  before: number,
): Promise<{ kept: Copied[]; filesWith: SessionState['filesWith'] }> {
  const kept: Copied[] = [];
  let { filesWith } = source.state;

  const copy = (logged: LoggedEvent): void => {
    const isChange =
      logged.type === 'files.moved' || (logged.type === 'files.changed' && logged.changes.length > 0);
    if (isChange && logged.seq < before) filesWith = { session: source.id, through: logged.seq };
    if (logged.seq >= before || NOT_COPIED.test(logged.type)) return;

    const { seq, time, offset: _offset, ...event } = logged;
    if (event.type === 'call.answered') event.grants = undefined;
    // With no file history, a fork could not tell that evidence has gone stale.
    if (event.type === 'todos.set')
      event.todos = event.todos.map((todo) => ({ ...todo, evidence: undefined }));
    if (event.type === 'step.replied' && event.cost !== undefined)
      Object.assign(event, { cost: 0, saved: undefined });
    kept.push([event, seq, time]);
  };
  (await source.log.follow(copy))();
  return { kept, filesWith };
}

/** A new session that has this one's conversation up to an event. */
export async function forkSession(
  sessions: SessionStore,
  source: Session,
  before: number,
  title: string,
): Promise<Session> {
  const { kept, filesWith } = await conversationBefore(source, before);
  const { workspace, folders, mode, model, effort } = source.state;
  kept.push([
    { type: 'session.changed', title, workspace, folders, mode, model, effort, filesWith },
    before,
    Date.now(),
  ]);

  const fork = await sessions.createFrom((id) =>
    kept
      .map(([event, seq, time]) => {
        if (
          (event.type === 'turn.started' ||
            event.type === 'turn.expanded' ||
            event.type === 'turn.steered') &&
          event.text
        )
          event.text = withAttachmentsIn(event.text, source.id, id);
        return encodeEvent(event, seq, time);
      })
      .join(''),
  );
  for (const name of ['images', 'attachments', 'workspace', 'goals'])
    await unlessMissing(
      cp(join(source.folder, name), join(fork.folder, name), { recursive: true, verbatimSymlinks: true }),
    );
  return fork;
}

/** A message's text, with the files that were attached to it in one session named as they are in its fork. */
function withAttachmentsIn(text: string, source: string, fork: string): string {
  return ['/', '\\'].reduce(
    (moved, slash) =>
      moved.replaceAll(`${source}${slash}attachments${slash}`, `${fork}${slash}attachments${slash}`),
    text,
  );
}
