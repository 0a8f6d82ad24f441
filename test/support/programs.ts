import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installedElectron } from '../../scripts/electron.js';

function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

const FINDERS = {
  bwrap: () => (process.platform === 'linux' ? onPath('bwrap') : undefined),
  electron: installedElectron,
  ffmpeg: () => onPath('ffprobe') && onPath('ffmpeg'),
  chromium: () => onPath('chromium', 'chromium-browser', 'google-chrome'),
  'chromium-headless-shell': () => onPath('chromium-headless-shell'),
  'llama-server': () => onPath('llama-server'),
  python3: () => onPath('python3'),
  // Other systems have a `script` too, with other flags.
  script: () => (process.platform === 'linux' ? onPath('script') : undefined),
  socat: () => onPath('socat'),
  xdotool: () => onPath('xdotool'),
  Xvfb: () => onPath('Xvfb'),
};

export type Program = keyof typeof FINDERS;

export function findProgram(name: Program) {
  return FINDERS[name]();
}

/**
 * Why a test must be skipped, said loudly, or `undefined` if it can run. Where `CAIRN_REQUIRE_PROGRAMS`
 * is set, as it is in CI, a missing program is a failure instead.
 */
export function missingPrograms(...names: Program[]) {
  const missing = names.filter((name) => !findProgram(name));
  if (missing.length === 0) return undefined;

  const reason = `${missing.join(' and ')} not found`;
  if (process.env.CAIRN_REQUIRE_PROGRAMS)
    throw new Error(`${reason}, and CAIRN_REQUIRE_PROGRAMS forbids skipping`);
  console.warn(`SKIPPED: ${reason}. See docs/development.md for how to install what the tests need.`);
  return reason;
}
