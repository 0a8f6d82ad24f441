import { join, resolve } from 'node:path';
import { realLocation } from '../../files/real-path';
import { hiddenInHistory } from '../../sandbox/git-secrets';
import { Scanner } from '../../sandbox/scan';
import { gitRecords } from '../../workspace/git';
import { GitHistory } from '../../workspace/git-history';
import { confinementOf } from '../confinement';
import type { Scope } from './scope';

/** Git commands that print nothing but names, for the gate to learn which files another command would touch. */

export const NAMES = ['--name-only', '--no-renames', '--no-relative', '--no-ext-diff', '--no-textconv', '-z'];
export const TRACKED = ['ls-files', '--full-name', '-z', '--', ':/'];

const tops = new WeakMap<Scope['analysis'], Map<string, string | undefined>>();

/** The top of the working tree around a folder. Git is asked once for a line. */
export async function topOf(folder: string, { analysis }: Scope): Promise<string | undefined> {
  const known = tops.get(analysis) ?? new Map<string, string | undefined>();
  tops.set(analysis, known);
  if (known.has(folder)) return known.get(folder);

  const find = async (flag: string): Promise<string | undefined> =>
    (await gitRecords(['rev-parse', flag], folder))?.join('').trim();
  const top =
    (await find('--show-toplevel')) ?? (await find('--absolute-git-dir'))?.replace(/[/\\]\.git$/, '');
  known.set(folder, top);
  return top;
}

/** The paths that git tracks or that any commit holds, or nothing if git cannot say. */
export async function everTracked(folder: string, scope: Scope): Promise<string[] | undefined> {
  const top = await topOf(folder, scope);
  if (!top) return [];

  const [commonDir = ''] = (await gitRecords(['rev-parse', '--git-common-dir'], folder)) ?? [];
  const holdings = await GitHistory.of(await realLocation(resolve(folder, commonDir.trim()))).read();
  const tracked = await gitRecords(TRACKED, folder);
  return (
    holdings &&
    tracked &&
    [...new Set([...tracked, ...holdings.files.keys()])].map((name) => resolve(top, name))
  );
}

const scanner = new Scanner();

/** A guarded file that the store of a working tree holds, or its `.git` if that cannot be told. */
export function guardedInStore(top: string, { analysis }: Scope): Promise<string | undefined> {
  const confinement = confinementOf(analysis.policy);
  const hidden = async (): Promise<string[]> => (await scanner.scan(top, confinement)).hidden;
  return hiddenInHistory(join(top, '.git'), confinement, hidden);
}

/** The paths that these commands list, or nothing if one fails. */
export async function pathsIn(
  folder: string,
  commands: string[][],
  scope: Scope,
): Promise<string[] | undefined> {
  if (commands.length === 0) return [];
  const top = await topOf(folder, scope);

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
