import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './commands.js';

const PACKAGE = join(ROOT, 'node_modules', 'electron');

/** Enough for the download on a slow line. A network that drops packets would otherwise hold us for ever. */
const DOWNLOAD_MINUTES = 3;

/** Chromium refuses to run its sandbox as root. For everyone else it stays on. */
export const isRoot = process.getuid?.() === 0;

/** Looks where the `electron` package would, without loading it: loading it starts a download. */
export function installedElectron() {
  const pathFile = join(PACKAGE, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const path = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(PACKAGE, 'dist'), name);
  return existsSync(path) ? path : undefined;
}

/** Gives `{ path }` of an Electron that can open a window here, or else `{ obstacle }`, a sentence. */
export function findElectron() {
  const { DISPLAY, WAYLAND_DISPLAY, ELECTRON_OVERRIDE_DIST_PATH: override } = process.env;
  const hasDisplay = ['darwin', 'win32'].includes(process.platform) || DISPLAY || WAYLAND_DISPLAY;
  if (!hasDisplay) return { obstacle: 'There is no display to open a window on.' };

  const path = installedElectron();
  if (path) return { path };
  if (override)
    return { obstacle: `There is no Electron binary in ${override} (ELECTRON_OVERRIDE_DIST_PATH).` };
  return download();
}

function download() {
  console.error(`Downloading Electron, for at most ${DOWNLOAD_MINUTES} minutes…`);
  const { error, stderr } = spawnSync(process.execPath, [join(PACKAGE, 'install.js')], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    timeout: DOWNLOAD_MINUTES * 60_000,
  });

  const path = installedElectron();
  if (path) return { path };

  const cause = error?.code ?? /^\w*Error\b.*/m.exec(stderr)?.[0] ?? 'no reason given';
  return {
    obstacle: `The Electron binary could not be downloaded (${cause}); "npx install-electron" tries again.`,
  };
}

/** Editors built on Electron set this for their terminals, and it would turn ours into plain Node. */
export function electronEnvironment() {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  return env;
}
