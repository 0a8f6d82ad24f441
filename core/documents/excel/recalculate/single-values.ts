import { format as formatNumber, isDateFormat, isValidFormat } from 'numfmt';
import { DAYS_TO_1904 } from '../cells';
import { FIRST_SURE_DAY } from '../edit/typed-text';
import {
  compare,
  DIV0,
  ErrorValue,
  isEqual,
  NA,
  NUM,
  numberIn,
  snapped,
  toBoolean,
  toNumber,
  UNUSUAL,
  VALUE,
  type Context,
  type Functions,
  type Scalar,
} from './values';

const DAY_MS = 86_400_000;
const EPOCH = Date.UTC(1899, 11, 30);
const LAST_DAY = 2_958_465;

function isSame(one: Scalar, other: Scalar): boolean {
  return one === null || other === null ? !one && !other : isEqual(one, other);
}

/** Excel makes a difference that is only the noise of binary numbers 0. */
function add(one: number, other: number): number {
  return isEqual(one, -other) ? 0 : one + other;
}

function power(base: number, exponent: number): Scalar {
  if (base === 0 && exponent <= 0) return exponent === 0 ? NUM : DIV0;
  if (base < 0 && !Number.isInteger(exponent)) throw UNUSUAL;
  return base ** exponent;
}

/** In decimal terms, so that 1.005 rounds to 1.01. */
function rounding(way: (size: number) => number) {
  return (value: number, digits = 0): number => {
    const scale = 10 ** Math.abs(Math.trunc(digits));
    const size = Math.abs(value);
    return (
      Math.sign(value) *
      (digits < 0 ? way(snapped(size / scale)) * scale : way(snapped(size * scale)) / scale)
    );
  };
}

function toMultiple(way: (size: number) => number) {
  return (value: number, step = 1): number => {
    const isTie = way === Math.round && !Number.isInteger(step) && snapped(value / step) % 1 === 0.5;
    if (value < 0 || step <= 0 || isTie) throw UNUSUAL;
    return snapped(way(snapped(value / step)) * step);
  };
}

function choice(given: Scalar[], isChosen: (test: Scalar) => boolean): Scalar {
  for (let at = 0; at + 1 < given.length; at += 2)
    if (isChosen(given[at] ?? null)) return given[at + 1] ?? null;
  return given.length % 2 === 1 ? (given.at(-1) ?? null) : NA;
}

export const BASIC: Functions = {
  '+': ['nn', add],
  '-': ['nn', (one: number, other: number) => add(one, -other)],
  '*': ['nn', (one: number, other: number) => one * other],
  '/': ['nn', (one: number, other: number) => (other === 0 ? DIV0 : one / other)],
  '^': ['nn', power],
  '&': ['tt', (one: string, other: string) => one + other],
  '=': ['vv', isSame],
  '<>': ['vv', (one: Scalar, other: Scalar) => !isSame(one, other)],
  '<': ['vv', (one: Scalar, other: Scalar) => compare(one, other) < 0],
  '>': ['vv', (one: Scalar, other: Scalar) => compare(one, other) > 0],
  '<=': ['vv', (one: Scalar, other: Scalar) => compare(one, other) <= 0],
  '>=': ['vv', (one: Scalar, other: Scalar) => compare(one, other) >= 0],
  negate: ['n', (value: number) => -value],

  TRUE: ['', () => true],
  FALSE: ['', () => false],
  NA: ['', () => NA],
  NOT: ['b', (value: boolean) => !value],
  IF: ['beE', (test: boolean, yes: Scalar, no: Scalar = false) => (test ? yes : no)],
  IFS: ['ee|ee', (...given: Scalar[]) => choice(given, toBoolean)],
  SWITCH: ['vee|e', (value: Scalar, ...given: Scalar[]) => choice(given, (each) => isSame(value, each))],
  CHOOSE: [
    'ne|e',
    (index: number, ...given: Scalar[]) =>
      index < 1 || index >= given.length + 1 ? VALUE : (given[Math.trunc(index) - 1] ?? null),
  ],
  IFERROR: ['ee', (value: Scalar, other: Scalar) => (value instanceof ErrorValue ? other : value)],
  IFNA: ['ee', (value: Scalar, other: Scalar) => (value === NA ? other : value)],
  ISBLANK: ['e', (value: Scalar) => value === null],
  ISNUMBER: ['e', (value: Scalar) => typeof value === 'number'],
  ISTEXT: ['e', (value: Scalar) => typeof value === 'string'],
  ISERROR: ['e', (value: Scalar) => value instanceof ErrorValue],
  ISERR: ['e', (value: Scalar) => value instanceof ErrorValue && value !== NA],
  ISNA: ['e', (value: Scalar) => value === NA],
  ISEVEN: ['n', (value: number) => Math.trunc(value) % 2 === 0],
  ISODD: ['n', (value: number) => Math.trunc(value) % 2 !== 0],

  ABS: ['n', Math.abs],
  SIGN: ['n', Math.sign],
  SQRT: ['n', Math.sqrt],
  EXP: ['n', Math.exp],
  LN: ['n', Math.log],
  LOG10: ['n', Math.log10],
  LOG: [
    'nN',
    (value: number, base = 10) => (base === 1 ? DIV0 : snapped(Math.log(value) / Math.log(base || NaN))),
  ],
  PI: ['', () => Math.PI],
  POWER: ['nn', power],
  INT: ['n', (value: number) => Math.floor(snapped(value))],
  MOD: ['nn', (value: number, by: number) => (by === 0 ? DIV0 : value - by * Math.floor(value / by))],
  QUOTIENT: ['nn', (value: number, by: number) => (by === 0 ? DIV0 : Math.trunc(value / by))],
  ROUND: ['nn', rounding(Math.round)],
  ROUNDUP: ['nn', rounding(Math.ceil)],
  ROUNDDOWN: ['nn', rounding(Math.floor)],
  TRUNC: ['nN', rounding(Math.floor)],
  MROUND: ['nn', toMultiple(Math.round)],
  CEILING: ['nn', toMultiple(Math.ceil)],
  FLOOR: ['nn', toMultiple(Math.floor)],
};

