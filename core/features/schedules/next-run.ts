import { isoOf, type Schedule } from './schedule';
import { nextAfter } from './timing';

/**
 * A clock that goes back by less is being adjusted, and the next run stays where it is, so that nothing fires twice.
 * One that goes back by more was wrong, and the run that it planned could be years away.
 */
const CORRECTION_MS = 3 * 3_600_000;

export function isPlanned({ isPaused, nextAt }: Schedule): boolean {
  return !isPaused && nextAt !== null;
}

/** When it is next due. One that is paused or done never is. */
export function dueTimeOf({ isPaused, nextAt }: Schedule): number {
  return isPaused || nextAt === null ? Infinity : Date.parse(nextAt);
}

export function wasPlannedByWrongClock(schedule: Schedule, now: number): boolean {
  return (
    isPlanned(schedule) && 'cron' in schedule.when && now < Date.parse(schedule.plannedAt) - CORRECTION_MS
  );
}

/** Moves on to the first run after `now`, however many were missed, and never to one that has happened. */
export function planNext(schedule: Schedule, now: number): void {
  const { when, history } = schedule;
  const past = new Set('cron' in when ? history.map(({ dueAt }) => dueAt) : []);

  let next = nextAfter(when, now);
  while (next !== null && past.has(isoOf(next))) next = nextAfter(when, next);

  schedule.nextAt = next === null ? null : isoOf(next);
  schedule.plannedAt = isoOf(now);
  schedule.waitsFor = undefined;
}

/** After a pause, a repeating schedule does not make up for it. One that runs once still has that run to do. */
export function takeUpAgain(schedule: Schedule, now: number): void {
  if ('cron' in schedule.when) planNext(schedule, now);
}
