import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Git, isSame, type Entry } from '../worktrees';

/** Why a file cannot take a change: both sides edited it, it is gone, it exists already, or a folder or link is in the way. */
export const CLASHES = ['edited', 'missing', 'exists', 'blocked'] as const;
export type Clash = (typeof CLASHES)[number];

/** Gives the user's file with the change from `base` to `theirs` in it. Temporary files go under `scratch`. */
export async function mergeEntry(
  git: Git,
  scratch: string,
  { mine, base, theirs }: Record<'mine' | 'base' | 'theirs', Entry | null>,
): Promise<Entry | null | Clash> {
  if (isSame(mine, base)) return theirs;
  if (isSame(mine, theirs) || isSame(base, theirs)) return mine;
  if (!mine) return 'missing';
  if (!base) return 'exists';
  if ([mine, base, theirs].some((entry) => entry?.kind === 'link')) return 'edited';

  // An editor or git's settings may have given the user's copy other line endings, and it keeps them.
  const ending = endingOf(mine.bytes);
  const isConverted = ending !== undefined && endingOf(base.bytes) !== ending;
  const like = ({ bytes }: Entry): Buffer => (isConverted ? withEnding(bytes, ending) : bytes);

  const isUnedited = mine.bytes.equals(like(base));
  if (!theirs) return isUnedited ? null : 'edited';

  const kind = mine.kind === base.kind ? theirs.kind : mine.kind;
  if (isUnedited) return { kind, bytes: like(theirs) };
  if (base.bytes.equals(theirs.bytes)) return { kind, bytes: mine.bytes };

  const bytes = await mergeLines(git, scratch, [mine.bytes, like(base), like(theirs)]);
  return bytes ? { kind, bytes } : 'edited';
}

/** Git refuses both a conflict and a binary file. */
async function mergeLines(git: Git, scratch: string, versions: Buffer[]): Promise<Buffer | undefined> {
  await mkdir(scratch, { recursive: true });
  const folder = await mkdtemp(join(scratch, 'merge-'));
  const pathOf = (index: number): string => join(folder, String(index));

  try {
    await Promise.all(versions.map((bytes, index) => writeFile(pathOf(index), bytes)));
    const printed = await git.ask('merge-file', '--quiet', pathOf(0), pathOf(1), pathOf(2));
    return printed === undefined ? undefined : await readFile(pathOf(0));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The one line ending of a text. A binary file has none, and nor has one that mixes them. */
function endingOf(bytes: Buffer): string | undefined {
  if (bytes.includes(0) || !bytes.includes('\n')) return undefined;
  if (!bytes.includes('\r\n')) return '\n';
  return /(?<!\r)\n/.test(bytes.toString('latin1')) ? undefined : '\r\n';
}

function withEnding(bytes: Buffer, ending: string): Buffer {
  return bytes.includes(0)
    ? bytes
    : Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, ending), 'latin1');
}
