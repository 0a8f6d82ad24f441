import { hideKeys } from '../model/providers';
import { TOKEN } from '../config/secret-variables';

const MASK = 'HIDDEN';

const VALUE = String.raw`(?:"[^"]*"|'[^']*'|[^\s"'&;|]+)`;
const NAME = String.raw`(?:key|token|secret|password|passwd|pwd|credentials?)`;

/** In each, the first group stays and the rest is masked. These are secrets wherever they stand. */
const SHAPES = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,30}-----|$)/g,
  new RegExp(`()${TOKEN.source}`, 'g'),
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
];

/** These would also garble ordinary code and prose. */
const SECRETS = [
  ...SHAPES,
  /(\b(?:Bearer|Basic) +)[\w.~+/=-]{6,}/gi,
  /((?:^|\s)(?:-u|--user)[ =]["']?[^\s:]{1,100}:)[^\s"']+/g,
  /(\b(?:mysql\w{0,10}|sshpass)\b[^\n;|&]{0,200}? -p ?)\S+/g,
  new RegExp(String.raw`(${NAME}(?:_\w{1,20})?["']? ?[=:] ?)${VALUE}`, 'gi'),
  new RegExp(String.raw`(--[\w-]{0,30}${NAME} )${VALUE}`, 'gi'),
];

/** Masks our own API keys, and whatever has the shape or the name of somebody else's secret. */
export function maskSecrets(text: string, keys: string[]): string {
  return SECRETS.reduce((masked, secret) => masked.replace(secret, `$1${MASK}`), hideKeys(text, keys));
}

/** For a text that people will read: it masks `keys`, and only what can be nothing but a secret. */
export function maskTokens(text: string, keys: string[]): string {
  return SHAPES.reduce((masked, secret) => masked.replace(secret, `$1${MASK}`), hideKeys(text, keys));
}
