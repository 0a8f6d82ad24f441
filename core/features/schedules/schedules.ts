import type { Feature } from '../../agent/feature';
import type { ScheduleBook } from './schedule-book';
import type { ScheduleServices } from './schedule-services';
import { scheduleTools } from './schedule-tools';

/** The feature. It is only a door, so that a process that never opens it loads none of the rest. */
export class Schedules implements Feature {
  readonly tools = scheduleTools(() => this.open());
  private book: Promise<ScheduleBook> | undefined;

  constructor(private readonly services: () => ScheduleServices) {}

  open(): Promise<ScheduleBook> {
    return (this.book ??= import('./schedule-book').then(
      (loaded) => new loaded.ScheduleBook(this.services()),
    ));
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
