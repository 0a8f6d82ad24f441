import {
  languageOf,
  phrase,
  strings,
  translate,
  type Language,
  type Phrase,
  type StringKey,
  type Values,
} from '../../resources/translations';
import { dollarText } from '../../resources/translations/cost-text';
import { preferences } from './use-view';

/** These read an observable, so an `observer` that calls them follows the language. */
export function language(): Language {
  const chosen = preferences()?.language ?? 'system';
  return chosen === 'system' ? languageOf(navigator.language) : chosen;
}

export function t(key: StringKey, values?: Values): string {
  return say(phrase(key, values));
}

/** A phrase that names commands or variables for a terminal has a plainer one for the window. */
export function say(message: Phrase): string {
  const key = `${message.key}.inWindow`;
  return translate(language(), Object.hasOwn(strings, key) ? { ...message, key } : message);
}

export function formatNumber(value: number): string {
  return value.toLocaleString(language());
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const amount = (bytes / 1024 ** power).toLocaleString(language(), { maximumFractionDigits: 1 });
  return `${amount} ${['B', 'KB', 'MB', 'GB'][power]}`;
}

/** No price is never shown as zero. */
export function formatCost(dollars: number | undefined): string {
  return dollars === undefined ? t('cost.unknown') : dollarText(dollars);
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return t('time.ms', { count: ms });
  if (ms < 59_950) return t('time.seconds', { count: (ms / 1000).toFixed(1) });

  const seconds = Math.round(ms / 1000);
  return t('time.minutes', { minutes: Math.floor(seconds / 60), seconds: seconds % 60 });
}

/** A clock time today and a date before, because "5 minutes ago" would need a timer to stay true. */
export function formatMoment(time: number): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const locale = languageOf(navigator.language) === language() ? navigator.language : language();

  return date.toLocaleString(
    locale,
    isToday ? { hour: 'numeric', minute: '2-digit' } : { month: 'short', day: 'numeric' },
  );
}

export function folderName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}
