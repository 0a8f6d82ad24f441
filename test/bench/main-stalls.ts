import type { ElectronApplication, Page } from '@playwright/test';
import { report, timed } from './figures';

/** Gives a function that reports how long some work takes, and how long it holds up the page and the main process. */
export async function stallMeter(app: ElectronApplication, page: Page) {
  const tasks = await page.evaluateHandle(() => {
    const seen: number[] = [];
    new PerformanceObserver((list) =>
      seen.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({
      type: 'longtask',
    });
    return seen;
  });
  const main = await app.evaluateHandle(() => {
    const meter = { longest: 0, last: performance.now() };
    setInterval(() => {
      meter.longest = Math.max(meter.longest, performance.now() - meter.last);
      meter.last = performance.now();
    }, 2).unref();
    return meter;
  });

  return async (name: string, work: () => Promise<unknown>) => {
    await tasks.evaluate((seen) => void seen.splice(0));
    await main.evaluate((meter) => void (meter.longest = 0));
    const ms = await timed(work);
    await page.evaluate(() => new Promise((done) => requestIdleCallback(done)));

    report(name, {
      ms,
      'longest page task over 50 ms': await tasks.evaluate((seen) => Math.max(0, ...seen)),
      'longest stall of main': await main.evaluate(({ longest }) => longest),
    });
  };
}
