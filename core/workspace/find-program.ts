import { constants, existsSync } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { join, posix, win32 } from 'node:path';
import type { Environment } from '../config/home';

/** Windows spells a variable in any case, and a copy of the environment does not know that. */
function inAnyCase(env: Environment, wanted: string): string | undefined {
  return Object.entries(env).findLast(([name]) => name.toUpperCase() === wanted)?.[1];
}

/** A relative entry would find whatever a project has put there. On Windows an entry may be in quotes. */
export function pathFolders(env: Environment, platform = process.platform): string[] {
  const path = inAnyCase(env, 'PATH') ?? '';
  return platform === 'win32'
    ? path
        .replaceAll('"', '')
        .split(';')
        .filter((folder) => win32.isAbsolute(folder))
    : path.split(':').filter((folder) => posix.isAbsolute(folder));
}

/** Whether a folder on the PATH is a project's, which the agent may have written. Images keep their Python in `/opt/venv`. */
export function isProjectsOwn(folder: string): boolean {
  return /(?<!^\/opt)[/\\](node_modules|\.?venv)([/\\]|$)/.test(folder);
}

/**
 * Given a bare name, Windows looks in the working folder first, and would run a project's own `git.exe`. So the name
 * becomes a full path: on the PATH or else, whether it is there or not, in the system's folder.
 */
export function windowsProgram(
  name: string,
  env: Environment,
  exists: (path: string) => boolean = existsSync,
): string {
  if (/[/\\]/.test(name)) return name;

  const files = programFiles(name, 'win32');
  const places = pathFolders(env, 'win32').flatMap((folder) => files.map((each) => win32.join(folder, each)));
  return (
    places.find((path) => exists(path)) ??
    win32.join(inAnyCase(env, 'SYSTEMROOT') ?? 'C:\\Windows', 'System32', files[0] ?? name)
  );
}

export function findProgram(name: string, env: Environment): Promise<string | undefined> {
  return firstProgram(pathFolders(env).map((folder) => join(folder, name)));
}

/** The files that a program's name can mean. On Windows `npm` is `npm.cmd`, and the `npm` beside it is for bash. */
export function programFiles(name: string, platform = process.platform): string[] {
  if (platform !== 'win32' || /\.(exe|com|cmd|bat)$/i.test(name)) return [name];
  return ['exe', 'cmd', 'bat'].map((extension) => `${name}.${extension}`);
}

/** The first of these paths that is a file which may be run. */
export async function firstProgram(paths: string[]): Promise<string | undefined> {
  for (const path of paths) {
    const info = await access(path, constants.X_OK)
      .then(() => stat(path))
      .catch(() => undefined);
    if (info?.isFile()) return path;
  }
  return undefined;
}