/** With Excel's wildcards, as the source of a regular expression. */
export function wildcards(text: string): string {
  if (text.split('*').length > 5) throw UNUSUAL;
  return text.replace(/~[*?~]|[^\w\s]/g, (found) => ({ '*': '.*', '?': '.' })[found] ?? `\\${found.at(-1)}`);
}

function search(text: string, start: number, indexIn: (rest: string) => number): Scalar {
  const index = start < 1 || start > text.length + 1 ? -1 : indexIn(text.slice(start - 1));
  return index < 0 ? VALUE : index + Math.trunc(start);
}

function substitute(text: string, old: string, replacement: string, which?: number): Scalar {
  if (which !== undefined && which < 1) return VALUE;
  const [first = '', ...rest] = old ? text.split(old) : [text];
  const isReplaced = (index: number): boolean => which === undefined || Math.trunc(which) === index + 1;
  return first + rest.map((part, index) => (isReplaced(index) ? replacement : old) + part).join('');
}

function formatted(this: Context, value: Scalar, format: string): Scalar {
  const number = typeof value === 'string' ? numberIn(value, this.is1904) : Number(value);
  // The names of Chinese weekdays and numerals depend on the user's language.
  if (!isValidFormat(format) || /aaa|\[(\$|DBNum)/i.test(format) || typeof value === 'boolean') throw UNUSUAL;
  if (format === '') return '';

  const isDate = isDateFormat(format);
  if (isDate && number !== undefined && number < 0) throw UNUSUAL;
  const days = this.is1904 && isDate && !format.includes('[') ? DAYS_TO_1904 : 0;
  return formatNumber(format, number === undefined ? value : number + days, { nbsp: false, throws: false });
}

export const TEXT: Functions = {
  LEN: ['t', (text: string) => text.length],
  LEFT: ['tN', (text: string, count = 1) => (count < 0 ? VALUE : text.slice(0, count))],
  RIGHT: [
    'tN',
    (text: string, count = 1) =>
      count < 0 ? VALUE : text.slice(Math.max(0, text.length - Math.trunc(count))),
  ],
  MID: [
    'tnn',
    (text: string, start: number, count: number) =>
      start < 1 || count < 0 ? VALUE : text.slice(start - 1).slice(0, count),
  ],
  UPPER: ['t', (text: string) => text.replace(/[^ß]+/g, (part) => part.toUpperCase())],
  LOWER: ['t', (text: string) => text.toLowerCase()],
  PROPER: [
    't',
    (text: string) => text.toLowerCase().replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase()),
  ],
  TRIM: ['t', (text: string) => text.split(' ').filter(Boolean).join(' ')],
  EXACT: ['tt', (one: string, other: string) => one === other],
  CONCATENATE: ['t|t', (...texts: string[]) => texts.join('')],
  REPT: [
    'tn',
    (text: string, count: number) => (count < 0 || text.length * count > 32_767 ? VALUE : text.repeat(count)),
  ],
  FIND: ['ttN', (part: string, text: string, start = 1) => search(text, start, (rest) => rest.indexOf(part))],
  SEARCH: [
    'ttN',
    (part: string, text: string, start = 1) =>
      search(text, start, (rest) => rest.search(new RegExp(wildcards(part), 'is'))),
  ],
  SUBSTITUTE: ['tttN', substitute],
  REPLACE: [
    'tnnt',
    (text: string, start: number, count: number, part: string) =>
      start < 1 || count < 0 ? VALUE : text.slice(0, start - 1) + part + text.slice(start - 1).slice(count),
  ],
  CHAR: [
    'n',
    (code: number) => {
      if (code < 1 || code > 127) throw UNUSUAL;
      return String.fromCharCode(code);
    },
  ],
  HYPERLINK: ['tV', (address: string, label: Scalar = address) => label],
  TEXT: ['vt', formatted],
  VALUE: [
    'v',
    function (value: Scalar) {
      return typeof value === 'boolean' ? VALUE : toNumber(value, this.is1904);
    },
  ],
};

