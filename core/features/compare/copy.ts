import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { errorCode, UserError } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { isInside, realLocation } from '../../files/real-path';
import { MEGABYTE } from '../../files/text-file';
import { gitRecords } from '../../workspace/git';
import { statsAt } from '../history';
import { removeTrees } from '../storage';
import { manifestOf, rebased, type Places } from './places';
import type { Item, Survey } from './survey';

const { COPYFILE_FICLONE, COPYFILE_FICLONE_FORCE } = fs.constants;
const { copyFile, mkdir, readFile, readlink, rm, stat, statfs, symlink, utimes, writeFile } = fs.promises;

/** Few enough that other work does not wait long for Node's file threads. */
const AT_ONCE = 16;

/** Even an empty file takes a block, and the attempts need room to work in. */
const BLOCK_BYTES = 4096;
const SPARE_BYTES = 200 * MEGABYTE;

/** The scripts and path files of a Python environment are small, and name the project by its absolute path. */
const PYTHON_PATHS = /[/\\](bin[/\\][^/\\]+|[^/\\]+\.(pth|egg-link)|__editable__[^/\\]+\.py)$/;
const MAX_SCRIPT_BYTES = 64 * 1024;

/** Refuses copies for which the disk has no room. `folder` is on that disk, and exists. */
export async function checkRoom({ items }: Survey, count: number, folder: string): Promise<void> {
  const needed = items.reduce(
    (sum, { size, part }) => sum + Math.max(size, BLOCK_BYTES) * (part === 'work' ? count + 1 : count),
    0,
  );
  const { bavail, bsize } = await statfs(folder);
  const free = bavail * bsize;
  if (
    needed + Math.min(needed, SPARE_BYTES) <= free ||
    (free > SPARE_BYTES && (await canClone(items, folder)))
  )
    return;

  const inMegabytes = (bytes: number): number => Math.ceil(bytes / MEGABYTE);
  throw new UserError('compare.noRoom', {
    needed: inMegabytes(needed + Math.min(needed, SPARE_BYTES)),
    free: inMegabytes(free),
  });
}

async function canClone(items: Item[], folder: string): Promise<boolean> {
  const file = items.find(({ kind, size }) => kind === 'file' && size > 0);
  const trial = join(folder, 'clone.tmp');
  if (!file) return false;

  return copyFile(file.source, trial, COPYFILE_FICLONE_FORCE)
    .then(
      () => true,
      () => false,
    )
    .finally(() => rm(trial, { force: true }));
}

export function removeFolder(path: string, signal: AbortSignal): Promise<void> {
  return removeTrees([{ path: Buffer.from(path), name: basename(path), isFolder: true }], signal);
}

/** Makes the base and each attempt's copy. The manifest is written last, so copies that were cut short are made again. */
export async function makeCopies(
  { items, disposable }: Survey,
  places: Places,
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
): Promise<void> {
  const { all, base, copies } = places;
  const inodes: [string, number[]][] = [];
  const links: [string, string][] = [];
  await removeFolder(all, signal);

  const copyItem = async (item: Item): Promise<void> => {
    const { source, route, kind, part, mode } = item;
    const inBase = part === 'work' ? join(base, route) : undefined;

    if (kind === 'folder') {
      for (const root of inBase ? [base, ...copies] : copies)
        await mkdir(join(root, route), { recursive: true, mode: mode | PRIVATE_FOLDER });
      if (inBase) inodes.push([route, copies.map((root) => statsAt(join(root, route))?.ino ?? 0)]);
    } else if (kind === 'link') {
      const text = await readlink(source);
      const aim = await aimOf(source, text, places.top);
      if (inBase) await symlink(text, inBase);
      if (inBase && aim !== text) links.push([route, aim]);
      for (const root of copies) await copyLink(rebased(aim, places.top, root), join(root, route), source);
    } else {
      // The attempts get the base's bytes, so that all start alike even if the user saves the file just now.
      if (inBase) await copyPlain(item, source, inBase);
      for (const root of copies) await copyPlain(item, inBase ?? source, join(root, route));
      for (const root of copies) await retarget(item, places.top, root);
    }
  };

  await mkdir(all, { recursive: true, mode: PRIVATE_FOLDER });
  const others = items.filter(({ kind }) => kind !== 'folder');
  for (const item of items.filter(({ kind }) => kind === 'folder')) {
    signal.throwIfAborted();
    await copyItem(item);
  }

  for (let done = 0; done < others.length; done += AT_ONCE) {
    signal.throwIfAborted();
    onProgress(done, others.length);
    const batch = others.slice(done, done + AT_ONCE);
    for (const [index, result] of (await Promise.allSettled(batch.map(copyItem))).entries())
      if (result.status === 'rejected' && !isUnreadable(result.reason, batch[index]?.source))
        throw result.reason;
  }

  const head = await headOf(copies[0] ?? '');
  const readyAt = await nextTick(join(all, 'ready'), signal);
  await manifestOf(places).update((manifest) =>
    Object.assign(manifest, {
      readyAt,
      disposable,
      head,
      links: Object.fromEntries(links),
      inodes: Object.fromEntries(inodes),
    }),
  );
}

