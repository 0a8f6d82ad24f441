import type { EventOf } from '../../session/events';
import type { Session } from '../../session/session';
import { standingEvents } from '../../session/standing-events';

/** What one node gave in one round, and the call that it made for that. */
export type Kept = NonNullable<EventOf<'node.changed'>['kept']> & Pick<EventOf<'node.changed'>, 'madeCall'>;

/** What a session's log has of its workflow, to resume it from. */
export interface RunRecord {
  started: EventOf<'workflow.started'>;
  kept: Map<string, Kept>;
  /** Whether the run is what Continue would go on with: it did not finish, and no message has come since. */
  isOpen: boolean;
}

export function roundKey(node: string, rounds: number[]): string {
  return [node, ...rounds].join('/');
}

export async function recordOf(session: Session): Promise<RunRecord | undefined> {
  let started: RunRecord['started'] | undefined;
  let isOpen = false;
  let finished = new Map<string, Kept & { turn: number }>();
  const beforeRewinds: (typeof finished)[] = [];

  for await (const events of standingEvents(session)) {
    for (const event of events) {
      if (event.type === 'workflow.started') [started, isOpen] = [event, true];
      if (event.type === 'turn.started' && event.text !== undefined && !event.isCommand) isOpen = false;
      if (event.type === 'turn.ended' && event.turn === started?.turn)
        isOpen &&= event.outcome !== 'answered';

      if (event.type === 'node.changed' && !event.isReused) {
        const { node, rounds, status, kept, madeCall, turn } = event;
        if (kept) finished.set(roundKey(node, rounds), { ...kept, madeCall, turn });
        // A new attempt may have undone whatever the last one did.
        else if (status === 'running') finished.delete(roundKey(node, rounds));
      }

      // Where only the files went back, the turns still stand and their work does not.
      if (event.type === 'session.rewound') {
        beforeRewinds.push(finished);
        finished = new Map([...finished].filter(([, { turn }]) => turn < event.toTurn));
      }
      if (event.type === 'rewind.undone') finished = beforeRewinds.pop() ?? finished;
    }
  }
  return started && { started, kept: finished, isOpen };
}
