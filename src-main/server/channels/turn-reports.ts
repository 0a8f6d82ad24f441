import type { Engine } from '../../../core/engine';
import { problemOf } from '../../../core/errors/user-error';
import { isGoalMet } from '../../../core/features/goals';
import type { TurnEnd } from '../../../core/session/events';
import type { Session } from '../../../core/session/session';
import { emptySummary, foldSummary, type TurnSummary } from '../../../core/session/turn-summary';
import { clip } from '../../../core/workspace/bounded-text';
import { phrase } from '../../../resources/translations';
import type { Topic } from './channel';
import type { Outbox, Sender } from './outbox';
import { ProgressReports } from './progress-reports';

/** Enough to recognise a message by. */
const MAX_QUOTED = 80;

/** A chat's topics share its session. This sends to the topic that asked for the latest turn, until it is stopped. */
export function turnSender(session: Session, outbox: Outbox): { sender: Sender; stop: () => void } {
  const queued = new Map<string, Topic | undefined>();
  let { topic } = outbox;

  const stop = session.log.subscribe((event) => {
    if (event.type === 'queue.put' && !queued.has(event.message.id))
      queued.set(event.message.id, outbox.topic);
    if (event.type === 'queue.removed') queued.delete(event.id);
    if (event.type !== 'turn.started') return;

    const id = event.queued ?? '';
    topic = queued.has(id) ? queued.get(id) : outbox.topic;
    queued.delete(id);
  });
  return { sender: outbox.to(() => topic), stop };
}

/** Sends a session's warnings, progress and answers to its chat, until the returned function is called. */
export function reportTurns(engine: Engine, session: Session, outbox: Sender): () => void {
  let summary: TurnSummary | undefined = engine.turns.isRunning(session.id)
    ? emptySummary(session.id)
    : undefined;
  const progress = new ProgressReports(outbox);

  const unsubscribe = session.log.subscribe((event) => {
    // A turn of another process never ends here, so its words must not be kept for the next.
    if (event.type === 'turn.started')
      summary = engine.turns.isRunning(session.id) ? emptySummary(session.id) : undefined;
    if (!summary) return;

    if (event.type === 'turn.notice' && (event.level === 'warning' || isGoalMet(event.message)))
      outbox.say(event.message);
    progress.take(event);
    foldSummary(summary, event);
  });

  // The runner also tells of an ending that a full disk kept out of the log, and of a queued message that was refused.
  const onEnded = (ended: Session, { outcome, problem }: TurnEnd): void => {
    if (ended !== session) return;
    progress.stop();

    const words = summary?.lastWords.trim();
    if (words) outbox.send(words);
    if (problem && (summary || session.state.queue.length > 0)) outbox.say(problem.message);
    else if (summary && !words) outbox.say(phrase('channel.done'));

    summary = undefined;
    if (outcome !== 'answered')
      dropQueued(engine, session, outbox).catch((error: unknown) => outbox.say(problemOf(error).message));
  };
  engine.turns.on('ended', onEnded);

  return () => {
    unsubscribe();
    progress.stop();
    engine.turns.off('ended', onEnded);
  };
}

/** A chat cannot see the queue. What a stop or a crash has left there would run later, out of order. */
export async function dropQueued(engine: Engine, session: Session, outbox: Sender): Promise<void> {
  const removals = session.state.queue.map(({ id, text }) => {
    outbox.say(phrase('channel.dropped', { text: clip(text, MAX_QUOTED) }));
    return engine.queue.remove(session, id);
  });
  await Promise.all(removals);
}
