import { execFileSync } from 'node:child_process';

export function git(folder: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}

/** Makes a folder a repository on `main`, with what it holds as the first commit. */
export function makeRepository(folder: string) {
  git(folder, 'init', '--initial-branch=main');
  git(folder, 'config', 'user.name', 'Test');
  git(folder, 'config', 'user.email', 'test@example.com');
  git(folder, 'add', '--all');
  git(folder, 'commit', '--message', 'Start');
}
