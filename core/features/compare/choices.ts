import { join } from 'node:path';
import { UserError } from '../../errors/user-error';
import { isInside } from '../../files/real-path';
import { keptIn, openComparison, type ComparisonRecord } from '../../session/comparisons';
import type { Session } from '../../session/session';
import { rewind, type OpenChange } from '../history';
import { attemptOf, followAttempt } from './attempt-log';
import type { Activity, CompareServices } from './comparisons';
import { removeFolder } from './copy';
import { applyAttempt, isWhole } from './keep';
import { measure, reviewIn } from './measure';
import { placesOf } from './places';
import { hasStarted, requireOpen } from './run';
import type { Attempt, KeepResult } from './view-types';

/** Copies can be large, so they do not wait for a choice for ever. */
const KEPT_DAYS = 30;

export function expiryOf({ state }: Session): number {
  return state.updatedAt + KEPT_DAYS * 24 * 60 * 60 * 1000;
}

/** What can be done with a comparison once it has run: look at it, keep one attempt or none, and clear it away. */
export class Choices {
  private readonly working = new Map<Session, Promise<unknown>>();
  private readonly closing = new AbortController();
  private removing = Promise.resolve();

  constructor(
    private readonly services: CompareServices,
    private readonly activity: Activity,
  ) {}

  keep(session: Session, attemptId: string): Promise<KeepResult> {
    const { turns, queue } = this.services;

    return this.inOrder(session, async () => {
      const { attempt, comparison } = await this.find(session, attemptId);
      if (!hasStarted(attempt, comparison)) throw new UserError('compare.notStarted');
      await turns.stop(session);
      await this.measureMissing(comparison);

      const { error, ...result } = await turns.whileIdle(session, async () => {
        // Another process may have chosen meanwhile.
        await this.find(session, attemptId);
        return applyAttempt(this.services, session, attempt, comparison);
      });
      if (result.outcome === 'conflict') return result;
      if (!(await this.finishKeep(session, comparison))) throw error ?? new UserError('compare.notApplied');

      // A message that cannot start stays in the queue, and sending it by hand says why.
      const [waiting] = session.state.queue;
      if (waiting) await queue.sendNow(session, waiting.id).catch(() => {});
      return result;
    });
  }

  discard(session: Session): Promise<void> {
    const { turns } = this.services;

    return this.inOrder(session, async () => {
      const comparison = requireOpen(session);
      await turns.stop(session);
      await this.measureMissing(comparison);
      await turns.whileIdle(session, () => {
        // Without this, the model would take the message for work that is still to be done.
        const text = 'The user discarded all work on their previous message. Nothing was changed.';
        if (openComparison(session.state))
          session.log.append({ type: 'user.acted', turn: session.state.turn, text, ignorable: true });
        return this.clear(session, comparison);
      });
    });
  }

  async review(session: Session, attemptId: string, path: string): Promise<OpenChange> {
    const { attempt, comparison } = await this.find(session, attemptId);
    return reviewIn(attempt, comparison, path);
  }

  /** The attempts as they stand, with the text of their answers. */
  async describe(session: Session): Promise<(Attempt & { answer: string })[]> {
    const comparison = requireOpen(session);
    await this.refresh(session);

    return Promise.all(
      (await this.attemptsOf(comparison)).map(async (attempt) => {
        const read = await followAttempt(attempt, comparison);
        read.stop();
        return {
          ...attemptOf(this.services, this.activity, comparison, read),
          answer: read.summary.lastWords,
        };
      }),
    );
  }

  /** Measures the attempts that were stopped, or whose files have changed since. */
  refresh(session: Session): Promise<void> {
    return this.inOrder(session, async () => {
      const comparison = openComparison(session.state);
      if (comparison) await this.measureMissing(comparison);
    });
  }

  /** Finishes a Keep or a clearing that a crash has cut short. Whatever cannot be done now is done the next time. */
  tidy(session: Session, also?: 'if expired'): Promise<void> {
    const { turns, clock } = this.services;

    return this.inOrder(session, async () => {
      void this.removeCleared(session);
      const latest = session.state.comparisons.at(-1);
      if (!latest || latest.isCleared || turns.isRunning(session.id) || session.isOpenElsewhere) return;

      const isKept = await this.finishKeep(session, latest);
      if (!isKept && also && clock.now() > expiryOf(session))
        await turns.whileIdle(session, () => this.clear(session, latest));
    }).catch(() => {});
  }

