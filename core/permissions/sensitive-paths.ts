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

/** Whoever writes one of these decides what runs later, with no further approval. */
const CONTROLS = [/\/\.(git|cairn|claude|codex|agents)(\/|$)/i, /\/\.mcp\.json$/i];

/** Names that a glob is tried against, whether or not such a file is there. */
export const TYPICAL_SECRETS = ['.env', '.env.local', '.ssh', '.aws', '.netrc', 'id_rsa', 'id_ed25519'];

/** Other people's code, and git's own store: large, and full of test keys that are nobody's secret. */
const DEPENDENCIES = /^(node_modules|site-packages|\.?venv|\.git)$/;

/** What a build or an install makes again. */
const BUILD_OUTPUT =
  /(^|\/)(node_modules|dist|build|out|target|coverage|__pycache__|\.(next|nuxt|turbo|cache|parcel-cache|pytest_cache|mypy_cache|ruff_cache|tox|venv|gradle))(\/|$)|\.(o|pyc|class|tsbuildinfo)$/;

const BLOCK_DEVICE =
  /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk\d|loop\d|md\d|dm-\d|nbd\d|(mapper|disk|block)\/|root$)/;

export function isDependencyFolder(name: string): boolean {
  return DEPENDENCIES.test(name);
}

/** Takes a path relative to the workspace. */
export function isBuildOutput(route: string): boolean {
  return BUILD_OUTPUT.test(route.replaceAll(sep, '/'));
}

export function isBlockDevice(path: string): boolean {
  return BLOCK_DEVICE.test(path);
}

export function holdsSecrets(path: string): boolean {
  return SECRETS.some((pattern) => pattern.test(path.replaceAll(sep, '/')));
}

/** Takes a path relative to the workspace, which may itself lie under such a folder. */
export function controlsGitOrAgent(route: string): boolean {
  return CONTROLS.some((pattern) => pattern.test(`/${route.replaceAll(sep, '/')}`));
}