/** A time by the disk's clock that is later than all the copying. That clock moves in steps of some milliseconds. */
async function nextTick(path: string, signal: AbortSignal): Promise<number> {
  const stamp = async (): Promise<number> => {
    await writeFile(path, 'ready');
    return (await stat(path)).ctimeMs;
  };
  const first = await stamp();

  for (;;) {
    await setTimeout(1, undefined, { signal });
    const time = await stamp();
    if (time !== first) return time;
  }
}

async function headOf(copy: string): Promise<string | undefined> {
  const isRepository = statsAt(join(copy, '.git')) !== undefined;
  return isRepository
    ? (await gitRecords(['rev-parse', '-q', '--verify', 'HEAD'], copy))?.[0]?.trim()
    : undefined;
}

/** A file that has gone since the survey, or that may not be read, is in no copy. Keep then leaves it alone. */
function isUnreadable(error: unknown, source: string | undefined): boolean {
  const isOfSource = error instanceof Error && 'path' in error && error.path === source;
  return isOfSource && ['ENOENT', 'EACCES', 'EPERM'].includes(errorCode(error) ?? '');
}

async function copyPlain({ modifiedAt }: Item, from: string, to: string): Promise<void> {
  await copyFile(from, to, COPYFILE_FICLONE);
  // Build tools go by these dates.
  await utimes(to, new Date(), modifiedAt / 1000);
}

/** Windows lets anybody make a junction, as package managers do, and needs to be told that it is one. */
async function copyLink(aim: string, path: string, source: string): Promise<void> {
  const isJunction =
    process.platform === 'win32' && (await stat(source).catch(() => undefined))?.isDirectory() === true;
  await symlink(aim, path, isJunction ? 'junction' : undefined);
}

/** A link's own text where that works in a copy too, and otherwise the absolute path that it leads to. */
async function aimOf(link: string, text: string, top: string): Promise<string> {
  const lexical = resolve(dirname(link), text);
  const climbsOut = join(relative(top, dirname(link)), text).split(/[/\\]/)[0] === '..';
  if (!isAbsolute(text) && !climbsOut) return text;

  const real = await realLocation(lexical).catch(() => lexical);
  return isInside(top, real) && !isInside(top, lexical) ? real : lexical;
}

/** Rewrites the few files that would have git or Python work on the user's folder from inside a copy. */
async function retarget({ route, part, size }: Item, top: string, copy: string): Promise<void> {
  const isGitConfig = part === 'git' && /^config(\.worktree)?$/.test(basename(route));
  if (!isGitConfig && !(part === 'python' && size <= MAX_SCRIPT_BYTES && PYTHON_PATHS.test(route))) return;

  const path = join(copy, route);
  const text = await readFile(path, 'latin1');
  const asBytes = (each: string): string => Buffer.from(each).toString('latin1');
  const isOwnRepository = basename(dirname(route)) === '.git';

  // A submodule's relative path to its files stays right.
  const elsewhere = isOwnRepository
    ? /^\s*(worktree\s*=|bare\s*=\s*true).*\n?/gim
    : /^\s*worktree\s*=\s*[^.\s].*\n?/gim;
  const changed = isGitConfig
    ? text.replace(elsewhere, '')
    : text.replaceAll(asBytes(top), () => asBytes(copy));
  if (changed === text || text.includes('\0')) return;

  const { mode } = await stat(path);
  await rm(path);
  await writeFile(path, changed, { encoding: 'latin1', mode });
}
