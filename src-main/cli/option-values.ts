import { usageError } from './exit-code';

type Parser<T> = (value: string) => T;

const UNIT_MS: Record<string, number | undefined> = { '': 1000, s: 1000, m: 60_000, h: 3_600_000 };

/** A timer cannot wait much longer: past 596 hours it fires at once. */
const MAX_HOURS = 500;

export function oneOf<Choice extends string>(name: string, choices: readonly Choice[]): Parser<Choice> {
  return (value) => {
    const choice = choices.find((candidate) => candidate === value.toLowerCase());
    if (!choice) throw usageError('cli.usage.choice', { name, value, choices: choices.join(', ') });
    return choice;
  };
}

export function wholeNumber(name: string, min: number, max: number): Parser<number> {
  return (value) => {
    const number = /^\d+$/.test(value) ? Number(value) : NaN;
    if (number >= min && number <= max) return number;
    throw usageError('cli.usage.number', { name, value, min, max });
  };
}

/** Seconds, or a number with a unit. Gives milliseconds. */
export function duration(name: string): Parser<number> {
  return (value) => {
    const [, amount, unit = ''] = /^(\d*\.?\d+)([smh]?)$/.exec(value.toLowerCase()) ?? [];
    const ms = Math.round(Number(amount) * (UNIT_MS[unit] ?? NaN));
    if (ms > 0 && ms <= MAX_HOURS * 3_600_000) return ms;
    throw usageError('cli.usage.duration', { name, value, hours: MAX_HOURS });
  };
}

export function dollars(name: string): Parser<number> {
  return (value) => {
    const amount = Number(/^\$?(\d*\.?\d+)$/.exec(value)?.[1]);
    if (amount > 0) return amount;
    throw usageError('cli.usage.dollars', { name, value });
  };
}

/** An unset shell variable gives an empty value, which must not pass for a flag left out. */
export function someText(name: string): Parser<string> {
  return (value) => {
    if (value.trim() === '') throw usageError('cli.usage.empty', { name });
    return value.trim();
  };
}

/** For a flag that may be given more than once. */
export function repeated(
  parse: Parser<string> = (value) => value,
): (value: string, earlier?: string[]) => string[] {
  return (value, earlier = []) => [...earlier, parse(value)];
}
