import { maskSecrets } from '../../permissions/mask-secrets';

/** A password that is given in a sentence. "The password is in the vault" gives none. */
const SPOKEN = [
  /(?:password|passwd|passphrase|密码|口令)["']? ?[:=：] ?(?![$<])[!-~]{4}/i,
  /(?:password|passphrase|passcode|\bpin|secret|token|api key)(?: for [\w .-]{1,40})? is:? (?:["'`](?![$<A-Z_]{4})[!-~]{4}|(?=[!-~]{4})[!-~]{0,60}\d)/i,
  /(?:密码|口令|密钥|令牌)[是为][:： ]*["'`“]?[!-~]{4}/,
];

/** "Our token is ERC20 compatible" and "the password is SHA-256 hashed" describe a secret, and give none. */
const DESCRIPTION =
  /(?<= is:? |[是为][:： ]?)(?:(?:erc|bep|trc|eip|sha|md|aes|rsa|[ehrp]s|base|oauth|utf|uuid|argon|pbkdf|iso|rfc|x\.)-?v?\d{1,5}(?:id)?(?=[.,;]?(?![!-~]))|[\w.-]{1,12}[ -](?=compatible|compliant|based|encoded|encrypted|hashed|signed|characters|digits|bits?\b|bytes))/gi;

/** Masking also takes plain words, as in "Basic authentication" or "primary key: id". A secret looks like this. */
const SECRET_LIKE = /\d|:\/\/|^-----|\S{24}/;

/** Whether a text has the shape of a secret in it. */
export function holdsSecret(text: string): boolean {
  const unmasked = new Set(maskSecrets(text, []).split(/\s+/));
  const isMasked = text.split(/\s+/).some((word) => !unmasked.has(word) && SECRET_LIKE.test(word));
  const spoken = text.replace(DESCRIPTION, '… ');
  return isMasked || SPOKEN.some((pattern) => pattern.test(spoken));
}
