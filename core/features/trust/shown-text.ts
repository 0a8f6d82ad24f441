import { visibleLine } from '../../../resources/translations/visible-text';
import { hideKeys } from '../../model/providers';

export const MASK = '••••••';

const NAME = '(?:key|token|secret|password|passwd|pwd|credentials?|authorization|cookie)';

/**
 * A mask must not hide what would run, and the folder's author knows how masks are made. So unlike in the audit
 * log, only one plain word is ever masked: no path, address, variable or shell syntax.
 */
const WORD = String.raw`(?![./~-])[\w.~+/=%!*^,-]{4,}(?![\w.~+/=%!*^,-]|:\/\/)`;

/** After a space could also come a program's name, so there the word must look like a secret, and have no slash. */
const LOOSE_WORD = String.raw`(?=[\w.-]{0,200}\d|[\w.-]{16})(?![\w.~+=%!*^,-]{0,2000}\/)${WORD}`;

/** In each, the first group stays and the rest is masked. */
const SECRETS = [
  /(:\/\/[\w.%-]{0,100}:)[\w.~+=%!*^,-]{1,200}(?=@)/g,
  /(\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AIza|AKIA))[\w-]{12,}/g,
  /(https:\/\/[\w./-]{1,200}?\/)(?=[\w=-]{0,200}\d)[\w=-]{32,}(?=[/?\s]|$)/g,
  new RegExp(String.raw`(\b(?:Bearer|Basic) )${LOOSE_WORD}`, 'g'),
  new RegExp(String.raw`(${NAME}=["']?)${WORD}`, 'gi'),
  new RegExp(String.raw`(${NAME}["']?: ?["']?)${LOOSE_WORD}`, 'gi'),
  new RegExp(String.raw`(--[\w-]{0,30}${NAME} ["']?)${LOOSE_WORD}`, 'gi'),
];

const SECRET_FIELD = new RegExp(String.raw`(^|\.)(env|headers|http_headers|oauth)\.[\w-]*${NAME}$`, 'i');

/** Blank without being a space, or stacked high enough to cover other lines. */
const DECEPTIVE = /(?! )[\t\p{Zs}\p{Default_Ignorable_Code_Point}\u2800]|(?<=\p{M}{2})\p{M}/gu;

/** A folder's text as one line that can neither pass for something else nor push the rest out of view. */
export function shownText(text: string, keys: string[]): string {
  const masked = SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${MASK}`), hideKeys(text, keys));

  return visibleLine(masked)
    .replace(DECEPTIVE, (each) => `\\u{${(each.codePointAt(0) ?? 0).toString(16).toUpperCase()}}`)
    .replace(/ {9,}/g, ({ length }) => ` \\u{20}×${length} `);
}

/** A secret variable or header is only data, so all of it is masked, unless it names a file or hands over a variable. */
export function fieldText(name: string, value: string): string {
  const isSecret = SECRET_FIELD.test(name) && !/^$|^[./~]|\$[{(]|^\$|`/.test(value);
  return `${name}: ${isSecret ? MASK : value}`;
}
