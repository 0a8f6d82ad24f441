import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expandHome } from '../files/expand-home';

export type Environment = Record<string, string | undefined>;

/** An empty variable counts as unset. */
export function variable(env: Environment, name: string): string | undefined {
  return (Object.hasOwn(env, name) && env[name]?.trim()) || undefined;
}

/** The user's own home folder, where other agents keep their files. */
export function userHomeOf(env: Environment): string {
  return variable(env, 'HOME') ?? homedir();
}

export function homeOf(env: Environment): string {
  return resolve(expandHome(variable(env, 'CAIRN_HOME') ?? join(homedir(), '.cairn')));
}
