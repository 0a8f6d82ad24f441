import { UserError } from '../../errors/user-error';
import { gitRecords } from '../../workspace/git';

/** The commits that only a copy's repository has, on any branch or in its stash. */
export interface Commits {
  /** The repository's folder in the copy. */
  folder: string;
  ids: string[];
  /** The older commits that they build on. */
  parents: string[];
}

/** `head` is the commit that was checked out when the copy was made, at `readyAt`. */
export async function commitsIn(
  folder: string,
  original: string,
  { head, readyAt }: { head?: string; readyAt: number },
): Promise<Commits> {
  const known = [...(await linesOf(['rev-parse', '--all', 'HEAD'], original)), head ?? ''];
  const input = known.flatMap((id) => (/^[\da-f]+$/.test(id) ? `^${id}\n` : [])).join('');

  // The copy lacks what the user has committed since, so the date is what rules out the history before that.
  const since = `--max-age=${Math.floor(readyAt / 1000)}`;
  const found = await linesOf(
    ['rev-list', '--ignore-missing', '--boundary', since, '--all', '--stdin'],
    folder,
    input,
  );
  return {
    folder,
    ids: found.filter((line) => !line.startsWith('-')),
    parents: found.flatMap((line) => (line.startsWith('-') ? line.slice(1) : [])),
  };
}

/** Writes them to a file that `git fetch` can read. */
export async function bundle({ folder, ids, parents }: Commits, path: string): Promise<void> {
  const own = new Set(ids);
  const names = (await linesOf(['show-ref', '--head'], folder)).flatMap((line) => {
    const [id = '', name = ''] = line.split(' ');
    return own.has(id) ? name : [];
  });

  const args = ['bundle', 'create', path, ...names, ...parents.map((id) => `^${id}`)];
  if (names.length > 0 && !(await gitRecords(args, folder)))
    throw new UserError('compare.commitsNotSaved', { path });
}

async function linesOf(args: string[], folder: string, input?: string): Promise<string[]> {
  const [text = ''] = (await gitRecords(args, folder, { input })) ?? [];
  return text.split('\n').filter(Boolean);
}
