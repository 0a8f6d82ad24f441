import { EventEmitter } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Phrase } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';
import { isPlanned, planNext, takeUpAgain } from './next-run';
import { planOf } from './plan';
import { Runs } from './runs';
import {
  isoOf,
  nameOf,
  type Draft,
  type Plan,
  type Schedule,
  type ScheduleEntry,
  type Timing,
  type Words,
} from './schedule';
import { findIn, newId, ScheduleFile, type Stored } from './schedule-file';
import type { ScheduleServices } from './schedules';
import { Timekeeper } from './timekeeper';
import { nextAfter, runsFrom, whenOf } from './timing';
import { wordsFor } from './wording';

const MAX_SCHEDULES = 100;
/** All can go at once, with the workflow that they run, and Undo brings each back. */
const MAX_REMOVED = MAX_SCHEDULES;

interface Events {
  changed: [];
  /** A run that was due in this process could not begin, and so has no session to tell of it. */
  misfired: [id: string, name: string, problem: Phrase];
}

/** All that a window, a command line or a tool can do with schedules. `changed` fires once somebody has called `watch`. */
export class ScheduleBook extends EventEmitter<Events> {
  private readonly file: ScheduleFile;
  private readonly runs: Runs;
  private readonly timekeeper: Timekeeper;
  private watching: Promise<() => void> | undefined;
  /** By schedule. Working out a hundred schedules' runs at each change would hold up the app. */
  private readonly upcoming = new Map<string, { key: string; runs: string[] }>();

  constructor(private readonly services: ScheduleServices) {
    super();
    this.setMaxListeners(0);
    this.file = new ScheduleFile(services.home);
    this.runs = new Runs(
      services,
      this.file,
      () => this.tell(),
      (schedule, problem) => this.emit('misfired', schedule.id, nameOf(schedule), problem),
    );
    this.timekeeper = new Timekeeper(services, this.file, this.runs);
  }

  async list(): Promise<ScheduleEntry[]> {
    const entries: ScheduleEntry[] = [];
    for (const schedule of await this.file.read()) entries.push(await this.entryOf(schedule));
    return entries;
  }

  async get(id: string): Promise<ScheduleEntry> {
    return this.entryOf(findIn(await this.file.read(), id));
  }

  /** When a timing would fire. It throws what `add` would. */
  preview(timing: Timing): { words: Words; timeZone: string; nextRuns: string[] } {
    const now = this.services.clock.now();
    const when = whenOf(timing, now);
    return {
      words: wordsFor(when),
      timeZone: when.timeZone,
      nextRuns: runsFrom(when, nextAfter(when, now), now),
    };
  }

  check(draft: Draft): Promise<Plan> {
    return planOf(this.services, draft);
  }

  async add(draft: Draft): Promise<ScheduleEntry> {
    const now = this.services.clock.now();
    const fresh = { isPaused: false, nextAt: null, plannedAt: isoOf(now), history: [] };
    const schedule: Schedule = { id: newId(), ...(await this.check(draft)), ...fresh };

    planNext(schedule, now);
    return this.change((stored) => insert(stored, schedule));
  }

  /** What is left out stays as it is. */
  edit(id: string, { isPaused, ...draft }: Draft & { isPaused?: boolean }): Promise<ScheduleEntry> {
    return this.change(async ({ schedules }) => {
      const schedule = findIn(schedules, id);
      const { when, isPaused: wasPaused } = schedule;
      const now = this.services.clock.now();

      // Pausing must work also where the folder has gone, and the rest would be refused.
      if (Object.keys(draft).length > 0)
        Object.assign(schedule, await planOf(this.services, draft, schedule));
      schedule.isPaused = isPaused ?? wasPaused;

      if (!isDeepStrictEqual(when, schedule.when)) planNext(schedule, now);
      else if (wasPaused && !schedule.isPaused) takeUpAgain(schedule, now);
      return schedule;
    });
  }

