import { randomBytes } from 'node:crypto';
import { mkdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Worktree } from '../../config/projects';
import { unlessMissing, UserError } from '../../errors/user-error';
import { withPathLock } from '../../files/path-lock';
import { isInside } from '../../files/real-path';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { settingsAt } from '../../agent/workspace-settings';
import type { Session } from '../../session/session';
import { childEnvironment } from '../../workspace/child-environment';
import { findTrash } from '../../workspace/trash';
import { clearAway, type Kept } from './clear-away';
import { isAsIntended, mergeBack, standingOf, type MergeResult, type Standing } from './merge-back';
import { MergeIntents, type Intent } from './merge-intents';
import { settleMove, type Settled } from './move-branch';
import { gitProgram, openGit, type Git } from './run-git';
import type { Services } from '../../agent/services';

export type WorktreeServices = Pick<
  Services,
  | 'home'
  | 'env'
  | 'secrets'
  | 'projects'
  | 'sessions'
  | 'turns'
  | 'shells'
  | 'programs'
  | 'settings'
  | 'loadConfig'
>;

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

/** Removes a worktree that may hold unmerged work, however much of it was made. */
export function dropWorktree(services: WorktreeServices, project: string, name: string): Promise<Kept> {
  const path = worktreePath(services.home, project, name);

  // Its sessions' mode was chosen for the worktree, and not for the project itself.
  return takeDown(
    services,
    path,
    { project, branch: branchOf(name) },
    { evenIfUnmerged: true, mode: 'normal' },
  );
}

function branchOf(name: string): string {
  return `cairn/${name}`;
}

/** It first finishes a merge of the worktree that a crash interrupted, if that is safe. */
export async function worktreeStanding(services: WorktreeServices, path: string): Promise<Standing> {
  const { project } = await recordOf(services, path);
  const resumed = await ifInterrupted(services, project, path, (intent) =>
    resumeMerge(services, project, intent),
  );
  const standing = await standingOf(await gitIn(services, project), await gitIn(services, path));
  return resumed ? { ...standing, resumed } : standing;
}

/** `into` is the branch that the user was shown. */
export async function mergeWorktree(
  services: WorktreeServices,
  path: string,
  into: string,
): Promise<MergeResult> {
  const { project, branch } = await recordOf(services, path);

  return withMergeLock(services, project, () =>
    whileIdle(services, path, async ([newest]) => {
      const { trashed } = await settleMerge(services, project);
      const result = await merge(services, project, {
        worktree: path,
        into,
        message: newest?.state.title || branch,
      });
      return trashed.length > 0 ? { ...result, trashed } : result;
    }),
  );
}

async function merge(
  services: WorktreeServices,
  folder: string,
  { worktree: path, into, message }: Pick<Intent, 'worktree' | 'into' | 'message'>,
): Promise<MergeResult> {
  if (await isBusy(services, folder)) throw new UserError('worktree.projectBusy');

  const [project, worktree] = [await gitIn(services, folder), await gitIn(services, path)];
  if ((await project.ask('symbolic-ref', '--short', 'HEAD')) !== into)
    throw new UserError('worktree.otherBranch', { name: into });

  const trash = await findTrash(services.home, services.env);
  const result = await mergeBack(
    { project, worktree, intents: new MergeIntents(services.home), trash },
    into,
    message,
  );

  // While the worktree is there, a rewind changes only that, and its preview must say that the merge stays.
  const beyond = `git merge ${(await recordOf(services, path)).branch}`;
  for (const session of result.outcome === 'merged' ? await services.sessions.list() : [])
    if (session.state.workspace === path)
      await session.record({ type: 'files.changed', changes: [], beyond });
  return result;
}

