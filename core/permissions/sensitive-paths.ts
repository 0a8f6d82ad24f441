import { readFileSync, statSync, type Stats } from 'node:fs';
import { dirname, join, sep } from 'node:path';

/** Matched without regard to case, as the file systems of macOS and Windows do. */
const SECRETS = [
  /\/\.env([._-][^/]*)?(?<![._-](example|sample|template|dist))$/i,
  /(?<!example|sample|template)\.env$|\/\.dev\.vars$/i,
  /\/(\.envrc|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|credentials(\.json)?|secrets?\.(json|ya?ml|toml))$/i,
  /\/id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]+)?$/i,
  /\.(pem|key|p12|pfx|keystore|jks|kdbx)$/i,
  /\/\.(ssh|aws|gnupg|kube)(\/|$)/i,
  /\/\.(docker\/config\.json|config\/gh\/hosts\.yml|claude\/\.credentials\.json|codex\/auth\.json)$/i,
  /^\/proc\/.*\/environ$/,
  /^(\/private)?\/etc\/(g?shadow|master\.passwd)-?$|^(\/private)?\/etc\/ssh\/ssh_host_\w+_key$/,
];

const BACKUP = /(~|\.(bak|old|orig|backup|save))$/i;

/** The start of a key itself, also inside a JSON string, and not a mere mention of the header. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----(\s|\\[rn]){1,6}([\w+/]{20}|Proc-Type)/;

/** Whoever writes one of these decides what runs later, with no further approval. */
const CONTROLS = [/\/\.(git|cairn|claude|codex|agents)(\/|$)/i, /\/\.mcp\.json$/i];

/** Claude Code keeps whole checkouts there, and what is in one is judged as in any other folder. */
const CHECKOUT = /\/\.claude\/worktrees\/[^/]+/gi;

/** Package managers' settings, which are secret only if they hold a login. */
const SETTINGS =
  /\/(\.npmrc|\.yarnrc(\.yml)?|\.condarc|pip\.conf|\.gitconfig|\.(cargo|config\/(uv|git|go|mise))\/(config(\.toml)?|uv\.toml|env)|\.m2\/settings\.xml|\.gradle\/gradle\.properties)$/;
const LOGIN =
  /^[^#;\n]*((auth(ident)?|token|password|passwd|secret|key|header)["']?\s*[=:>]\s*["']?[^\s"'$]|:\/\/[^\s/@]*[^\s/@}](?<!:\/\/git)@)/im;

/** A bundle of every authority's certificate is far smaller. */
const MAX_JUDGED_BYTES = 1 << 20;

/** Names that a glob is tried against, whether or not such a file is there. */
export const TYPICAL_SECRETS = ['.env', '.env.local', '.ssh', '.aws', '.netrc', 'id_rsa', 'id_ed25519'];

/** Other people's code, and git's own store: too large to judge each file. */
const DEPENDENCIES = /^(node_modules|site-packages|\.git)$/;

const BLOCK_DEVICE =
  /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk\d|loop\d|md\d|dm-\d|nbd\d|(mapper|disk|block)\/|root$)/;

export function isDependencyFolder(name: string): boolean {
  return DEPENDENCIES.test(name);
}

export function isBlockDevice(path: string): boolean {
  return BLOCK_DEVICE.test(path);
}

export function holdsSecrets(path: string): boolean {
  const slashed = sep === '/' ? path : path.replaceAll(sep, '/');
  const original = slashed.replace(BACKUP, '');
  return SECRETS.some((pattern) => pattern.test(slashed) || (original !== slashed && pattern.test(original)));
}

/** As `holdsSecrets`, but a folder that only has a secret's name, such as `src/credentials`, is none. */
export function isSecretPath(path: string): boolean {
  return holdsSecrets(path) && (holdsSecrets(join(path, 'file')) || !statsOf(path)?.isDirectory());
}

/** As `isSecretPath`, but a certificate or a package manager's settings are judged by what they hold, now or in `version`. */
export function showsSecrets(path: string, version?: string): boolean {
  const isSettings = SETTINGS.test(path.replaceAll(sep, '/'));
  const text = isSettings || /\.pem$/i.test(path) ? (version ?? smallText(path)) : undefined;
  if (text === undefined) return isSecretPath(path);
  if (holdsSecrets(join(dirname(path), 'file'))) return true;

  if (!isSettings)
    return !/-----BEGIN (\w+ )?(CERTIFICATE|PUBLIC KEY)/.test(text) || text.includes('PRIVATE KEY');
  return (
    LOGIN.test(text.replace(/^\s*signingkey\b.*/gim, '')) || (holdsSecrets(path) && /^[^=#;\s]+$/m.test(text))
  );
}

/** Whether a file's content could make it a secret, if its name does not. */
export function mayShowSecrets(path: string): boolean {
  return holdsSecrets(path) || SETTINGS.test(path.replaceAll(sep, '/'));
}

/** Whether a text of unknown name is a key file, or a list of settings with a login, as `.env` and `.npmrc` are. */
export function looksSecret(text: string): boolean {
  const lines = text.split('\n').filter((line) => !/^\s*([#;]|$)/.test(line));
  if (lines[0]?.startsWith('-----BEGIN')) return holdsPrivateKey(text);
  return lines.every((line) => /^(export )?[\w@/:.-]+=/.test(line)) && lines.some((line) => LOGIN.test(line));
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function smallText(path: string): string | undefined {
  const stats = statsOf(path);
  try {
    return stats?.isFile() && stats.size <= MAX_JUDGED_BYTES ? readFileSync(path, 'latin1') : undefined;
  } catch {
    return undefined;
  }
}

export function holdsPrivateKey(text: string): boolean {
  return PRIVATE_KEY.test(text);
}

/** Takes a path relative to the workspace, which may itself lie under such a folder. */
export function controlsGitOrAgent(route: string): boolean {
  return CONTROLS.some((pattern) => pattern.test(`/${route.replaceAll(sep, '/')}`.replace(CHECKOUT, '')));
}
