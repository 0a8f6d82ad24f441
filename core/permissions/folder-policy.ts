import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { userHomeOf, type Environment } from '../config/home';
import type { LoadedConfig } from '../config/layers';
import type { Projects } from '../config/projects';
import { RULE_SYNTAX, type Config, type Mode } from '../config/schema';
import { foldersAbove, isInside, realLocation } from '../files/real-path';
import { parseUrl } from '../sandbox/destination';
import type { Sandbox } from '../sandbox/sandbox';
import { inCopy } from './copy-bounds';
import { extraFolders } from './extra-folders';
import { linkedFiles, movedAgentFiles } from './linked-files';
import { hostOf, localPortOf } from './network';
import type { Policy } from './policy';

export interface PolicySources {
  /** The real path of the home. */
  home: string;
  env: Environment;
  projects: Projects;
  sandbox: Sandbox;
}

/** The policy in a folder, before a session adds its own grants. `workspace` must be a real path. */
export async function folderPolicy(...folder: Parameters<typeof policyWithoutToolchains>): Promise<Policy> {
  const policy = await policyWithoutToolchains(...folder);
  return { ...policy, toolchains: await folder[0].sandbox.toolchains(policy.mode === 'auto') };
}

/** Toolchains only open paths, and take a moment to find. So this is stricter, and does not delay a first request. */
export async function policyWithoutToolchains(
  sources: PolicySources,
  { config, gitHelpers }: Pick<LoadedConfig, 'config' | 'gitHelpers'>,
  workspace: string,
  mode: Mode,
  addedFolders: string[] = [],
): Promise<Policy> {
  const { home, env, projects, sandbox } = sources;
  const { allow, ask, deny, network, notSecret } = config.permissions;
  const { grants } = await projects.get(workspace);
  const userHome = await realLocation(userHomeOf(env));
  const isOurs = isInside(home, workspace);

  const policy: Policy = {
    mode,
    isSandboxed: mode === 'auto' && (await sandbox.status()).isAvailable,
    keepsHistory: config.fileHistory,
    allow: [...allow, ...grants],
    ask,
    deny,
    network: [...network, ...ownSearch(config)],
    notSecret,
    project: isOurs ? await projects.originOf(workspace) : workspace,
    workspace,
    folders: await extraFolders(sources, config, workspace, addedFolders),
    home,
    userHome,
    toolchains: [],
    links: [...linkedFiles(userHome, workspace), ...(await movedAgentFiles(env, userHome))],
    repository: isOurs ? undefined : repositoryAround(workspace, userHome),
    readable: [],
    gitHelpers,
  };

  const { worktree, copy } = (isOurs && (await projects.all())[workspace]) || {};
  if (copy) return inCopy(policy, copy);
  return worktree?.isApart ? keptApart(policy, (await sandbox.status()).isAvailable) : policy;
}

/** A search engine that the user has set up on this machine needs no question. */
function ownSearch({ webSearch: { url = '' } }: Config): string[] {
  const address = parseUrl(url.includes('://') ? url : `http://${url}`);
  return address && localPortOf(hostOf(address)) ? [hostOf(address)] : [];
}

/** A home that is kept in git is no project. */
function repositoryAround(workspace: string, userHome: string): string | undefined {
  const top = [workspace, ...foldersAbove(workspace)].find((folder) => existsSync(join(folder, '.git')));
  return top === undefined || top === workspace || isInside(top, userHome) ? undefined : top;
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
