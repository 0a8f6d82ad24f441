import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { app, dialog, nativeTheme, powerMonitor, safeStorage, type BrowserWindow } from 'electron';
import { homeOf } from '../../core/config/home';
import type { PreferenceStore } from '../../core/config/preferences';
import { prepareHome } from '../../core/config/prepare-home';
import { fileSecretStore } from '../../core/config/secret-store';
import type { Engine } from '../../core/engine';
import { problemOf } from '../../core/errors/user-error';
import { PRIVATE_FOLDER } from '../../core/files/private-modes';
import { languageOf, phrase, translate, type Language, type Say } from '../../resources/translations';
import { UI_FOLDER } from './app-window';
import { nativeApproval } from './approval-dialog';
import { Attention } from './attention';
import { keepWorking } from './background-work';
import { installContextMenu } from './context-menu';
import { DesktopStore } from './desktop-store';
import { keepAwake } from './keep-awake';
import { keyStore } from './key-store';
import { installMenu } from './menu';
import { systemFetch } from './network';
import { hostPages } from './page-host';
import { openInBrowser } from './page-security';
import { closeOnQuit } from './quitting';
import type { Remote } from './remote/remote';
import { Updates } from './updates/updates';
import { Windows } from './windows';

const AS_BROWSER = '--as-browser';
const MAX_NAVIGATION_MS = 1000;
const FILE_REQUESTS_MS = 30;

/** Chromium must be told these before it starts, so nothing may be awaited ahead of them. */
async function launch(home: string): Promise<void> {
  // Chromium's own files live in the home too, and so the one-instance lock is one for each home.
  mkdirSync(join(home, 'window'), { recursive: true, mode: PRIVATE_FOLDER });
  app.setPath('userData', join(home, 'window'));
  // Windows shows a notification only under the id of the installer's shortcut, which is `appId`.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.cairn.desktop');
  // Chromium opens six HTTP/1.1 connections to a host, so a seventh session on a local server would wait its turn.
  app.commandLine.appendSwitch('ignore-connections-limit', 'localhost,127.0.0.1');

  if (app.requestSingleInstanceLock()) await start(home);
  else app.quit();
}

async function start(home: string): Promise<void> {
  await Promise.all([prepareHome(home), app.whenReady()]);

  const store = new DesktopStore(home);
  const language = (): Language => {
    const chosen = store.get('preferences').language;
    return chosen === 'system' ? languageOf(app.getLocale()) : chosen;
  };
  const say: Say = (key, values) => translate(language(), phrase(key, values));

  const updates = new Updates(store, say);
  const windows: Windows = new Windows({
    store,
    updates,
    engine: () => starting,
    remote: () => resuming,
    say,
  });
  const attention = new Attention(windows, (message) => translate(language(), message));
  const approve = nativeApproval(windows, {
    language,
    prefersCard: () => store.get('preferences').approvals === 'card',
  });
  const applyPreferences = (): void => {
    nativeTheme.themeSource = store.get('preferences').theme;
    installMenu(windows, home, say);
  };
  const preferences: PreferenceStore = {
    get: async () => store.get('preferences'),
    async set(chosen) {
      store.set('preferences', { ...store.get('preferences'), ...chosen });
      applyPreferences();
    },
  };

  const loading = pageIsUnderWay(windows).then(() =>
    Promise.all([import('../../core/engine'), import('./tools/desktop-tools')]),
  );
  const starting: Promise<Engine> = loading.then(([{ createEngine }, { desktopTools }]) =>
    createEngine({
      env: process.env,
      fetch: systemFetch,
      openUrl: openInBrowser,
      // A packed app ignores the path of an app among its arguments.
      ownBrowser: { path: process.execPath, ownArgs: [app.getAppPath(), AS_BROWSER] },
      printPage: async (...job) => (await import('./offline-page')).printPage(...job),
      runInPage: async (...job) => (await import('./offline-page')).runInPage(...job),
      waitsForNetwork: true,
      outlivesTurns: true,
      runsAutomations: true,
      userIdleMs: () => powerMonitor.getSystemIdleTime() * 1000,
      preferences,
      secrets: keyStore(safeStorage, store, fileSecretStore(home)),
      features: [desktopTools(windows, () => starting)],
      ask: async () => 'defer',
      approve,
    }),
  );
  const resuming: Promise<Remote> = starting.then(async (engine) => {
    const { Remote } = await import('./remote/remote');
    const remote = new Remote({ engine, store, windows, attention, approve, uiFolder: UI_FOLDER });
    await remote.resume();
    return remote;
  });

  applyPreferences();
  windows.on('menu', () => installMenu(windows, home, say));
  windows.on('opened', (window) => installContextMenu(window, say));
  windows.show();
  app.on('second-instance', () => windows.show()).on('activate', () => windows.show());

  const [engine, remote] = await Promise.all([starting, resuming]);
  attention.watch(engine);
  keepWorking(engine, windows, remote, say);
  keepAwake(engine);
  updates.start(closeOnQuit(engine, windows, say));
}

/**
 * Loading the engine holds up this process, which the window needs until it has its files. From then on the two
 * load side by side.
 */
async function pageIsUnderWay(windows: Windows): Promise<void> {
  const [{ webContents }] = (await once(windows, 'opened')) as [BrowserWindow];
  await Promise.race([once(webContents, 'did-navigate'), delay(MAX_NAVIGATION_MS)]);
  await delay(FILE_REQUESTS_MS);
}

async function refuseToStart(error: unknown): Promise<void> {
  await app.whenReady();
  const language = languageOf(app.getLocale());
  dialog.showErrorBox(
    translate(language, phrase('dialog.cannotStart')),
    translate(language, problemOf(error).message),
  );
  app.exit(1);
}

if (process.argv.includes(AS_BROWSER)) hostPages().catch(() => app.exit(1));
else launch(homeOf(process.env)).catch(refuseToStart);