  /** For schedules whose provider is gone. Nothing else about them is checked or changed. */
  async useDefaultModel(ids: string[]): Promise<void> {
    for (const id of ids)
      await this.change(({ schedules }) => Object.assign(findIn(schedules, id), { model: null }));
  }

  /** Its workflow was renamed. Nothing is checked, since that one's file may be broken. */
  followWorkflow(id: string, workflow: string): Promise<ScheduleEntry> {
    return this.change(({ schedules }) => {
      const schedule = findIn(schedules, id);
      if ('workflow' in schedule.action) schedule.action.workflow = workflow;
      return schedule;
    });
  }

  /** A run that is going goes on, as the session that it is. */
  remove(id: string): Promise<ScheduleEntry> {
    return this.change((stored) => {
      const schedule = findIn(stored.schedules, id);
      stored.schedules = stored.schedules.filter((other) => other !== schedule);
      stored.removed = [schedule, ...stored.removed].slice(0, MAX_REMOVED);
      return schedule;
    });
  }

  restore(id: string): Promise<ScheduleEntry> {
    return this.change((stored) => {
      const schedule = findIn(stored.removed, id);
      stored.removed = stored.removed.filter((other) => other !== schedule);
      takeUpAgain(schedule, this.services.clock.now());
      return insert(stored, schedule);
    });
  }

  /** Runs it in this process, paused or not, and gives the session's id. Its next run stays as planned. */
  async runNow(id: string): Promise<string> {
    return this.runs.byHand(findIn(await this.file.read(), id));
  }

  /** Whether an app or a daemon is running on this home. */
  hasHost(): Promise<boolean> {
    return this.file.hasHost();
  }

  async hasPlans(): Promise<boolean> {
    // A file that cannot be read plans nothing, and the page says what is wrong with it.
    const schedules = await this.file.read().catch(() => []);
    return schedules.some(isPlanned) || this.runs.isBusy;
  }

  /** Follows other processes' changes, until the engine closes. */
  async watch(): Promise<void> {
    await (this.watching ??= this.file.watch(() => this.tell()).catch(() => () => {}));
  }

  /** From now on this process fires schedules. */
  async wake(): Promise<void> {
    await this.watch();
    this.timekeeper.start();
  }

  async close(): Promise<void> {
    (await this.watching)?.();
    await this.timekeeper.close();
    await this.runs.settled();
  }

  private async change(edit: (stored: Stored) => Schedule | Promise<Schedule>): Promise<ScheduleEntry> {
    const schedule = await this.file.update(edit);
    this.tell();
    return this.entryOf(schedule);
  }

  private tell(): void {
    this.emit('changed');
    this.services.planEvents.emit('changed');
    this.timekeeper.look();
  }

  private async entryOf(schedule: Schedule): Promise<ScheduleEntry> {
    const { plannedAt: _, nextAt, ...stored } = schedule;
    const entry = { ...stored, name: nameOf(schedule), words: wordsFor(schedule.when) };
    if (entry.isPaused || nextAt === null) return { ...entry, waitsFor: undefined, nextRuns: [] };

    const now = this.services.clock.now();
    const key = JSON.stringify([entry.when, nextAt, Date.parse(nextAt) < now && now]);
    const known = this.upcoming.get(entry.id);
    if (known?.key === key) return { ...entry, nextRuns: known.runs };

    await breathe();
    let runs = [nextAt];
    try {
      runs = runsFrom(entry.when, Date.parse(nextAt), now);
    } catch {
      // Somebody has broken the line by hand. It must not hide the others, and its next run says what is wrong.
    }
    this.upcoming.set(entry.id, { key, runs });
    return { ...entry, nextRuns: runs };
  }
}

function insert({ schedules }: Stored, schedule: Schedule): Schedule {
  if (schedules.length >= MAX_SCHEDULES) throw new UserError('schedule.tooMany', { limit: MAX_SCHEDULES });
  schedules.push(schedule);
  return schedule;
}
