import { ripgrep, type RipgrepOptions, type RipgrepResult } from './ripgrep';

const MAX_COLUMNS = 300;

/** How many characters of a long line are shown on each side of a match, and for how many matches. */
const AROUND = 80;
const MAX_EXCERPTS = 3;

/** Each line of output is then `FILE\0LINE:TEXT`. */
const LINE_FLAGS = [
  '--null',
  '--line-number',
  '--with-filename',
  '--no-heading',
  '--crlf',
  // The files are known to start as text, and a stray NUL further on must not end their search.
  '--text',
  '--no-context-separator',
  // A mapped file counts whole towards memory, where a streamed one costs only its longest line.
  '--no-mmap',
  `--max-columns=${MAX_COLUMNS}`,
  '--max-columns-preview',
];

/** What ripgrep puts after a line of more than `MAX_COLUMNS` bytes, even if it has shown every character. */
const CUT_REMARK = / \[\.\.\. (omitted end of long line|\d+ more match(es)?)\]$/;

export interface LineSearch extends Pick<RipgrepOptions, 'cwd' | 'env' | 'signal'> {
  pattern: string;
  ignoresCase?: boolean;
  /** Lines around each match. */
  context?: number;
  /** Set where only the files matter: the pattern is plain text, and one line of each is enough. */
  isPlainText?: boolean;
  isWanted(file: string): boolean;
}

export interface Match {
  file: string;
  /** `LINE:TEXT`, or `LINE-TEXT` for a line of context. */
  text: string;
}

export async function findLines(
  files: string[],
  encoding: string,
  limit: number,
  search: LineSearch,
): Promise<RipgrepResult & { matches: Match[] }> {
  const matches: Match[] = [];
  const long = new Map<string, Match>();

  const run = (
    path: string[],
    flags: string[],
    onLine: (file: string, text: string) => boolean,
  ): Promise<RipgrepResult> =>
    ripgrep(
      [
        ...LINE_FLAGS,
        `--encoding=${encoding}`,
        search.ignoresCase ? '--ignore-case' : '--case-sensitive',
        ...flags,
      ],
      {
        ...search,
        path,
        separator: '\n',
        onRecord(record) {
          const end = record.indexOf('\0');
          const file = record.slice(0, end);
          return (
            end === -1 || !search.isWanted(file) || onLine(file, record.slice(end + 1).replace(/\r$/, ''))
          );
        },
      },
    );

  const flags = search.isPlainText
    ? ['--fixed-strings', '--max-count=1']
    : [`--context=${search.context ?? 0}`];
  const result = await run(files, [...flags, `--regexp=${search.pattern}`], (file, line) => {
    const match = { file, text: markCut(line) };
    const number = /^\d+(?=:)/.exec(line)?.[0];
    if (number && match.text !== line && match.text.endsWith('…')) long.set(`${file}\0${number}`, match);
    return matches.push(match) < limit;
  });
  if (long.size === 0 || search.isPlainText) return { ...result, matches };

  // The start of a long line may not hold the match, so those files are searched again for what stands around it.
  const excerpts = new Map<Match, { texts: string[]; count: number }>();
  const around = `.{0,${AROUND}}`;
  const wide = [
    '--only-matching',
    '--column',
    `--max-count=${limit}`,
    `--regexp=${around}(?:${search.pattern})${around}`,
  ];

  await run([...new Set([...long.values()].map(({ file }) => file))], wide, (file, line) => {
    const [, number, column, text = ''] = /^(\d+):(\d+):(.*)$/s.exec(line) ?? [];
    const match = long.get(`${file}\0${number}`);
    if (!match) return true;

    const known = excerpts.get(match) ?? { texts: [`${number}:${column === '1' ? '' : '…'}`], count: 0 };
    if (++known.count <= MAX_EXCERPTS) known.texts.push(`${text.replace(CUT_REMARK, '')}…`);
    excerpts.set(match, known);
    return true;
  });

  for (const [match, { texts, count }] of excerpts)
    match.text = `${texts.join('')} [part of a long line${count > MAX_EXCERPTS ? ', which has more matches' : ''}]`;
  return { ...result, matches };
}

function markCut(line: string): string {
  const shown = line.replace(CUT_REMARK, '');
  return shown !== line && shown.length > MAX_COLUMNS ? `${shown}…` : shown;
}
