import { constants } from 'node:fs';
import { access } from 'node:fs/promises';
import { unlessMissing } from '../errors/user-error';
import { encodingOfHead, readHead } from '../files/text-chunks';
import { findLines, type LineSearch, type Match } from './matching-lines';
import { ripgrep, TIMEOUT_MS, type RipgrepResult } from './ripgrep';

export const MAX_MATCH_LINES = 300;

/** Each costs a guess at its encoding, of some milliseconds. */
const MAX_LEGACY_FILES = 1000;

/** Keeps a command line within what the system allows. */
const CHARACTERS_PER_RUN = process.platform === 'win32' ? 24_000 : 200_000;

/** Bytes that UTF-8 never has: a sequence that starts wrongly, or that ends early. */
const NOT_UTF8 = String.raw`(?-u)(?:^|[\x00-\x7F])[\x80-\xC1]|[\xF5-\xFF]|(?:[\xC2-\xF4]|[\xE0-\xF4][\x80-\xBF])(?:[^\x80-\xBF]|$)`;

export interface TextSearch extends LineSearch {
  /** How many lines are enough. */
  limit: number;
  /** The encoding that a file has been read in before, if any. */
  knownEncoding(file: string): Promise<string | undefined>;
}

export interface TextFound extends RipgrepResult {
  matches: Match[];
  /** The files that were not searched, wanted or not. */
  unsearched: Map<string, 'binary' | 'unreadable'>;
  /** The encoding of each file that is not in UTF-8 or marked UTF-16. */
  guesses: Map<string, string>;
}

/**
 * ripgrep reads UTF-8 and marked UTF-16, and any other encoding only if it is told which. So files in
 * those are searched apart, each in the encoding that `read_file` would show it in.
 */
export async function searchText(files: string[], search: TextSearch): Promise<TextFound> {
  const found: TextFound = {
    matches: [],
    unsearched: new Map(),
    guesses: new Map(),
    isPartial: false,
    complaint: '',
  };
  const deadline = performance.now() + TIMEOUT_MS;

  for (const batch of batchesOf(files)) {
    found.isPartial ||= performance.now() > deadline;
    if (found.isPartial) break;

    const texts = await textFilesOf(batch, search, found);
    for (const [encoding, group] of await groupByEncoding(texts, search, found)) {
      const room = search.limit - found.matches.length;
      if (room <= 0) break;

      const { matches, isPartial, complaint } = await findLines(group, encoding, room, search);
      found.matches.push(...matches);
      found.isPartial ||= isPartial;
      if (complaint.includes('regex')) return { ...found, complaint };
    }
  }
  return found;
}

/**
 * The files under `cwd` that need no search: they are UTF-8 text, and do not match. ripgrep goes through a folder
 * much faster than through a list. Whatever it ignores or fails on is simply not in the answer.
 */
export async function clearedFiles(search: Omit<LineSearch, 'isWanted'>): Promise<Set<string>> {
  const { pattern, isPlainText, ignoresCase, cwd } = search;
  const flags = [
    '--files-without-match',
    '--null',
    '--no-mmap',
    '--text',
    '--crlf',
    ignoresCase ? '--ignore-case' : '--case-sensitive',
    String.raw`--regexp=${NOT_UTF8}|\x00`,
    `--regexp=${isPlainText ? pattern.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&') : pattern}`,
  ];

  const cleared = new Set<string>();
  const onRecord = (file: string): boolean => Boolean(cleared.add(file));
  await ripgrep(flags, { ...search, path: cwd, separator: '\0', onRecord });
  return cleared;
}

export function batchesOf(files: string[]): string[][] {
  const batches: string[][] = [];
  let length = Infinity;

  for (const file of files) {
    length += file.length + 3;
    if (length > CHARACTERS_PER_RUN) {
      batches.push([]);
      length = file.length;
    }
    batches.at(-1)?.push(file);
  }
  return batches;
}

/** Reads only the start of each file. ripgrep prints `FILE\0` for text, a remark for a binary, and nothing for the rest. */
async function textFilesOf(files: string[], search: TextSearch, found: TextFound): Promise<string[]> {
  const texts = new Set<string>();
  const onRecord = (record: string): boolean => {
    const binary = /^(.*): binary file matches \(/s.exec(record)?.[1];
    if (record.endsWith('\0')) texts.add(record.slice(0, -1));
    else if (binary) found.unsearched.set(binary, 'binary');
    return true;
  };

  // A line break in a name would split its record, and the rest would pass for another file's.
  const path = files.filter((file) => !file.includes('\n'));
  const flags = ['--null', '--with-filename', '--no-mmap', '--max-count=1', '--only-matching', '--regexp=^'];
  if (path.length > 0)
    found.isPartial ||= (await ripgrep(flags, { ...search, path, separator: '\n', onRecord })).isPartial;

  for (const file of files.filter((each) => !texts.has(each) && !found.unsearched.has(each))) {
    const isEmpty = await access(file, constants.R_OK).then(
      () => !file.includes('\n'),
      () => false,
    );
    if (!isEmpty) found.unsearched.set(file, 'unreadable');
  }
  return files.filter((file) => texts.has(file));
}

async function groupByEncoding(
  files: string[],
  search: TextSearch,
  found: TextFound,
): Promise<Map<string, string[]>> {
  const suspects: string[] = [];
  const onRecord = (file: string): boolean => {
    if (search.isWanted(file)) suspects.push(file);
    return suspects.length + found.guesses.size < MAX_LEGACY_FILES;
  };
  const flags = ['--files-with-matches', '--null', '--no-mmap', `--regexp=${NOT_UTF8}`];
  if (files.length > 0) {
    const { isPartial } = await ripgrep(flags, { ...search, path: files, separator: '\0', onRecord });
    found.isPartial ||= isPartial;
  }

  for (const file of suspects) {
    search.signal.throwIfAborted();
    const name = webName(await search.knownEncoding(file)) ?? (await guess(file));
    if (name && !/^utf/i.test(name)) found.guesses.set(file, name);
  }

  const groups = new Map<string, string[]>();
  for (const file of files) {
    const encoding = found.guesses.get(file) ?? 'auto';
    if (!groups.get(encoding)?.push(file)) groups.set(encoding, [file]);
  }
  return groups;
}

async function guess(file: string): Promise<string | undefined> {
  const head = await unlessMissing(readHead(file));
  return head && (await encodingOfHead(head))?.name;
}

/** ripgrep knows only the web's encodings. */
function webName(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}
