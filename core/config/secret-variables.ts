import type { Environment } from './home';

const SECRET_NAME =
  /((^|_)(KEYS?|PAT|PASS|CREDENTIALS?|CREDS|DATABASE_URL|DSN|AUTH|COOKIE|JWT|WEBHOOK)|APIKEY|TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|_PWD|^(OP|BW)_SESSION)(_|$)/i;

/** Settings of git and of the desktop that only look like secrets. */
const ORDINARY_NAME = /^(GIT_CONFIG_KEY_\d+|SSH_AUTH_SOCK|PASSWORD_STORE_DIR)$/;

const PASSWORD_IN_URL = /:\/\/[^\s/:@]{0,100}:([^\s/@]{1,200})@/;

/** Tokens that their issuers mark with a prefix. */
export const TOKEN =
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_(?=\w{30})|hf_|AIza|AKIA|eyJ)[\w.-]{12,}/;
const WHOLE_TOKEN = new RegExp(`^${TOKEN.source}$`);

/** Masking a short text, a word, a small number, a path or a plain address would garble the files that merely contain it. */
const COMMONPLACE =
  /^([^]{0,7}|[a-z]{1,15}|\d{1,11}|(~?\/[\w.-]+){2,}\/?|[\w+]+:\/+[\w.:-]*(\/[\w.-]{0,19})?)$/;

/** Settings also name the variable or the program that gives a key. A key is one long word, with a digit. */
const KEY_SHAPE = /^(?![A-Z\d]+(_[A-Z\d]+)+$)(?!.*\$\{)(?=.*\d)\S{12,}$/;
const MAX_DEPTH = 8;

/** Every text to mask. Only Cairn's `own` keys are also kept from the programs that run outside the sandbox. */
export type KnownKeys = string[] & { own: string[] };

export function keysOf(own: string[], others: string[]): KnownKeys {
  // Longest first, or hiding a key that is the start of another would leave the rest of that one.
  const all = [...new Set([...own, ...others])].sort((a, b) => b.length - a.length);
  return Object.assign(all, { own });
}

export function isSecretVariable(name: string, value = ''): boolean {
  if (ORDINARY_NAME.test(name)) return false;
  return SECRET_NAME.test(name) || PASSWORD_IN_URL.test(value) || WHOLE_TOKEN.test(value);
}

/** Leaves out the secret variables that the user has not listed in `permissions.variables`. */
export function withoutSecrets<Value extends string | null | undefined>(
  variables: Record<string, Value>,
  listed: string[],
): Record<string, Value> {
  const isKept = ([name, value]: [string, Value]): boolean =>
    !isSecretVariable(name, value ?? '') || listed.includes(name);
  return Object.fromEntries(Object.entries(variables).filter(isKept));
}

/** The values of secret variables, to be masked wherever they turn up. */
export function secretValues(env: Environment): string[] {
  const values = Object.entries(env).flatMap(([name, value = '']) => {
    if (!isSecretVariable(name, value)) return [];

    // Output is masked line by line, and an address says little without its password.
    const password = PASSWORD_IN_URL.exec(value)?.[1];
    return password ? [value, password] : value.split(/\r?\n/).filter((line) => !line.startsWith('-----'));
  });
  return values.map((value) => value.trim()).filter((value) => !COMMONPLACE.test(value));
}

/** The keys that are written out in another program's settings, at any depth. */
export function secretsInSettings(value: unknown, name = '', depth = 0): string[] {
  if (typeof value === 'object' && value !== null && depth < MAX_DEPTH)
    return Object.entries(value).flatMap(([key, each]) => secretsInSettings(each, key, depth + 1));

  const bare = typeof value === 'string' ? value.replace(/^(Bearer|Basic) /i, '') : '';
  if (!KEY_SHAPE.test(bare)) return [];

  const asVariable = name.replace(/^authorization$/i, 'auth').replace(/-|(?<=[a-z])(?=[A-Z])/g, '_');
  return secretValues({ [asVariable]: bare });
}
