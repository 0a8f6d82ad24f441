import { clip } from '../../workspace/bounded-text';

export type Value = string | number | boolean | null;
export type Decimal = '.' | ',';

export interface Column {
  values: Value[];
  type: 'number' | 'date' | 'boolean' | 'text' | 'empty';
  /** What the model should check. */
  doubts: string[];
  /** Set if text was read as numbers. */
  decimal?: Decimal;
}

const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CNY|RMB|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|BRL|kr\.?|zł|Kč|元|円`;
const AMOUNT = new RegExp(
  String.raw`^([-−+(]?) ?(${CURRENCY})? ?([-−(]?)([\d.,](?:[\d.,'’ ]*\d)?(?:[eE][-+]\d+)?) ?(${CURRENCY}|%)? ?([-)]?)$`,
  'u',
);
const DIGITS: Record<Decimal, RegExp> = {
  '.': /^(\d*|[1-9]\d{0,2}((,\d\d)*(,\d{3})+|(['’ ]\d{3})+))(\.\d+)?(e[-+]\d+)?$/i,
  ',': /^(\d*|[1-9]\d{0,2}((\.\d{3})+|(['’ ]\d{3})+))(,\d+)?(e[-+]\d+)?$/i,
};
const WHOLE_NUMBER = /^-?\d+$/;

/** As a number it would lose its leading zeros, its last digits, or the plus of a phone number. */
const IDENTIFIER = /^(0\d+|\d{16,}|\+\d{9,})$/;

const ISO_DATE = /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d|$)/;
const DATE = /^(?:(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?|(\d\d?)([-/.])(\d\d?)\5(\d{4}))( \d\d?:\d\d.*)?$/;

/** Text such as `€1.234,50`, `(12)` or `5%` as a number, if it is one with that decimal mark. */
export function numberIn(text: string, decimal: Decimal): number | undefined {
  if (WHOLE_NUMBER.test(text)) return Number(text);

  const [, sign = '', , inner = '', digits, unit, end = ''] = amountIn(text) ?? [];
  const signs = sign + inner + end;
  if (!digits || !DIGITS[decimal].test(digits) || !/^([-−+]?|\(\))$/.test(signs)) return undefined;

  const plain = digits.replace(decimal === '.' ? /[,'’ ]/g : /[.'’ ]/g, '').replace(',', '.');
  const size = unit === '%' ? Number((Number(plain) / 100).toPrecision(15)) : Number(plain);
  return /[-−(]/.test(signs) ? -size : size;
}

/** Any space counts as a plain one, and full-width digits as plain ones. */
function amountIn(text: string): RegExpExecArray | null {
  return AMOUNT.exec(text.replace(/[\s\uFF01-\uFF5E]/g, (character) => character.normalize('NFKC')));
}

/** The mark that most of these need. `1,234` and `12` can be read with either, and do not count. */
export function decimalOf(values: Value[]): Decimal | undefined {
  let lead = 0;
  for (const value of values)
    if (typeof value === 'string' && /\d[.,]|[.,]\d/.test(value))
      lead += Number(numberIn(value, '.') !== undefined) - Number(numberIn(value, ',') !== undefined);

  if (lead === 0) return undefined;
  return lead > 0 ? '.' : ',';
}

export function isDate(value: Value): boolean {
  return typeof value === 'string' && (ISO_DATE.test(value) || DATE.test(value));
}

/** A column is read as a whole. `rows` gives each value's row in the file. */
export function readColumn(given: Value[], rows: number[], decimal: Decimal, isDecimalSure: boolean): Column {
  const filled = given.filter((value) => value !== null);
  const isMost = (count: number): boolean => count * 2 >= filled.length;
  const examples = (isOdd: (at: number) => boolean, what: string): string[] => {
    const odd = rows.flatMap((_, at) => (given[at] !== null && isOdd(at) ? at : []));
    const first = odd
      .slice(0, 3)
      .map((at) => `${JSON.stringify(clip(String(given[at]), 40))} in row ${rows[at]}`);
    return odd.length > 0 ? [`${what} (${odd.length}): ${first.join(', ')}`] : [];
  };

  if (filled.length === 0) return { values: given, type: 'empty', doubts: [] };
  if (filled.every((value) => typeof value === 'boolean'))
    return { values: given, type: 'boolean', doubts: [] };
  if (isMost(filled.filter(isDate).length)) {
    const dates = readDates(given);
    return {
      ...dates,
      doubts: [...dates.doubts, ...examples((at) => !isDate(given[at] ?? null), 'not dates')],
    };
  }

  const texts = filled.filter((value) => typeof value === 'string');
  const values = given.map((value) =>
    typeof value === 'string' ? (numberIn(value, decimal) ?? value) : value,
  );
  if (
    texts.some((text) => IDENTIFIER.test(text)) ||
    !isMost(values.filter((value) => typeof value === 'number').length)
  )
    return {
      values: given.map((value) => (value === null ? null : String(value))),
      type: 'text',
      doubts: [],
    };

  const doubts = examples((at) => typeof values[at] !== 'number', 'not numbers, and left as text');
  const marked = texts.filter((text) => /[^-\d.]/.test(text));
  const units = new Set(
    marked.flatMap((text) => amountIn(text)?.filter((part, at) => part && (at === 2 || at === 5)) ?? []),
  );
  if (units.size > 1) doubts.push(`mixes ${[...units].join(' and ')}, and the numbers do not say which`);
  else if (units.has('%')) doubts.push('5% is 0.05');

  const unsure =
    !isDecimalSure && texts.find((text) => /[.,]/.test(text) && numberIn(text, decimal) !== undefined);
  if (unsure)
    doubts.push(
      `AMBIGUOUS: ${unsure} was read as ${numberIn(unsure, decimal)}. If that is wrong, set decimal to "${decimal === '.' ? ',' : '.'}"`,
    );
  return { values, type: 'number', doubts, decimal };
}

/** Dates become `2024-03-15`, unless the order of day and month cannot be told. */
function readDates(given: Value[]): Column {
  const parts = given.map((value) => (typeof value === 'string' ? DATE.exec(value) : null));
  const isDayFirst = parts.some((part) => part?.[5] === '.' || Number(part?.[4]) > 12);
  const isMonthFirst = parts.some((part) => Number(part?.[6]) > 12);

  const unsure = isDayFirst === isMonthFirst && parts.find((part) => part?.[4]);
  if (unsure)
    return {
      values: given,
      type: 'text',
      doubts: [`AMBIGUOUS: in ${unsure[0]} the day or the month may be first, so dates are left as written`],
    };

  const values = parts.map((part, at) => {
    if (!part) return given[at] ?? null;
    const [first, second] = isDayFirst ? [part[6], part[4]] : [part[4], part[6]];
    const date = part[1] ? part.slice(1, 4) : [part[7], first, second];
    return date.map((each) => each?.padStart(2, '0')).join('-') + (part[8] ?? '');
  });
  return { values, type: 'date', doubts: [] };
}
