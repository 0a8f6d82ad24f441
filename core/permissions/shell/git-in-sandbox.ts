import { join, relative } from 'node:path';
import { phrase } from '../../../resources/translations';
import { shortPath } from '../../files/real-path';
import { runsOnlyGit } from '../cover';
import { rootOf } from '../extra-folders';
import { isGuarded } from '../policy';
import { hasFlag, readArguments } from './arguments';
import { guardedInStore, NAMES, pathsIn, topOf, TRACKED } from './git-files';
import { raise, report, type Scope, type Word } from './scope';

/** Git that meets a hidden or read-only file stops halfway, or goes on without it. So the gate finds that out first. */

const MOVES_FILES = /^(checkout|switch|merge|rebase|reset|cherry-pick|revert)$/;

const WRITES_REPOSITORY = /^(add|rm|mv|commit|stash|restore|pull|fetch)$/;

/** These only read, and need no file's content. */
const NEEDS_NO_CONTENT =
  /^(rev-parse|rev-list|describe|ls-files|branch|tag|remote|config)( |$)|^(status|log)( (-[sb]+|-n|-?\d+|--(short|porcelain|oneline|format|pretty)\S*))*$/;

/** Reports what a git command that changes things could not do in the sandbox. */
export async function reportGitObstacles([first, ...args]: Word[], scope: Scope): Promise<void> {
  const { policy } = scope.analysis;
  const [folder = policy.workspace] = scope.folders;
  const subcommand = first?.text ?? '';
  const read = readArguments(args, '-mbBcC= --message=');
  const operands = read.operands.map(({ text }) => text);

  const check = async (command: string[], isObstacle: (path: string) => boolean): Promise<void> => {
    const path = (await pathsIn(folder, [command], scope))?.find(isObstacle);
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

  // The repository around a working folder is read-only, and `git stash` would fail there without a word.
  const top =
    policy.repository && !rootOf(policy, policy.repository) ? await topOf(folder, scope) : undefined;
  if (
    top &&
    top === policy.repository &&
    (WRITES_REPOSITORY.test(subcommand) || MOVES_FILES.test(subcommand))
  )
    raise(scope, 'unconfinable', phrase('reason.writeOutside', { path: join(top, '.git') }));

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

/**
 * The sandbox keeps a repository that holds a guarded file from other programs, and so from a whole line that has any.
 * It cannot do that for a program that git itself starts, so that asks.
 */
export async function reportMixedLine(scope: Scope): Promise<void> {
  const { policy, touches, startedByGit: program } = scope.analysis;
  const isOnlyGit = runsOnlyGit(touches);
  if (!policy.isSandboxed || (isOnlyGit && !program)) return;

  const folders = touches.flatMap((touch) => {
    if (touch.kind !== 'command') return [];
    const { isReadOnly, words = [], gitFolders = [] } = touch;
    return isReadOnly && NEEDS_NO_CONTENT.test(words.slice(1).join(' ')) ? [] : gitFolders;
  });
  for (const folder of new Set(folders)) {
    const top = await topOf(folder, scope);
    if (!top) continue;

    const held =
      (await guardedInStore(top, scope)) ??
      (await pathsIn(folder, [TRACKED], scope))?.find((target) =>
        isGuarded(policy, { kind: 'read', target }),
      );
    if (!held) continue;

    const path = shortPath(policy.workspace, held);
    if (isOnlyGit && program) return raise(scope, 'risky', phrase('reason.gitStarts', { program, path }));
    raise(
      scope,
      'blocked',
      phrase(held === join(top, '.git') ? 'reason.gitUnread' : 'reason.gitApart', { path }),
    );
  }

  // Git needs no guarded store here, so the program gets none.
  if (isOnlyGit)
    report(scope, {
      kind: 'command',
      target: scope.part,
      isIncidental: true,
      isReadOnly: true,
      startsProgram: true,
    });
}
