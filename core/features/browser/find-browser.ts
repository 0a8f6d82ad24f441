import { accessSync, constants, statSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { userHomeOf, variable, type Environment } from '../../config/home';
import { expandHome } from '../../files/expand-home';
import { pathFolders } from '../../workspace/find-program';
import type { BrowserProgram } from './launch';

const MAC_APPS = ['Google Chrome', 'Microsoft Edge', 'Chromium'];
const WINDOWS_PROGRAMS = [
  'Google\\Chrome\\Application\\chrome.exe',
  'Microsoft\\Edge\\Application\\msedge.exe',
  'Chromium\\Application\\chrome.exe',
];
const LINUX_NAMES = [
  'google-chrome-stable',
  'google-chrome',
  'microsoft-edge',
  'chromium',
  'chromium-browser',
];

/** Where Chrome, Edge and Chromium install themselves, in that order. */
export function browserPlaces(env: Environment, platform: NodeJS.Platform): string[] {
  if (platform === 'darwin') {
    const folders = ['/Applications', posix.join(userHomeOf(env), 'Applications')];
    return MAC_APPS.flatMap((app) => folders.map((folder) => `${folder}/${app}.app/Contents/MacOS/${app}`));
  }
  if (platform === 'win32') {
    const names = ['LOCALAPPDATA', 'ProgramFiles', 'ProgramFiles(x86)'];
    const folders = names.flatMap((name) => variable(env, name) ?? variable(env, name.toUpperCase()) ?? []);
    return WINDOWS_PROGRAMS.flatMap((program) => folders.map((folder) => win32.join(folder, program)));
  }

  return LINUX_NAMES.flatMap((name) => pathFolders(env).map((folder) => posix.join(folder, name)));
}

/** The user's choice, with no fallback. Or else the first that is installed, which updates itself, or the host's own. */
export function findBrowser(
  chosen: string | undefined,
  env: Environment,
  own?: BrowserProgram,
): BrowserProgram | undefined {
  const path = (chosen === undefined ? browserPlaces(env, process.platform) : placesOf(chosen)).find(
    isProgram,
  );
  if (path) return { path };
  return chosen === undefined ? own : undefined;
}

function placesOf(chosen: string): string[] {
  const path = expandHome(chosen);
  const isAbsolute = (process.platform === 'win32' ? win32 : posix).isAbsolute(path);
  const inBundle = posix.join(path, 'Contents/MacOS', posix.basename(path, '.app'));
  return isAbsolute ? [path, inBundle] : [];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
