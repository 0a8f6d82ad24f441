import { resolve } from 'node:path';
import { gitRecords } from '../../workspace/git';

/** Git commands that print nothing but names, for the gate to learn which files another command would touch. */

export const NAMES = ['--name-only', '--no-renames', '--no-relative', '--no-ext-diff', '--no-textconv', '-z'];
export const TRACKED = ['ls-files', '--full-name', '-z', '--', ':/'];
export const EVER_COMMITTED = ['log', '--all', '--reflog', '--format=', ...NAMES];

/** The paths that these commands list, or nothing if one fails. */
export async function pathsIn(folder: string, commands: string[][]): Promise<string[] | undefined> {
  if (commands.length === 0) return [];
  const find = async (flag: string): Promise<string | undefined> =>
    (await gitRecords(['rev-parse', flag], folder))?.join('').trim();
  const top =
    (await find('--show-toplevel')) ?? (await find('--absolute-git-dir'))?.replace(/[/\\]\.git$/, '');

  const paths: string[] = [];
  for (const command of commands) {
    // Outside a repository, only `git diff` prints anything: it compares two folders.
    if (!top && command[0] !== 'diff') continue;
    const names = await gitRecords(command, folder);
    if (!names && top) return undefined;

    // `git grep` puts the revision before each name.
    const plain = (names ?? []).flatMap((name) =>
      command[0] === 'grep' ? [name, name.replace(/^[^:]*:/, '')] : [name],
    );
    for (const name of new Set(plain)) paths.push(resolve(top || folder, name.replace(/^\n+/, '')));
  }
  return paths;
}
