import { join, relative } from 'node:path';
import { phrase } from '../../../resources/translations';
import { shortPath } from '../../files/real-path';
import { runsOnlyGit } from '../cover';
import { isGuarded } from '../policy';
import { hasFlag, readArguments } from './arguments';
import { EVER_COMMITTED, NAMES, pathsIn, TRACKED } from './git-files';
import { raise, type Scope, type Word } from './scope';

/** Git that meets a hidden or read-only file stops halfway, or goes on without it. So the gate finds that out first. */

const MOVES_FILES = /^(checkout|switch|merge|rebase|reset|cherry-pick|revert)$/;

/** These can bring back a file that is not there when the sandbox looks for what to hide. */
const BRINGS_BACK = /^(stash|worktree|clone|checkout|switch|restore)$/;

/** Reports what a git command that changes things could not do in the sandbox. */
export async function reportGitObstacles([first, ...args]: Word[], scope: Scope): Promise<void> {
  const { policy } = scope.analysis;
  const [folder = policy.workspace] = scope.folders;
  const subcommand = first?.text ?? '';
  const read = readArguments(args, '-mbBcC= --message=');
  const operands = read.operands.map(({ text }) => text);

  const check = async (command: string[], isObstacle: (path: string) => boolean): Promise<void> => {
    const path = (await pathsIn(folder, [command]))?.find(isObstacle);
    if (path)
      raise(scope, 'unconfinable', phrase('reason.gitNeeds', { path: shortPath(policy.workspace, path) }));
  };
  const isHidden = (target: string): boolean => isGuarded(policy, { kind: 'read', target });
  const isFixed = (target: string): boolean =>
    isHidden(target) || isGuarded(policy, { kind: 'write', target });

  if (
    subcommand === 'branch' &&
    hasFlag(readArguments(args, ''), '-m', '-M', '--move', '-u', '--set-upstream-to')
  )
    raise(scope, 'unconfinable', phrase('reason.protected', { path: '.git/config' }));

  const takesAll =
    (subcommand === 'add' && (hasFlag(read, '-A', '-u', '--all', '--update') || operands.includes('.'))) ||
    (subcommand === 'commit' && hasFlag(read, '-a', '--all'));
  if (takesAll) await check(['diff', ...NAMES], isHidden);
  if (subcommand === 'stash' && /^(push|save|)$/.test(operands[0] ?? ''))
    await check(['diff', 'HEAD', ...NAMES], isFixed);
  if (subcommand === 'pull') await check(TRACKED, isHidden);

  const [given] = operands;
  if (given !== undefined && MOVES_FILES.test(subcommand) && !args.some(({ text }) => text === '--')) {
    const revision = given === '-' ? '@{-1}' : given;
    const ranges: Record<string, string> = {
      merge: `HEAD...${revision}`,
      'cherry-pick': `${revision}^!`,
      revert: `${revision}^!`,
    };
    const isSoft = subcommand === 'reset' && !hasFlag(read, '--hard', '--merge', '--keep');
    if (!isSoft)
      await check(
        ['diff', ...NAMES, '--end-of-options', ranges[subcommand] ?? `HEAD..${revision}`, '--'],
        isFixed,
      );
  }

  // A rule about a path says nothing of a copy elsewhere.
  const copyOf = (path: string): string => join(policy.workspace, 'copy', relative(policy.workspace, path));
  const copies =
    (subcommand === 'worktree' && given === 'add') ||
    (subcommand === 'clone' && !/^[\w+]+:\/\/(?!\/)|^[\w.-]+@/.test(given ?? ''));
  if (copies) await check(TRACKED, (path) => isHidden(path) && !isHidden(copyOf(path)));
}

/** The sandbox keeps a repository that holds a guarded file from other programs, and so from a whole line that has any. */
export async function reportMixedLine(scope: Scope): Promise<void> {
  const { policy, touches } = scope.analysis;
  const gits = touches.flatMap((touch) => (touch.kind === 'command' && touch.gitFolders ? [touch] : []));
  if (!policy.isSandboxed || runsOnlyGit(touches)) return;

  const bringsBack = gits.some(({ isReadOnly, words }) => !isReadOnly && BRINGS_BACK.test(words?.[1] ?? ''));
  for (const folder of new Set(gits.flatMap(({ gitFolders = [] }) => gitFolders))) {
    const paths = [
      ...((await pathsIn(folder, [TRACKED])) ?? []),
      ...((bringsBack && (await pathsIn(folder, [EVER_COMMITTED]))) || []),
    ];
    const path = paths.find((target) => isGuarded(policy, { kind: 'read', target }));
    if (path) raise(scope, 'blocked', phrase('reason.gitApart', { path: shortPath(policy.workspace, path) }));
  }
}
