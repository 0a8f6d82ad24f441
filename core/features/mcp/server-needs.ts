import { isAbsolute, join } from 'node:path';
import { phrase } from '../../../resources/translations';
import { pluginScripts } from '../../agent/programs/plugin-scripts';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Environment } from '../../config/home';
import type { Unhonoured } from '../../config/unhonoured';
import { firstProgram, pathFolders, programFiles } from '../../workspace/find-program';
import type { Server } from './server';

/** The capability, as a server's code declares it. */
const DECLARES_CHANNEL = /["']claude\/channel["']\s*:/;

/** What will not work of a server: by its last start, and for a plugin's also by its files. It starts nothing. */
export async function unmetNeeds(server: Server, settings: WorkspaceSettings): Promise<Unhonoured[]> {
  const { name, origin, definition } = server.declared;
  const { target } = definition;
  const { path, plugin } = origin;
  const program = plugin && target.transport === 'stdio' ? target : undefined;
  const lost: Unhonoured[] = [];

  if (plugin && server.status === 'idle') {
    const failure = await server.remembered.failure();
    if (
      program &&
      !(await isInstalled(program.command, { ...(await server.inherited(settings)), ...program.env }))
    )
      lost.push({ name: server.hide(program.command), path, reason: phrase('lost.noProgram') });
    else if (failure) lost.push({ name, path, reason: failure });
  }

  const outline = await server.outline();
  const words = program && [program.command, ...program.args, ...(program.isCwdChosen ? [program.cwd] : [])];
  const scripts = !outline && plugin && words ? await pluginScripts(words, plugin.root) : [];
  if (outline?.isChannel || scripts.some(({ text }) => DECLARES_CHANNEL.test(text)))
    lost.push({ name: 'claude/channel', path, reason: phrase('lost.channel') });
  return lost;
}

/** A relative path depends on where the server is placed, and is left for its start to show. */
async function isInstalled(command: string, env: Environment): Promise<boolean> {
  if (/[/\\]/.test(command) && !isAbsolute(command)) return true;

  const paths = isAbsolute(command) ? [command] : pathFolders(env).map((folder) => join(folder, command));
  return (await firstProgram(paths.flatMap((path) => programFiles(path)))) !== undefined;
}
