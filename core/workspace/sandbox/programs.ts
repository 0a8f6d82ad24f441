import { constants } from 'node:fs';
import { access } from 'node:fs/promises';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../config/home';
import { UserError } from '../../errors/user-error';

export async function findProgram(name: string, env: Environment): Promise<string | undefined> {
  // A relative entry would find whatever a project has put there.
  const folders = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));

  for (const folder of folders) {
    const path = join(folder, name);
    const isRunnable = await access(path, constants.X_OK).then(
      () => true,
      () => false,
    );
    if (isRunnable) return path;
  }
  return undefined;
}

export async function requireProgram(name: string, from: string, env: Environment): Promise<string> {
  const path = await findProgram(name, env);
  if (!path) throw new UserError('sandbox.missingProgram', { program: name, package: from }, 'settings');
  return path;
}
