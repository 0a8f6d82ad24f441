import { userHomeOf, type Environment } from '../config/home';
import type { LoadedConfig } from '../config/layers';
import type { Projects } from '../config/projects';
import { RULE_SYNTAX, type Mode } from '../config/schema';
import { isInside, realLocation } from '../files/real-path';
import type { Sandbox } from '../sandbox/sandbox';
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

/** Rules for these tools cannot let a write out of the workspace: that always asks. */
const HARMLESS =
  /^(read|edit|write|multi_?edit|notebook_?edit|(read|edit|write)_file|glob|grep|web_?(fetch|search)|skill|use_skill|agent|task)$/i;

/**
 * The policy in a worktree that must leave its project alone. It has the project's rules and extra folders,
 * which were given for work that the user watches, and either could reach the project itself. So the folders
 * are only read, and a command is allowed by a rule only where the sandbox will hold it.
 */
function keptApart(policy: Policy, hasSandbox: boolean): Policy {
  const holds = (rule: string): boolean => {
    const tool = RULE_SYNTAX.exec(rule)?.[1] ?? '';
    return HARMLESS.test(tool) || (hasSandbox && /^bash$/i.test(tool));
  };
  return {
    ...policy,
    isApart: true,
    allow: policy.allow.filter(holds),
    folders: [],
    readable: policy.folders,
  };
}
