import { randomBytes } from 'node:crypto';
import { mkdir, rm, rmdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { LoadedConfig } from '../config/layers';
import type { Projects, Worktree } from '../config/projects';
import { unlessMissing, UserError } from '../errors/user-error';
import { isInside } from '../files/real-path';
import { PRIVATE_FOLDER } from '../files/private-modes';
import { knownKeys, type KeySources } from '../model/providers';
import type { Session } from '../session/session';
import type { SessionStore } from '../session/session-store';
import type { Shells } from '../tools/shell/shells';
import { childEnvironment } from '../workspace/child-environment';
import { realFolder } from '../workspace/folder';
import { mergeBack, standingOf, type MergeResult, type Standing } from '../workspace/worktrees/merge-back';
import { openGit, type Git } from '../workspace/worktrees/run-git';
import type { TurnRunner } from './turn-runner';

export interface WorktreeServices extends KeySources {
  home: string;
  projects: Projects;
  sessions: SessionStore;
  turns: TurnRunner;
  shells: Shells;
  loadConfig(folder: string): Promise<LoadedConfig>;
}

const MAX_NAME_WORDS = 4;
const MAX_NAME_LENGTH = 32;

/** Whether a folder is the top of a git repository. This runs no git. */
export async function isRepository(folder: string): Promise<boolean> {
  return Boolean(await stat(join(folder, '.git')).catch(() => undefined));
}

/** Makes a worktree of the project's latest commit, on a branch named after the task, and gives its real path. */
export async function createWorktree(
  services: WorktreeServices,
  folder: string | null,
  task: string,
): Promise<string> {
  const words = (task.toLowerCase().match(/[a-z\d]+/g) ?? []).slice(0, MAX_NAME_WORDS);
  const name = [words.join('-').slice(0, MAX_NAME_LENGTH), randomBytes(3).toString('hex')]
    .filter(Boolean)
    .join('-');
  return addWorktree(services, folder, name);
}

/** Git in a folder's project. It throws unless a worktree can be made of that. */
export async function repositoryAt(services: WorktreeServices, folder: string | null): Promise<Git> {
  const project = folder && (await services.projects.originOf(folder));
  if (!project || !(await isRepository(project))) throw new UserError('worktree.notRepository', {}, 'folder');

  const git = await gitIn(services, project);
  await git.run('rev-parse', '--git-dir');
  if (!(await git.ask('rev-parse', '--verify', 'HEAD'))) throw new UserError('worktree.noCommit');
  return git;
}

export function worktreePath(home: string, project: string, name: string): string {
  return join(home, 'worktrees', name, basename(project));
}

/** For a caller that must know the name beforehand. */
export async function addWorktree(
  services: WorktreeServices,
  folder: string | null,
  name: string,
  marks: Pick<Worktree, 'isApart'> = {},
): Promise<string> {
  const git = await repositoryAt(services, folder);
  const project = git.folder;
  const branch = branchOf(name);
  const path = worktreePath(services.home, project, name);

  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  await git.run('worktree', 'add', '--no-track', '-b', branch, path, 'HEAD');
  await services.projects.setWorktree(path, { project, branch, ...marks });
  return path;
}

/** Throws away a worktree with its work and its branch, however much of it was made. */
export async function dropWorktree(services: WorktreeServices, project: string, name: string): Promise<void> {
  const path = worktreePath(services.home, project, name);
  const git = (await isRepository(project)) ? await gitIn(services, project) : undefined;

  await whileIdle(services, path, async (sessions) => {
    for (const { id } of sessions) await services.shells.end(id);
    await rm(dirname(path), { recursive: true, force: true, maxRetries: 3 });

    // Twice, since git locks a worktree while it makes it. Either of these may never have been made.
    await git?.ask('worktree', 'remove', '--force', '--force', path);
    await git?.ask('branch', '--delete', '--force', branchOf(name));

    // Their mode was chosen for the worktree, and not for the project itself.
    for (const session of sessions)
      await session.record({ type: 'session.changed', workspace: project, mode: 'normal' });
    await services.projects.setWorktree(path, undefined);
  });
}

function branchOf(name: string): string {
  return `cairn/${name}`;
}

export async function worktreeStanding(services: WorktreeServices, path: string): Promise<Standing> {
  const { project } = await recordOf(services, path);
  return standingOf(await gitIn(services, project), await gitIn(services, path));
}

/** `into` is the branch that the user was shown. */
export async function mergeWorktree(
  services: WorktreeServices,
  path: string,
  into: string,
): Promise<MergeResult> {
  const { project, branch } = await recordOf(services, path);
  if (await isBusy(services, project)) throw new UserError('worktree.projectBusy');

  return whileIdle(services, path, async ([newest]) => {
    const git = await gitIn(services, project);
    if ((await git.ask('symbolic-ref', '--short', 'HEAD')) !== into)
      throw new UserError('worktree.otherBranch', { name: into });

    return mergeBack(git, await gitIn(services, path), newest?.state.title || branch);
  });
}

/** Only once the project has all of its work. Its sessions go on in the project. */
export async function removeWorktree(services: WorktreeServices, path: string): Promise<void> {
  const { project, branch } = await recordOf(services, path);

  await whileIdle(services, path, async (sessions) => {
    const isThere = async (folder: string): Promise<boolean> => Boolean(await unlessMissing(stat(folder)));

    if (await isThere(path)) {
      const { commits, files } = await worktreeStanding(services, path);
      if (commits + files > 0) throw new UserError('worktree.unmerged');

      for (const { id } of sessions) await services.shells.end(id);
      await (await gitIn(services, project)).run('worktree', 'remove', path);
    }
    if (await isThere(project)) {
      // Git forgets a worktree whose folder was deleted by hand, and keeps a branch that has commits of its own.
      const git = await gitIn(services, project);
      await git.ask('worktree', 'remove', path);
      await git.ask('branch', '--delete', branch);
    }

    await rmdir(dirname(path)).catch(() => {});
    for (const session of sessions) await session.record({ type: 'session.changed', workspace: project });
    await services.projects.setWorktree(path, undefined);
  });
}

/** Whether a turn of this process is running in a folder, or under it. */
export async function isBusy({ turns, sessions }: WorktreeServices, folder: string): Promise<boolean> {
  const running = await Promise.all(turns.sessionIds.map((id) => sessions.get(id)));
  return running.some(({ state }) => state.workspace !== null && isInside(folder, state.workspace));
}

async function whileIdle<T>(
  { sessions, turns }: WorktreeServices,
  path: string,
  work: (within: Session[]) => Promise<T>,
): Promise<T> {
  const within = (await sessions.list()).filter(({ state }) => state.workspace === path);
  const hold = ([first, ...rest]: Session[]): Promise<T> =>
    first ? turns.whileIdle(first, () => hold(rest)) : work(within);
  return hold(within);
}

async function recordOf({ projects }: WorktreeServices, path: string): Promise<Worktree> {
  const worktree = await projects.worktreeAt(path);
  if (!worktree) throw new UserError('worktree.unknown', { path });
  return worktree;
}

export async function gitIn(services: WorktreeServices, folder: string): Promise<Git> {
  const { config, gitHelpers } = await services.loadConfig(await realFolder(folder));
  return openGit(folder, gitHelpers, childEnvironment(services.env, await knownKeys(config, services)));
}
