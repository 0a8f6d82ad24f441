import { networkFault } from './faults';
import { strings } from './strings';

export { strings };

export type StringKey = keyof typeof strings;
export type Language = 'en' | 'zh';
export type Values = Record<string, string | number>;

/** A message that has no language yet: whoever shows it translates it. */
export interface Phrase {
  key: string;
  values?: Values;
  /** Where `values.detail` is in our own words: its lines, so that they are translated too. */
  details?: Detail[];
}

/** `about` names what the line is about, and goes before it. */
export interface Detail {
  key: string;
  values?: Values;
  about?: string;
  /** The key of a translation of `about`. */
  label?: string;
}

/** Translates into a language that is already chosen. */
export type Say = (key: StringKey, values?: Values) => string;

const table: Record<string, readonly [string, string] | undefined> = strings;

export function phrase(key: StringKey, values?: Values): Phrase {
  return values ? { key, values } : { key };
}

/** Somebody's own words, where a phrase is wanted. */
export function plain(text: string): Phrase {
  return phrase('text.plain', { text });
}

/** A phrase whose `{detail}` is other phrases. It holds their English too, for a reader that knows only values. */
export function detailed(key: StringKey, details: Detail[], values?: Values): Phrase {
  return { key, values: { ...values, detail: detailText('en', details) }, details };
}

function detailText(language: Language, details: Detail[]): string {
  const lineOf = ({ key, values, about, label }: Detail): string => {
    const name = label && Object.hasOwn(table, label) ? translate(language, { key: label }) : about;
    return (name === undefined ? '' : `${name}: `) + translate(language, { key, values });
  };
  return details.map(lineOf).join('\n');
}

export function translate(language: Language, { key, values: given = {}, details: own }: Phrase): string {
  const fault = typeof given.detail === 'string' && networkFault(given.detail);
  const details = own ?? (fault ? [{ key: fault }] : undefined);

  // A newer version may have written a key that this one lacks, and then its English says more.
  const isKnown = details?.every((each) => Object.hasOwn(table, each.key));
  const values = details && isKnown ? { ...given, detail: detailText(language, details) } : given;
  const template = table[key]?.[language === 'zh' ? 1 : 0];
  if (template === undefined) return [key, ...Object.values(values)].join(' ');

  return template.replace(
    /\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g,
    (_, name: string, one?: string, many?: string) => {
      if (one === undefined || many === undefined) return String(values[name] ?? '');
      return values[name] === 1 ? one : many;
    },
  );
}

export function sayIn(language: Language): Say {
  return (key, values) => translate(language, phrase(key, values));
}

/** Picks our language for a locale such as `zh-CN` or `en_GB.UTF-8`. */
export function languageOf(locale: string | undefined): Language {
  return locale?.toLowerCase().startsWith('zh') ? 'zh' : 'en';
}
