import { DAYS_TO_1904 } from '../cells';

const DAY_MS = 86_400_000;
const EPOCH = Date.UTC(1899, 11, 30);

/** Excel counts a 29 February 1900, so that programs disagree about the days before this one. */
export const FIRST_SURE_DAY = 61;

/** Excel shows a longer whole number as `1.23457E+11`, and such a number is nearly always an id. */
const MAX_WHOLE_DIGITS = 11;
const MAX_DIGITS = 15;

const NUMBER = /^(-?)([$€£¥]?)((?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+))(?:\.(\d+))?([eE][+-]\d{1,2})?(%?)$/;
const MOMENT = /^(?:(\d{4}-\d\d-\d\d)(?:[T ](?=\d)|$))?(?:(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?$/;

export interface TypedNumber {
  value: number;
  /** The number format that shows it as it was typed. */
  format?: string;
}

/** An ISO date, a time or a duration, or a date with a time. */
export function dateOf(text: string, is1904: boolean): TypedNumber | undefined {
  const [, day, hours, minutes, seconds] = MOMENT.exec(text) ?? [];
  const time = (Number(hours ?? 0) * 3600 + Number(minutes ?? 0) * 60 + Number(seconds ?? 0)) / 86_400;
  const clock = `:mm${seconds ? ':ss' : ''}`;
  if (!day) return hours ? { value: time, format: (time < 1 ? 'h' : '[h]') + clock } : undefined;

  const moment = Date.parse(day);
  if (Number.isNaN(moment) || !new Date(moment).toISOString().startsWith(day)) return undefined;

  const days = (moment - EPOCH) / DAY_MS - (is1904 ? DAYS_TO_1904 : 0);
  if (days < (is1904 ? 0 : FIRST_SURE_DAY)) return undefined;
  return { value: days + time, format: hours ? `yyyy-mm-dd hh${clock}` : 'yyyy-mm-dd' };
}

/** What would lose something as a number is none: `02134`, `+4930123`, a long id. */
export function numberOf(text: string): TypedNumber | undefined {
  const [, sign = '', currency, grouped, fraction = '', exponent = '', percent] = NUMBER.exec(text) ?? [];
  if (!grouped) return undefined;

  const whole = grouped.replaceAll(',', '');
  const isGrouped = whole !== grouped;
  if (whole.length > (fraction || isGrouped || currency ? MAX_DIGITS : MAX_WHOLE_DIGITS)) return undefined;

  const value = Number(`${sign}${whole}.${fraction}e${Number(exponent.slice(1)) - (percent ? 2 : 0)}`);
  const decimals = fraction ? `.${'0'.repeat(Math.min(fraction.length, MAX_DIGITS))}` : '';
  if (percent) return { value, format: `0${decimals}%` };
  if (currency) return { value, format: `"${currency}"#,##0${decimals}` };
  return {
    value,
    format: isGrouped || (/^\d0$/.test(fraction) && !exponent) ? `#,##0${decimals}` : undefined,
  };
}
