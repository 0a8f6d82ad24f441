import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { setImmediate as pause } from 'node:timers/promises';
import ignore, { type Ignore } from 'ignore';
import { MEGABYTE } from '../../files/text-file';
import type { Skipped } from './compare';

export const MAX_FILE_BYTES = 16 * MEGABYTE;

/** A folder with more than this is not a project, but something like a whole home. */
const MAX_ENTRIES = 100_000;
const MAX_TOTAL_BYTES = 1024 * MEGABYTE;

/** Left out also where no ignore file says so. */
const NEVER_KEPT = /^(\.git|node_modules|\.venv|__pycache__)$/;

/** The calls are synchronous, which is several times quicker, and so the walk pauses this often. */
const SLICE_MS = 8;

export interface Tree {
  /** Files, links and folders, by path. */
  entries: Map<string, Stats>;
  skipped: Skipped;
  isTooLarge: boolean;
}

/** By an ignore file's text. Each remembers its answers, so keeping them makes the next listing quicker. */
export type Matchers = Map<string, Ignore>;

interface Rules {
  folder: string;
  matcher: Ignore;
}

/** Lists what is at and under some paths. It follows no link, and a path that is named is never ignored. */
export async function listTree(
  roots: string[],
  excluded: string,
  signal?: AbortSignal,
  matchers: Matchers = new Map(),
): Promise<Tree> {
  const tree: Tree = { entries: new Map(), skipped: new Map(), isTooLarge: false };
  const waiting = roots.map((path) => ({ path, rules: [] as Rules[], isRoot: true }));
  const pauseIfDue = timeSlicer(signal);
  let bytes = 0;

  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { path, isRoot } = next;
    const stats = attempt(() => lstatSync(path));
    if (!stats) continue;

    const rules = isRoot && stats.isDirectory() ? rulesAbove(path, matchers) : next.rules;
    const isUnwanted = path === excluded || NEVER_KEPT.test(basename(path)) || isIgnored(path, stats, rules);
    const names =
      stats.isDirectory() && (isRoot || !isUnwanted) ? attempt(() => readdirSync(path)) : undefined;
    const isListable = names !== undefined || stats.isFile() || stats.isSymbolicLink();

    if (!isListable || (isUnwanted && !isRoot)) tree.skipped.set(path, 'ignored');
    else if (stats.isFile() && stats.size > MAX_FILE_BYTES) tree.skipped.set(path, 'unfit');
    else tree.entries.set(path, stats);

    if (stats.isFile() && tree.entries.has(path)) bytes += stats.size;
    if (tree.entries.size > MAX_ENTRIES || bytes > MAX_TOTAL_BYTES) return { ...tree, isTooLarge: true };

    const inner = names?.includes('.gitignore') ? [...rules, ...rulesIn(path, matchers)] : rules;
    for (const name of names ?? [])
      waiting.push({
        path: path.endsWith(sep) ? path + name : path + sep + name,
        rules: inner,
        isRoot: false,
      });
    const due = pauseIfDue();
    if (due) await due;
  }
  return tree;
}

/** Gives a function for a long synchronous loop, which returns a promise when it is time to let others run. */
export function timeSlicer(signal?: AbortSignal): () => Promise<void> | undefined {
  let since = performance.now();

  return () => {
    if (performance.now() - since < SLICE_MS) return undefined;
    return pause(undefined, { signal }).then(() => void (since = performance.now()));
  };
}

/** The nearest ignore file that has an opinion decides. */
function isIgnored(path: string, stats: Stats, rules: Rules[]): boolean {
  for (const { folder, matcher } of rules.toReversed()) {
    const route = path.slice(folder.length + 1).replaceAll(sep, '/') + (stats.isDirectory() ? '/' : '');
    const { ignored, unignored } = attempt(() => matcher.test(route)) ?? {};
    if (ignored || unignored) return ignored === true;
  }
  return false;
}

function rulesIn(folder: string, matchers: Matchers): Rules[] {
  const path = join(folder, '.gitignore');
  const text = attempt(() =>
    lstatSync(path).isFile() && lstatSync(path).size < MEGABYTE ? readFileSync(path, 'utf8') : '',
  );
  if (!text) return [];

  const matcher = matchers.get(text) ?? ignore({ ignorecase: false }).add(text.replace(/^\uFEFF/, ''));
  matchers.set(text, matcher);
  return [{ folder, matcher }];
}

/** The ignore files between a path and the top of its repository. Outside one, there are none. */
function rulesAbove(path: string, matchers: Matchers): Rules[] {
  const folders: string[] = [];

  for (let folder = path; !attempt(() => lstatSync(join(folder, '.git'))); folders.unshift(folder)) {
    if (dirname(folder) === folder) return [];
    folder = dirname(folder);
  }

  // A workspace that its repository ignores, as one in a home under git may be, is still a place of work.
  const rules = folders.flatMap((folder) => rulesIn(folder, matchers));
  const stats = attempt(() => lstatSync(path));
  return stats && isIgnored(path, stats, rules) ? [] : rules;
}

/** What has gone or may not be read is simply not there. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
