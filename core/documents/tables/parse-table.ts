import Papa from 'papaparse';

/** Earlier ones win a tie, since a comma may also stand inside a number. */
const DELIMITERS = ['\t', ';', ',', '|'];

/** So many rows tell the delimiter and the header. */
const SAMPLE_ROWS = 100;

export interface Table {
  rows: string[][];
  columnCount: number;
  /** The rows above it are a title. */
  headerRow: number;
}

/** Every row and every value stays as the file has it. Nothing is taken for a number or a date. The window loads this too. */
export function parseTable(text: string): Table & { delimiter: string; brokenRow?: number } {
  const parse = (delimiter: string, preview = 0): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(text.replace(/\n$/, ''), { delimiter, newline: '\n', preview });

  // Papa's own guess goes by the first ten rows, and a title above the header misleads it.
  const named = /^sep=([^"\n])\n/.exec(text)?.[1];
  const [best] = DELIMITERS.map((delimiter) => ({
    delimiter,
    count: evenRows(parse(delimiter, SAMPLE_ROWS).data),
  })).sort((one, other) => other.count - one.count);

  const guessed = best?.count ? best.delimiter : ',';
  const delimiter = named ?? (guessed === ',' && isOneColumnOfNumbers(text) ? ';' : guessed);
  const { data, errors } = parse(delimiter);
  const rows = data.slice(named ? 1 : 0);
  const broken = errors.find(({ type }) => type === 'Quotes')?.row;

  return {
    rows,
    columnCount: rows.reduce((most, row) => Math.max(most, row.length), 0),
    headerRow: headerIndex(rows),
    delimiter,
    brokenRow: broken === undefined ? undefined : broken + (named ? 0 : 1),
  };
}

/** The first row that is more than half as full as the fullest. */
export function headerIndex(rows: unknown[][]): number {
  const isFilled = (cell: unknown): boolean =>
    typeof cell === 'string' ? cell.trim() !== '' : cell !== null;
  const filled = rows.slice(0, SAMPLE_ROWS).map((row) => row.filter(isFilled).length);
  const fullest = Math.max(...filled);
  return filled.findIndex((count) => count > fullest / 2);
}

/** Under a header with no comma, that of `1,5` is a decimal comma. */
function isOneColumnOfNumbers(text: string): boolean {
  const [header = '', ...lines] = text.split('\n', SAMPLE_ROWS);
  return !header.includes(',') && lines.every((line) => /^(-?[\d.]+(,\d+)?)?$/.test(line));
}

/** How many rows have the commonest number of cells. A row of one cell has no delimiter, and does not count. */
function evenRows(rows: string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}
