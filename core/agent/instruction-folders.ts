import { readdir } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import type { Extensions } from '../config/declarations';
import type { AgentHomes } from '../config/home';
import { isInside, realLocation } from '../files/real-path';
import { isGuarded, judge, type Policy } from '../permissions/policy';
import { holdsSecrets } from '../permissions/sensitive-paths';

/** Where agents keep their files, in a project. Ours is last, and wins on a clash. */
export const AGENT_FOLDERS = ['.agents', '.codex', '.claude', '.cairn'];

export type Owner = 'user' | 'project';

/** Where a session's instructions and skills come from. */
export interface InstructionFolders extends Pick<Extensions, 'agentFiles'> {
  policy: Policy;
  homes: AgentHomes;
  /** The agent folders in the user's home. */
  user: string[];
  root: string;
  /** From the root down to the workspace. */
  project: string[];
}

export async function instructionFoldersOf(
  policy: Policy,
  homes: AgentHomes,
  { agentFiles }: Extensions,
): Promise<InstructionFolders> {
  const { workspace, userHome, home } = policy;
  const root = await rootOf(policy);
  const user = [join(userHome, '.agents'), homes.codex, homes.claude, home];
  return { policy, homes, agentFiles, user, root, project: foldersDown(root, workspace) };
}

/** The repository's root, or else the workspace. A repository at the user's home, such as one of dotfiles, is ignored. */
async function rootOf({ workspace, userHome, home }: Policy): Promise<string> {
  for (let path = workspace; ![userHome, home, dirname(path)].includes(path); path = dirname(path)) {
    if ((await namesIn(path)).includes('.git')) return path;
  }
  return workspace;
}

/** The folders on the path between two, including both. */
export function foldersDown(from: string, to: string): string[] {
  const parts = relative(from, to).split(sep).filter(Boolean);
  return [from, ...parts.map((_, index) => join(from, ...parts.slice(0, index + 1)))];
}

/** The sorted names in a folder. Empty if it is not a folder or cannot be listed. */
export async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch((): string[] => [])).sort();
}

/** Finds a name regardless of letter case, and returns its actual spelling. */
export function spellingOf(name: string, names: string[]): string | undefined {
  return names.includes(name) ? name : names.find((other) => other.toLowerCase() === name.toLowerCase());
}

/**
 * The real path of a file that may go to the model unasked. A cloned project could otherwise import,
 * or link to, anything of the user's.
 */
export async function loadablePath(
  path: string,
  owner: Owner | 'plugin',
  { policy, root }: InstructionFolders,
): Promise<string | undefined> {
  const target = await realLocation(path);
  const touch = { kind: 'read', target, alias: path } as const;

  if (owner === 'plugin' && !isInside(root, target)) return undefined;
  if (owner !== 'project')
    return holdsSecrets(target) || judge(policy, '', [touch]).decision === 'deny' ? undefined : target;

  // Git's settings often hold a token.
  const isInGit = relative(root, target).toLowerCase().split(sep).includes('.git');
  return isInside(root, target) && !isInGit && !isGuarded(policy, touch) ? target : undefined;
}
