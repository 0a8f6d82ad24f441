import { maskSecrets } from '../../permissions/mask-secrets';
import { clip } from '../../workspace/bounded-text';
import { isProgram, type Entry } from './entry';

const SECRET_NAME = /key|token|secret|passw|pwd$|auth(?!or(?!iz))|credential|cookie|(^|_)(pat|pass)$/i;
/** `AUTH_MODE` and `MAX_TOKENS` hold ordinary words and numbers, which results must keep. */
const SETTING_NAME = /(tokens|mode|type|method|provider|ur[il]|file|path|name|limit|enabled)$/i;
const PATH = /^([/~]|[A-Z]:[\\/])/i;

/** A password in an address, and a token among headers that are given as JSON. */
const INSIDE = [/:\/\/[^\s/:@]{0,100}:([^\s/@]{1,200})@/, /\bBearer +([\w.~+/=-]+)/];

/** Hiding a shorter value would garble ordinary words. */
const MIN_LENGTH = 6;

const MAX_SHOWN = 600;

/** Some services put the key in the address itself. */
const KEY_IN_PATH = /(?<=\/)(?=[^/]*\d)[\w=.~%-]{20,}(?=\/|$)/g;

/** The secrets among named values: variables, headers, options. Some show by their shape, under any name. */
export function secretsAmong(named: [name: string, value: string][]): string[] {
  return named.flatMap(([name, value]) => {
    const isNamed = SECRET_NAME.test(name) && !SETTING_NAME.test(name) && !PATH.test(value);
    const isShaped = /^[\w.-]+$/.test(value) && maskSecrets(value, []) !== value;

    return [
      ...(isNamed || isShaped ? [value.replace(/^(Bearer|Basic|Token) +/i, '')] : []),
      ...(/^(http|ws)s?:/i.test(value) && URL.canParse(value) ? secretsInUrl(new URL(value)) : []),
      ...INSIDE.flatMap((pattern) => pattern.exec(value)?.[1] ?? []),
    ];
  });
}

/** Names each argument after the option before it, or the one that it is joined to. */
export function namedArguments(args: string[]): [name: string, value: string][] {
  return args.map((argument, index) => {
    const [, name, value] = /^([\w-]+)(?:=|: ?)(?!\/\/)(.*)$/s.exec(argument) ?? [];
    if (name !== undefined && value !== undefined) return [name, value];

    const before = args[index - 1] ?? '';
    return [/^-[\w-]+$/.test(before) && !argument.startsWith('-') ? before : '', argument];
  });
}

export function hideSecrets(text: string, secrets: string[]): string {
  const long = secrets.filter(({ length }) => length >= MIN_LENGTH).sort((a, b) => b.length - a.length);
  // A result is often JSON, in which a quote or a backslash is spelled otherwise.
  const spellings = long.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  return spellings.reduce((masked, secret) => masked.replaceAll(secret, '[hidden]'), text);
}

/** That of a card's security code. */
const MIN_CODE_LENGTH = 3;

/** A PIN or a card's code is too short to hide inside any word or number, so it is hidden where it stands by itself. */
export function hideCodes(text: string, codes: Iterable<string>): string {
  const short = [...codes].filter(({ length }) => length >= MIN_CODE_LENGTH && length < MIN_LENGTH);
  return short.reduce((masked, code) => {
    const spelt = code.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return masked.replace(new RegExp(`(?<![a-z\\d])${spelt}(?![a-z\\d])`, 'gi'), '[hidden]');
  }, text);
}

/** The command line or the address as it is written, less whatever may be secret. */
export function describeEntry(entry: Entry, keys: string[]): string {
  const { command = '', args, url = '' } = entry;
  const written = isProgram(entry) ? [command, ...args].join(' ') : url.replace(/[?#].*/s, '');
  const secrets = secretsAmong([...namedArguments(args), ['', url]]).filter((each) => !each.includes('${'));
  return clip(maskSecrets(hideSecrets(written, secrets), keys), MAX_SHOWN);
}

function secretsInUrl({ pathname, searchParams }: URL): string[] {
  const inQuery = [...searchParams].filter(([name]) => SECRET_NAME.test(name)).map(([, value]) => value);
  return [...(pathname.match(KEY_IN_PATH) ?? []), ...inQuery, ...inQuery.map(encodeURIComponent)];
}
