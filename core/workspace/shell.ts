import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import type { Environment } from '../config/home';

export interface Shell {
  /** What the model is told that it writes for. */
  name: string;
  kind: 'bash' | 'git-bash' | 'sh' | 'powershell';
  program: string;
  /** The arguments that come before the command. */
  args: string[];
}

type Exists = (path: string) => boolean;

const BASH_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin', '/run/current-system/sw/bin'];

/** macOS has bash 3.2, so one from Homebrew, MacPorts or Nix comes first. Apple silicon may not run Intel's Homebrew. */
const MACOS_BASH_FOLDERS = [
  process.arch === 'arm64' ? '/opt/homebrew/bin' : '/usr/local/bin',
  '/opt/local/bin',
  '/run/current-system/sw/bin',
  '/bin',
];

const POWERSHELL_ARGS = ['-NoProfile', '-NonInteractive', '-Command'];

export function findShell(env: Environment, platform = process.platform, exists: Exists = existsSync): Shell {
  if (platform === 'win32') return findWindowsShell(env, exists);

  const folders = platform === 'darwin' ? MACOS_BASH_FOLDERS : BASH_FOLDERS;
  const bash = folders.map((folder) => posix.join(folder, 'bash')).find((path) => exists(path));
  const kind = bash ? 'bash' : 'sh';
  return { name: kind, kind, program: bash ?? '/bin/sh', args: ['-c'] };
}

/** Programs are named by full path, because Windows would look in the project's folder first. */
function findWindowsShell(env: Environment, exists: Exists): Shell {
  const variable = (wanted: string): string =>
    Object.entries(env).find(([name]) => name.toUpperCase() === wanted)?.[1] ?? '';
  const under = (roots: string[], path: string): string[] =>
    roots.filter((root) => win32.isAbsolute(root)).map((root) => win32.join(root, path));

  const onPath = variable('PATH').split(';');
  const programFiles = [variable('PROGRAMFILES'), variable('PROGRAMFILES(X86)')];

  // The `bash.exe` on the PATH is usually WSL's, which sees other files. Git's own is found from `git.exe`.
  const gitFolders = under(onPath, 'git.exe').filter((path) => exists(path));
  const gitBash = [
    ...under(programFiles, 'Git/bin/bash.exe'),
    ...under([variable('LOCALAPPDATA')], 'Programs/Git/bin/bash.exe'),
    ...under(gitFolders, '../../bin/bash.exe'),
  ].find((path) => exists(path));
  if (gitBash) return { name: 'Git Bash', kind: 'git-bash', program: gitBash, args: ['-c'] };

  const pwsh = [...under(programFiles, 'PowerShell/7/pwsh.exe'), ...under(onPath, 'pwsh.exe')].find((path) =>
    exists(path),
  );
  if (pwsh) return { name: 'PowerShell 7', kind: 'powershell', program: pwsh, args: POWERSHELL_ARGS };

  return {
    name: 'Windows PowerShell 5.1, which has no && or ||',
    kind: 'powershell',
    program: win32.join(
      variable('SYSTEMROOT') || 'C:/Windows',
      'System32/WindowsPowerShell/v1.0/powershell.exe',
    ),
    args: POWERSHELL_ARGS,
  };
}
