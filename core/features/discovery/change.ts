import { lstat, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing, UserError } from '../../errors/user-error';
import { detectEncoding } from '../../files/encoding';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { MEGABYTE } from '../../files/text-file';
import { diffTexts, type FileDiff } from '../../workspace/file-diff';
import { type Git, readEntry } from '../worktrees';
import type { ChangedFile } from './records';

/** Nobody reviews more, and applying holds it all in memory. */
const MAX_FILES = 300;
const MAX_MEGABYTES = 64;

const MAX_DIFFED_BYTES = 2 * MEGABYTE;

/** Few enough for the length of a command line on Windows. */
const PATHS_AT_ONCE = 50;

const KINDS: Record<string, ChangedFile['kind'] | undefined> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Gives git's id for all that is in a worktree, less what it ignores. It uses the worktree's own index. */
export async function snapshot(worktree: Git): Promise<string> {
  await worktree.run('add', '--all');
  return worktree.run('write-tree');
}

/**
 * Copies each file that differs from `base` into `before/` and `after/` under `folder`. What the user is shown
 * and applies is then fixed, whatever becomes of the worktree.
 */
export async function keepChange(
  worktree: Git,
  base: string,
  folder: string,
): Promise<{ tree: string; files: ChangedFile[] }> {
  const tree = await snapshot(worktree);
  const fields = await worktree.list(
    'diff-tree',
    '-r',
    '-M',
    '--name-status',
    '--ignore-submodules',
    base,
    tree,
  );

  const files: ChangedFile[] = [];
  while (fields.length > 0 && files.length <= MAX_FILES) {
    const kind = KINDS[fields.shift()?.[0] ?? ''] ?? 'changed';
    const from = kind === 'renamed' ? fields.shift() : undefined;
    files.push({ path: fields.shift() ?? '', kind, from });
  }
  const tooLarge = new UserError('discovery.tooLarge', { count: MAX_FILES, size: MAX_MEGABYTES });
  if (files.length > MAX_FILES) throw tooLarge;

  // The result comes last, and so is what the index is left with.
  const sides = [
    ['before', base, files.filter(({ kind }) => kind !== 'added').map(({ path, from }) => from ?? path)],
    ['after', tree, files.filter(({ kind }) => kind !== 'deleted').map(({ path }) => path)],
  ] as const;

  for (const [side, source, paths] of files.length > 0 ? sides : []) {
    const target = join(folder, side);
    await mkdir(target, { recursive: true, mode: PRIVATE_FOLDER });
    await worktree.run('read-tree', source);
    for (let start = 0; start < paths.length; start += PATHS_AT_ONCE)
      await worktree.run(
        'checkout-index',
        `--prefix=${target}/`,
        '--',
        ...paths.slice(start, start + PATHS_AT_ONCE),
      );

    const sizes = await Promise.all(paths.map(async (path) => (await lstat(join(target, path))).size));
    if (sizes.reduce((sum, size) => sum + size, 0) > MAX_MEGABYTES * MEGABYTE) throw tooLarge;
  }
  return { tree, files };
}

/** A binary or very large file has none. */
export async function diffOf(folder: string, { path, from = path }: ChangedFile): Promise<FileDiff | null> {
  const [before, after] = await Promise.all([
    bytesAt(join(folder, 'before'), from),
    bytesAt(join(folder, 'after'), path),
  ]);
  if (!before || !after) return null;

  const { compareDocuments } = await import('../../documents/compare');
  const compared = await compareDocuments(path, before, after);
  if (compared) return compared;

  const [old, current] = await Promise.all(
    [before, after].map(async (bytes) => (await detectEncoding(bytes))?.decode(bytes)),
  );
  return old === undefined || current === undefined ? null : diffTexts(old, current);
}

async function bytesAt(root: string, path: string): Promise<Buffer | null> {
  if (((await unlessMissing(lstat(join(root, path))))?.size ?? 0) > MAX_DIFFED_BYTES) return null;

  const entry = await readEntry(root, path);
  return entry === null || entry === 'blocked' ? Buffer.alloc(0) : entry.bytes;
}
