import { readlink, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { unlessMissing } from '../errors/user-error';

export function expandHome(path: string): string {
  return /^~($|[/\\])/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** Where a path really leads, through every link, also where its last parts do not exist yet. */
export async function realLocation(path: string): Promise<string> {
  const existing = await unlessMissing(realpath(path));
  if (existing !== undefined) return existing;
  if (dirname(path) === path) return path;

  const parent = await realLocation(dirname(path));
  const location = join(parent, basename(path));

  // Writing to a dangling link creates its target, so the target is what counts.
  const target = await unlessMissing(readlink(location));
  return target === undefined ? location : realLocation(resolve(parent, target));
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path as a person would name it: relative inside the folder, whole outside it. */
export function shortPath(folder: string, path: string): string {
  return isInside(folder, path) ? relative(folder, path) || '.' : path;
}
