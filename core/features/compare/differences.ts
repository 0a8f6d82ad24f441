import { createHash } from 'node:crypto';
import { basename, dirname, join, relative } from 'node:path';
import { UserError } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { foldersAbove, isInside } from '../../files/real-path';
import { MEGABYTE } from '../../files/text-file';
import { timeSlicer } from '../../files/time-slicer';
import { holdsSecrets } from '../../permissions/sensitive-paths';
import { AGENT_FOLDERS } from '../../sandbox/mount-placeholders';
import { isSameVersion, type Version } from '../../session/file-change';
import { entryAt, isDisposable, versionAt, type Entry } from '../history';
import { findLeftBehind, hasBadName, isInstalled, type LeftBehind, type PassedOver } from './left-behind';
import { manifestOf, rebased, type Places } from './places';

/** A larger file is brought over as it is, and its lines are neither compared nor merged. */
const MAX_TEXT_BYTES = 16 * MEGABYTE;

/** What is at a path in the base or in a copy. */
export interface Side extends NonNullable<Version> {
  /** The file, or its bytes where the user's folder is to get others than the copy has. A link's are its target. */
  content?: string | Buffer;
}

export interface Difference {
  /** In the user's folder. */
  path: string;
  before: Side | null;
  after: Side | null;
}

export interface Differences {
  /** A folder comes before what is in it. */
  list: Difference[];
  /** This looks through installed packages too, so it takes longer. */
  leftBehind(): Promise<LeftBehind>;
}

/**
 * What an attempt has made of its copy, whichever tool or program did it. `recorded` has the paths in its own file
 * history, each with what was there at first.
 */
export async function differencesOf(
  places: Places,
  index: number,
  recorded: Map<string, Version>,
): Promise<Differences> {
  const { top, base, copies } = places;
  const copy = copies[index] ?? '';
  const manifest = await manifestOf(places).read();
  const { readyAt, disposable, links, inodes } = manifest;
  // With a copy missing, every file would count as deleted.
  if (readyAt === undefined || !entryAt(base) || entryAt(join(copy, places.route))?.kind !== 'folder')
    throw new UserError('compare.copyGone', { path: copy });

  const list: Difference[] = [];
  const passed: PassedOver = { refused: [], disposable: [], brought: new Set(), repositories: [] };
  const aims = new Map(Object.entries(links));
  const pauseIfDue = timeSlicer();
  const leave = (route: string): void => void passed.refused.push(route);
  const isTouched = (entry: Entry | undefined): boolean => !entry || entry.changedAt >= readyAt;

  const visitFolder = async (route: string, was?: Entry, is?: Entry): Promise<void> => {
    const [old, names] = [await namesIn(join(base, route), was), await namesIn(join(copy, route), is)];
    const [inBase, inCopy] = [new Set(old), new Set(names)];
    const isInPlace = is?.inode === inodes[route]?.[index];

    for (const name of [...new Set([...old, ...names])].sort()) {
      const child = join(route, name);
      const before = was?.kind === 'folder' ? entryAt(join(base, child)) : undefined;
      const after = is?.kind === 'folder' ? entryAt(join(copy, child)) : undefined;
      await pauseIfDue();

      // On a disk that ignores case, a file that was only respelled is found under both names.
      if ((before && !inBase.has(name)) || (inCopy.has(name) && hasBadName(join(copy, child)))) leave(child);
      else if (!(isInPlace && inCopy.has(name) && isUntouched(before, after)))
        await visit(child, before, after);
    }
  };

  const isUntouched = (was?: Entry, is?: Entry): boolean =>
    was?.kind === 'file' && is?.kind === 'file' && was.size === is.size && !isTouched(is);

  const visit = async (route: string, was?: Entry, is?: Entry): Promise<void> => {
    const [path, own] = [join(top, route), join(copy, route)];
    if (basename(route) === '.git')
      return entryAt(path) ? void passed.repositories.push(dirname(route)) : leave(route);

    if (!was) {
      const names = await namesIn(own, is);
      if (disposable.includes(route) || (is?.kind === 'folder' && isDisposable(own, names, copy)))
        return void passed.disposable.push(route);
      // The sandbox holds these names with empty folders while a command runs.
      if (is?.kind === 'folder' && names.length === 0 && AGENT_FOLDERS.includes(basename(route))) return;
    }

    if (was?.kind !== 'folder' || is?.kind !== 'folder') {
      const [before, after] = [await sideAt(join(base, route), was), await sideAt(own, is)];
      const isAimedAlike =
        after?.kind === 'link' && rebased(String(after.content), copy, top) === aims.get(route);

      if (!isAimedAlike && !isSameVersion(before, after)) {
        const brought = after && (await forOriginal(after, copy, top));
        const isSecret = holdsSecrets(path) && [was, is].some((each) => each?.kind === 'file');
        if (isSecret) leave(route);
        else if (!isSameVersion(before, brought)) list.push({ path, before, after: brought });
      }
    }
    if (was?.kind === 'folder' || is?.kind === 'folder') await visitFolder(route, was, is);
  };

  // An attempt in a part of a repository may have had to change a file elsewhere in it, such as the lock file.
  await visitFolder('', entryAt(base), entryAt(copy));
  for (const route of disposable)
    if (!passed.disposable.includes(route) && !entryAt(join(copy, route))) passed.disposable.push(route);

  const outputs = passed.disposable.map((route) => join(copy, route)).filter((each) => !isInstalled(each));
  const work = new Map([...recorded, ...(await movedInto(outputs, list))]);
  for (const folder of outputs)
    for (const difference of await workIn(folder, work, copy, top)) {
      list.push(difference);
      passed.brought.add(relative(top, difference.path));
    }
  return { list, leftBehind: () => findLeftBehind(places, copy, manifest, passed) };
}

