import type { Environment } from '../config/home';
import { UserError } from '../errors/user-error';
import { findProgram } from '../workspace/find-program';

export async function requireProgram(name: string, from: string, env: Environment): Promise<string> {
  const path = await findProgram(name, env);
  if (!path) throw new UserError('sandbox.missingProgram', { program: name, package: from }, 'settings');
  return path;
}
