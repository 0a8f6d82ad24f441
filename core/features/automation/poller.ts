import type { Clock } from '../../agent/clock';

/**
 * A timer counts neither sleep nor a change of the clock, and past 24 days it fires at once. So none is longer than
 * this, and each ends in a look at the clock.
 */
export const MAX_WAIT_MS = 60_000;

/** Looks for work whenever it is asked to, and in between on one timer. It has none while there is nothing to wait for. */
export class Poller {
  private phase: 'new' | 'started' | 'closed' = 'new';
  private looking: Promise<void> = Promise.resolve();
  private isQueued = false;
  private cancelTimer: (() => void) | undefined;

  /** `survey` gives how long to wait before the next look, if there is to be one. */
  constructor(
    private readonly clock: Clock,
    private readonly survey: () => Promise<number | null>,
  ) {}

  get isClosed(): boolean {
    return this.phase === 'closed';
  }

  start(): void {
    if (this.phase === 'new') this.phase = 'started';
    this.look();
  }

  /** Looks take turns, and any number of calls during one come to a single one after it. */
  readonly look = (): void => {
    if (this.phase !== 'started' || this.isQueued) return;

    this.isQueued = true;
    this.looking = this.looking.then(async () => {
      this.isQueued = false;
      this.cancelTimer?.();
      if (this.isClosed) return;

      // A full disk or a damaged file passes, and whoever opens the page is told of it.
      const wait = await this.survey().catch(() => MAX_WAIT_MS);
      if (wait !== null) this.cancelTimer = this.clock.after(Math.min(wait, MAX_WAIT_MS), this.look);
    });
  };

  async close(): Promise<void> {
    this.phase = 'closed';
    await this.looking;
    this.cancelTimer?.();
  }
}
