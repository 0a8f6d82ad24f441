import { realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { MAX_FOLDERS } from '../config/schema';
import { unlessMissing, UserError } from '../errors/user-error';
import { expandHome } from '../files/expand-home';
import { fromGitBash } from '../files/git-bash-path';

/** The real path of a folder that a person named. Quotes, as "Copy as path" adds them, are dropped. */
export async function realFolder(given: string): Promise<string> {
  const path = fromGitBash(expandHome(given.replace(/^\s*(["'])(.*)\1\s*$/, '$2')));
  if (!isAbsolute(path)) throw new UserError('error.folderRelative', { path }, 'folder');

  const info = await unlessMissing(stat(path));
  if (!info?.isDirectory()) throw new UserError('error.folderMissing', { path }, 'folder');
  return realpath(path);
}

/** A session's extra folders. Those that it has already may have gone, which must not stand in the way of a change. */
export async function realFolders(given: string[], known: string[]): Promise<string[]> {
  if (given.length > MAX_FOLDERS)
    throw new UserError('error.tooManyFolders', { limit: MAX_FOLDERS }, 'folder');

  const paths = await Promise.all(
    given.map(async (path) => (known.includes(path) ? path : realFolder(path))),
  );
  return [...new Set(paths)];
}
