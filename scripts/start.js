import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ROOT, run } from './commands.js';
import { electronEnvironment, findElectron, isRoot, sandboxRemedy } from './electron.js';
import { buildIfNeeded, installIfNeeded } from './prepare.js';

/** An Electron that fails this soon never showed a window: a library, the display or its sandbox is missing. */
const LAUNCH_MS = 10_000;

/** Electron's own children can keep its stderr open after it has gone. */
const DRAIN_MS = 1000;

const args = process.argv.slice(2);

/** Runs the desktop app to its end. Returns only if it cannot open, with the reason. */
async function openDesktop() {
  const { path, obstacle } = findElectron();
  if (!path) return obstacle;

  const startedAt = Date.now();
  const flags = isRoot ? ['--no-sandbox'] : [];
  let said = '';
  let closed = Promise.resolve([]);

  const exitCode = await run(path, ['.', ...flags, ...args], {
    env: electronEnvironment(),
    stdio: ['inherit', 'inherit', 'pipe'],
    onSpawn({ stderr }) {
      closed = once(stderr, 'close');
      stderr.on('data', (bytes) => {
        if (Date.now() - startedAt < LAUNCH_MS) said += bytes;
        process.stderr.write(bytes);
      });
    },
  });

  if (exitCode === 0 || Date.now() - startedAt > LAUNCH_MS) process.exit(exitCode);

  await Promise.race([closed, delay(DRAIN_MS)]);
  return sandboxRemedy(path, said) ?? `Electron could not open a window (exit code ${exitCode}).`;
}

await installIfNeeded();
await buildIfNeeded();

console.error(`${await openDesktop()}\nServing Cairn to your browser instead.`);
process.exitCode = await run(process.execPath, [join(ROOT, 'out', 'cli', 'cairn.js'), 'serve', ...args]);
