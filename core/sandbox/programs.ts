import { join } from 'node:path';
import type { Environment } from '../config/home';
import { UserError } from '../errors/user-error';
import { firstProgram, isProjectsOwn, pathFolders } from '../workspace/find-program';
import { isSystemPath } from './system-paths';

/** The system's own comes first, since an earlier folder on the PATH may be one that the agent can write. */
export async function requireProgram(name: string, from: string, env: Environment): Promise<string> {
  const folders = pathFolders(env)
    .filter((folder) => !isProjectsOwn(folder))
    .toSorted((one, other) => Number(isSystemPath(other)) - Number(isSystemPath(one)));
  const path = await firstProgram(folders.map((folder) => join(folder, name)));
  if (!path) throw new UserError('sandbox.missingProgram', { program: name, package: from }, 'settings');
  return path;
}
