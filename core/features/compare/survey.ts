import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { UserError } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { isInside, realLocation } from '../../files/real-path';
import { MEGABYTE } from '../../files/text-file';
import { timeSlicer } from '../../files/time-slicer';
import { foldersOfGit, repositoryOf } from '../../sandbox/git-layout';
import { entryAt, isDisposable, namesIn, textOf, type Entry } from '../history';

/** A large project with its installed packages and its history. */
const MAX_FILES = 300_000;
const MAX_GIGABYTES = 20;

/** One thing to copy. */
export interface Item extends Pick<Entry, 'kind' | 'mode' | 'size' | 'modifiedAt'> {
  source: string;
  route: string;
  /** Keep brings back only what is of the `work`. A `python` environment is disposable too. */
  part: 'work' | 'git' | 'disposable' | 'python';
}

/** What is in a folder, with each folder before its contents. */
export interface Survey {
  top: string;
  items: Item[];
  disposable: string[];
}

/** Lists a folder, and stops as soon as it proves too large. What cannot be read is left out. */
export async function survey(top: string, home: string, signal?: AbortSignal): Promise<Survey> {
  const items = new Map<string, Item>();
  const disposable: string[] = [];
  const pauseIfDue = timeSlicer(signal);
  let bytes = 0;

  const visit = async (source: string, route: string, within: Item['part']): Promise<void> => {
    const entry = source === home ? undefined : entryAt(source);
    const isGit = basename(route) === '.git';
    if (!entry || (within === 'git' && isOfOtherCheckout(route))) return;
    if (isGit && entry.kind !== 'folder' && !(await staysInside(source, top)))
      return visitRepository(source, route);

    bytes += entry.size;
    if (items.size >= MAX_FILES || bytes > MAX_GIGABYTES * 1024 * MEGABYTE)
      throw new UserError(
        'compare.tooLarge',
        { path: top, files: MAX_FILES, gigabytes: MAX_GIGABYTES },
        'folder',
      );

    const names = entry.kind === 'folder' ? namesIn(source) : [];
    let part = isGit ? 'git' : within;
    if (part === 'work' && route && entry.kind === 'folder' && isDisposable(source, names, top)) {
      part = names.includes('pyvenv.cfg') ? 'python' : 'disposable';
      disposable.push(route);
    }

    const { kind, mode, size, modifiedAt } = entry;
    items.set(route, { source, route, part, kind, mode, size, modifiedAt });
    const due = pauseIfDue();
    if (due) await due;
    for (const name of names) await visit(join(source, name), join(route, name), part);
  };

  /** A worktree's or a submodule's repository lies elsewhere, so the copy gets a whole one of its own. */
  const visitRepository = async (dotGit: string, route: string): Promise<void> => {
    const { gitDir, commonDir } = await foldersOfGit(dotGit);
    if (!(await pointsBack(gitDir, dirname(dotGit)))) return;

    await visit(commonDir, route, 'git');
    if (gitDir === commonDir) return;

    // The shared folder also holds the state of the main checkout, such as a merge in progress.
    const isMains = (each: string): boolean =>
      isInside(route, each) && CHECKOUT_STATE.test(relative(route, each));
    for (const each of [...items.keys()].filter(isMains)) items.delete(each);
    for (const name of await fs.promises.readdir(gitDir))
      if (!/^(commondir|gitdir|locked)$/.test(name))
        await visit(join(gitDir, name), join(route, name), 'git');
  };

  await visit(top, '', 'work');
  return { top, items: [...items.values()], disposable };
}

const CHECKOUT_STATE =
  /^(\w*HEAD|MERGE_\w+|BISECT_\w+|index|config\.worktree|(rebase-\w+|sequencer|modules)([/\\].*)?)$/;

/** Git in a copy must not know of the user's worktrees, or wait for a lock that is held in the original. */
function isOfOtherCheckout(route: string): boolean {
  return route.endsWith('.lock') || /(^|[/\\])\.git[/\\]worktrees$/.test(route);
}

/** Whether a `.git` file names, by a relative path, a repository that is copied with it. */
async function staysInside(dotGit: string, top: string): Promise<boolean> {
  const [, named] = /^gitdir: (.+)/.exec(textOf(dotGit)) ?? [];
  if (!named || isAbsolute(named)) return false;

  const gitDir = await realLocation(resolve(dirname(dotGit), named));
  return isInside(top, gitDir) && !/[/\\]worktrees[/\\]/.test(relative(top, gitDir));
}

/** Anyone can write a `.git` file, so it must not be a way to get a copy of another repository. */
async function pointsBack(gitDir: string, folder: string): Promise<boolean> {
  const [, worktree] = /^\s*worktree = (.+)/m.exec(textOf(join(gitDir, 'config'))) ?? [];
  return (
    (await repositoryOf(folder)) !== undefined ||
    (worktree !== undefined && resolve(gitDir, worktree) === folder)
  );
}
