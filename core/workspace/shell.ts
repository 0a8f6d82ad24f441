import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../config/home';

export interface Shell {
  /** What the model is told that it writes for. */
  name: string;
  program: string;
  /** The arguments that come before the command. */
  args: string[];
}

export function findShell(env: Environment): Shell {
  if (process.platform !== 'win32') {
    const bash = ['/bin/bash', '/usr/bin/bash', '/usr/local/bin/bash'].find((path) => existsSync(path));
    return { name: bash ? 'bash' : 'sh', program: bash ?? '/bin/sh', args: ['-c'] };
  }

  const gitBash = [env.ProgramFiles, env.LOCALAPPDATA && join(env.LOCALAPPDATA, 'Programs')]
    .flatMap((root) => (root ? [join(root, 'Git', 'bin', 'bash.exe')] : []))
    .find((path) => existsSync(path));

  return gitBash
    ? { name: 'Git Bash', program: gitBash, args: ['-c'] }
    : {
        name: 'Windows PowerShell',
        program: 'powershell.exe',
        args: ['-NoProfile', '-NonInteractive', '-Command'],
      };
}
