import type { Unlock } from '../../files/file-lock';
import { dueTimeOf, isPlanned, planNext, wasPlannedByWrongClock } from './next-run';
import type { Runs } from './runs';
import type { Schedule } from './schedule';
import type { ScheduleFile } from './schedule-file';
import type { ScheduleServices } from './schedule-services';

/**
 * A timer counts neither sleep nor a change of the clock, and past 24 days it fires at once. So none is longer than
 * this, and each ends in a look at the clock.
 */
const MAX_WAIT_MS = 60_000;

/** Fires what is due. It has one timer, and none while there is nothing to wait for. */
export class Timekeeper {
  private announced: Promise<Unlock | null> | undefined;
  private looking: Promise<void> = Promise.resolve();
  private isQueued = false;
  private isClosed = false;
  private cancelTimer: (() => void) | undefined;

  constructor(
    private readonly services: ScheduleServices,
    private readonly file: ScheduleFile,
    private readonly runs: Runs,
  ) {}

  start(): void {
    if (this.isClosed) return;

    if (!this.announced) {
      // Without the announcement a command line warns for nothing, and that is all.
      this.announced = this.file.announceHost().catch(() => null);
      // A key that a schedule waits for may have come.
      this.services.settings.on('changed', this.look);
    }
    this.look();
  }

  /** Looks take turns, and any number of calls during one come to a single one after it. */
  readonly look = (): void => {
    if (!this.announced || this.isQueued) return;

    this.isQueued = true;
    this.looking = this.looking.then(async () => {
      this.isQueued = false;
      this.cancelTimer?.();
      if (this.isClosed) return;

      // A full disk or a damaged file passes, and whoever lists the schedules is told of it.
      const wait = await this.fireDue().catch(() => MAX_WAIT_MS);
      if (wait !== null) this.cancelTimer = this.services.clock.after(wait, this.look);
    });
  };

  async close(): Promise<void> {
    this.isClosed = true;
    this.services.settings.off('changed', this.look);
    await this.looking;
    this.cancelTimer?.();

    const withdraw = await this.announced;
    this.announced = undefined;
    await withdraw?.();
  }

  /** Gives how long to wait before the next look, if there is to be one. */
  private async fireDue(): Promise<number | null> {
    const { clock } = this.services;
    const now = clock.now();
    const schedules = await this.readCorrected(now);

    for (const schedule of schedules) if (dueTimeOf(schedule) <= now) await this.runs.whenDue(schedule);

    // No file changes when a process dies in the middle of a run, so that too needs another look.
    const isRunning = ({ history }: Schedule): boolean => history.some(({ status }) => status === 'running');
    if (!schedules.some((schedule) => isPlanned(schedule) || isRunning(schedule))) return null;

    // Whatever has just been claimed has changed the file, which brings the next look at once.
    const next = Math.min(...schedules.map(dueTimeOf).filter((time) => time > now));
    return Math.max(0, Math.min(next - clock.now(), MAX_WAIT_MS));
  }

  private async readCorrected(now: number): Promise<Schedule[]> {
    const isWrong = (schedule: Schedule): boolean => wasPlannedByWrongClock(schedule, now);
    const found = await this.file.read();
    if (!found.some(isWrong)) return found;

    return this.file.update(({ schedules }) => {
      for (const schedule of schedules.filter(isWrong)) planNext(schedule, now);
      return schedules;
    });
  }
}
