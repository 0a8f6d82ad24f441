// Every script here runs before anything is installed, so they import only Node and each other.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

const SIGNALS = ['SIGINT', 'SIGTERM'];

/** Runs a program in the project and gives its exit code. A signal to us goes to it, and then ends us too. */
export async function run(program, args, { onSpawn, ...options } = {}) {
  const child = spawn(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  onSpawn?.(child);
  let isInterrupted = false;

  const forward = (signal) => {
    isInterrupted = true;
    child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);

  const exitCode = await new Promise((resolve) => {
    child.once('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
    child.once('error', (error) => {
      console.error(`Could not start ${program}: ${error.message}`);
      resolve(1);
    });
  });

  for (const signal of SIGNALS) process.off(signal, forward);
  if (isInterrupted) process.exit(exitCode);
  return exitCode;
}

/** Runs a package's command through Node itself: on Windows the shims in `.bin` need a shell. */
export function runTool(packageName, args, options) {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const script = typeof bin === 'string' ? bin : (bin[packageName] ?? Object.values(bin)[0]);

  return run(process.execPath, [join(folder, script), ...args], options);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
