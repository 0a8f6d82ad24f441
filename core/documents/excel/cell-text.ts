import { format, getFormatDateInfo, isDateFormat } from 'numfmt';
import { DAYS_TO_1904, type Cell } from './cells';
import type { Workbook } from './workbook';

/** Excel keeps this many digits of a number. The rest is noise, as in 0.1 + 0.2. */
const DIGITS = 15;
const LAST_DAY = 2_958_465;
const DAY_MS = 86_400_000;

/** Excel shows these in the order of the user's own region. */
const REGIONAL_DATES = ['m/d/yyyy', 'm/d/yyyy h:mm'];
const FORMAT_OPTIONS = { throws: false, nbsp: false, invalid: '', overflow: '' };

/** On one line: the value as Excel shows it, what that hides, and the formula. An empty cell has none. */
export function cellText(cell: Cell, workbook: Workbook): string {
  const { value, formula, arrayArea, style } = cell;
  const shown = markLineBreaks(valueText(cell, workbook));
  const marked = shown && workbook.struckStyles.has(style) ? `~~${shown}~~` : shown;
  if (formula === undefined) return marked;

  const written = markLineBreaks(
    arrayArea?.includes(':') ? `{=${formula}} over ${arrayArea}` : `=${formula}`,
  );
  return `${value === undefined ? '[not calculated]' : marked || '""'} (${written})`;
}

export function markLineBreaks(text: string): string {
  return text.replace(/\r*\n|\r/g, '↵');
}

export function formatOf({ style }: Cell, { formats }: Workbook): string {
  return formats[style] ?? 'General';
}

/** As `2024-03-15`, `2024-03-15 09:30` or, for a time or a duration, `36:30`. Other numbers have none. */
export function dateText(value: number, code: string, is1904: boolean): string | undefined {
  if (code === 'General' || !isDateFormat(code) || value < 0 || value > LAST_DAY) return undefined;

  const ms = Math.round(value * DAY_MS) % 60_000;
  const seconds = (ms ? ':ss' : '') + (ms % 1000 ? '.000' : '');
  // A year's worth of hours is more likely a date that shows only its time.
  const isTime = getFormatDateInfo(code).type === 'time' && (value < 366 || /\[[hms]+\]/i.test(code));
  if (isTime || value < 1) return format(`[h]:mm${seconds}`, value);

  const day = value + (is1904 ? DAYS_TO_1904 : 0);
  return format(Number.isInteger(value) ? 'yyyy-mm-dd' : `yyyy-mm-dd hh:mm${seconds}`, day, FORMAT_OPTIONS);
}

function exactly(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(DIGITS));
}

export function formatted(code: string, value: number | string): string {
  return format(code, value, FORMAT_OPTIONS).trim();
}

function valueText(cell: Cell, workbook: Workbook): string {
  const { value = '' } = cell;
  const code = formatOf(cell, workbook);
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value === 'number') return numberText(value, code, workbook.is1904);

  // Excel's sums leave out a number that is stored as text.
  if (/^(=|\s*-?\d[\d.,]*\s*$)/.test(value)) return `${value} (text)`;
  return value && /".*@|@.*"/.test(code.split(';').at(-1) ?? '') ? formatted(code, value) || value : value;
}

function numberText(value: number, code: string, is1904: boolean): string {
  const exact = exactly(value);
  if (code === 'General' || code === '@') return String(exact);

  const date = dateText(value, code, is1904);
  if (date) {
    if (REGIONAL_DATES.includes(code)) return date;
    const shown = formatted(code, is1904 && date.includes('-') ? value + DAYS_TO_1904 : value);
    const isPlain = [date, `0${date}`].some((each) => shown === each || shown === `${each}:00`);
    return isPlain ? shown : `${shown} (${date})`.trim();
  }

  const shown = formatted(code, value);
  const size = Number(shown.replace(/[^\d.]/g, '')) / (shown.includes('%') ? 100 : 1);
  const isWhole =
    /\d/.test(shown) && exactly(size) === Math.abs(exact) && (value >= 0 || /[-−(]/.test(shown));
  return isWhole ? shown : `${shown} (exactly ${exact})`.trim();
}
