import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  _electron,
  test as base,
  chromium,
  expect,
  type Browser,
  type ElectronApplication,
  type Page,
} from '@playwright/test';
import { startModelServer, type ModelServer } from '../../support/model-server';
import { findProgram, missingPrograms } from '../../support/programs';
import { makeScratch, writeFiles } from '../../support/scratch';
import { seriousViolations } from './accessibility';
import { startDisplay, type Display } from './display';
import { SHOP } from './shop';

const ROOT = join(import.meta.dirname, '../../..');
const AS_ROOT = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** Chromium finds this name on loopback, and still treats a page from it as one from across a network. */
export const INSECURE_NAME = 'desk.test';

interface LaunchOptions {
  /** Added to an environment that already points at the scripted model, unless `isBare` is set. */
  env?: Record<string, string>;
  isBare?: boolean;
  locale?: string;
}

interface Fixtures {
  scratch: ReturnType<typeof makeScratch>;
  model: ModelServer;
  /** Starts the built desktop app in a real Electron window. */
  launchDesktop: (
    options?: LaunchOptions & { appPath?: string },
  ) => Promise<{ app: ElectronApplication; page: Page }>;
  /** Starts `cairn serve`, and opens its URL in Chromium. */
  launchBrowser: (
    options?: LaunchOptions,
  ) => Promise<{ page: Page; url: string; stop: (signal?: NodeJS.Signals) => Promise<void> }>;
  /** Starts the built `cairn serve`, and gives its link. */
  launchDaemon: (
    options?: LaunchOptions & { port?: number },
  ) => Promise<{ url: string; stop: (signal?: NodeJS.Signals) => Promise<void> }>;
  /** Opens a link in a Chromium that has a phone's size and touch screen. */
  openOnPhone: (url: string) => Promise<Page>;
}

export const test = base.extend<
  Fixtures,
  { display: Display | undefined; sharedBrowser: () => Promise<Browser> }
>({
  sharedBrowser: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern
    async ({}, provide) => {
      let launched: Promise<Browser>;
      await provide(
        () =>
          (launched ??= chromium.launch({
            // The same engine, without the tabs and toolbars that a whole Chromium builds unseen for each test.
            executablePath: findProgram('chromium-headless-shell') ?? findProgram('chromium'),
            args: [
              '--disable-gpu',
              '--force-prefers-reduced-motion',
              `--host-resolver-rules=MAP ${INSECURE_NAME} 127.0.0.1`,
            ],
          })),
      );
      await (await launched)?.close();
    },
    { scope: 'worker' },
  ],

  display: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern
    async ({}, provide) => {
      const display = findProgram('Xvfb') && findProgram('xdotool') ? await startDisplay() : undefined;
      await provide(display);
      display?.stop();
    },
    { scope: 'worker' },
  ],

  // oxlint-disable-next-line no-empty-pattern -- as above
  scratch: async ({}, provide) => {
    const scratch = makeScratch(SHOP);
    writeFiles(scratch.home, { 'config.yaml': '# Mine\ndetectLocalServers: false\n' });
    await provide(scratch);
    scratch.remove();
  },

  // oxlint-disable-next-line no-empty-pattern -- as above
  model: async ({}, provide) => {
    const model = await startModelServer({
      apiKey: 'sk-e2e-0123456789abcdef',
      models: ['test-model', 'other-model'],
    });
    await provide(model);
    await model.close();
    expect(model.refusals).toEqual([]);
  },

  launchDesktop: async ({ scratch, model, display }, provide, testInfo) => {
    const missing =
      process.platform === 'linux'
        ? missingPrograms('electron', 'Xvfb', 'xdotool')
        : missingPrograms('electron');
    testInfo.skip(Boolean(missing), missing);

    const apps: ElectronApplication[] = [];
    const errors: string[] = [];

    await provide(async ({ env, isBare, locale = 'en-US', appPath = ROOT } = {}) => {
      const app = await _electron.launch({
        executablePath: findProgram('electron'),
        args: [
          appPath,
          `--lang=${locale}`,
          '--disable-gpu',
          '--force-prefers-reduced-motion',
          '--password-store=basic',
          '--use-mock-keychain',
          ...AS_ROOT,
        ],
        cwd: scratch.root,
        colorScheme: null,
        reducedMotion: null,
        env: {
          ...scratch.env,
          ...(isBare ? {} : model.env()),
          DISPLAY: display?.name ?? '',
          WAYLAND_DISPLAY: '',
          LANGUAGE: locale.replace('-', '_'),
          ...env,
        },
      });
      apps.push(app);

      const page = watchForErrors(await app.firstWindow(), errors);
      await stopWatchingNetwork(page);
      // A later window may close again at once.
      app.on('window', (later) => void stopWatchingNetwork(later).catch(() => {}));
      return { app, page };
    });

    for (const app of apps) {
      await checkLastScreens(app.windows(), errors);
      await app.close();
    }
    expect(errors).toEqual([]);
  },

  launchDaemon: async ({ scratch, model }, provide) => {
    const stops = [];

    await provide(async ({ env, isBare, port = 0 } = {}) => {
      const server = spawn(
        process.execPath,
        [join(ROOT, 'out/cli/cairn.js'), 'serve', '--port', String(port)],
        {
          cwd: scratch.root,
          env: { ...scratch.env, ...(isBare ? {} : model.env()), ...env },
          stdio: ['ignore', 'pipe', 'ignore'],
        },
      );
      const exited = once(server, 'exit');
      const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
        server.kill(signal);
        await exited;
      };
      stops.push(stop);

      const [line] = await once(server.stdout, 'data');
      const [url] = /http\S+/.exec(String(line));
      return { url, stop };
    });
    for (const stop of stops) await stop();
  },

  openOnPhone: async ({ sharedBrowser }, provide, testInfo) => {
    const missing = missingPrograms('chromium');
    testInfo.skip(Boolean(missing), missing);

    const phone = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
    const context = await (await sharedBrowser()).newContext({ ...phone, locale: 'en-US' });
    const errors: string[] = [];

    await provide(async (url) => {
      const page = watchForErrors(await context.newPage(), errors);
      await page.goto(url);
      return page;
    });

    await checkLastScreens(context.pages(), errors);
    await context.close();
    expect(errors).toEqual([]);
  },

  launchBrowser: async ({ launchDaemon, sharedBrowser }, provide, testInfo) => {
    const missing = missingPrograms('chromium');
    testInfo.skip(Boolean(missing), missing);

    const browser = await sharedBrowser();
    const errors: string[] = [];

    await provide(async ({ locale = 'en-US', ...options } = {}) => {
      const { url, stop } = await launchDaemon(options);
      const permissions = ['clipboard-read', 'clipboard-write'];
      const context = await browser.newContext({
        locale,
        permissions,
        reducedMotion: 'reduce',
        viewport: { width: 1280, height: 820 },
      });
      const page = watchForErrors(await context.newPage(), errors);
      await page.goto(url);
      return { page, url, stop };
    });

    await checkLastScreens(
      browser.contexts().flatMap((context) => context.pages()),
      errors,
    );
    for (const context of browser.contexts()) await context.close();
    expect(errors).toEqual([]);
  },
});

