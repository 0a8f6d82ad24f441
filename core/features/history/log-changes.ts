import type { EventOf } from '../../session/events';
import type { FileChange, Move } from '../../session/file-change';
import type { Session } from '../../session/session';
import { timeSlicer } from '../../files/time-slicer';

/** Keeps a line of the log small enough to parse at once. */
const ITEMS_PER_EVENT = 500;

type Changed = EventOf<'files.changed'>;

export function isMove<One extends FileChange | Move>(item: One): item is Extract<One, Move> {
  return 'to' in item;
}

/** Appends changes and moves in their order. `last` goes with the last event. The caller holds the session's lock. */
export async function logChanges(
  { log }: Session,
  items: (FileChange | Move)[],
  each: Pick<Changed, 'by' | 'isNews'>,
  last?: Pick<Changed, 'beyond' | 'leftOut' | 'settles' | 'checkout'>,
): Promise<void> {
  const pauseIfDue = timeSlicer();
  let changes: FileChange[] = [];
  let moves: Move[] = [];
  const append = (): void => {
    if (changes.length > 0) log.append({ type: 'files.changed', ...each, changes });
    if (moves.length > 0) log.append({ type: 'files.moved', ...each, moves });
    [changes, moves] = [[], []];
  };

  for (const item of items) {
    const other = isMove(item) ? changes : moves;
    if (other.length > 0 || changes.length + moves.length >= ITEMS_PER_EVENT) append();

    if (isMove(item)) moves.push(item);
    else changes.push(item);

    const due = pauseIfDue();
    if (due) await due;
  }

  if (!last || moves.length > 0) append();
  const isWorthLogging = changes.length > 0 || Object.values(last ?? {}).some(Boolean);
  if (isWorthLogging) log.append({ type: 'files.changed', ...each, changes, ...last });
}
