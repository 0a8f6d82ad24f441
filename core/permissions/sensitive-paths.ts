import { sep } from 'node:path';

/** Matched without regard to case, as the file systems of macOS and Windows do. */
const SECRETS = [
  /\/\.env(\.(?!example$|sample$|template$|dist$)[^/]*)?$/i,
  /\/(\.envrc|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|credentials(\.json)?|secrets?\.(json|ya?ml|toml))$/i,
  /\/id_(rsa|dsa|ecdsa|ed25519)$/i,
  /\.(pem|key|p12|pfx|keystore|jks|kdbx)$/i,
  /\/\.(ssh|aws|gnupg|kube)(\/|$)/i,
  /^\/proc\/.*\/environ$/,
];

/** Whoever writes one of these decides what runs later, with no further approval. */
const CONTROLS = [/\/\.(git|cairn|claude|codex|agents)(\/|$)/i, /\/\.mcp\.json$/i];

export function holdsSecrets(path: string): boolean {
  return SECRETS.some((pattern) => pattern.test(path.replaceAll(sep, '/')));
}

/** Takes a path relative to the workspace, which may itself lie under such a folder. */
export function controlsGitOrAgent(route: string): boolean {
  return CONTROLS.some((pattern) => pattern.test(`/${route.replaceAll(sep, '/')}`));
}
