import type { Clock } from '../../core/agent/clock';

/** A clock whose timers, like real ones, count only the time that passes while the computer is awake. */
export function fakeClock(start: string) {
  let now = Date.parse(start);
  const timers = new Set<{ left: number; run: () => void }>();

  const clock: Clock = {
    now: () => now,
    after(left, run) {
      const timer = { left, run };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
  };

  return {
    ...clock,
    /** How long each timer still has. */
    waits: () => [...timers].map(({ left }) => left),
    /** Sleep, or somebody setting the clock: no timer notices. */
    jumpTo: (time: string) => void (now = Date.parse(time)),

    passTo(time: string) {
      const ms = Date.parse(time) - now;
      now += ms;
      for (const timer of Array.from(timers)) {
        timer.left -= ms;
        if (timer.left <= 0 && timers.delete(timer)) timer.run();
      }
    },
  };
}
