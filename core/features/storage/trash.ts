import { createHash, randomUUID } from 'node:crypto';
import { rename, rmdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { errorCode, errorText, unlessMissing, UserError } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { entriesOf, makeWritable, measure, remove, type Entry, type TreeSize } from './tree';

export type TrashKind = 'sessions' | 'memories' | 'workflows' | 'files' | 'other';

/** The trash's own folders, and how many levels below each its items lie. Sessions lie beside them. */
const SHELVES = new Map<string, { kind: TrashKind; depth: number }>([
  ['memory', { kind: 'memories', depth: 2 }],
  ['workflows', { kind: 'workflows', depth: 1 }],
  ['files', { kind: 'files', depth: 2 }],
]);

/** Nothing restores an item of this name. It stays in its folder, since a full disk has no room for a new one. */
const ASIDE = '.deleting-';

export interface TrashItem extends Entry {
  kind: TrashKind;
  size: TreeSize;
  /** Changes when the item does, also when it is restored and deleted again. */
  stamp: string;
  /** The folders that it lies in, from the trash itself down. */
  parents: Buffer[];
}

export interface Emptying {
  deleted: TrashItem[];
  /** How many items were not among those shown. */
  kept: number;
  /** About the first item that could not be deleted whole. */
  failure?: UserError;
}

export async function listTrash(trash: Entry | undefined): Promise<TrashItem[]> {
  if (!trash) return [];
  const items: TrashItem[] = [];

  const add = async (entry: Entry, kind: TrashKind, depth: number, parents: Buffer[]): Promise<void> => {
    const isAside = entry.name.startsWith(ASIDE);
    const opens = depth > 0 && entry.isFolder && !isAside;
    const inside = opens ? await entriesOf(entry.path).catch(() => undefined) : undefined;

    for (const each of inside ?? []) await add(each, kind, depth - 1, [...parents, entry.path]);
    if (inside) return;

    const size = await measure([entry]);
    const stamp = await stampOf(entry, size);
    items.push({ ...entry, kind: isAside || depth > 0 ? 'other' : kind, size, stamp, parents });
  };

  for (const entry of await entriesOf(trash.path)) {
    const { kind, depth } = SHELVES.get(entry.name) ?? {
      kind: entry.isFolder ? 'sessions' : 'other',
      depth: 0,
    };
    await add(entry, kind, depth, [trash.path]);
  }
  return items;
}

/** Deletes the items that still have one of these stamps. One that fails does not stop the others. */
export async function emptyTrash(trash: Entry | undefined, stamps: Set<string>): Promise<Emptying> {
  const items = await listTrash(trash);
  const shown = items.filter(({ stamp }) => stamps.has(stamp));
  const outcome: Emptying = { deleted: [], kept: items.length - shown.length };

  for (const item of shown) {
    let { path } = item;
    try {
      const aside = await setAside(item);
      if (!aside) continue;

      path = aside;
      outcome.deleted.push(item);
      await remove([{ ...item, path }]);
      await removeEmptyParents(item);
    } catch (error) {
      const detail = errorCode(error) ?? errorText(error);
      outcome.failure ??= new UserError('storage.notDeleted', { path: path.toString(), detail });
    }
  }
  return outcome;
}

async function stampOf({ path }: Entry, { bytes, files }: TreeSize): Promise<string> {
  const stats = await fs.promises.lstat(path).catch(() => undefined);
  const facts = JSON.stringify([stats?.ino, stats?.ctimeMs, bytes, files]);
  return createHash('sha256').update(path).update(facts).digest('base64url').slice(0, 16);
}

/** Gives its new path, or nothing if it was restored or replaced while earlier items were being deleted. */
async function setAside(item: TrashItem): Promise<Buffer | undefined> {
  if ((await stampOf(item, item.size)) !== item.stamp) return undefined;

  const parent = item.path.subarray(0, item.path.lastIndexOf(sep));
  const aside = Buffer.concat([parent, Buffer.from(`${sep}${ASIDE}${randomUUID()}`)]);
  await makeWritable(parent);
  return unlessMissing(rename(item.path, aside).then(() => aside));
}

/** The trash itself stays. So does a folder that still holds something, which `rmdir` refuses. */
async function removeEmptyParents({ parents }: TrashItem): Promise<void> {
  for (const folder of parents.slice(1).reverse()) await rmdir(folder).catch(() => {});
}
