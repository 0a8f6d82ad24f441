import { join } from 'node:path';
import { unlessMissing } from '../errors/user-error';
import { encodingOfHead, readHead } from '../files/text-chunks';
import { ripgrep, type RipgrepOptions, type RipgrepResult } from './ripgrep';

const MAX_MATCH_LINES = 300;
const MAX_COLUMNS = 300;

/** Each costs a guess at its encoding, of some milliseconds. */
const MAX_LEGACY_FILES = 1000;

/** Keeps a command line within what Windows allows. */
const FILES_PER_RUN = 100;

/** A line break in a name would split its record, and the rest would pass for another file's. */
const NO_BROKEN_NAMES = '--glob=!*\n*';

/** Each line of output is then `FILE\0LINE:TEXT`. */
const LINE_FLAGS = [
  '--null',
  '--line-number',
  '--with-filename',
  '--no-heading',
  '--crlf',
  '--no-context-separator',
  // A mapped file counts whole towards memory, where a streamed one costs only its longest line.
  '--no-mmap',
  `--max-columns=${MAX_COLUMNS}`,
  '--max-columns-preview',
  NO_BROKEN_NAMES,
];

/** Bytes that UTF-8 never has: a sequence that starts wrongly, or that ends early. */
const NOT_UTF8 = String.raw`(?-u)(?:^|[\x00-\x7F])[\x80-\xC1]|[\xF5-\xFF]|(?:[\xC2-\xF4]|[\xE0-\xF4][\x80-\xBF])(?:[^\x80-\xBF]|$)`;

export interface TextSearch extends Pick<RipgrepOptions, 'cwd' | 'env' | 'signal'> {
  path: string;
  /** The pattern, and how to match it. */
  flags: string[];
  /** Takes a file's path from `cwd`. */
  isWanted(route: string): boolean;
}

export interface Match {
  route: string;
  /** `LINE:TEXT`, or `LINE-TEXT` for a line of context. */
  text: string;
}

type Found = RipgrepResult & { matches: Match[] };

/**
 * ripgrep reads UTF-8 and marked UTF-16, and any other encoding only if it is told which. So files in
 * those are searched again, each in the encoding that `read_file` would show it in.
 */
export async function searchText(search: TextSearch): Promise<Found> {
  const first = await findLines(search, [search.path], [], MAX_MATCH_LINES);

  // With a full result there is no room for more files, and only its own lines need decoding.
  const garbled = first.matches.filter(({ text }) => text.includes('\uFFFD')).map(({ route }) => route);
  const isFailed = first.matches.length === 0 && first.complaint.includes('regex');
  const suspects =
    first.isPartial || isFailed ? { routes: garbled, isPartial: false } : await notUtf8(search);

  const legacy = await groupByEncoding(new Set(suspects.routes), search);
  const redone = new Set([...legacy.values()].flat());
  const matches = first.matches.filter(({ route }) => !redone.has(route));
  let isPartial = first.isPartial || suspects.isPartial;

  for (const [encoding, routes] of legacy) {
    for (let at = 0; at < routes.length && matches.length < MAX_MATCH_LINES; at += FILES_PER_RUN) {
      const batch = routes.slice(at, at + FILES_PER_RUN);
      const more = await findLines(
        search,
        batch,
        [`--encoding=${encoding}`],
        MAX_MATCH_LINES - matches.length,
      );
      matches.push(...more.matches);
      isPartial ||= more.isPartial;
    }
  }
  return { matches, isPartial, complaint: first.complaint };
}

async function findLines(
  search: TextSearch,
  paths: string[],
  flags: string[],
  limit: number,
): Promise<Found> {
  const matches: Match[] = [];

  const onRecord = (record: string): boolean => {
    const [route = '', text] = record.split('\0');
    if (text !== undefined && search.isWanted(route)) matches.push({ route, text: text.replace(/\r$/, '') });
    return matches.length < limit;
  };
  const options = { ...search, path: paths, separator: '\n', onRecord } as const;
  return { ...(await ripgrep([...LINE_FLAGS, ...flags, ...search.flags], options)), matches };
}

async function notUtf8(search: TextSearch): Promise<{ routes: string[]; isPartial: boolean }> {
  const routes: string[] = [];

  const onRecord = (route: string): boolean => {
    if (search.isWanted(route)) routes.push(route);
    return routes.length < MAX_LEGACY_FILES;
  };
  const flags = ['--files-with-matches', '--null', '--no-mmap', NO_BROKEN_NAMES, `--regexp=${NOT_UTF8}`];
  const { isPartial } = await ripgrep(flags, { ...search, separator: '\0', onRecord });
  return { routes, isPartial };
}

async function groupByEncoding(routes: Set<string>, search: TextSearch): Promise<Map<string, string[]>> {
  const groups = new Map<string, string[]>();

  for (const route of routes) {
    search.signal.throwIfAborted();
    const head = await unlessMissing(readHead(join(search.cwd, route)));
    const name = head && (await encodingOfHead(head))?.name;
    if (name && !name.startsWith('UTF')) groups.set(name, [...(groups.get(name) ?? []), route]);
  }
  return groups;
}
