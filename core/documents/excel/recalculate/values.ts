import type { Place } from '../edit/book';
import { dateOf } from '../edit/typed-text';

/** Such as `#DIV/0!`. A function may throw it as well as return it. */
export class ErrorValue extends Error {}

/** We cannot be sure what Excel would give. No formula can catch this, not even IFERROR. */
export class Unsure extends Error {}

/** An empty cell is `null`. */
export type Scalar = number | string | boolean | null | ErrorValue;

/** A range or an array. */
export interface Block {
  /** Row by row. */
  values: Scalar[];
  width: number;
  place?: Place;
  /** Set for a whole column, of whose empty rows only the first is here. */
  isClipped?: boolean;
  /** Set for one value that was given where a range is expected. */
  isLiteral?: boolean;
}

export type Value = Scalar | Block;

const errors = new Map<string, ErrorValue>();

export function errorOf(code: string): ErrorValue {
  const error = errors.get(code) ?? new ErrorValue(code);
  errors.set(code, error);
  return error;
}

export const DIV0 = errorOf('#DIV/0!');
export const NA = errorOf('#N/A');
export const NUM = errorOf('#NUM!');
export const REF = errorOf('#REF!');
export const VALUE = errorOf('#VALUE!');

/** For arguments on which programs, or Excel in different countries, disagree. */
export const UNUSUAL = new Unsure('values on which programs disagree');

const PLAIN_NUMBER = /^\s*([+-]?(?:(?:\d+|\d{1,3}(?:,\d{3})+)\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?)\s*$/i;
const MAYBE_NUMBER =
  /^(?=.*\d)(?:[\d\s.,:/()%+$€£¥￥年月日-]|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sep|oct|nov|dec)(?:t|t?ember|ober)?){1,40}(?: [ap]m?)?$/i;

const collator = new Intl.Collator('en', { sensitivity: 'accent' });

export function isBlock(value: Value): value is Block {
  return typeof value === 'object' && value !== null && !(value instanceof ErrorValue);
}

export function heightOf({ values, width }: Block): number {
  return values.length / width;
}

/** Excel keeps 15 digits. */
export function snapped(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}

/** Whether Excel may take a text such as `1/2` or `2024-01` for a date or an amount, depending on the country. */
export function isAmbiguous(text: string): boolean {
  return MAYBE_NUMBER.test(text) && !PLAIN_NUMBER.test(text) && !dateOf(text, false);
}

/** The number that Excel takes a text for, if any. */
export function numberIn(text: string, is1904: boolean): number | undefined {
  const [, digits, percent] = PLAIN_NUMBER.exec(text) ?? [];
  if (digits) return Number(digits.replaceAll(',', '')) / (percent ? 100 : 1);

  const date = dateOf(text, is1904);
  if (!date && MAYBE_NUMBER.test(text)) throw UNUSUAL;
  return date?.value;
}

export function toNumber(value: Scalar, is1904: boolean): number {
  if (value instanceof ErrorValue) throw value;
  const number = typeof value === 'string' ? numberIn(value, is1904) : Number(value);
  if (number === undefined) throw VALUE;
  return number;
}

export function toText(value: Scalar): string {
  if (value instanceof ErrorValue) throw value;
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value !== 'number') return value ?? '';

  const text = String(snapped(value));
  if (text.includes('e') || Math.abs(value) >= 1e15 || text.length > 20) throw UNUSUAL;
  return text;
}

export function toBoolean(value: Scalar): boolean {
  if (value instanceof ErrorValue) throw value;
  if (typeof value !== 'string') return Boolean(value);
  if (!/^(true|false)$/i.test(value)) throw VALUE;
  return /^true$/i.test(value);
}

export function isEqual(one: Scalar, other: Scalar): boolean {
  if (one === other) return true;
  if (typeof one === 'string' && typeof other === 'string')
    return one.length === other.length && one.toLowerCase() === other.toLowerCase();
  if (typeof one !== 'number' || typeof other !== 'number') return false;
  return Math.abs(one - other) < Math.abs(one) * 1e-13 && snapped(one) === snapped(other);
}

/** Numbers come before text, and text before truth values. An empty cell is 0, "" or FALSE, as the other needs. */
export function compare(one: Scalar, other: Scalar): number {
  if (isEqual(one, other) || (one === null && !other) || (other === null && !one)) return 0;

  const blankFor = (value: Scalar): Scalar =>
    typeof value === 'number' ? 0 : typeof value === 'string' && '';
  const [left, right] = [one ?? blankFor(other), other ?? blankFor(one)];
  const rank = (value: Scalar): number => ['number', 'string', 'boolean'].indexOf(typeof value);
  if (typeof left !== typeof right) return rank(left) - rank(right);
  if (typeof left !== 'string' || typeof right !== 'string') return Number(left) - Number(right);

  // The order of other scripts depends on the user's language.
  if (left && right && /[^ -\u024F]/.test(left + right)) throw UNUSUAL;
  return (
    collator.compare(left.replace(/['-]/g, ''), right.replace(/['-]/g, '')) || collator.compare(left, right)
  );
}

/** The numbers among a function's ranges. An error among them is the function's result. */
export function numbersOf(blocks: Block[], blanksMatter = true): number[] {
  const numbers: number[] = [];
  for (const { values, place, isLiteral } of blocks)
    for (const value of values) {
      if (typeof value === 'number') numbers.push(value);
      else if (value instanceof ErrorValue) throw value;
      else if (value === null ? !place && blanksMatter : isLiteral && typeof value === 'string')
        throw UNUSUAL;
      else if (isLiteral) numbers.push(Number(value));
    }
  return numbers;
}

export interface Context {
  is1904: boolean;
}

export interface Definition {
  /**
   * A letter for each argument: `n`umber, `t`ext, `b`oolean, `d`ate (as a day of the 1900 system), any `v`alue, a value or an
   * `e`rror, a `r`ange, or an `a`rray (a range for which even old Excel calculates cell by cell). A capital is optional, and
   * what follows `|` may repeat.
   */
  takes: string;
  /** It gets its arguments as `takes` says. */
  run(this: Context, ...given: never[]): Value;
}

export type Functions = Record<string, [takes: string, run: Definition['run']]>;
