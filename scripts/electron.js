import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from './commands.js';

const PACKAGE = join(ROOT, 'node_modules', 'electron');

/** Enough for the download on a slow line. A network that drops packets would otherwise hold us for ever. */
const DOWNLOAD_MINUTES = 3;

/** Chromium refuses to run its sandbox as root. For everyone else it stays on. */
export const isRoot = process.getuid?.() === 0;

/** Looks where the `electron` package would, without loading it: loading it starts a download. */
export function installedElectron() {
  const pathFile = join(PACKAGE, 'path.txt');
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const path = join(process.env.ELECTRON_OVERRIDE_DIST_PATH || join(PACKAGE, 'dist'), name);
  return existsSync(path) ? path : undefined;
}

/** Gives `{ path }` of an Electron that can open a window here, or else `{ obstacle }`, a sentence. */
export function findElectron() {
  const { DISPLAY, WAYLAND_DISPLAY, ELECTRON_OVERRIDE_DIST_PATH: override } = process.env;
  const hasDisplay = ['darwin', 'win32'].includes(process.platform) || DISPLAY || WAYLAND_DISPLAY;
  if (!hasDisplay) return { obstacle: 'There is no display to open a window on.' };

  const path = installedElectron();
  if (path) return { path };
  if (override)
    return { obstacle: `There is no Electron binary in ${override} (ELECTRON_OVERRIDE_DIST_PATH).` };
  return download();
}

function download() {
  console.error(`Downloading Electron, for at most ${DOWNLOAD_MINUTES} minutes…`);
  const { error, stderr } = spawnSync(process.execPath, [join(PACKAGE, 'install.js')], {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    env: { ...process.env, ...networkSettings(process.env) },
    timeout: DOWNLOAD_MINUTES * 60_000,
  });

  const path = installedElectron();
  if (path) return { path };

  const cause = error?.code ?? /^\w*Error\b.*/m.exec(stderr)?.[0] ?? 'no reason given';
  return {
    obstacle:
      `The Electron binary could not be downloaded (${cause}). Behind a proxy, set HTTPS_PROXY or npm's https-proxy. ` +
      'Where GitHub cannot be reached, set ELECTRON_MIRROR to the address of a mirror. Then run "npm start" again.',
  };
}

/** Electron's installer uses a proxy only when told to, and knows nothing of npm's settings. As in npm, those come first. */
function networkSettings(env) {
  const first = (...names) =>
    names.flatMap((name) => [env[name], env[name.toUpperCase()]]).find((value) => value && value !== 'false');

  const certificates = first('node_extra_ca_certs', 'npm_config_cafile');
  const trust = certificates ? { NODE_EXTRA_CA_CERTS: certificates } : {};

  const given = first('npm_config_https_proxy', 'npm_config_proxy', 'https_proxy', 'http_proxy', 'all_proxy');
  if (!given) return trust;

  const proxy = given.includes('://') ? given.replace(/^socks5h:/, 'socks5:') : `http://${given}`;
  // npm passes a list on with blank lines between its entries.
  const direct = first('npm_config_noproxy', 'no_proxy')?.replace(/\s+/g, ',') ?? '';
  const settings = Object.entries({ http_proxy: proxy, https_proxy: proxy, no_proxy: direct });
  // Windows keeps only one spelling of a variable.
  const inCapitals = settings.map(([name, value]) => [name.toUpperCase(), value]);
  return { ...trust, ...Object.fromEntries([...settings, ...inCapitals]), ELECTRON_GET_USE_PROXY: '1' };
}

/**
 * What to do if Electron has said that it cannot start its sandbox. Where user namespaces are restricted, as on
 * Ubuntu 24.04, that needs a helper which belongs to root, and a download cannot have one.
 */
export function sandboxRemedy(electron, said) {
  if (!/SUID sandbox helper|No usable sandbox/.test(said)) return undefined;

  const helper = `'${join(dirname(electron), 'chrome-sandbox').replaceAll("'", `'\\''`)}'`;
  return [
    "This system does not let Electron start Chromium's sandbox, and Cairn does not run without it.",
    'To get the window, run this once, and then "npm start" again:',
    '',
    `  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}`,
    '',
  ].join('\n');
}

/** Editors built on Electron set this for their terminals, and it would turn ours into plain Node. */
export function electronEnvironment() {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  return env;
}
