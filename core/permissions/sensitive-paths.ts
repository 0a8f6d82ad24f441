import { sep } from 'node:path';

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
  /^(\/private)?\/etc\/(g?shadow|master\.passwd)-?$/,
];

/** The start of a key itself, also inside a JSON string, and not a mere mention of the header. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----(\s|\\[rn]){1,6}([\w+/]{20}|Proc-Type)/;

/** Whoever writes one of these decides what runs later, with no further approval. */
const CONTROLS = [/\/\.(git|cairn|claude|codex|agents)(\/|$)/i, /\/\.mcp\.json$/i];

/** Names that a glob is tried against, whether or not such a file is there. */
export const TYPICAL_SECRETS = ['.env', '.env.local', '.ssh', '.aws', '.netrc', 'id_rsa', 'id_ed25519'];

/** Other people's code, and git's own store: large, and full of test keys that are nobody's secret. */
const DEPENDENCIES = /^(node_modules|site-packages|\.?venv|\.git)$/;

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
  return SECRETS.some((pattern) => pattern.test(slashed));
}

export function holdsPrivateKey(text: string): boolean {
  return PRIVATE_KEY.test(text);
}

/** Takes a path relative to the workspace, which may itself lie under such a folder. */
export function controlsGitOrAgent(route: string): boolean {
  return CONTROLS.some((pattern) => pattern.test(`/${route.replaceAll(sep, '/')}`));
}
