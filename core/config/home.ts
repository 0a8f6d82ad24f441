import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expandHome } from '../files/expand-home';

export type Environment = Record<string, string | undefined>;

/** An empty variable counts as unset. */
export function variable(env: Environment, name: string): string | undefined {
  return (Object.hasOwn(env, name) && env[name]?.trim()) || undefined;
}

/** The user's own home folder, where other agents keep their files. */
export function userHomeOf(env: Environment): string {
  return variable(env, 'HOME') ?? homedir();
}

export function homeOf(env: Environment): string {
  return resolve(expandHome(variable(env, 'CAIRN_HOME') ?? join(homedir(), '.cairn')));
}

/** Where other agents keep the user's own files. */
export interface AgentHomes {
  claude: string;
  /** Claude Code's state, with the user's servers. It lies beside that folder, unless the folder was moved. */
  claudeState: string;
  codex: string;
}

export function agentHomesOf(env: Environment, userHome = userHomeOf(env)): AgentHomes {
  const moved = (name: string): string | undefined => {
    const path = variable(env, name)?.replace(/^~(?=[/\\]|$)/, () => userHome);
    return path && resolve(path);
  };
  const claude = moved('CLAUDE_CONFIG_DIR');

  return {
    claude: claude ?? join(userHome, '.claude'),
    claudeState: join(claude ?? userHome, '.claude.json'),
    codex: moved('CODEX_HOME') ?? join(userHome, '.codex'),
  };
}