/** Work that was added since the crash is not merged unasked. */
async function resumeMerge(
  services: WorktreeServices,
  project: string,
  intent: Intent,
): Promise<MergeResult> {
  let settled: Settled = { edited: [], trashed: [] };

  const result = await whileIdle(services, intent.worktree, async () => {
    settled = await settleMerge(services, project);
    if (await isAsIntended(await gitIn(services, intent.worktree), intent))
      return merge(services, project, intent);
    return undefined;
  }).catch((error: unknown) => {
    // The user is asked to merge again, and is then told the cause if it remains.
    if (error instanceof UserError) return undefined;
    throw error;
  });

  const folder = intent.move?.folder ?? project;
  return {
    ...(result ?? { outcome: 'interrupted', folder, files: settled.edited }),
    trashed: settled.trashed,
  };
}

/** Leaves no folder locked or half merged by the project's interrupted merge. The caller must hold the merge lock. */
async function settleMerge(services: WorktreeServices, project: string): Promise<Settled> {
  const intents = new MergeIntents(services.home);
  const intent = await intents.get(project);
  const move = intent?.move;
  if (!move || move.isSettled || !(await isRepository(move.folder))) return { edited: [], trashed: [] };

  if (await isBusy(services, move.folder))
    throw new UserError(move.folder === project ? 'worktree.projectBusy' : 'error.sessionBusy');

  const trash = await findTrash(services.home, services.env);
  const settled = await settleMove(await gitIn(services, move.folder), move, trash);

  // The user's later changes to these files must not be taken for the crash's.
  await intents.set(project, { ...intent, move: { ...move, isSettled: true } });
  return settled;
}

/** A merge that is still running has the lock, so one that is on record under the lock was interrupted. */
async function ifInterrupted<T>(
  services: WorktreeServices,
  project: string,
  path: string,
  work: (intent: Intent) => Promise<T>,
): Promise<T | undefined> {
  const intents = new MergeIntents(services.home);
  if ((await intents.get(project))?.worktree !== path) return undefined;

  return withMergeLock(services, project, async () => {
    const intent = await intents.get(project);
    return intent?.worktree === path ? work(intent) : undefined;
  });
}

function withMergeLock<T>({ home }: WorktreeServices, project: string, work: () => Promise<T>): Promise<T> {
  return withPathLock(home, join(project, '.git'), work);
}

/** What the project lacks goes to the trash or stays on its branch. Its sessions go on in the project. */
export async function removeWorktree(
  services: WorktreeServices,
  path: string,
  evenIfUnmerged = false,
): Promise<Kept> {
  return takeDown(services, path, await recordOf(services, path), { evenIfUnmerged });
}

async function takeDown(
  services: WorktreeServices,
  path: string,
  { project, branch }: Worktree,
  { evenIfUnmerged, ...changes }: { evenIfUnmerged: boolean; mode?: 'normal' },
): Promise<Kept> {
  await ifInterrupted(services, project, path, async () => {
    await settleMerge(services, project);
    await new MergeIntents(services.home).set(project, undefined);
  });

  return whileIdle(services, path, async (sessions) => {
    if (!evenIfUnmerged && (await unlessMissing(stat(path)))) {
      const { commits, files } = await standingOf(
        await gitIn(services, project),
        await gitIn(services, path),
      );
      if (commits + files > 0) throw new UserError('worktree.unmerged');
    }

    for (const { id } of sessions) await services.shells.end(id);
    const git = {
      project: (await isRepository(project)) ? await gitIn(services, project) : undefined,
      worktree: await gitIn(services, path).catch(() => undefined),
    };
    const trash = await findTrash(services.home, services.env);
    const kept = await withPathLock(services.home, path, () =>
      clearAway({ path, branch, project, git }, trash),
    );

    // File history relies on the folder having gone by now.
    for (const session of sessions)
      await session.record({ type: 'session.changed', workspace: project, ...changes });
    await services.projects.setWorktree(path, undefined);
    return kept;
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
  const settings = await settingsAt(services, folder);
  const program = gitProgram(folder, childEnvironment(services.env, settings.keys));
  const { launch } = await services.programs.place(program, { settings, isBeforeCalls: true });
  return openGit(launch, settings.gitHelpers);
}
