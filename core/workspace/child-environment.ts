import type { Environment } from '../config/home';

/** Our providers' keys, and what the app's own launcher set for itself. */
const PRIVATE_VARIABLES =
  /^((CAIRN|OPENAI|ANTHROPIC|DEEPSEEK)_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|ELECTRON_(RUN_AS_NODE|RENDERER_URL|NO_ATTACH_CONSOLE))$/i;

/** Nobody is at a child's terminal, so nothing may wait for a key press. */
const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  NO_COLOR: '1',
  FORCE_COLOR: undefined,
};

/** The environment for a child process: the user's, less any variable that holds one of `keys`. */
export function childEnvironment(env: Environment, keys: string[]): Environment {
  const isPrivate = ([name, value = '']: [string, string | undefined]): boolean =>
    PRIVATE_VARIABLES.test(name) || keys.some((key) => value.includes(key));

  return { ...Object.fromEntries(Object.entries(env).filter((entry) => !isPrivate(entry))), ...UNATTENDED };
}
