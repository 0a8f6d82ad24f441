import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import { homeOf } from '../../core/config/home';
import { PRIVATE_FOLDER } from '../../core/files/private-modes';
import { reuseCompiledCode } from '../code-cache';

const home = homeOf(process.env);

/** What Chromium must be told before it starts. All else loads after it, through the code cache. */
async function launch(): Promise<void> {
  // Chromium's own files live in the home too, and so the one-instance lock is one for each home.
  mkdirSync(join(home, 'window'), { recursive: true, mode: PRIVATE_FOLDER });
  app.setPath('userData', join(home, 'window'));
  // Windows shows a notification only under the id of the installer's shortcut, which is `appId`.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.cairn.desktop');
  // Chromium opens six HTTP/1.1 connections to a host, so a seventh session on a local server would wait its turn.
  app.commandLine.appendSwitch('ignore-connections-limit', 'localhost,127.0.0.1');
  if (!app.requestSingleInstanceLock()) return app.quit();

  reuseCompiledCode(__dirname, home, 'desktop');
  await (await import('./main')).start(home);
}

launch().catch(async (error: unknown) => (await import('./main')).refuseToStart(error));
