import { UserError } from '../../errors/user-error';
import { isInside } from '../../files/real-path';
import { recordUserEdit } from '../../session/late-events';
import { inert } from '../../session/user-commands';
import type { Action, Faults } from './action';
import { runHook } from './hooks';
import type { Repository } from './repository';
import { shortName } from './standing';

const FAULTS: Faults = [
  [/would be overwritten|would be removed|would lose untracked/, 'git.inTheWay'],
  [/already (checked out|used by worktree)/, 'git.branchInUse'],
  [/already exists|cannot lock ref.*exists; cannot create/, 'git.branchExists'],
  [/not a valid branch name/, 'git.badName'],
];

/** Git would otherwise replace an ignored file, such as `.env`, that the other branch tracks. */
const SWITCH = ['switch', '--quiet', '--no-guess', '--no-overwrite-ignore', '--no-recurse-submodules'];

/** The local branches and then those that only a remote has, each the latest first. */
export async function listBranches(
  repository: Repository,
): Promise<{ ref: string; name: string; isRemote: boolean }[]> {
  const [local, remote] = await Promise.all([repository.refs('refs/heads'), repository.refs('refs/remotes')]);
  const taken = new Set(['HEAD', ...local.map(shortName)]);

  return [...local, ...remote.filter((ref) => !taken.has(ref.replace(/^refs\/remotes\/[^/]+\//, '')))].map(
    (ref) => ({
      ref,
      name: shortName(ref),
      isRemote: !ref.startsWith('refs/heads/'),
    }),
  );
}

/** Uncommitted changes come along. Where they cannot, nothing happens. */
export async function switchBranch(
  action: Action,
  wanted: { ref: string } | { newName: string },
): Promise<void> {
  const { repository, services, session } = action;
  if (await services.projects.worktreeAt(repository.top)) throw new UserError('git.inWorktree');
  await action.refuseIfUnfinished();

  const [from, head] = await Promise.all([repository.branch(), repository.head()]);
  const args =
    'ref' in wanted
      ? await argumentsFor(repository, wanted.ref, from)
      : ['--create', await checked(repository, wanted.newName)];

  await refuseDuringTurn(action);
  await services.turns.whileIdle(session, () =>
    action.git([...SWITCH, ...args], { faults: FAULTS, isFinal: true }),
  );
  // The other branch may have other settings and extensions.
  services.settings.emit('changed');

  const [to, now] = await Promise.all([repository.branch(), repository.head()]);
  if (now !== head) await recordUserEdit(session);
  const effect = now === head ? 'No file has changed.' : 'Files may differ from what you have read.';
  await action.tell(
    inert(`The user has switched from ${from ?? 'a detached head'} to the branch ${to}. ${effect}`),
  );
  // As in git, its failure does not take the switch back.
  if (head && now) await runHook(action, 'post-checkout', { args: [head, now, '1'] }).catch(() => {});
}

async function argumentsFor(
  repository: Repository,
  ref: string,
  from: string | undefined,
): Promise<string[]> {
  const branch = (await listBranches(repository)).find((each) => each.ref === ref);
  if (!branch) throw new UserError('git.branchGone');

  const stranded = from ? 0 : await repository.count('HEAD', '--not', '--branches', '--remotes', '--tags');
  if (stranded > 0) throw new UserError('git.stranded', { count: stranded });
  return branch.isRemote ? ['--track', '--', ref] : ['--', branch.name];
}

async function checked(repository: Repository, name: string): Promise<string> {
  // Git would read `@{-1}` as the name of the branch before.
  if ((await repository.ask('check-ref-format', '--branch', name)) !== name)
    throw new UserError('git.badName');
  return name;
}

async function refuseDuringTurn({
  services: { turns, sessions },
  repository: { top },
}: Action): Promise<void> {
  for (const id of turns.sessionIds) {
    const { workspace, folders } = (await sessions.get(id)).state;
    const working = [...(workspace ? [workspace] : []), ...folders];
    if (working.some((folder) => isInside(top, folder) || isInside(folder, top)))
      throw new UserError('git.turnRunning');
  }
}
