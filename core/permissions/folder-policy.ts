import { userHomeOf, type Environment } from '../config/home';
import type { LoadedConfig } from '../config/layers';
import type { Projects } from '../config/projects';
import type { Mode } from '../config/schema';
import { isInside, realLocation } from '../files/real-path';
import type { Sandbox } from '../sandbox/sandbox';
import { keptApart } from './apart';
import { extraFolders } from './extra-folders';
import type { Policy } from './policy';

export interface PolicySources {
  /** The real path of the home. */
  home: string;
  env: Environment;
  projects: Projects;
  sandbox: Sandbox;
}

/** The policy in a folder, before a session adds its own grants. `workspace` must be a real path. */
export async function folderPolicy(
  sources: PolicySources,
  { config, gitHelpers }: Pick<LoadedConfig, 'config' | 'gitHelpers'>,
  workspace: string,
  mode: Mode,
  addedFolders: string[] = [],
): Promise<Policy> {
  const { home, env, projects, sandbox } = sources;
  const { allow, ask, deny, network } = config.permissions;
  const { grants } = await projects.get(workspace);

  const policy: Policy = {
    mode,
    isSandboxed: mode === 'auto' && (await sandbox.status()).isAvailable,
    keepsHistory: config.fileHistory,
    allow: [...allow, ...grants],
    ask,
    deny,
    network,
    workspace,
    folders: await extraFolders(sources, config, workspace, addedFolders),
    home,
    userHome: await realLocation(userHomeOf(env)),
    readable: [],
    gitHelpers,
  };

  const isApart = isInside(home, workspace) && (await projects.worktreeAt(workspace))?.isApart;
  return isApart ? keptApart(policy, (await sandbox.status()).isAvailable) : policy;
}
