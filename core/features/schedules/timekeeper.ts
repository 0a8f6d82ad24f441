import type { Unlock } from '../../files/file-lock';
import { Poller } from '../automation';
import { dueTimeOf, isPlanned, planNext, wasPlannedByWrongClock } from './next-run';
import type { Runs } from './runs';
import type { Schedule } from './schedule';
import type { ScheduleFile } from './schedule-file';
import type { ScheduleServices } from './schedules';

/** Fires what is due. */
export class Timekeeper {
  private readonly poller: Poller;
  private announced: Promise<Unlock | null> | undefined;

  constructor(
    private readonly services: ScheduleServices,
    private readonly file: ScheduleFile,
    private readonly runs: Runs,
  ) {
    this.poller = new Poller(services.clock, () => this.fireDue());
  }

  start(): void {
    if (this.poller.isClosed) return;

    if (!this.announced) {
      // Without the announcement a command line warns for nothing, and that is all.
      this.announced = this.file.announceHost().catch(() => null);
      // A key that a schedule waits for may have come.
      this.services.settings.on('changed', this.look);
    }
    this.poller.start();
  }

  readonly look = (): void => this.poller.look();

  async close(): Promise<void> {
    this.services.settings.off('changed', this.look);
    await this.poller.close();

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
    return Math.max(0, next - clock.now());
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
