import { textOf } from '../../model/protocol';
import type { ComparisonRecord } from '../../session/comparisons';
import type { LoggedEvent, NewEvent } from '../../session/events';
import type { Session } from '../../session/session';
import { standingEvents } from '../../session/standing-events';
import { COPY_TOPIC } from './comparisons';

/** The attempt's files, bill and settings stay in its own log. */
const NOT_ADOPTED =
  /^(files|queue|grants|aside|attempt|user|reply)\.|^(agent\.spent|session\.changed|session\.reviewed)$/;

export interface Adoption {
  /** The latest of the turns that it adds. */
  turn: number;
  step: number;
  /** The events for the session's log as it is at that moment. `last` go before the end of the last turn. */
  events(...last: NewEvent[]): NewEvent[];
}

/**
 * An attempt's turns as the session's own next ones, which continue the turn that has the user's message. Paths
 * name the user's folder in place of the copy.
 */
export async function adoptionOf(
  session: Session,
  attempt: Session,
  comparison: ComparisonRecord,
  copy: string,
): Promise<Adoption> {
  const logged: LoggedEvent[] = [];
  for await (const events of standingEvents(attempt))
    logged.push(...events.filter((event) => event.seq > comparison.from && isAdopted(event)));
  const own = withWholeStreams(logged);

  const firstStep = own.find((event) => 'step' in event)?.step ?? 1;
  const steps = session.state.step + 1 - firstStep;
  const turns = session.state.turn + 1 - comparison.turn;
  const turn = attempt.state.turn + turns;
  const message = own.find(({ type }) => type === 'turn.started')?.seq;

  const events = (...last: NewEvent[]): NewEvent[] => {
    const next = session.log.progress.seq + 1;
    const seqOf = (seq: number): number => {
      if (seq < comparison.from) return seq;
      return seq <= (message ?? 0) ? comparison.from : next + own.findLastIndex((event) => event.seq <= seq);
    };
    const adopted = own.map((event) =>
      renumbered(withPaths(event, copy, comparison.top), { turns, steps, seqOf }),
    );
    const end = adopted.at(-1)?.type === 'turn.ended' ? adopted.splice(-1) : [];

    // A vendor's signatures are bound to the text before them, in which the paths have changed.
    return [...adopted, { type: 'context.trimmed', turn, what: 'signatures' }, ...last, ...end];
  };
  return { turn, step: Math.max(attempt.state.step + steps, session.state.step), events };
}

function isAdopted(event: LoggedEvent): boolean {
  return !NOT_ADOPTED.test(event.type) && !(event.type === 'context.note' && event.topic === COPY_TOPIC);
}

/** A log has only a part of what was streamed before a reply, and some hosts show only what is streamed. */
function withWholeStreams(events: LoggedEvent[]): LoggedEvent[] {
  const replied = new Set(events.flatMap((event) => (event.type === 'step.replied' ? event.step : [])));

  return events.flatMap((event): LoggedEvent[] => {
    if (event.type === 'step.streamed' && replied.has(event.step)) return [];
    if (event.type !== 'step.replied') return [event];

    const { seq, time, offset, turn, step } = event;
    const text = textOf(event.blocks);
    return text
      ? [{ type: 'step.streamed', seq, time, offset, turn, step, kind: 'text', text }, event]
      : [event];
  });
}

/** A call's arguments are JSON inside JSON, so a path is escaped twice there. */
function withPaths(
  { seq: _seq, time: _time, offset: _offset, ...event }: LoggedEvent,
  from: string,
  to: string,
): NewEvent {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const json = JSON.stringify(event)
    .replaceAll(escaped(from), () => escaped(to))
    .replaceAll(escaped(escaped(from)), () => escaped(escaped(to)));
  return JSON.parse(json) as NewEvent;
}

function renumbered(
  event: NewEvent,
  { turns, steps, seqOf }: { turns: number; steps: number; seqOf: (seq: number) => number },
): NewEvent {
  if ('turn' in event) event.turn += turns;
  if ('step' in event) event.step += steps;

  switch (event.type) {
    case 'turn.started':
      return { type: 'turn.started', turn: event.turn };
    case 'step.replied':
      return { ...event, isCopied: true, cost: event.cost && 0, requestDigest: undefined };
    // The check ran in the copy, and the folder may differ from that.
    case 'todos.set':
      return { ...event, todos: event.todos.map((todo) => ({ ...todo, evidence: undefined })) };
    case 'context.compacted': {
      const { trimmedThrough, dropped } = event;
      return {
        ...event,
        trimmedThrough: seqOf(trimmedThrough),
        dropped: dropped && {
          ...dropped,
          through: seqOf(dropped.through),
          except: dropped.except.map(seqOf),
        },
      };
    }
    default:
      return event;
  }
}
