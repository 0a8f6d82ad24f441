import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../../errors/user-error';
import { isObject } from '../../../model/json';
import type { TESTS } from '../node-shapes';
import { numberIn } from '../run-inputs';
import { asText, misfit, type Values } from '../values';

type Test = (typeof TESTS)[number];

const OUTCOMES: Record<Test, (value: unknown, other: unknown) => boolean> = {
  true: (value) => Boolean(value) && !isEmpty(value),
  empty: isEmpty,
  equals: isSame,
  contains: (value, other) =>
    Array.isArray(value) ? value.some((each) => isSame(each, other)) : asText(value).includes(asText(other)),
  greater: (value, other) => asNumber('value', value) > asNumber('other', other),
  less: (value, other) => asNumber('value', value) < asNumber('other', other),
};

export function holds({ test, value, other }: Values): boolean {
  return OUTCOMES[test as Test](value, other);
}

function isEmpty(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return value === null || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);
}

/** A program prints `3` and a line break, and that is the number 3. */
function isSame(value: unknown, other: unknown): boolean {
  return isDeepStrictEqual(value, other) || asText(value).trim() === asText(other).trim();
}

function asNumber(name: string, value: unknown): number {
  const number = numberIn(value);
  if (number !== undefined) return number;
  throw new UserError('flaw.mismatch', { name, wanted: 'number', given: misfit(value, 'number') ?? '' });
}
