import { sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Environment } from '../config/home';
import { sortInSlices } from '../files/time-slicer';
import { ripgrep } from './ripgrep';

const MAX_FILES = 200_000;

/** So many paths are scored, or put to `mayList`, before the process may do something else. */
const SCORED_AT_A_STRETCH = 4000;
const JUDGED_AT_A_STRETCH = 100;

const WORD_BREAKS = '/-_. ';

/** What a word of the query earns, by where it is found. Each step down outweighs any difference in length. */
const SCORES = { name: 5000, nameStart: 4000, inName: 3000, inPath: 2000, spreadInName: 1000, spread: 0 };
const GAP_COST = 12;

export interface PathList {
  /** Relative, with `/` between the parts and after a folder. `plain` is the path as it is compared. */
  paths: { path: string; plain: string }[];
  /** Whether the folder has more files than are listed. */
  isPartial: boolean;
}

/** The files that no ignore file leaves out, and the folders that hold them. */
export async function listPaths(folder: string, env: Environment, signal: AbortSignal): Promise<PathList> {
  const paths: PathList['paths'] = [];
  const folders = new Set<string>();
  const add = (path: string): void => void paths.push({ path, plain: plainOf(path) });

  const onRecord = (record: string): boolean => {
    const path = record.replaceAll(sep, '/').replace(/^\.\//, '');
    add(path);

    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const parent = path.slice(0, end + 1);
      if (folders.has(parent)) break;
      folders.add(parent);
      add(parent);
    }
    return paths.length - folders.size < MAX_FILES;
  };

  const options = { cwd: folder, env, signal, path: '.', separator: '\0', onRecord } as const;
  const { isPartial } = await ripgrep(['--files', '--null'], options);
  return { paths, isPartial };
}

/** The best matches, best first. Each word of the query must be in the path, with its letters in order. */
export async function searchPaths(
  { paths }: PathList,
  query: string,
  limit: number,
  mayList: (path: string) => boolean = () => true,
): Promise<string[]> {
  const words = plainOf(query.replaceAll('\\', '/')).split(/\s+/).filter(Boolean);

  // Scores are small whole numbers, so grouping by them spares sorting every match.
  const byScore = new Map<number, string[]>();
  let scored = 0;
  for (const { path, plain } of paths) {
    if (++scored % SCORED_AT_A_STRETCH === 0) await setImmediate();

    const score = scoreOf(plain, words);
    if (score === -Infinity) continue;
    const group = byScore.get(score);
    if (group) group.push(path);
    else byScore.set(score, [path]);
  }

  const best: string[] = [];
  let judged = 0;
  for (const [, group] of [...byScore].sort(([a], [b]) => b - a)) {
    for (const path of await sortInSlices(group, (one, other) => (one < other ? -1 : 1))) {
      if (++judged % JUDGED_AT_A_STRETCH === 0) await setImmediate();
      if (mayList(path) && best.push(path) >= limit) return best;
    }
  }
  return best;
}

/** macOS stores accents apart from their letters, and an input method may type full-width ones. */
function plainOf(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

function scoreOf(path: string, words: string[]): number {
  const nameAt = path.lastIndexOf('/', path.length - 2) + 1;

  // With nothing typed, the top of the folder comes first, and hidden files last.
  if (words.length === 0) return -nameAt - (path.startsWith('.') ? 1 : 0);

  let score = -path.length;
  for (const word of words) score += wordScore(path, nameAt, word);
  return score;
}

function wordScore(path: string, nameAt: number, word: string): number {
  if (path.startsWith(word, nameAt))
    return './'.includes(path.charAt(nameAt + word.length)) ? SCORES.name : SCORES.nameStart;
  if (path.includes(word, nameAt)) return SCORES.inName;
  if (path.includes(word)) return SCORES.inPath;

  const inPath = spreadScore(path, 0, word);
  if (inPath === -Infinity) return inPath;
  return Math.max(SCORES.spread + inPath, SCORES.spreadInName + spreadScore(path, nameAt, word));
}

/** A letter costs nothing if it follows the last one or starts a word. */
function spreadScore(path: string, from: number, word: string): number {
  let score = 0;
  let next = from;

  for (const letter of word) {
    const position = path.indexOf(letter, next);
    if (position === -1) return -Infinity;
    if (position !== next && !WORD_BREAKS.includes(path.charAt(position - 1))) score -= GAP_COST;
    next = position + letter.length;
  }
  return score;
}
