/** The time and timers of automations. Tests replace it to skip ahead. */
export interface Clock {
  now(): number;
  /** Gives a function that cancels the timer. */
  after(ms: number, run: () => void): () => void;
}

export const systemClock: Clock = {
  now: () => Date.now(),

  after(ms, run) {
    const timer = setTimeout(run, ms).unref();
    return () => clearTimeout(timer);
  },
};
