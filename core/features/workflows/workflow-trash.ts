import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unlessMissing, UserError } from '../../errors/user-error';
import { moveEntry } from '../../files/move-entry';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { folderFor, workflowFiles, type Shelves } from './library';

/** One small file is moved, and only a disk that hangs could take this long. */
const MOVE_MS = 60_000;

type Owner = 'project' | 'user';

/** Moves a workflow's file, broken or not, to the trash. Gives the id that brings it back. */
export async function trashWorkflow(shelves: Shelves, owner: Owner, name: string): Promise<string> {
  const file = (await workflowFiles(shelves)).find((each) => each.owner === owner && each.name === name);
  if (!file?.path)
    throw new UserError('workflow.missing', { path: join(folderFor(owner, shelves), `${name}.yaml`) });

  const id = randomUUID();
  await mkdir(trashOf(shelves, id), { recursive: true, mode: PRIVATE_FOLDER });
  await moveEntry(file.path, join(trashOf(shelves, id), basename(file.path)), AbortSignal.timeout(MOVE_MS));
  return id;
}

/** It never replaces a file that has taken the name since. */
export async function restoreWorkflow(shelves: Shelves, owner: Owner, id: string): Promise<void> {
  const trash = trashOf(shelves, id);
  const name = (await unlessMissing(readdir(trash)))?.find((each) => /\.ya?ml$/i.test(each));
  if (name === undefined) throw new UserError('library.notInTrash', { path: trash });

  const [trashed, path] = [join(trash, name), join(folderFor(owner, shelves), name)];
  if (await unlessMissing(lstat(path))) throw new UserError('library.inTheWay', { path, trashed });

  await mkdir(folderFor(owner, shelves), { recursive: true });
  await moveEntry(trashed, path, AbortSignal.timeout(MOVE_MS));
  if ((await readdir(trash)).length === 0) await rmdir(trash);
}

function trashOf({ home }: Shelves, id: string): string {
  return join(home, 'trash', 'workflows', id);
}
