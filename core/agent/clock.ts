/** The time and its timers, so that a test can live through a year in a moment. */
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
