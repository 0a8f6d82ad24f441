import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import type { WorkflowServices } from '../workflows';
import type { ScheduleBook } from './schedule-book';
import { scheduleTools } from './schedule-tools';
import type { schedulesSurface } from './views';

/** Loads the scheduler lazily, to keep start-up fast. */
export class Schedules implements Feature {
  readonly tools = scheduleTools(() => this.open());
  private book: Promise<ScheduleBook> | undefined;

  constructor(private readonly services: ScheduleServices) {}

  open(): Promise<ScheduleBook> {
    return (this.book ??= import('./schedule-book').then((loaded) => new loaded.ScheduleBook(this.services)));
  }

  surface(): Promise<ReturnType<typeof schedulesSurface>> {
    return import('./views').then((loaded) => loaded.schedulesSurface(this));
  }

  wake(): void {
    void this.open().then((book) => book.wake());
  }

  async hasPlans(): Promise<boolean> {
    return (await this.open()).hasPlans();
  }

  async close(): Promise<void> {
    await (await this.book)?.close();
  }
}

export type ScheduleServices = WorkflowServices &
  Pick<Services, 'clock' | 'settings' | 'planEvents' | 'openModel'>;