  /** For a comparison that was kept just before a crash, or rewound. Once a turn begins, no undo brings it back. */
  async tidyBeforeTurn(session: Session): Promise<void> {
    const latest = session.state.comparisons.at(-1);
    const kept = latest && keptIn(session.state, latest);
    if (kept) await (await this.services.history.keeper()).settle(session, 'turn');

    // The copies hold what a Keep could not bring over, so they then stay until they expire.
    if (latest && (!kept || (await isWhole(session, kept)))) await this.clear(session, latest);
  }

  /** Ends the attempts' tasks, servers and previews. */
  async release(session: Session, comparison: ComparisonRecord): Promise<void> {
    const { features, shells } = this.services;
    const { copies, route } = placesOf(session, comparison);

    for (const { id } of await this.attemptsOf(comparison)) {
      for (const feature of features) await feature.beforeDelete?.(id);
      await shells.end(id);
    }
    for (const copy of copies)
      for (const feature of features) await feature.afterDistrust?.(join(copy, route));
  }

  /** Deleting a large copy takes a while, so no choice waits for it. What is cut short is found at the next start. */
  removeCleared(session: Session): Promise<void> {
    const { projects } = this.services;

    const remove = async (): Promise<void> => {
      const registered = Object.keys(await projects.all());
      for (const comparison of session.state.comparisons.filter(({ isCleared }) => isCleared)) {
        const { all } = placesOf(session, comparison);
        if (!registered.some((folder) => isInside(all, folder))) continue;

        await removeFolder(all, this.closing.signal);
        await projects.setCopies(all, {});
      }
    };
    return (this.removing = this.removing.then(remove).catch(() => {}));
  }

  async close(): Promise<void> {
    await Promise.all(this.working.values());
    this.closing.abort();
    await this.removing;
  }

  /** Clears the copies away after a Keep that went through. One that did not is rewound, which opens the comparison again. */
  private async finishKeep(session: Session, comparison: ComparisonRecord): Promise<boolean> {
    const { history, turns } = this.services;
    const kept = keptIn(session.state, comparison);
    if (!kept) return false;
    await turns.whileIdle(session, async () => (await history.keeper()).settle(session));

    if (await isWhole(session, kept)) {
      await turns.whileIdle(session, () => this.clear(session, comparison));
      return true;
    }
    if (kept.turn === session.state.turn) {
      const attempt = await this.services.sessions.get(kept.attempt);
      await rewind(this.services, session, kept.turn - (attempt.state.turn - comparison.turn), {
        what: 'both',
      });
    }
    return false;
  }

  private async clear(session: Session, comparison: ComparisonRecord): Promise<void> {
    if (!comparison.isCleared) await session.record({ type: 'compare.cleared', ignorable: true });
    await this.release(session, comparison);
    void this.removeCleared(session);
  }

  private async measureMissing(comparison: ComparisonRecord): Promise<void> {
    for (const attempt of await this.attemptsOf(comparison)) {
      if (!hasStarted(attempt, comparison) || !attempt.lastEnd) continue;

      const { changes, stop } = await followAttempt(attempt, comparison);
      stop();
      // Keep says what is wrong with a copy that cannot be read.
      if (!changes) await measure(attempt, comparison).catch(() => {});
    }
  }

  private async find(
    session: Session,
    id: string,
  ): Promise<{ attempt: Session; comparison: ComparisonRecord }> {
    const comparison = requireOpen(session);
    if (!comparison.attempts.some((each) => each.session === id))
      throw new UserError('compare.noSuchAttempt');
    return { attempt: await this.services.sessions.get(id), comparison };
  }

  /** An attempt whose log has gone must not keep the user from closing the comparison. */
  private async attemptsOf({ attempts }: ComparisonRecord): Promise<Session[]> {
    const found = await Promise.allSettled(
      attempts.map(({ session }) => this.services.sessions.get(session)),
    );
    return found.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  }

  private inOrder<T>(session: Session, work: () => Promise<T>): Promise<T> {
    const done = (this.working.get(session) ?? Promise.resolve()).then(work);
    const over: Promise<unknown> = Promise.allSettled([done]).then(
      () => this.working.get(session) === over && this.working.delete(session),
    );
    this.working.set(session, over);
    return done;
  }
}
