import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import type { ExtensionState } from '../../../core/agent/extension-state';
import { variable, type Environment } from '../../../core/config/home';
import type { Config } from '../../../core/config/schema';
import { toolState, type Readiness } from '../../../core/agent/tool-state';
import { pathFolders } from '../../../core/workspace/find-program';
import { phrase } from '../../../resources/translations';

/** Whether this machine has what each desktop tool needs. It loads nothing of Electron, so the command line can ask too. */
export function desktopReadiness(env: Environment, platform = process.platform): Record<string, Readiness> {
  const ready: Readiness = { status: 'ready' };
  return {
    screenshot: screenReadiness(env, platform),
    computer: inputReadiness(env, platform),
    clipboard: ready,
    notify: ready,
    system_info: ready,
    ...(platform === 'darwin' && { applescript: ready }),
  };
}

export function desktopToolStates(
  config: Config,
  readiness: Record<string, Readiness>,
): Promise<ExtensionState[]> {
  return Promise.all(Object.entries(readiness).map(([name, each]) => toolState(config, name, () => each)));
}

function screenReadiness(env: Environment, platform: NodeJS.Platform): Readiness {
  if (platform === 'darwin' || platform === 'win32') return { status: 'ready' };

  // Under Wayland there is a DISPLAY too, on which only some programs can be seen or driven.
  const session = variable(env, 'XDG_SESSION_TYPE');
  if (session === 'wayland' || (session !== 'x11' && variable(env, 'WAYLAND_DISPLAY')))
    return { status: 'unset', detail: phrase('desktop.wayland') };
  return variable(env, 'DISPLAY')
    ? { status: 'ready' }
    : { status: 'unset', detail: phrase('desktop.noDisplay') };
}

function inputReadiness(env: Environment, platform: NodeJS.Platform): Readiness {
  const screen = screenReadiness(env, platform);
  if (screen.status !== 'ready' || platform === 'darwin' || platform === 'win32') return screen;

  const path = pathFolders(env)
    .map((folder) => posix.join(folder, 'xdotool'))
    .find((each) => existsSync(each));
  return path ? { status: 'ready', runs: path } : { status: 'unset', detail: phrase('desktop.noXdotool') };
}
