import type { Phrase } from '../../../resources/translations';
import type { CallOutcome, Card, EventOf, Evidence } from '../../session/events';
import type { Session } from '../../session/session';
import type { SessionStore } from '../../session/session-store';
import { standingEvents } from '../../session/standing-events';
import { runCollector, type Run } from '../../tools/todo-evidence';
import { checksAmong } from './checks';

/** A call that did something which no rewind takes back. A subagent's has the address of the call that started it. */
export interface LastingCall {
  step: number;
  call: string;
  subject: string;
  reason: Phrase;
  /** One that did not end well may still have done a part of it. */
  outcome?: CallOutcome;
}

export interface Deeds {
  checks: Evidence[];
  lasting: LastingCall[];
}

interface Read {
  runs: (Run & { time: number })[];
  /** The calls that the model named as the checks of its todos, and whether each was masked. */
  named: Map<string, Evidence>;
  lasting: LastingCall[];
}

/** What a turn and its subagents ran. `start` is the `seq` of its first event. */
export async function deedsOf(
  sessions: SessionStore,
  session: Session,
  turn: number,
  start: number,
): Promise<Deeds> {
  const from = session.state.pages.findLast(({ seq }) => seq <= start)?.offset;
  const { runs, named, lasting } = await readTurn(sessions, session, from, turn);
  const inOrder = runs.toSorted((a, b) => a.time - b.time);
  const distinct = new Map(lasting.map((each) => [`${each.outcome} ${each.subject}`, each]));
  return { checks: await checksAmong(inOrder, named), lasting: [...distinct.values()] };
}

/** A subagent's log is read whole, since it is all one call's work. */
async function readTurn(sessions: SessionStore, session: Session, from = 0, turn?: number): Promise<Read> {
  const read: Read = { runs: [], named: new Map(), lasting: [] };
  const collect = runCollector();
  const cards = new Map<string, Card>();
  const agents: EventOf<'agent.started'>[] = [];
  const fileEvents: { seq: number; time: number }[] = [];

  reading: for await (const events of standingEvents(session, from)) {
    for (const event of events) {
      if (event.type.startsWith('files.')) fileEvents.push({ seq: event.seq, time: event.time });
      if (!('turn' in event) || event.turn !== (turn ?? event.turn)) continue;
      if (event.type === 'turn.ended' && turn !== undefined) break reading;

      const run = collect(event);
      if (run) read.runs.push({ ...run, time: event.time });

      if (event.type === 'call.opened') cards.set(event.call, event.card);
      if (event.type === 'agent.started') agents.push(event);
      if (event.type === 'todos.set')
        for (const { evidence } of event.todos) if (evidence) read.named.set(evidence.call, evidence);
      if (event.type === 'call.finished')
        for (const each of read.lasting) if (each.call === event.call) each.outcome = event.outcome;
      if (event.type === 'call.started' && event.lasting) {
        const { step, call, lasting: reason } = event;
        const card = cards.get(call);
        read.lasting.push({ step, call, reason, subject: card?.subject || (card?.tool ?? '') });
      }
    }
  }

  for (const { session: id, step, call, seq: started } of agents) {
    const child = await sessions.get(id).catch(() => undefined);
    const { runs, lasting } = child ? await readTurn(sessions, child) : { runs: [], lasting: [] };

    // Its changes are in this log, so its checks need a place among them.
    for (const run of runs) {
      const seq = Math.max(started, fileEvents.findLast(({ time }) => time <= run.time)?.seq ?? 0);
      read.runs.push({ ...run, evidence: { ...run.evidence, step, call, seq } });
    }
    read.lasting.push(...lasting.map((each) => ({ ...each, step, call })));
  }
  return read;
}
