import { basename, dirname, join, relative, sep } from 'node:path';
import { detailed, phrase } from '../../../resources/translations';
import { fs } from '../../files/plain-fs';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { timeSlicer } from '../../files/time-slicer';
import type { NewEvent } from '../../session/events';
import { clip } from '../../workspace/bounded-text';
import { entryAt, namesIn, RewindTrash } from '../history';
import { bundle, commitsIn, type Commits } from './commits';
import type { Manifest, Places } from './places';
import type { AttemptChanges } from './view-types';

/** What an attempt has made that Keep does not bring over. It is named, and saved unless it is easily had again. */

const MAX_NAMES_LENGTH = 1000;

/** Merely running the code fills these, and nobody misses them. */
const CACHE = /^(__pycache__|\.\w*cache|\.vite(-temp)?)$/;

/** What the comparison of a copy with the base has passed over, each by its route. */
export interface PassedOver {
  /** Secrets, new repositories, and names that were only respelled or are not UTF-8. */
  refused: string[];
  /** Installed and built folders. */
  disposable: string[];
  /** The files in those that come over all the same. */
  brought: Set<string>;
  /** The folders of the repositories that the user has too. */
  repositories: string[];
}

export interface LeftBehind {
  notBrought: AttemptChanges['notBrought'];
  /** The routes of the files and folders to save. */
  routes: string[];
  commits: Commits[];
}

/** Whether a disposable folder holds packages or a cache. Any other is a build's output, and may be what the user asked for. */
export function isInstalled(folder: string): boolean {
  return (
    /^(\..*|node_modules|__pycache__|deps)$/.test(basename(folder)) ||
    ['pyvenv.cfg', 'CACHEDIR.TAG'].some((name) => entryAt(join(folder, name)))
  );
}

/** Node reads a name that is not UTF-8 with this character in it, and then finds no such file. */
export function hasBadName(path: string): boolean {
  return basename(path).includes('\uFFFD') && !entryAt(path);
}

export async function findLeftBehind(
  { top, route: ownRoute }: Places,
  copy: string,
  { readyAt = 0, head }: Manifest,
  { refused, disposable, brought, repositories }: PassedOver,
): Promise<LeftBehind> {
  const named = [...refused];
  const routes = [...refused];
  const pauseIfDue = timeSlicer();

  for (const folder of disposable.filter((each) => !CACHE.test(basename(each)))) {
    const isSaved = !isInstalled(join(copy, folder));
    const waiting = [folder];
    let [isTouched, hasBrought, hasLeft] = [false, false, false];

    for (const route of waiting) {
      const entry = entryAt(join(copy, route));
      const isChanged = !entry || entry.changedAt >= readyAt;
      const names = entry?.kind === 'folder' ? namesIn(join(copy, route)) : undefined;
      isTouched ||= isChanged && !names?.some((name) => CACHE.test(name));
      if (isTouched && !isSaved) break;

      if (names)
        for (const name of names.filter((each) => !CACHE.test(each))) waiting.push(join(route, name));
      else if (brought.has(route)) hasBrought = true;
      else if (entry && isChanged) {
        hasLeft = true;
        routes.push(route);
      }
      await pauseIfDue();
    }
    if (hasLeft || (isTouched && !hasBrought)) named.push(folder);
  }

  const commits: Commits[] = [];
  for (const route of repositories)
    commits.push(await commitsIn(join(copy, route), join(top, route), { head, readyAt }));

  return {
    notBrought: {
      commits: commits.reduce((sum, { ids }) => sum + ids.length, 0),
      names: named.sort().map((route) => relative(ownRoute, route)),
    },
    routes,
    commits: commits.filter(({ ids }) => ids.length > 0),
  };
}

/** Copies it to one folder of Cairn's trash, laid out as the copy is. Gives that folder, unless there was nothing to save. */
export async function setAside(
  home: string,
  copy: string,
  { routes, commits }: Omit<LeftBehind, 'notBrought'>,
): Promise<string | undefined> {
  const trash = new RewindTrash(home, [copy], 'attempt');

  // A name in another encoding, as from an old zip file, is found only by its bytes.
  const save = async (folder: Buffer, only?: string): Promise<void> => {
    for (const name of await fs.promises.readdir(folder, 'buffer')) {
      if (only !== undefined && String(name) !== only) continue;

      const path = Buffer.concat([folder, Buffer.from(sep), name]);
      const stats = await fs.promises.lstat(path);
      if (stats.isFile()) await trash.copy(path, String(path));
      if (stats.isDirectory()) await save(path);
    }
  };

  for (const path of new Set(routes.map((route) => join(copy, route)))) {
    if (hasBadName(path)) await save(Buffer.from(dirname(path)), basename(path));
    else if (entryAt(path)?.kind === 'folder') await save(Buffer.from(path));
    else if (entryAt(path)?.kind === 'file') await trash.copy(path, path);
  }
  for (const each of commits) {
    const place = trash.placeFor(join(each.folder, 'commits.bundle'));
    await fs.promises.mkdir(dirname(place), { recursive: true, mode: PRIVATE_FOLDER });
    await bundle(each, place);
  }
  return trash.summary?.folder;
}

/** Tells the user and the model how the folder differs from the copy, which the kept answer describes. */
export function newsOfKeep(
  turn: number,
  { commits, names }: AttemptChanges['notBrought'],
  merged: string[],
  savedIn: string | undefined,
): NewEvent[] {
  const listOf = (all: string[]): string => clip(all.join(', '), MAX_NAMES_LENGTH);
  const details = [
    names.length > 0 && phrase('compare.left.names', { names: listOf(names) }),
    commits > 0 && phrase('compare.left.commits', { count: commits }),
    savedIn !== undefined && phrase('compare.left.saved', { path: savedIn }),
  ].filter((each) => each !== false);

  const text = [
    names.length > 0 && `What you did to these is not in the user's folder: ${listOf(names)}.`,
    commits > 0 && "Your commits, branches and stashes are not in the user's repository, only the files.",
    savedIn && `What could not simply be installed again is in ${savedIn}.`,
    merged.length > 0 && `These also have changes of the user's: ${listOf(merged)}.`,
  ]
    .filter(Boolean)
    .join(' ');

  const note = `You worked in a copy, and the user has kept that work. ${text}`;
  const message = detailed('compare.left', details);
  return [
    ...(details.length > 0 ? [{ type: 'turn.notice', turn, level: 'warning', message } as const] : []),
    ...(text ? [{ type: 'user.acted', turn, text: note, ignorable: true } as const] : []),
  ];
}
