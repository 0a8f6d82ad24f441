import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ROOT, run, runTool } from './commands.js';

/** npm writes this last, so an install that was cut short does not count. */
const INSTALLED = join(ROOT, 'node_modules', '.package-lock.json');
const BUILT = join(ROOT, 'out', '.built');

const SOURCES = [
  'core',
  'src-main',
  'src-preload',
  'src-renderer',
  'resources',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'electron.vite.config.ts',
  'vite.cli.config.ts',
  'vite.documents.config.ts',
  'scripts/build-warnings.ts',
  'scripts/office-frame.ts',
];
const OUTPUTS = ['main', 'preload', 'renderer', 'cli', 'documents'];

/** Under `npm install -g` or `npm pack --dry-run`, the npm that we start would inherit those flags. */
const HERE = '--global=false --location=project --dry-run=false';

/** Stdout stays free for what the script itself prints, such as the server's URL. */
const TO_STDERR = { stdio: ['ignore', 2, 2] };

export async function installIfNeeded() {
  if (changedAt(INSTALLED) >= changedAt(join(ROOT, 'package-lock.json'))) return;

  console.error('Installing dependencies…');
  const command = `npm install ${HERE} --include=dev --no-save --no-audit --no-fund --loglevel=error`;
  if ((await run(command, [], { ...TO_STDERR, shell: true })) !== 0)
    fail('The install failed. Fix what npm reports above, then try again.');

  utimesSync(INSTALLED, new Date(), new Date());
}

export async function build() {
  const startedAt = new Date();
  console.error('Building…');
  forgetBuild();

  const isBuilt =
    (await runTool('electron-vite', ['build', '--logLevel', 'warn'], TO_STDERR)) === 0 &&
    (await bundle('cli')) &&
    (await bundle('documents'));
  if (!isBuilt) fail('The build failed. Fix what it reports above, then try again.');

  // A file that was saved while the build ran may not be in it.
  writeFileSync(BUILT, '');
  utimesSync(BUILT, startedAt, startedAt);
}

export async function bundle(name) {
  return (
    (await runTool('vite', ['build', '-c', `vite.${name}.config.ts`, '--logLevel', 'warn'], TO_STDERR)) === 0
  );
}

/** For whoever is about to write into `out`, after which it is no longer a finished build. */
export function forgetBuild() {
  rmSync(BUILT, { force: true });
}

export async function buildIfNeeded() {
  const isComplete = OUTPUTS.every((name) => changedAt(join(ROOT, 'out', name)) > 0);
  const isFresh = SOURCES.every((name) => changedAt(join(ROOT, name)) < changedAt(BUILT));
  if (!isComplete || !isFresh) await build();
}

/** When a file, or anything in a folder, last changed. 0 if it is not there. */
function changedAt(path) {
  const info = statSync(path, { throwIfNoEntry: false });
  if (!info?.isDirectory()) return info?.mtimeMs ?? 0;
  return Math.max(info.mtimeMs, ...readdirSync(path).map((name) => changedAt(join(path, name))));
}
