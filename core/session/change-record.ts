import { isSameVersion, type FileChange, type Version } from '../workspace/history/version';
import type { Image } from '../model/protocol';
import type { EventOf, Fold, Todo, TurnEnd } from './events';
import type { Session } from './session';

/** A turn that is still part of the conversation, and how things stood before it. */
export interface TurnMark {
  turn: number;
  seq: number;
  text: string | undefined;
  images: Image[];
  todos: Todo[];
  endedBefore: TurnEnd | null;
}

export interface Change extends FileChange {
  seq: number;
  /** The call that made it. One that the user made, by a revert or a rewind, has none. */
  by?: EventOf<'files.changed'>['by'];
}

/** All that a session's log says about files, and where its turns start. */
export interface ChangeRecord {
  turns: TurnMark[];
  changes: Change[];
  /** Changed, or perhaps changed, with no copy kept. */
  leftOut: { seq: number; path: string }[];
  /** The calls that may have had effects which file history cannot see. */
  beyond: { seq: number; text: string }[];
}

/** What has become of one path over a stretch of the log. */
export interface NetChange {
  path: string;
  first: Version;
  last: Version;
  /** Whether somebody else changed it between two of these changes. */
  isInterleaved: boolean;
  isUncertain: boolean;
  isNewLink: boolean;
  changes: Change[];
}

export async function readChangeRecord(session: Session): Promise<ChangeRecord> {
  const record: ChangeRecord = { turns: [], changes: [], leftOut: [], beyond: [] };
  const fold = changeFolder();

  (await session.log.follow((event) => fold(record, event)))();
  return record;
}

export function changeFolder(): Fold<ChangeRecord> {
  let todos: Todo[] = [];
  let endedBefore: TurnEnd | null = null;
  const subjects = new Map<string, string>();

  return (record, event) => {
    const { seq } = event;

    if (event.type === 'files.changed') {
      record.changes.push(...event.changes.map((change) => ({ ...change, seq, by: event.by })));
      record.leftOut.push(...(event.leftOut ?? []).map((path) => ({ seq, path })));
      if (event.beyond) record.beyond.push({ seq, text: event.beyond });
    }
    if (event.type === 'call.opened') subjects.set(event.call, event.card.subject || event.card.tool);
    if (event.type === 'call.finished' && event.outcome === 'unknown')
      record.beyond.push({ seq, text: subjects.get(event.call) ?? '' });

    if (event.type === 'todos.set') todos = event.todos;
    if (event.type === 'turn.ended') endedBefore = { outcome: event.outcome, problem: event.problem };
    if (event.type === 'turn.started')
      record.turns.push({
        turn: event.turn,
        seq,
        text: event.text,
        images: event.images ?? [],
        todos,
        endedBefore,
      });
  };
}

/** By path, what the changes from one event up to another come to. A path that ends as it began is left out. */
export function netChanges({ changes }: ChangeRecord, from = 0, to = Infinity): NetChange[] {
  const net = new Map<string, NetChange>();

  for (const change of changes.filter(({ seq }) => seq >= from && seq < to)) {
    const { path, before, after, isUncertain = false, isNewLink = false } = change;
    const known = net.get(path) ?? {
      path,
      first: before,
      last: before,
      isInterleaved: false,
      isUncertain,
      isNewLink,
      changes: [],
    };

    known.isInterleaved ||= !isSameVersion(known.last, before);
    known.isUncertain ||= isUncertain;
    known.isNewLink ||= isNewLink;
    known.last = after;
    known.changes.push(change);
    net.set(path, known);
  }
  return [...net.values()].filter(({ first, last }) => !isSameVersion(first, last));
}
