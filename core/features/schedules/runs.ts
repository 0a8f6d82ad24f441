import { isDeepStrictEqual } from 'node:util';
import type { Phrase } from '../../../resources/translations';
import { problemOf, UserError } from '../../errors/user-error';
import type { Unlock } from '../../files/file-lock';
import type { TurnEnd } from '../../session/events';
import { clip } from '../../workspace/bounded-text';
import { dueTimeOf, planNext } from './next-run';
import { isoOf, type Run, type Schedule } from './schedule';
import { addRun, findIn, newId, type ScheduleFile } from './schedule-file';
import type { ScheduleServices } from './schedules';
import { missingModel, startSession, type RunEnd } from './start-session';

/** The session has the whole of it. */
const MAX_PROBLEM = 300;

const STATUSES: Partial<Record<TurnEnd['outcome'], Run['status']>> = {
  answered: 'finished',
  failed: 'failed',
  interrupted: 'interrupted',
};

/** The right to carry out one run. */
interface Claim {
  schedule: Schedule;
  run: Run;
  unlock: Unlock;
}

/** Claims runs, carries them out and writes their history. A claim is on disk before its run begins, so none repeats. */
export class Runs {
  private readonly going = new Set<Promise<unknown>>();
  /** What this process last said of each schedule. Two hosts with two reasons must not overwrite each other for ever. */
  private readonly excuses = new Map<string, Phrase>();

  constructor(
    private readonly services: ScheduleServices,
    private readonly file: ScheduleFile,
    private readonly onChange: () => void,
    private readonly onMisfire: (schedule: Schedule, problem: Phrase) => void,
  ) {}

  /** From before a claim to the last line of its history, which is longer than its turn lasts. */
  get isBusy(): boolean {
    return this.going.size > 0;
  }

  async settled(): Promise<void> {
    while (this.isBusy) await Promise.all(this.going);
  }

  /** Resolves once the run is claimed, skipped or left to another host. */
  async whenDue(seen: Schedule): Promise<void> {
    const missing = await missingModel(this.services, seen);
    if (missing) return this.leave(seen, missing.problem.message);
    if (this.services.turns.isClosed) return;

    const claiming = this.claim((schedules, now) => {
      const schedule = schedules.find(({ id }) => id === seen.id);
      return schedule && dueTimeOf(schedule) <= now ? moveOn(schedule, now) : undefined;
    });
    const fire = (claim: Claim): Promise<unknown> =>
      this.carryOut(claim).catch((error: unknown) =>
        this.onMisfire(claim.schedule, problemOf(error).message),
      );
    this.track(claiming.then((claim) => claim && fire(claim)));
    await claiming;
  }

  async byHand(seen: Schedule): Promise<string> {
    const missing = await missingModel(this.services, seen);
    if (missing) throw missing;

    const starting = this.claim((schedules) => ({ schedule: findIn(schedules, seen.id) })).then((claim) => {
      if (!claim) throw new UserError('schedule.stillRunning');
      return this.carryOut(claim);
    });
    this.track(starting);
    return starting;
  }

  private async claim(
    choose: (schedules: Schedule[], now: number) => { schedule: Schedule; dueAt?: string } | undefined,
  ): Promise<Claim | undefined> {
    let claim: Claim | undefined;

    try {
      await this.file.update(async ({ schedules }) => {
        const now = this.services.clock.now();
        const { schedule, dueAt } = choose(schedules, now) ?? {};
        if (!schedule) return;

        const unlock = await this.file.lockRun(schedule.id);
        const run: Run = {
          id: newId(),
          startedAt: isoOf(now),
          dueAt,
          status: unlock ? 'running' : 'skipped',
        };
        if (unlock) claim = { schedule, run, unlock };
        if (unlock || dueAt) addRun(schedule, run);
      });
    } catch (error) {
      await claim?.unlock();
      throw error;
    }
    this.onChange();
    return claim;
  }

  /** Gives the session's id once its turn has begun. What keeps it from that is thrown, and is in the history too. */
  private async carryOut(claim: Claim): Promise<string> {
    const { id: session, ended } = await startSession(this.services, claim.schedule).catch(
      async (error: unknown) => {
        await this.finish(claim, { outcome: 'failed', problem: problemOf(error) });
        throw error;
      },
    );

    const linking = this.write(claim, { session }).catch(() => {});
    this.track(linking.then(async () => this.finish(claim, await ended, session)));
    await linking;
    return session;
  }

  private async finish(claim: Claim, { outcome, problem, denied }: RunEnd, session?: string): Promise<void> {
    const status = STATUSES[outcome] ?? 'stopped';
    const isWorthTelling = outcome !== 'stopped' && outcome !== 'interrupted';

    // Only once, since the second time the lock could be another run's.
    let unlocking: Promise<void> | undefined;
    const unlock = (): Promise<void> => (unlocking ??= claim.unlock());

    const told = isWorthTelling && problem ? shortened(problem.message) : undefined;
    await this.write(claim, { status, session, problem: told, denied }, unlock).finally(unlock);
  }

  private async write({ schedule, run }: Claim, changes: Partial<Run>, also?: Unlock): Promise<void> {
    await this.file.update(async ({ schedules, removed }) => {
      const current = [...schedules, ...removed].find(({ id }) => id === schedule.id);
      Object.assign(current?.history.find(({ id }) => id === run.id) ?? {}, changes);
      await also?.();
    });
    this.onChange();
  }

  private async leave(seen: Schedule, reason: Phrase): Promise<void> {
    if (seen.waitsFor && isDeepStrictEqual(this.excuses.get(seen.id), reason)) return;

    this.excuses.set(seen.id, reason);
    await this.file.update(({ schedules }) => {
      const schedule = schedules.find(({ id, nextAt }) => id === seen.id && nextAt === seen.nextAt);
      if (schedule) schedule.waitsFor = reason;
    });
    this.onChange();
  }

  /** Its failure is in the history, or the history could not be written, and the run then shows as interrupted. */
  private track(work: Promise<unknown>): void {
    const tracked = work
      .catch(() => {})
      .then(() => {
        this.going.delete(tracked);
        this.services.planEvents.emit('changed');
      });
    this.going.add(tracked);
  }
}

/** A line that was broken by hand ends its own schedule, with the reason, and holds up no other. */
function moveOn(schedule: Schedule, now: number): { schedule: Schedule; dueAt?: string } | undefined {
  const dueAt = schedule.nextAt ?? undefined;

  try {
    planNext(schedule, now);
    return { schedule, dueAt };
  } catch (error) {
    const problem = shortened(problemOf(error).message);
    schedule.nextAt = null;
    addRun(schedule, { id: newId(), startedAt: isoOf(now), dueAt, status: 'failed', problem });
    return undefined;
  }
}

function shortened({ key, values = {} }: Phrase): Phrase {
  const entries = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === 'string' ? clip(value, MAX_PROBLEM) : value,
  ]);
  return { key, values: Object.fromEntries(entries) };
}
