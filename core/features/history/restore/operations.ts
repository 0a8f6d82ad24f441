import { dirname, join } from 'node:path';
import { errorCode, UserError } from '../../../errors/user-error';
import { moveEntry } from '../../../files/move-entry';
import { fs } from '../../../files/plain-fs';
import { foldedPath } from '../../../files/real-path';
import { isSameVersion, type FileChange, type Move, type Version } from '../../../session/file-change';
import { statsAt } from '../snapshot/entry';
import { DamagedContent, type ContentStore } from '../store/content-store';
import { isDiverted, versionAt } from './found';

/** Each of these first checks that the disk is as the plan found it, and can be run again after a crash. */

export interface Worksite {
  store: ContentStore;
  /** Names the drafts, so that one which a crash has left is found again. */
  id: string;
  /** Throws if a working folder has gone, which must not be made again. */
  checkFolders(): void;
  /** Notes that a file is about to be overwritten in place, and may be found half written. */
  beginInPlace(): void;
  /** The hashes of the contents that it has written so far. */
  written: Set<string>;
}

export async function applyMove({ from, to }: Move, site: Worksite): Promise<void> {
  const [source, taken] = [statsAt(from), statsAt(to)];
  if (!source && taken) return;

  const isRespelled = foldedPath(from) === foldedPath(to) && source?.ino === taken?.ino;
  if (!source || (taken && !isRespelled) || (await isDiverted(from)) || (await isDiverted(to)))
    throw new UserError('history.changedMeanwhile', { path: source ? to : from });

  await makeFolder(dirname(to), site);
  await withAccess([dirname(from), dirname(to)], () =>
    fs.promises.rename(from, to).catch((error: unknown) => {
      if (errorCode(error) !== 'EXDEV') throw error;
      return moveEntry(from, to, new AbortController().signal);
    }),
  );
}

/** Gives `false` for a folder that stays because it holds somebody else's files. */
export async function applyChange(
  change: FileChange,
  site: Worksite,
  isHalfWritten: boolean,
): Promise<boolean> {
  const { path, before, after } = change;
  const draft = join(dirname(path), `.cairn-${site.id}.tmp`);
  if (statsAt(draft)) await fs.promises.rm(draft);

  // Restoring one name of a file with several has restored the others.
  const current = await versionAt(path, Boolean(before?.hash || after?.hash));
  if (isSameVersion(current, after)) return true;
  const isOwnWrite =
    isHalfWritten || (current && site.written.has(current.hash) && (statsAt(path)?.nlink ?? 0) > 1);
  if (!(isSameVersion(current, before) || isOwnWrite) || (after && (await isDiverted(path))))
    throw new UserError('history.changedMeanwhile', { path });

  if (after) await makeFolder(dirname(path), site);
  return withAccess([dirname(path)], async () => {
    if (!after) return remove(path, current);

    if (
      after.kind === 'folder' ||
      (after.kind === current?.kind && after.hash === current.hash && !change.isNewLink)
    ) {
      if (!current) await fs.promises.mkdir(path, after.mode);
      await fs.promises.chmod(path, after.mode);
    } else await write(change, after, draft, site).finally(() => fs.promises.rm(draft, { force: true }));
    return true;
  });
}

async function remove(path: string, current: Version): Promise<boolean> {
  try {
    await (current?.kind === 'folder' ? fs.promises.rmdir(path) : fs.promises.unlink(path));
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOTEMPTY' || errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

async function write(
  { path, before, isNewLink }: FileChange,
  { kind, hash, mode, time }: NonNullable<Version>,
  draft: string,
  site: Worksite,
): Promise<void> {
  const present = statsAt(path);
  const damaged = new UserError('history.damaged', { path });

  if (kind === 'link') {
    const target = await site.store.get(hash);
    if (!target) throw damaged;
    await fs.promises.symlink(target, draft);
    return fs.promises.rename(draft, path);
  }

  const file = await fs.promises.open(draft, 'wx', 0o600);
  try {
    for await (const piece of site.store.read(hash)) await file.writeFile(piece);
    // Only root may give a file away, and anybody else's restored file is rightly their own.
    if (present?.isFile()) await file.chown(present.uid, present.gid).catch(() => {});
    await file.chmod(mode);

    // A file that had gone gets its date back. One that is overwritten must look newer than what was built from it.
    if (!before && time !== undefined) await file.utimes(new Date(), time / 1000);
    await file.datasync();
  } catch (error) {
    throw error instanceof DamagedContent ? damaged : error;
  } finally {
    await file.close();
  }
  if (!present?.isFile() || present.nlink === 1 || isNewLink) return fs.promises.rename(draft, path);

  // A rename would split a hard link.
  site.beginInPlace();
  await fs.promises.chmod(path, present.mode | 0o200);
  await fs.promises.chmod(draft, mode | 0o600);
  await fs.promises.copyFile(draft, path);
  await fs.promises.chmod(path, mode);
}

async function makeFolder(folder: string, site: Worksite): Promise<void> {
  if (statsAt(folder)) return;

  site.checkFolders();
  await fs.promises.mkdir(folder, { recursive: true });
}

/** Runs work in folders that may have been made read-only, and leaves their modes as they were. */
async function withAccess<T>(folders: string[], work: () => Promise<T>): Promise<T> {
  const opened = new Map<string, number>();

  for (const folder of new Set(folders)) {
    const mode = statsAt(folder)?.mode;
    const isClosed = mode !== undefined && (mode & fs.constants.S_IWUSR) === 0;
    if (
      isClosed &&
      (await fs.promises.chmod(folder, mode | fs.constants.S_IWUSR).then(
        () => true,
        () => false,
      ))
    )
      opened.set(folder, mode);
  }

  try {
    return await work();
  } finally {
    for (const [folder, mode] of opened) await fs.promises.chmod(folder, mode);
  }
}
