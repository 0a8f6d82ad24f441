import type { EventOf } from '../../session/events';
import type { Session } from '../../session/session';
import { standingEvents } from '../../session/standing-events';

/** What one node gave in one round, and the call that it made for that. */
export type Kept = NonNullable<EventOf<'node.changed'>['kept']> &
  Pick<EventOf<'node.changed'>, 'node' | 'inputs' | 'madeCall' | 'turn' | 'time'> & { slots: number[] };

/** What a session's log has of its workflow, to resume it from. */
export interface RunRecord {
  started: EventOf<'workflow.started'>;
  kept: Map<string, Kept>;
  /** By node and round, when the calls ran that did not finish. */
  attempts: Map<string, [start: number, end: number][]>;
  isTrashed: boolean;
  /** Whether the run is what Continue would go on with: it did not finish, and no message has come since. */
  isOpen: boolean;
}

export function roundKey(node: string, slots: number[]): string {
  return [node, ...slots].join('/');
}

export async function recordOf(session: Session): Promise<RunRecord | undefined> {
  let started: RunRecord['started'] | undefined;
  let isOpen = false;
  let finished = new Map<string, Kept>();
  const shownInputs = new Map<string, Kept['inputs']>();
  const attempts: RunRecord['attempts'] = new Map();
  const runningSince = new Map<string, number | undefined>();
  const beforeRewinds: (typeof finished)[] = [];

  for await (const events of standingEvents(session)) {
    for (const event of events) {
      if (event.type === 'workflow.started') [started, isOpen] = [event, true];
      if (event.type === 'turn.started' && event.text !== undefined && !event.isCommand) isOpen = false;
      if (event.type === 'turn.ended' && event.turn === started?.turn)
        isOpen &&= event.outcome !== 'answered';

      if (event.type === 'node.changed') {
        const { node, rounds, slots = rounds, status, kept, madeCall, time, isReused } = event;
        const key = roundKey(node, slots);
        // A rewind goes by the turn that did the work.
        const { turn } = (status === 'done' && !isReused ? undefined : finished.get(key)) ?? event;

        if (event.inputs) shownInputs.set(key, event.inputs);
        if (kept)
          finished.set(key, { ...kept, node, slots, inputs: shownInputs.get(key), madeCall, turn, time });
        // A new attempt may have undone whatever the last one did.
        else if (status === 'running' && madeCall) finished.delete(key);

        const since = runningSince.get(key);
        runningSince.set(key, status === 'running' ? time : undefined);
        if (since && (status === 'failed' || status === 'stopped'))
          attempts.set(key, [...(attempts.get(key) ?? []), [since, time]]);
      }

      // Where only the files went back, the turns still stand and their work does not.
      if (event.type === 'session.rewound') {
        beforeRewinds.push(finished);
        finished = new Map([...finished].filter(([, { turn }]) => turn < event.toTurn));
      }
      if (event.type === 'rewind.undone') finished = beforeRewinds.pop() ?? finished;
    }
  }
  if (!started) return undefined;

  const { name, wanted, trashId } = session.state.workflow ?? { ...started, trashId: undefined };
  return {
    started: { ...started, name, wanted },
    kept: finished,
    attempts,
    isOpen,
    isTrashed: trashId !== undefined,
  };
}
