import { isUtf8 } from 'node:buffer';
import { dirname, join } from 'node:path';
import { diffArrays } from 'diff';
import { formatOf } from '../../documents/formats';
import { detectEncoding } from '../../files/encoding';
import { fs } from '../../files/plain-fs';
import { timeSlicer } from '../../files/time-slicer';
import { isSameVersion, type Version } from '../../session/file-change';
import { versionAt, type Incoming } from '../history';
import { bytesOf, withBytes, type Difference, type Side } from './differences';

/** Merging runs on the UI's process. Two versions that take longer to compare count as a conflict. */
const TIME_LIMIT_MS = 200;

export interface Merge {
  changes: Incoming[];
  /** Paths that both sides have changed: those that got both changes, and those that cannot. */
  merged: string[];
  conflicts: string[];
}

/** What it takes to make an attempt's changes in the folder as it is now. It changes nothing. */
export async function mergeInto(differences: Difference[]): Promise<Merge> {
  const merge: Merge = { changes: [], merged: [], conflicts: [] };
  const wanted = new Map(differences.map(({ path, after }) => [path, after]));
  const pauseIfDue = timeSlicer();

  /** A new file needs its folder, and a folder gives way to a file only if all that is in it goes too. */
  const hasPlace = async ({ path, after }: Difference, current: Version): Promise<boolean> => {
    if (!after) return true;
    if (!current) return (wanted.get(dirname(path)) ?? (await versionAt(dirname(path))))?.kind === 'folder';
    if (current.kind !== 'folder') return true;
    return (await fs.promises.readdir(path, { recursive: true })).every((name) =>
      wanted.has(join(path, name)),
    );
  };

  for (const difference of differences) {
    const { path, before, after } = difference;
    const current = await versionAt(path);
    await pauseIfDue();
    if (isAlike(current, after)) continue;

    if (isAlike(current, before)) {
      if (await hasPlace(difference, current)) merge.changes.push({ path, current, wanted: after });
      else merge.conflicts.push(path);
      continue;
    }

    const both =
      before && after && current && (await mergeFile(before, { ...current, content: path }, after));
    (both ? merge.merged : merge.conflicts).push(path);
    if (both && !isSameVersion(both, current)) merge.changes.push({ path, current, wanted: both });
  }
  return merge;
}

/** A copy's folders are made writable, so their modes say nothing. */
function isAlike(one: Version, other: Version): boolean {
  return (one?.kind === 'folder' && other?.kind === 'folder') || isSameVersion(one, other);
}

async function mergeFile(base: Side, users: Side, attempts: Side): Promise<Side | undefined> {
  if ([base, users, attempts].some(({ kind, hash }) => kind !== 'file' || !hash)) return undefined;

  const mode = attempts.mode === base.mode ? users.mode : attempts.mode;
  if (users.mode !== base.mode && users.mode !== mode) return undefined;
  if (users.hash === base.hash || users.hash === attempts.hash) return { ...attempts, mode };
  if (attempts.hash === base.hash) return { ...users, mode };

  const [old, ours, theirs] = await Promise.all([base, users, attempts].map(linesOf));
  const lines =
    old && ours && theirs && !mixesEncodings(ours, theirs) ? mergeLines(old, ours, theirs) : undefined;
  return lines && withBytes({ kind: 'file', mode }, Buffer.from(lines.join(''), 'latin1'));
}

/** Each line with its ending, in a form that gives the same bytes back. A binary file has none. */
async function linesOf(side: Side): Promise<string[] | undefined> {
  const bytes = await bytesOf(side);
  const encoding = bytes && (await detectEncoding(bytes));
  // A PDF may look like text, but holds the offsets of its own parts.
  if (!bytes || !encoding || formatOf('', bytes) === 'pdf') return undefined;

  const line = /^utf-?16/i.test(encoding.name) ? /(?:[^]{2})*?(?:\n\0|\0\n)|[^]+/g : /[^\n]*\n|[^\n]+/g;
  return bytes.toString('latin1').match(line) ?? [];
}

/** Lines in GBK beside lines in UTF-8 make a file that no program can read. Plain ASCII goes with either. */
function mixesEncodings(...sides: string[][]): boolean {
  const texts = sides.map((lines) => lines.join('')).filter((text) => /[\x80-\xFF]/.test(text));
  return new Set(texts.map((text) => isUtf8(Buffer.from(text, 'latin1')))).size > 1;
}

/** The lines of the base from `from` up to `to` give way to `lines`. */
interface Edit {
  from: number;
  to: number;
  lines: string[];
}

function mergeLines(base: string[], ours: string[], theirs: string[]): string[] | undefined {
  const [one, other] = [editsOf(base, ours), editsOf(base, theirs)];
  if (!one || !other) return undefined;

  const pieces: string[][] = [];
  let last: Edit | undefined;

  for (const edit of [...one, ...other].sort((a, b) => a.from - b.from || a.to - b.to)) {
    if (last?.from === edit.from && last.to === edit.to && last.lines.join('') === edit.lines.join(''))
      continue;

    // New lines beside the other side's change could belong before or after it.
    const touches = last?.to === edit.from && (last.from === last.to || edit.from === edit.to);
    if (touches || edit.from < (last?.to ?? 0)) return undefined;
    pieces.push(base.slice(last?.to ?? 0, edit.from), edit.lines);
    last = edit;
  }
  return [...pieces, base.slice(last?.to ?? 0)].flat();
}

function editsOf(base: string[], changed: string[]): Edit[] | undefined {
  const parts = diffArrays(base, changed, { timeout: TIME_LIMIT_MS });
  if (!parts) return undefined;

  const edits: Edit[] = [];
  let at = 0;

  for (const { added, removed, value } of parts) {
    const to = added ? at : at + value.length;
    if (added || removed) {
      const earlier = edits.at(-1)?.to === at ? edits.pop() : undefined;
      edits.push({ from: earlier?.from ?? at, to, lines: added ? value : (earlier?.lines ?? []) });
    }
    at = to;
  }
  return edits;
}
