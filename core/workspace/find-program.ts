import { constants } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../config/home';

/** Windows spells the variable in any case. A relative entry would find whatever a project has put there. */
export function pathFolders(env: Environment): string[] {
  const path = Object.entries(env).findLast(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? '';
  return path.split(delimiter).filter((folder) => isAbsolute(folder));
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