/** The files among a build's output that were moved there, which would otherwise count as deleted. */
async function movedInto(folders: string[], list: Difference[]): Promise<[string, null][]> {
  const gone = list.flatMap(({ before, after }) =>
    before?.kind === 'file' && before.size && !after ? before : [],
  );
  const [sizes, hashes] = [new Set(gone.map(({ size }) => size)), new Set(gone.map(({ hash }) => hash))];
  const waiting = gone.length > 0 ? [...folders] : [];
  const moved: [string, null][] = [];
  const pauseIfDue = timeSlicer();

  for (const path of waiting) {
    const entry = entryAt(path);
    for (const name of await namesIn(path, entry)) waiting.push(join(path, name));
    if (entry?.kind === 'file' && sizes.has(entry.size) && hashes.has((await versionAt(path))?.hash ?? ''))
      moved.push([path, null]);
    await pauseIfDue();
  }
  return moved;
}

/** What was written or moved into a build's output is work like any other. The base lacks it, so the user's file stands in. */
async function workIn(
  folder: string,
  work: Map<string, Version>,
  copy: string,
  top: string,
): Promise<Difference[]> {
  const found = new Map<string, Difference>();

  for (const [own, first] of work) {
    const path = rebased(own, copy, top);
    const is = isInside(folder, own) ? entryAt(own) : undefined;
    if (is?.kind !== 'file' || holdsSecrets(path)) continue;

    // Where either side has built the file anew, there is no telling whose is right.
    const [before, after] = [await sideAt(path, entryAt(path)), await sideAt(own, is)];
    if (!after || !isSameVersion(before, first) || isSameVersion(before, after)) continue;

    for (const above of foldersAbove(own)
      .filter((each) => isInside(folder, each))
      .reverse())
      found.set(above, {
        path: rebased(above, copy, top),
        before: null,
        after: await sideAt(above, entryAt(above)),
      });
    found.set(own, { path, before, after: await forOriginal(after, copy, top) });
  }
  return [...found.values()];
}

/** A folder that cannot be listed fails the whole, or all that is in it would count as deleted. */
async function namesIn(path: string, entry: Entry | undefined): Promise<string[]> {
  return entry?.kind === 'folder' ? fs.promises.readdir(path) : [];
}

async function sideAt(path: string, entry: Entry | undefined): Promise<Side | null> {
  if (!entry) return null;

  const { kind, mode, size } = entry;
  if (kind === 'folder') return { kind, mode, hash: '' };
  if (kind === 'link') return withBytes({ kind, mode }, await fs.promises.readlink(path, 'buffer'));

  // File history hashes no secret, but whether one has changed must be known here.
  const hash = (await versionAt(path))?.hash;
  if (hash) return { kind, mode, size, hash, content: path };
  return { ...withBytes({ kind, mode }, await fs.promises.readFile(path)), content: path };
}

export function withBytes({ kind, mode }: Pick<Side, 'kind' | 'mode'>, content: Buffer): Side {
  return {
    kind,
    mode,
    size: content.length,
    hash: createHash('sha256').update(content).digest('hex'),
    content,
  };
}

/** Gives nothing for a file that is too large to compare. */
export async function bytesOf(side: Side | null): Promise<Buffer | undefined> {
  if (typeof side?.content !== 'string') return side?.content ?? Buffer.alloc(0);
  return (side.size ?? 0) <= MAX_TEXT_BYTES ? fs.promises.readFile(side.content) : undefined;
}

/** A link or a text that names the copy would name nothing once the copy has gone. */
async function forOriginal(side: Side, copy: string, top: string): Promise<Side> {
  const bytes = await bytesOf(side);
  if (!bytes?.includes(copy) || bytes.includes(0)) return side;

  const asBytes = (text: string): string => Buffer.from(text).toString('latin1');
  return withBytes(
    side,
    Buffer.from(
      bytes.toString('latin1').replaceAll(asBytes(copy), () => asBytes(top)),
      'latin1',
    ),
  );
}
