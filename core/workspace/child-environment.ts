import type { Environment } from '../config/home';
import type { KnownKeys } from '../config/secret-variables';

/** Our providers' keys, and what the app's own launcher set for itself. */
const PRIVATE_VARIABLES =
  /^((CAIRN|OPENAI|ANTHROPIC|DEEPSEEK)_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|ELECTRON_(RUN_AS_NODE|RENDERER_URL|NO_ATTACH_CONSOLE|NO_ASAR)|(ORIGINAL_XDG_CURRENT|CHROME)_DESKTOP)$/i;

/** An AppImage describes itself in these, and another that a command starts would take them for its own. */
const APPIMAGE_VARIABLES = new Set(['APPDIR', 'APPIMAGE', 'ARGV0', 'OWD']);

/** Nobody is at a child's terminal, so nothing may wait for a key press. */
const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  NO_COLOR: '1',
  FORCE_COLOR: undefined,
};

/** The environment for a child process that nobody attends. */
export function childEnvironment(env: Environment, keys: Pick<KnownKeys, 'own'> = { own: [] }): Environment {
  return { ...userEnvironment(env, keys), ...UNATTENDED };
}

/** The user's environment, less any variable that holds one of Cairn's own keys. */
export function userEnvironment(env: Environment, { own }: Pick<KnownKeys, 'own'>): Environment {
  const isPrivate = ([name, value = '']: [string, string | undefined]): boolean =>
    isPrivateVariable(name) || own.some((key) => value.includes(key));

  const entries = Object.entries(outsideAppImage(env)).filter((entry) => !isPrivate(entry));
  // Electron renames the desktop for its own use, which would mislead `xdg-open`.
  const desktop = env.ORIGINAL_XDG_CURRENT_DESKTOP;
  return { ...Object.fromEntries(entries), ...(desktop && { XDG_CURRENT_DESKTOP: desktop }) };
}

export function isPrivateVariable(name: string): boolean {
  return PRIVATE_VARIABLES.test(name);
}

/** An AppImage puts its own folders first in search paths, where its libraries break the user's programs. */
function outsideAppImage(env: Environment): Environment {
  const { APPDIR: mount, APPIMAGE: image } = env;
  if (!mount || !image) return env;

  const isInside = (path: string): boolean => `${path}/`.startsWith(`${mount}/`);
  const entries = Object.entries(env).flatMap(([name, value]) => {
    if (APPIMAGE_VARIABLES.has(name)) return [];

    const paths = value?.split(':') ?? [];
    if (!paths.some(isInside)) return [[name, value]];

    const others = paths.filter((path) => path !== '' && !isInside(path));
    return others.length > 0 ? [[name, others.join(':')]] : [];
  });
  return Object.fromEntries(entries);
}
