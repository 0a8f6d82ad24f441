import { resolve } from 'node:path';
import { UserError } from '../../errors/user-error';
import type { Action, Faults } from './action';
import { runHook } from './hooks';
import { standingOf } from './standing';

const FAULTS: Faults = [
  [/\[rejected\]/, 'git.pushBehind'],
  [/\[remote rejected\]/, 'git.pushDeclined'],
  [
    /could not read (Username|Password)|Authentication failed|Permission (denied|to .* denied)|Host key verification|error: 40[13]/,
    'git.pushLogin',
  ],
  [
    /Could not resolve|unable to access|Connection (refused|timed out)|not appear to be a git repo|not found/i,
    'git.pushUnreached',
  ],
];

/** Sends the checked-out branch to the branch of that name, and nothing else. The refspec has no `+`, so it cannot force. */
export async function push(action: Action, skipsHooks = false): Promise<void> {
  const { repository } = action;
  const [{ branch, remote, setsUpstream }, head] = await Promise.all([
    standingOf(repository),
    repository.head(),
  ]);
  if (!branch) throw new UserError('git.pushDetached');
  if (!remote) throw new UserError('git.noRemote');
  if (!head) throw new UserError('git.noCommit');

  // A remote that is a folder runs its own hooks on this computer.
  const addresses =
    (await repository.ask('remote', 'get-url', '--push', '--all', '--', remote))?.split('\n') ?? [];
  const folders = addresses
    .map((each) => each.replace(/^file:\/\//, ''))
    .filter((each) => !/^[^/]{2,}:/.test(each));
  await action.refuseChangedTools(folders.map((folder) => resolve(repository.top, folder)));

  const ref = `refs/heads/${branch}`;
  if (!skipsHooks) {
    const theirs = await repository.ask(
      'rev-parse',
      '--quiet',
      '--verify',
      `refs/remotes/${remote}/${branch}`,
    );
    const input = `${ref} ${head} ${ref} ${theirs ?? '0'.repeat(head.length)}\n`;
    await runHook(action, 'pre-push', { args: [remote, addresses[0] ?? remote], input });
  }

  const flags = ['--no-follow-tags', '--recurse-submodules=no', ...(setsUpstream ? ['--set-upstream'] : [])];
  await action.git(['push', ...flags, '--', remote, `${ref}:${ref}`], { faults: FAULTS });
  await action.tell(`The user has pushed the branch ${branch} to ${remote}.`);
}
