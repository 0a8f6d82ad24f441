import { join } from 'node:path';
import { ROOT, run } from './commands.js';
import { electronEnvironment, findElectron, isRoot } from './electron.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

/** An Electron that fails this soon never showed a window: a library, the display or its sandbox is missing. */
const LAUNCH_MS = 10_000;

const args = process.argv.slice(2);

/** Runs the desktop app to its end. Returns only if it cannot open, with the reason. */
async function openDesktop() {
  const { path, obstacle } = findElectron();
  if (!path) return obstacle;

  const startedAt = Date.now();
  const flags = isRoot ? ['--no-sandbox'] : [];
  const exitCode = await run(path, ['.', ...flags, ...args], { env: electronEnvironment() });

  if (exitCode === 0 || Date.now() - startedAt > LAUNCH_MS) process.exit(exitCode);
  return `Electron could not open a window (exit code ${exitCode}).`;
}

await installIfNeeded();
await buildIfNeeded();

console.error(`${await openDesktop()} Serving Cairn to your browser instead.`);
process.exitCode = await run(process.execPath, [join(ROOT, 'out', 'cli', 'cairn.js'), 'serve', ...args]);
