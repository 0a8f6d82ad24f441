import { randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import type { Environment } from '../config/home';
import { unlessMissing } from '../errors/user-error';
import { moveEntry, SourceRemains } from '../files/move-entry';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../files/private-modes';

/** Leaves room for a prefix and `.trashinfo` within the 255 bytes that a name may have. */
const MAX_NAME_CHARACTERS = 55;

export interface Trash {
  /** Whether it is the desktop's own, from which a file manager restores. */
  isSystem: boolean;
  folder: string;
}

/**
 * The freedesktop.org trash where there is one, or a desktop to show one. Those of macOS and Windows
 * can be reached only through native programs, so there Cairn keeps its own.
 */
export async function findTrash(home: string, env: Environment): Promise<Trash> {
  const data = env.XDG_DATA_HOME || join(env.HOME ?? '', '.local', 'share');
  const folder = join(data, 'Trash');

  if (process.platform === 'linux' && isAbsolute(data)) {
    const exists = (await unlessMissing(stat(folder)))?.isDirectory();
    if (exists ?? env.XDG_CURRENT_DESKTOP) return { isSystem: true, folder };
  }
  return { isSystem: false, folder: join(home, 'trash', 'files') };
}

/** Gives the place where it now is. */
export async function putInTrash(trash: Trash, path: string, signal: AbortSignal): Promise<string> {
  if (trash.isSystem) return putInSystemTrash(trash.folder, path, signal);

  // Each has a folder to itself, so that it keeps its name beside another of the same.
  const [date = '', time = ''] = localTime().split('T');
  const day = join(trash.folder, date);
  await mkdir(day, { recursive: true, mode: PRIVATE_FOLDER });

  const target = join(await mkdtemp(join(day, `${time.replaceAll(':', '')}-`)), basename(path));
  await moveEntry(path, target, signal);
  return target;
}

async function putInSystemTrash(folder: string, path: string, signal: AbortSignal): Promise<string> {
  for (const part of ['files', 'info']) {
    await mkdir(join(folder, part), { recursive: true, mode: PRIVATE_FOLDER });
  }

  const ending = Array.from(basename(path)).slice(-MAX_NAME_CHARACTERS).join('');
  const name = `${randomUUID().slice(0, 8)}-${ending}`;
  const record = join(folder, 'info', `${name}.trashinfo`);
  const origin = path.split('/').map(encodeURIComponent).join('/');
  await writeFile(record, `[Trash Info]\nPath=${origin}\nDeletionDate=${localTime()}\n`, {
    flag: 'wx',
    mode: PRIVATE_FILE,
  });

  const target = join(folder, 'files', name);
  try {
    await moveEntry(path, target, signal);
  } catch (error) {
    if (!(error instanceof SourceRemains)) await rm(record, { force: true });
    throw error;
  }
  return target;
}

/** As `2026-01-31T09:30:00`. */
function localTime(): string {
  const now = new Date();
  const shifted = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return shifted.toISOString().replace(/\..*/, '');
}
