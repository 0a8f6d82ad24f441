import { existsSync, mkdtempSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installedElectron } from '../../scripts/electron.js';

function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

const FINDERS = {
  bash: () => onPath('bash'),
  bwrap: () => (process.platform === 'linux' ? onPath('bwrap') : undefined),
  electron: installedElectron,
  ffmpeg: () => onPath('ffprobe') && onPath('ffmpeg'),
  fish: () => onPath('fish'),
  chromium: () => onPath('chromium', 'chromium-browser', 'google-chrome'),
  'chromium-headless-shell': () => onPath('chromium-headless-shell'),
  'llama-server': () => onPath('llama-server'),
  ollama: () => onPath('ollama'),
  python3: () => onPath('python3'),
  // Other systems have a `script` too, with other flags.
  script: () => (process.platform === 'linux' ? onPath('script') : undefined),
  socat: () => onPath('socat'),
  soffice: () => onPath('soffice'),
  xdotool: () => onPath('xdotool'),
  Xvfb: () => onPath('Xvfb'),
  zsh: () => onPath('zsh'),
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

/** A PATH with all of this one's programs but some, for a computer that lacks them. */
export function pathWithout(unwanted: RegExp, parent: string) {
  const folder = mkdtempSync(join(parent, 'bin-'));
  const names = new Set<string>();

  for (const from of process.env.PATH.split(delimiter).filter(
    (each) => /^\/(usr|s?bin)/.test(each) && existsSync(each),
  )) {
    for (const name of readdirSync(from).filter((each) => !unwanted.test(each) && !names.has(each))) {
      names.add(name);
      symlinkSync(join(from, name), join(folder, name));
    }
  }
  return folder;
}
