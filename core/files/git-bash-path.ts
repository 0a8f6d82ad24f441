import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { posix, resolve } from 'node:path';

/** Git Bash writes `C:\` as `/c/`, and Cygwin as `/cygdrive/c/`. */
const DRIVE = /^(?:(?:\/proc)?\/cygdrive)?\/([a-z])(?:\/|$)/i;
const TEMPORARY = /^\/tmp(?=\/|$)/i;

/**
 * On Windows, the file that Git Bash means by a path: Node would take `/c/shop` for `C:\c\shop`. Whatever reads a path
 * from a model or a rule passes it through here, so that all agree with the shell. Any other path stays as it is.
 */
export function fromGitBash(path: string): string {
  // Two slashes start a network share.
  if (process.platform !== 'win32' || !/^\/(?![/\\])/.test(path)) return path;

  // In Git Bash the drives share one root, so `..` leads from one to another.
  const normal = posix.normalize(path.replaceAll('\\', '/'));
  return withWindowsRoot(normal, (root) => root) ?? path;
}

/** Replaces a leading drive or `/tmp` with what `spell` makes of its Windows name, which has forward slashes. */
export function withWindowsRoot(path: string, spell: (root: string) => string): string | undefined {
  if (TEMPORARY.test(path)) return path.replace(TEMPORARY, () => spell(temporaryFolder()));
  if (DRIVE.test(path)) return path.replace(DRIVE, (_, drive: string) => spell(`${drive.toUpperCase()}:/`));
  return undefined;
}

/** Where a path leads for a shell that is in `folder`. Outside Windows, a `..` is left for the file system to follow. */
export function placeFrom(folder: string, path: string): string {
  if (path.startsWith('/') || (process.platform === 'win32' && /^([a-z]:)?[/\\]/i.test(path)))
    return fromGitBash(path);

  const place = `${folder}/${path}`;
  if (process.platform !== 'win32' || !path.includes('..')) return place;

  const reached = fromGitBash(place.replace(/^([a-z]):/i, '/$1'));
  return /^[a-z]:/i.test(reached) ? reached : resolve(place);
}

let temporary: string | undefined;

/** `TEMP` often holds a short name, such as `RUNNER~1`, and rules are matched against real paths. */
function temporaryFolder(): string {
  try {
    return (temporary ??= realpathSync.native(tmpdir()).replaceAll('\\', '/'));
  } catch {
    return tmpdir().replaceAll('\\', '/');
  }
}
