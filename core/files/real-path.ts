import { lstat, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { unlessMissing, UserError } from '../errors/user-error';

/** As many as Linux follows in one path. */
const MAX_LINKS = 40;

/** Where a path really leads, through every link, also where its last parts do not exist yet. */
export function realLocation(given: string): Promise<string> {
  let links = 0;

  const locate = async (path: string): Promise<string> => {
    const existing = await unlessMissing(realpath(path));
    if (existing !== undefined) return existing;
    if (dirname(path) === path) return path;

    const parent = await locate(dirname(path));
    const location = join(parent, basename(path));
    if (!(await unlessMissing(lstat(location)))?.isSymbolicLink()) return location;
    if (++links > MAX_LINKS) throw new UserError('error.badPath', { path: given, code: 'ELOOP' });

    // Writing to a dangling link creates its target, so the target is what counts. It is not
    // normalised, because a `..` after another link leads to the parent of that link's target.
    const target = await readlink(location);
    return locate(isAbsolute(target) ? target : parent + sep + target);
  };
  return locate(given);
}

/** Absolute, with no `.`, `..` or empty part. */
const NORMAL = /^(\/(?!\.\.?(\/|$))[^/]+)+$/;

export function isInside(folder: string, path: string): boolean {
  // Nearly every path is a real one, and each command has thousands of them compared.
  if (sep === '/' && NORMAL.test(folder) && NORMAL.test(path))
    return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');

  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path as a person would name it: relative inside the folder, whole outside it. */
export function shortPath(folder: string, path: string): string {
  return isInside(folder, path) ? relative(folder, path) || '.' : path;
}

/** The folders above a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

/** Names that differ only in case or in how accents are stored are one name on macOS and Windows. */
export function foldedPath(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

/** Tests whether a path is one of these or lies under one, at a cost that does not grow with their number. */
export function insideAny(paths: Iterable<string>): (path: string) => boolean {
  const all = new Set(paths);
  return (path) => all.size > 0 && (all.has(path) || foldersAbove(path).some((folder) => all.has(folder)));
}
