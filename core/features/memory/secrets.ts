import { maskSecrets } from '../../permissions/mask-secrets';

/** A password that is given in a sentence. "The password is in the vault" gives none. */
const SPOKEN = [
  /(?:password|passwd|passphrase|密码|口令)["']? ?[:=：] ?(?![$<])[!-~]{4}/i,
  /(?:password|passphrase|passcode|\bpin|secret|token|api key)(?: for [\w .-]{1,40})? is:? (?:["'`](?![$<A-Z_]{4})[!-~]{4}|(?=[!-~]{4})[!-~]{0,60}\d)/i,
  /(?:密码|口令|密钥|令牌)[是为][:： ]*["'`“]?[!-~]{4}/,
];

/** Masking also takes plain words, as in "Basic authentication" or "primary key: id". A secret looks like this. */
const SECRET_LIKE = /\d|:\/\/|^-----|\S{24}/;

/** Whether a text has the shape of a secret in it. */
export function holdsSecret(text: string): boolean {
  const unmasked = new Set(maskSecrets(text, []).split(/\s+/));
  const isMasked = text.split(/\s+/).some((word) => !unmasked.has(word) && SECRET_LIKE.test(word));
  return isMasked || SPOKEN.some((pattern) => pattern.test(text));
}
