import { existsSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { changeStamp } from '../files/change-stamp';
import { timeSlicer } from '../files/time-slicer';
import { GitHistory, type Holdings } from '../workspace/git-history';
import { foldersOfGit, readPlainFile } from './git-layout';
import { ifReachable } from './reachable';
import type { Confinement } from './sandbox';

type Judge = Pick<Confinement, 'fingerprint' | 'isHidden' | 'mayBeHidden' | 'looksSecret'>;

/** Larger content is compared by its size. */
const MAX_TEXT_BYTES = 1 << 20;
const TEXTS_AT_ONCE = 100;

/** A hidden folder may be a program's whole cache. The entries nearest its top are compared. */
const MAX_IN_FOLDERS = 2000;

/** What is known of one store, for one policy and working tree. */
interface Verdicts {
  /** How many of its names have been judged. */
  count: number;
  suspects: Set<string>;
  /** By name and hash, whether that version is a secret. */
  versions: Map<string, boolean>;
  /** By hash, the file that nameless content gives away, while the hidden files stay as they are. */
  nameless?: { stamp: string; paths: Map<string, string | undefined> };
}

const judged = new WeakMap<Holdings, Map<string, Verdicts>>();

interface Store {
  history: GitHistory;
  holdings: Holdings;
  verdicts: Verdicts;
}

async function storeOf(dotGit: string, judge: Judge): Promise<Store | 'none' | 'unread'> {
  const { commonDir } = await foldersOfGit(dotGit);
  if (!existsSync(join(commonDir, 'objects'))) return 'none';
  const history = GitHistory.of(commonDir);
  const holdings = await history.read();
  if (!holdings) return 'unread';

  const key = `${judge.fingerprint} ${dotGit}`;
  const known = judged.get(holdings) ?? new Map<string, Verdicts>();
  const verdicts = known.get(key) ?? { count: 0, suspects: new Set(), versions: new Map() };
  judged.set(holdings, known.set(key, verdicts));

  const { size } = holdings.files;
  const pause = timeSlicer();
  for (const name of size > verdicts.count ? [...holdings.files.keys()].slice(verdicts.count) : []) {
    await pause();
    if (judge.mayBeHidden(join(dirname(dotGit), name))) verdicts.suspects.add(name);
  }
  verdicts.count = size;
  return { history, holdings, verdicts };
}

/**
 * A hidden file that a repository's store holds in any form. If the store cannot be read, it gives the `.git` itself.
 * `hidden` lists what is hidden in the working tree.
 */
export async function hiddenInHistory(
  dotGit: string,
  judge: Judge,
  hidden: () => Promise<string[]>,
): Promise<string | undefined> {
  const store = await storeOf(dotGit, judge);
  if (typeof store === 'string') return store === 'unread' ? dotGit : undefined;

  const paths = [...store.verdicts.suspects].map((name) => join(dirname(dotGit), name));
  return (
    paths.find((path) => judge.isHidden(path)) ??
    (await withSecretVersion(dotGit, store, judge))[0] ??
    (await amongNameless(dotGit, store, judge, hidden))
  );
}

/** The files that are open now and were secrets in an earlier version, or nothing if git cannot say. */
export async function formerSecrets(dotGit: string, judge: Judge): Promise<string[] | undefined> {
  const store = await storeOf(dotGit, judge);
  if (typeof store === 'string') return store === 'unread' ? undefined : [];
  return withSecretVersion(dotGit, store, judge);
}

async function withSecretVersion(dotGit: string, store: Store, judge: Judge): Promise<string[]> {
  const { history, holdings, verdicts } = store;
  const found: string[] = [];

  for (const name of verdicts.suspects) {
    const path = join(dirname(dotGit), name);
    if (judge.isHidden(path)) continue;

    const hashes = (holdings.files.get(name)?.split(' ') ?? []).filter((hash) => history.sizeOf(hash));
    const unjudged = hashes.filter((hash) => !verdicts.versions.has(`${name} ${hash}`));
    for await (const [hash, text] of textsOf(history, unjudged))
      verdicts.versions.set(`${name} ${hash}`, judge.isHidden(path, text));
    if (hashes.some((hash) => verdicts.versions.get(`${name} ${hash}`) !== false)) found.push(path);
  }
  return found;
}

/** Content with no name counts if it is mostly a hidden file's lines, or has the form of a secret. */
async function amongNameless(
  dotGit: string,
  { history, holdings, verdicts }: Store,
  judge: Judge,
  listHidden: () => Promise<string[]>,
): Promise<string | undefined> {
  const hashes = [...holdings.nameless].filter((hash) => history.sizeOf(hash));
  if (hashes.length === 0) return undefined;

  const hidden = await listHidden();
  const stamps = hidden.map(changeStamp);
  const stamp = stamps.join();
  if (stamps.includes('') || verdicts.nameless?.stamp !== stamp)
    verdicts.nameless = { stamp, paths: new Map() };

  const { paths } = verdicts.nameless;
  const unjudged = hashes.filter((hash) => !paths.has(hash));
  const files = unjudged.length > 0 ? await contentsOf(hidden) : [];

  for await (const [hash, text] of textsOf(history, unjudged)) {
    const lines = linesOf(text ?? '');
    const like = files.find((file) =>
      text === undefined
        ? file.size === history.sizeOf(hash)
        : lines.filter((line) => file.lines.has(line)).join('').length * 2 > lines.join('').length,
    );
    const object = join(history.commonDir, 'objects', hash.slice(0, 2), hash.slice(2));
    paths.set(hash, like?.path ?? (text && judge.looksSecret?.(text) ? object : undefined));
  }
  return hashes.map((hash) => (paths.has(hash) ? paths.get(hash) : dotGit)).find(Boolean);
}

/** Gives no text for large content, and leaves out what git fails to print. */
async function* textsOf(history: GitHistory, hashes: string[]): AsyncGenerator<[string, string?]> {
  const small: string[] = [];
  for (const hash of hashes) {
    if ((history.sizeOf(hash) ?? 0) > MAX_TEXT_BYTES) yield [hash];
    else small.push(hash);
  }

  while (small.length > 0) {
    const some = small.splice(0, TEXTS_AT_ONCE);
    for (const [index, text] of ((await history.texts(some)) ?? []).entries())
      yield [some[index] ?? '', text];
  }
}

async function contentsOf(hidden: string[]): Promise<{ path: string; size: number; lines: Set<string> }[]> {
  const files = [];
  const queue = [...hidden];
  for (const [index, path] of queue.entries()) {
    if (index >= hidden.length + MAX_IN_FOLDERS) break;
    const stats = await ifReachable(lstat(path));
    if (stats?.isDirectory()) {
      for (const name of (await ifReachable(readdir(path))) ?? []) queue.push(join(path, name));
    } else if (stats) {
      const text = (await readPlainFile(path, MAX_TEXT_BYTES))?.toString() ?? '';
      files.push({ path, size: stats.size, lines: new Set(linesOf(text.replaceAll('\0', ''))) });
    }
  }
  return files;
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.trim());
}
