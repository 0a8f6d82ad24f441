import { chmod, mkdir, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { aboutFile } from '../errors/user-error';
import { expandHome } from '../files/real-path';
import { PRIVATE_FOLDER } from '../files/replace-file';

export type Environment = Record<string, string | undefined>;

/** An empty variable counts as unset. */
export function variable(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

/** The user's own home folder, where other agents keep their files. */
export function userHomeOf(env: Environment): string {
  return variable(env, 'HOME') ?? homedir();
}

export function homeOf(env: Environment): string {
  return resolve(expandHome(variable(env, 'CAIRN_HOME') ?? join(homedir(), '.cairn')));
}

/** Creates the home folder if need be, and keeps it private to its owner. */
export async function prepareHome(home: string): Promise<void> {
  try {
    await mkdir(home, { recursive: true, mode: PRIVATE_FOLDER });
    const { mode, uid } = await stat(home);

    // A sticky folder, such as /tmp, is shared on purpose and is not ours to close.
    const isShared = (mode & 0o1000) !== 0;
    if (uid === process.getuid?.() && (mode & 0o077) !== 0 && !isShared) await chmod(home, PRIVATE_FOLDER);
  } catch (error) {
    throw aboutFile(error, home);
  }
}