/** A day of the 1900 system as the workbook counts it. */
export function dayIn({ is1904 }: Context, day: number): number {
  if (day < (is1904 ? DAYS_TO_1904 : FIRST_SURE_DAY) || day > LAST_DAY) throw UNUSUAL;
  return is1904 ? day - DAYS_TO_1904 : day;
}

/** An empty cell is 0 January 1900. */
function partsOf(day: number): [year: number, month: number, day: number] {
  if (day < 0 || day > LAST_DAY) throw NUM;
  if (day < FIRST_SURE_DAY) return day < 32 ? [1900, 1, Math.floor(day)] : [1900, 2, Math.floor(day) - 31];

  const date = new Date(EPOCH + Math.floor(day) * DAY_MS);
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
}

function dayOf(year: number, month: number, day: number): number {
  return (Date.UTC(year, Math.trunc(month) - 1, day) - EPOCH) / DAY_MS;
}

function monthsLater(isAtEnd: boolean) {
  return function (this: Context, start: number, months: number): number {
    const [year, month, day] = partsOf(start);
    const later = month + Math.trunc(months);
    return dayIn(this, Math.min(dayOf(year, later + 1, 0), isAtEnd ? Infinity : dayOf(year, later, day)));
  };
}

function clockPart(seconds: number, count: number) {
  return (time: number): Scalar => (time < 0 ? NUM : Math.floor(Math.round(time * 86_400) / seconds) % count);
}

function now(): number {
  const moment = new Date();
  return (moment.getTime() - moment.getTimezoneOffset() * 60_000 - EPOCH) / DAY_MS;
}

export const DATES: Functions = {
  YEAR: ['d', (day: number) => partsOf(day)[0]],
  MONTH: ['d', (day: number) => partsOf(day)[1]],
  DAY: ['d', (day: number) => partsOf(day)[2]],
  HOUR: ['n', clockPart(3600, 24)],
  MINUTE: ['n', clockPart(60, 60)],
  SECOND: ['n', clockPart(1, 60)],
  DAYS: ['dd', (end: number, start: number) => Math.floor(end) - Math.floor(start)],
  EDATE: ['dn', monthsLater(false)],
  EOMONTH: ['dn', monthsLater(true)],
  WEEKDAY: [
    'dN',
    (day: number, kind = 1) => {
      if (day < 0 || ![1, 2, 3].includes(kind)) throw UNUSUAL;
      return ((Math.floor(day) + (kind === 1 ? 6 : 5)) % 7) + (kind === 3 ? 0 : 1);
    },
  ],
  TIME: [
    'nnn',
    (...parts: number[]) => {
      const seconds = parts.reduce((sum, part) => sum * 60 + Math.trunc(part), 0);
      return seconds < 0 ? NUM : (seconds % 86_400) / 86_400;
    },
  ],
  DATE: [
    'nnn',
    function (year: number, month: number, day: number) {
      if (year < 0) return NUM;
      return dayIn(this, dayOf(year < 1900 ? year + 1900 : year, month, day));
    },
  ],
  TODAY: [
    '',
    function () {
      return dayIn(this, Math.floor(now()));
    },
  ],
  NOW: [
    '',
    function () {
      return dayIn(this, now());
    },
  ],
};
