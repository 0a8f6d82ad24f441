import { clip } from '../../workspace/bounded-text';
import { DocumentError } from '../document-error';
import { isDate, numberIn, type Decimal, type Value } from './columns';
import type { GridRow } from './grid';
import { headerIndex } from './parse-table';

const TOTAL =
  /^(grand |sub-?)?totals?\b|\btotal:?$|^(sum|summe|zwischensumme|gesamt\w*|totaal|totale|somme|suma|razem)\b|^(итого|всего)|(合\s*计|总\s*计|小\s*计|合計|總計|小計|总和|汇总):?$/i;

/** Amounts are rounded to cents, each by itself. */
const TOLERANCE = 0.011;
const MAX_NAMED = 5;

interface Layout {
  header?: GridRow;
  body: GridRow[];
  notes: string[];
}

/** `headerRow` is the caller's word, with 0 for none. */
export function splitHeader(rows: GridRow[], headerRow?: number): Layout {
  if (headerRow === 0) return { body: rows, notes: [] };

  const at = headerRow
    ? rows.findIndex(({ number }) => number === headerRow)
    : headerIndex(rows.slice(0, 100).map(({ values }) => values));
  const [first, second] = [rows[at], rows[at + 1]];
  if (!first)
    throw new DocumentError(
      headerRow ? `has nothing in row ${headerRow}. Give another header_row.` : 'holds no table there.',
    );

  const notes = named('Left out, above the table', rows.slice(0, at));
  const isData = !headerRow && second && isLike(first.values, second.values);
  return isData ? { body: rows.slice(at), notes } : { header: first, body: rows.slice(at + 1), notes };
}

/** Takes out what would be counted wrongly as data: totals, a repeated header, and remarks under the table. */
export function dataRows(
  { header, body }: Layout,
  decimals: Decimal[],
): { rows: GridRow[]; notes: string[] } {
  const end =
    body.findLastIndex(
      ({ values }) =>
        filledIn(values) > 1 || values.some((value) => kindOf(value) !== 'text' && value !== null),
    ) + 1;
  const [last, next] = [body[end - 1], body[end]];
  const hasRemarks =
    last && next && filledIn(last.values) > 1 && (next.number > last.number + 1 || isLabelled(last));
  const left: Record<'totals' | 'headers' | 'doubtful', GridRow[]> = {
    totals: [],
    headers: [],
    doubtful: [],
  };

  const rows: GridRow[] = [];
  const amounts = ({ values }: GridRow): (number | undefined)[] =>
    values.map((value, at) =>
      typeof value === 'string' ? numberIn(value, decimals[at] ?? '.') : Number(value ?? NaN),
    );
  const sums = { all: [] as number[], section: [] as number[], through: 0 };

  /** The sums are brought up to date only when a row may be a total. */
  const addsUp = (row: GridRow): boolean => {
    for (; sums.through < rows.length; sums.through++)
      for (const [at, amount] of amounts(rows[sums.through] ?? row).entries())
        for (const list of [sums.all, sums.section]) list[at] = (list[at] ?? 0) + (amount || 0);
    return amounts(row).some(
      (amount, at) =>
        amount && [sums.all, sums.section].some((list) => Math.abs((list[at] ?? 0) - amount) < TOLERANCE),
    );
  };

  for (const row of hasRemarks ? body.slice(0, end) : body) {
    const isSparse = (): boolean => filledIn(row.values) < filledIn(rows.at(-1)?.values ?? []);
    const isBare =
      row === last &&
      rows.length > 2 &&
      isSparse() &&
      row.values.every((value) => value === null || kindOf(value) === 'number');

    if (header?.values.every((value, at) => value === (row.values[at] ?? null))) {
      left.headers.push(row);
    } else if (
      (isLabelled(row) || isBare) &&
      rows.length > 0 &&
      addsUp(row) &&
      (rows.length > 1 || row === last || isSparse())
    ) {
      left.totals.push(row);
      sums.section = [];
    } else if (row === last && isLabelled(row) && isSparse()) {
      left.totals.push(row);
    } else {
      if (isLabelled(row)) left.doubtful.push(row);
      rows.push(row);
    }
  }

  const notes = [
    ...named('Left out as totals', left.totals),
    ...named('Left out as repeats of the header', left.headers),
    ...named('Left out, under the table', hasRemarks ? body.slice(end) : []),
    ...named('CHECK: kept as data, since they are not the sum of the rows above', left.doubtful),
  ];
  return { rows, notes };
}

function isLabelled({ values }: GridRow): boolean {
  const label = values.find((value) => value !== null);
  return typeof label === 'string' && label.length < 40 && TOTAL.test(label);
}

function filledIn(values: Value[]): number {
  return values.filter((value) => value !== null).length;
}

function kindOf(value: Value): 'number' | 'date' | 'text' {
  if (isDate(value)) return 'date';
  const isNumber =
    typeof value === 'string'
      ? (numberIn(value, '.') ?? numberIn(value, ',')) !== undefined
      : typeof value === 'number';
  return isNumber ? 'number' : 'text';
}

/** A header may hold years, but no other number or date with one of its own kind under it. */
function isLike(first: Value[], second: Value[]): boolean {
  const isYear = (value: Value): boolean => /^(19|20)\d\d$/.test(String(value));
  const pairs = first
    .map((value, at) => [value, second[at] ?? null] as const)
    .filter((pair) => !pair.includes(null));
  return (
    pairs.every(([one, other]) => kindOf(one) === kindOf(other)) &&
    pairs.some(([one, other]) => kindOf(one) !== 'text' && (!isYear(one) || isYear(other)))
  );
}

export function named(label: string, rows: GridRow[]): string[] {
  const shown = rows
    .slice(0, MAX_NAMED)
    .map(
      ({ number, values }) =>
        `row ${number} (${clip(values.filter((value) => value !== null).join(' | '), 80)})`,
    );
  const more = rows.length > MAX_NAMED ? `, and ${rows.length - MAX_NAMED} more` : '';
  return rows.length > 0 ? [`${label}: ${shown.join(', ')}${more}.`] : [];
}
