import { lstat, readFile, readlink } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { formatByName } from '../../documents/formats';
import { UserError } from '../../errors/user-error';
import { detectEncoding, UTF8 } from '../../files/encoding';
import { MEGABYTE } from '../../files/text-file';
import { diffTexts, type FileDiff } from '../../workspace/file-diff';
import type { ChangedFile } from '../history';
import { MAX_COMPARED_MEGABYTES, type Repository } from './repository';
import { standingOf } from './standing';

export type GitScope = 'uncommitted' | 'branch';

/** A file that differs between a commit and the disk. */
export interface Change extends Pick<ChangedFile, 'path' | 'name' | 'kind'> {
  /** As git names it, from the top of the repository. */
  route: string;
  isUntracked: boolean;
}

const DIFF = [
  'diff',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-relative',
  '--ignore-submodules=dirty',
];

const KINDS: Record<string, Change['kind'] | undefined> = { A: 'added', D: 'removed' };

/** As much as a diff from file history holds. */
const MAX_DIFF_CHARACTERS = 400_000;

/** What the disk is compared with. A branch that has no base gives nothing. */
export async function startOf(repository: Repository, scope: GitScope): Promise<string | undefined> {
  if (scope === 'uncommitted')
    return (await repository.head()) ?? repository.ask('hash-object', '-t', 'tree', '--stdin');

  const { base } = await standingOf(repository);
  return base && repository.ask('merge-base', base, 'HEAD');
}

/** Those in the session's folder, or only at one route, sorted by path. */
export async function changesSince(
  repository: Repository,
  start: string,
  part = repository.part,
): Promise<Change[]> {
  const [tracked, untracked] = await Promise.all([
    repository.records([...DIFF, '--name-status', '-z', start, '--', part]),
    repository.records(['ls-files', '--others', '--exclude-standard', '-z', '--', part]),
  ]);
  if (!tracked || !untracked) throw new UserError('git.cannotList');

  // A name with a slash at its end is another repository. A file that was taken out of the index counts as removed.
  const marks = new Map(untracked.filter((route) => !route.endsWith('/')).map((route) => [route, '?']));
  for (let index = 0; index < tracked.length; index += 2)
    marks.set(tracked[index + 1] ?? '', tracked[index] ?? '');

  return [...marks.keys()].sort().map((route) => {
    const path = join(repository.top, route);
    const isUntracked = marks.get(route) === '?';
    const kind = isUntracked ? 'added' : (KINDS[marks.get(route) ?? ''] ?? 'modified');
    return { route, path, name: relative(repository.folder, path).replaceAll(sep, '/'), kind, isUntracked };
  });
}

/** By route, the lines added to and removed from each tracked text file. */
export async function lineCounts(
  repository: Repository,
  start: string,
): Promise<Map<string, ChangedFile['size']>> {
  const records =
    (await repository.records([...DIFF, '--numstat', '-z', start, '--', repository.part])) ?? [];

  return new Map(
    records.flatMap((record) => {
      const [, added, removed, route] = /^(\d+)\t(\d+)\t(.+)$/s.exec(record) ?? [];
      return route ? [[route, { added: Number(added), removed: Number(removed) }]] : [];
    }),
  );
}

/** Gives nothing for a file that is binary or too large. A link's content is its target's name. */
export async function diffOf(
  repository: Repository,
  start: string,
  change: Change,
): Promise<FileDiff | undefined> {
  const compared = formatByName(change.path) && (await documentDiff(repository, start, change));
  if (compared) return compared;

  if (!change.isUntracked) {
    const patch = (
      await repository.records([...DIFF, '--unified=3', start, '--', change.route], 'latin1')
    )?.join('');
    if (patch === undefined || /^Binary files /m.test(patch)) return undefined;

    const bytes = Buffer.from(patch, 'latin1');
    return parsePatch(((await detectEncoding(bytes)) ?? UTF8).decode(bytes));
  }

  const stats = await lstat(change.path).catch(() => undefined);
  if (stats?.isSymbolicLink()) return diffTexts('', await readlink(change.path));
  if (!stats?.isFile() || stats.size > MAX_COMPARED_MEGABYTES * MEGABYTE) return undefined;

  const bytes = await readFile(change.path).catch(() => undefined);
  const encoding = bytes && (await detectEncoding(bytes));
  return encoding ? diffTexts('', encoding.decode(bytes.subarray(encoding.bom.length))) : undefined;
}

async function documentDiff(
  repository: Repository,
  start: string,
  { path, route, kind }: Change,
): Promise<FileDiff | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats && (!stats.isFile() || stats.size > MAX_COMPARED_MEGABYTES * MEGABYTE)) return undefined;

  const before = kind === 'added' ? Buffer.alloc(0) : await repository.content(`${start}:${route}`);
  const after = stats ? await readFile(path).catch(() => undefined) : Buffer.alloc(0);
  const { compareDocuments } = await import('../../documents/compare');
  return before && after && compareDocuments(path, before, after);
}

function parsePatch(patch: string): FileDiff {
  const diff: FileDiff = { added: 0, removed: 0, hunks: [], omitted: 0 };
  let room = MAX_DIFF_CHARACTERS;
  let isInHunk = false;

  for (const line of patch.slice(0, -1).split('\n')) {
    const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(line) ?? [];
    if (oldStart && room > 0)
      diff.hunks.push({ oldStart: Number(oldStart) || 1, newStart: Number(newStart) || 1, lines: [] });
    // A file that has become a link is two patches.
    if (oldStart || line.startsWith('diff ')) isInHunk = Boolean(oldStart);
    if (!isInHunk || oldStart || line.startsWith('\\')) continue;

    if (line.startsWith('+')) diff.added++;
    if (line.startsWith('-')) diff.removed++;
    room -= line.length;
    if (room >= 0) diff.hunks.at(-1)?.lines.push(line.replace(/\r$/, '') || ' ');
    else diff.omitted++;
  }
  return diff;
}
