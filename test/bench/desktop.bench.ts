import { join } from 'node:path';
import type { ElectronApplication, Page } from '@playwright/test';
import { expect, test } from '../e2e/support/fixtures';
import { partsOf } from '../e2e/support/window';
import { writeFiles } from '../support/scratch';
import { median, percentile, report, timed } from './figures';
import { storeSession } from './stored-sessions';

const ROUNDS = 7;

/** The scripted server sends 12 characters a frame, so this is about 1,000 tokens a second. */
const FRAME_MS = 2.5;

const SECTION = `## Part\n\nThe **total** ignores the \`quantity\`, so each line counts once. ${'More words follow here. '.repeat(12)}\n
- a point\n- another [point](https://example.com)\n\n\`\`\`ts\n${'export const total = (items: Item[]) => items.reduce((sum, { price }) => sum + price, 0);\n'.repeat(6)}\`\`\`\n\n`;

test('opening a session of 10,000 messages and one of 100', async ({ launchDesktop, scratch }) => {
  const sizes = { short: 100, long: 10_000 };
  for (const [id, messages] of Object.entries(sizes)) storeSession(scratch.home, id, messages);
  const { page } = await launchDesktop();
  const times = { short: [], long: [] };

  for (let round = 0; round < ROUNDS; round++) {
    for (const [id, messages] of Object.entries(sizes)) {
      await page.reload();
      const row = partsOf(page).sessions.filter({ hasText: id }).getByRole('button').first();
      const ms = await row.evaluate(
        async (button: HTMLElement, last) => {
          const start = performance.now();
          button.click();
          do await new Promise(requestAnimationFrame);
          while (!document.querySelector('.chat')?.textContent.includes(last));
          return performance.now() - start;
        },
        `Answer ${messages / 2} of ${id}`,
      );

      times[id].push(ms);
      await partsOf(page).button('New session').first().click();
    }
  }
  const [short, long] = [median(times.short), median(times.long)];
  report('Open a session, ms', { '100 messages': short, '10,000 messages': long, ratio: long / short });
});

test('starting with 2,000 sessions and with none', async ({ launchDesktop, scratch }) => {
  const homes = { none: scratch.home, many: join(scratch.root, 'many') };
  writeFiles(homes.many, { 'config.yaml': 'detectLocalServers: false' });
  for (let index = 0; index < 2000; index++)
    storeSession(homes.many, `s${index}`, 10, `/projects/p${index % 20}`);
  const times = { none: [], many: [] };

  // The first round builds the caches, as using those sessions would have.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, home] of Object.entries(homes)) {
      let launched;
      const ms = await timed(async () => {
        launched = await launchDesktop({ env: { CAIRN_HOME: home } });
        await partsOf(launched.page).message.fill('Hello');
      });

      if (name === 'many')
        await expect(partsOf(launched.page).sessions.first()).toBeVisible({ timeout: 60_000 });
      if (round > 0) times[name].push(ms);
      await launched.app.close();
    }
  }
  const [none, many] = [median(times.none), median(times.many)];
  report('Launch to a usable composer, ms', { none, '2,000 sessions': many, ratio: many / none });
});

/** Types and scrolls until told to stop, and measures both processes meanwhile. */
async function measureInput(app: ElectronApplication, page: Page, isOver: () => Promise<boolean> | boolean) {
  await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const meter = ((globalThis as any).meter = {
      bytes: 0,
      longest: 0,
      last: performance.now(),
      timer: undefined,
    });

    webContents.send = (...args) => {
      meter.bytes += JSON.stringify(args).length;
      Object.getPrototypeOf(webContents).send.apply(webContents, args);
    };
    meter.timer = setInterval(() => {
      meter.longest = Math.max(meter.longest, performance.now() - meter.last);
      meter.last = performance.now();
    }, 2);
  });

  const meter = await page.evaluateHandle(() => {
    const seen = { keydown: [], wheel: [], tasks: [], stop: new AbortController() };
    new PerformanceObserver((list) =>
      seen.tasks.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ type: 'longtask' });

    // From the event to the frame that shows it.
    for (const type of ['keydown', 'wheel']) {
      const note = ({ timeStamp }: Event) =>
        requestAnimationFrame(() => seen[type].push(performance.now() - timeStamp));
      addEventListener(type, note, { passive: true, signal: seen.stop.signal });
    }
    return seen;
  });

  await partsOf(page).message.focus();
  await page.mouse.move(600, 300);
  for (let count = 0; !(await isOver()); count++) {
    await page.keyboard.press(count % 2 === 0 ? 'a' : 'Backspace', { delay: 60 });
    if (count % 4 === 0) await page.mouse.wheel(0, count % 8 === 0 ? -100 : 100_000);
  }

  const { keydown, wheel, tasks } = await meter.evaluate(({ stop, ...seen }) => (stop.abort(), seen));
  const { bytes, longest } = await app.evaluate(() => {
    const { timer, ...figures } = (globalThis as any).meter;
    clearInterval(timer);
    return figures;
  });
  await partsOf(page).message.fill('');

  return {
    'typing p95 ms': percentile(keydown, 0.95),
    'scrolling p95 ms': percentile(wheel, 0.95),
    'page tasks over 50 ms': tasks.length,
    'longest of them': Math.max(0, ...tasks),
    'longest stall of main': longest,
    'IPC KB': bytes / 1000,
  };
}

test('typing and scrolling while answers stream', async ({ launchDesktop, model }) => {
  const answer = (kilobytes: number) => ({
    text: SECTION.repeat(Math.ceil((kilobytes * 1000) / SECTION.length)),
    frameDelayMs: FRAME_MS,
  });
  const { app, page } = await launchDesktop();
  const { send, button } = partsOf(page);

  // A search by role walks the whole page, on its thread, and would be measured as the delay of the scroll before it.
  const isDone = () => page.evaluate(() => !document.querySelector('.session [aria-label="Running"]'));

  const stream = async (name: string, count: number, kilobytes: number) => {
    for (let index = 0; index < count; index++) {
      model.play(answer(kilobytes));
      await button('New session').first().click();
      await send('Write');
      await expect(button('Stop')).toBeVisible();
    }
    await expect.poll(isDone).toBe(false);
    const start = performance.now();
    const figures = await measureInput(app, page, isDone);
    report(name, { ...figures, seconds: (performance.now() - start) / 1000 });
  };

  await stream('Streaming 25 KB', 1, 25);
  await stream('Streaming 100 KB', 1, 100);

  const end = Date.now() + 8000;
  report('Idle, with that answer open', await measureInput(app, page, () => Date.now() > end));
  await stream('Streaming 100 KB in each of 8 sessions', 8, 100);
});