/**
 * Chromium 114's debugger keeps the text of a `file:` stylesheet by asking another process its type, from inside the
 * garbage collector. A command that arrives meanwhile deadlocks the page. Playwright has no option for this.
 */
async function stopWatchingNetwork(page) {
  await page._connection.toImpl(page).delegate._mainFrameSession._client.send('Network.disable');
}

/** Whichever screen a test ends on must also pass axe, unless all that is on it has passed before. */
async function checkLastScreens(pages: Page[], errors: string[]) {
  for (const page of pages.filter((each) => !each.isClosed() && !crashed.has(each))) {
    const kinds = await page.evaluate(() =>
      Array.from(
        document.body.querySelectorAll('*:not(svg, svg *)'),
        (each) => `${document.documentElement.dataset.theme} ${each.tagName} ${each.className}`,
      ),
    );

    // The workers share the list, which each run starts afresh.
    const list = join(test.info().project.outputDir, 'passed-axe.txt');
    const passed = new Set(existsSync(list) ? readFileSync(list, 'utf8').split('\n') : []);
    const unseen = [...new Set(kinds)].filter((kind) => !passed.has(kind));
    if (unseen.length === 0) continue;

    errors.push(...(await seriousViolations(page)));
    mkdirSync(dirname(list), { recursive: true });
    appendFileSync(list, `${unseen.join('\n')}\n`);
  }
}

/** A previewed page's errors, and what its own policy stops, are not the window's. */
const IN_PREVIEW = /[\da-f]{32}\.localhost:|"(form-action|frame-src) 'self'/;

const crashed = new WeakSet<Page>();

/** An uncaught error or a breach of the content policy fails the test, whatever it was looking at. */
function watchForErrors(page: Page, errors: string[]) {
  page.on('crash', () => crashed.add(page));
  page.on('pageerror', ({ stack, message }) => {
    if (!IN_PREVIEW.test(stack ?? '')) errors.push(stack ?? message);
  });
  page.on('console', (message) => {
    const text = message.text();
    if (/Content Security Policy|\[mobx\]/i.test(text) && !IN_PREVIEW.test(text + message.location().url))
      errors.push(text);
  });
  return page;
}

export { expect };
