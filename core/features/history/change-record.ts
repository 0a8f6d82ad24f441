import { isInside } from '../../files/real-path';
import type { Image } from '../../model/protocol';
import type { EventOf, Fold, Todo, TurnEnd } from '../../session/events';
import type { Author, FileChange, Move } from '../../session/file-change';
import type { Session } from '../../session/session';
import { isMove } from './log-changes';

/** A turn that is still part of the conversation, and how things stood before it. */
export interface TurnMark {
  turn: number;
  seq: number;
  text: string | undefined;
  images: Image[];
  todos: Todo[];
  endedBefore: TurnEnd | null;
  /** In milliseconds. Missing while it runs. */
  endedAt?: number;
}

interface Logged {
  seq: number;
  /** The call that made it. One that the user made, by a revert or a rewind, has none. */
  by?: Author;
  /** The branch that it was made on, or that the agent has taken it to. */
  checkout?: { folder: string; branch: string };
}

export type Change = FileChange & Logged;
export type LoggedMove = Move & Logged;

/** All that a session's log says about files, and where its turns start. Paths are where their folders are now. */
export interface ChangeRecord {
  turns: TurnMark[];
  changes: (Change | LoggedMove)[];
  /** Changed, or perhaps changed, with no record of how. */
  leftOut: { seq: number; path: string }[];
  /** The calls that may have had effects which file history cannot see. */
  beyond: { seq: number; text: string }[];
  /** Every folder that the session has worked in, the latest last. */
  folders: string[];
  relocations: { from: string; to: string }[];
  /** The ids of the restores' journals that are in the log. */
  settled: Set<string>;
}

export function emptyRecord(): ChangeRecord {
  return {
    turns: [],
    changes: [],
    leftOut: [],
    beyond: [],
    folders: [],
    relocations: [],
    settled: new Set(),
  };
}

export async function readChangeRecord(session: Session): Promise<ChangeRecord> {
  const record = emptyRecord();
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

    switch (event.type) {
      case 'files.changed':
        record.changes.push(...event.changes.map((change) => ({ ...change, seq, by: event.by })));
        record.leftOut.push(...(event.leftOut ?? []).map((path) => ({ seq, path })));
        if (event.beyond) record.beyond.push({ seq, text: event.beyond });
        if (event.checkout && event.by) noteCheckout(record, event.by, event.checkout);
        if (event.settles) record.settled.add(event.settles);
        break;
      case 'files.moved':
        record.changes.push(...event.moves.map((move) => ({ ...move, seq, by: event.by })));
        break;
      case 'files.relocated':
        relocate(record, event);
        break;
      case 'session.changed':
        record.folders.push(...(event.folders ?? []), ...(event.workspace ? [event.workspace] : []));
        break;
      case 'call.opened':
        if (event.card.view === 'terminal' || event.card.view === 'text')
          subjects.set(event.call, event.card.subject || event.card.tool);
        break;
      case 'call.finished': {
        const text = event.outcome === 'unknown' && subjects.get(event.call);
        if (text) record.beyond.push({ seq, text });
        break;
      }
      case 'todos.set':
        todos = event.todos;
        break;
      case 'turn.ended': {
        const mark = record.turns.at(-1);
        if (mark) mark.endedAt = event.time;
        endedBefore = { outcome: event.outcome, problem: event.problem };
        break;
      }
      case 'turn.started':
        record.turns.push({
          turn: event.turn,
          seq,
          text: event.text,
          images: event.images ?? [],
          todos,
          endedBefore,
        });
        break;
      default:
    }
  };
}

function noteCheckout(
  { changes }: ChangeRecord,
  { step, call }: Author,
  { folder, branch, switchedTo }: NonNullable<EventOf<'files.changed'>['checkout']>,
): void {
  const isOfCall = ({ by, checkout }: Logged): boolean => by?.step === step && by.call === call && !checkout;
  const checkout = { folder, branch };
  for (const change of changes.slice(changes.findLastIndex((each) => !isOfCall(each)) + 1))
    if (isInside(folder, isMove(change) ? change.to : change.path)) change.checkout = checkout;

  for (const change of switchedTo ? changes : [])
    if (change.checkout?.folder === folder && change.checkout.branch === branch)
      change.checkout = { folder, branch: switchedTo ?? branch };
}

export function relocated(path: string, { from, to }: { from: string; to: string }): string {
  return path.startsWith(from) && isInside(from, path) ? to + path.slice(from.length) : path;
}

function relocate(record: ChangeRecord, { from, to }: { from: string; to: string }): void {
  const moved = (path: string): string => relocated(path, { from, to });

  for (const change of record.changes)
    Object.assign(
      change,
      isMove(change) ? { from: moved(change.from), to: moved(change.to) } : { path: moved(change.path) },
    );
  // A worktree's branch has been merged into its project's.
  for (const change of record.changes)
    if (change.checkout && isInside(from, change.checkout.folder)) change.checkout = undefined;
  for (const item of record.leftOut) item.path = moved(item.path);
  record.folders = record.folders.map(moved);
  record.relocations.push({ from, to });
}
