import { lstat } from 'node:fs/promises';
import { phrase } from '../../../resources/translations';
import { gitHelpersAt, helperName } from '../../config/git-helpers';
import { realLocation } from '../../files/real-path';
import type { Concern } from '../effects';
import { hasFlag, mayHaveFlag, readArguments, valuesOf, type Arguments } from './arguments';
import { reportMentions } from './changes';
import type { Outcome } from './command';
import { pathsIn } from './git-files';
import { reportGitObstacles } from './git-in-sandbox';
import { reportGitOutput } from './git-output';
import { programStartedBy } from './git-programs';
import { pathsOfWord, touchPath } from './paths';
import { findUsage, reportUsage } from './read-only';
import { READ_ONLY_GIT } from './read-only-git';
import { known, raise, subshell, type Scope, type Word } from './scope';

const GLOBAL_FLAGS =
  '-P -Cc= --no-pager --no-optional-locks --literal-pathspecs --git-dir= --work-tree= --namespace= --config-env=';
const HARMLESS_SETTINGS = /^(core\.quotepath|color\.\w+)=\w+$/i;
const HARMLESS_GLOBALS = /^(-P|-C|--no-pager|--no-optional-locks|--literal-pathspecs)$/;

/** The flags of the subcommands that change things whose values must not pass for operands. */
const VALUED = '-mbBsoe= --message= --source= --exclude= --push-option=';

type Loss = NonNullable<Concern['discards']>['files'] | 'history' | 'remote';

/** What each subcommand can lose, given its arguments. `namesFile` says whether an operand is a path that exists. */
const LOSSES: Record<string, (read: Arguments, namesFile: boolean) => Loss | false> = {
  reset: (read) => mayHaveFlag(read, '--hard', '--merge') && 'changed',
  checkout: (read, namesFile) =>
    namesFile || mayHaveFlag(read, '-f', '--force', '--ours', '--theirs', '--pathspec-from-file')
      ? 'changed'
      : hasFlag(read, '-B') && 'history',
  switch: (read) =>
    mayHaveFlag(read, '-f', '--force', '--discard-changes')
      ? 'changed'
      : mayHaveFlag(read, '-C', '--force-create') && 'history',
  restore: (read) => (!hasFlag(read, '-S', '--staged') || mayHaveFlag(read, '-W', '--worktree')) && 'changed',
  rm: (read) => mayHaveFlag(read, '-f', '--force') && !hasFlag(read, '--cached') && 'changed',
  mv: (read) => mayHaveFlag(read, '-f', '--force') && 'changed',
  'checkout-index': (read) => mayHaveFlag(read, '-f', '--force') && 'changed',
  'read-tree': (read) => hasFlag(read, '-u') && 'changed',
  clean: (read) => !hasFlag(read, '-n', '--dry-run') && (hasFlag(read, '-x', '-X') ? 'ignored' : 'untracked'),
  stash: ({ operands }) => /^(drop|clear)$/.test(operands[0]?.text ?? '') && 'history',
  branch: (read) => mayHaveFlag(read, '-D', '-M', '-C', '-f', '--force') && 'history',
  worktree: (read) => read.operands[0]?.text === 'remove' && mayHaveFlag(read, '-f', '--force') && 'history',
  submodule: (read) => mayHaveFlag(read, '-f', '--force') && 'history',
  reflog: ({ operands }) => /^(expire|delete|drop)$/.test(operands[0]?.text ?? '') && 'history',
  gc: (read) => mayHaveFlag(read, '--prune') && 'history',
  prune: () => 'history',
  'update-ref': () => 'history',
  'filter-branch': () => 'history',
  'filter-repo': () => 'history',
  push: (read) =>
    (mayHaveFlag(
      read,
      '-f',
      '-d',
      '--force-with-lease',
      '--force-if-includes',
      '--delete',
      '--mirror',
      '--prune',
    ) ||
      read.operands.some(({ text }) => /^[+:]/.test(text))) &&
    'remote',
};

export async function analyseGit(args: Word[], outer: Scope): Promise<Outcome> {
  const globals =
    args[0]?.text === '--version' ? undefined : readArguments(args, GLOBAL_FLAGS, 'first operand');
  const words = globals?.operands ?? args;
  const scope = subshell(outer);

  for (const folder of globals ? valuesOf(globals, '-C') : [])
    scope.folders = folder.isKnown ? pathsOfWord(folder, scope) : [];
  await touchPath(known('.'), scope, { use: 'list' });
  const isTrusted = await reportHelpers(scope);

  const isPlain = !globals || (globals.isUnderstood && globals.flags.every(isHarmlessGlobal));
  const entry = findUsage(READ_ONLY_GIT, 'git', words);
  const onlyReads = entry !== undefined && (await reportUsage(entry[0], entry[1].flatMap(withPaths), scope));

  const isElsewhere = globals !== undefined && hasFlag(globals, '--git-dir', '--work-tree');
  if (isTrusted) await reportGitOutput(words, { isPlain: onlyReads && isPlain, isElsewhere }, scope);
  if (!onlyReads) await reportChanges(words, scope);
  if (!onlyReads && isTrusted && scope.analysis.policy.isSandboxed) await reportGitObstacles(words, scope);
  if (isTrusted && scope.analysis.policy.isSandboxed)
    scope.analysis.startedByGit ??= await programStartedBy(globals, words, onlyReads, scope);
  if (words[0]?.text === 'submodule' && isTrusted) await reportForEach(words, scope);
  for (const setting of globals ? valuesOf(globals, '-c') : [])
    await reportAlias(setting, words.slice(1), scope);

  const places = scope.folders.length > 0 ? scope.folders : [scope.analysis.policy.workspace];
  const gitFolders = await Promise.all(places.map((place) => realLocation(place).catch(() => place)));
  return { isReadOnly: onlyReads && isPlain, gitFolders, spelling: [known('git'), ...words] };
}

function isHarmlessGlobal({ name, value }: Arguments['flags'][number]): boolean {
  return name === '-c' ? HARMLESS_SETTINGS.test(value?.text ?? '') : HARMLESS_GLOBALS.test(name);
}

/** `HEAD:.env` and `-L1,9:.env` name a file too. `:!.env` leaves one out. */
function withPaths(word: Word): Word[] {
  if (/^:([!^]|\(exclude\))/.test(word.text)) return [];
  const path = /^(?!--)[^:]*:(?:\d:|\([^)]*\)|[/!^])?([^:]+)$/.exec(word.text)?.[1];
  return path === undefined ? [word] : [word, { ...word, text: path }];
}

/** Says whether git may be run to look at the repository. */
async function reportHelpers(scope: Scope): Promise<boolean> {
  const { gitHelpers: trusted } = scope.analysis.policy;

  for (const folder of scope.folders) {
    const helpers = await gitHelpersAt(await realLocation(folder).catch(() => folder));
    const names = new Set(helpers.filter((helper) => !trusted.includes(helper)).map(helperName));
    if (names.size === 0) continue;

    raise(scope, 'risky', phrase('reason.gitHelpers', { names: [...names].join(', ') }));
    scope.analysis.hasUntrustedGit = true;
  }
  return !scope.analysis.hasUntrustedGit;
}

/** `git submodule foreach` runs a line in each submodule. */
async function reportForEach(words: Word[], scope: Scope): Promise<void> {
  const start = words.findIndex(({ text }) => text === 'foreach');
  if (start === -1) return;

  const line = words
    .slice(start + 1)
    .map(({ text }) => text)
    .join(' ')
    .replace(/^(--?\w+ )+/, '');
  const listing = ['submodule', 'foreach', '--quiet', '--recursive', 'printf "%s\\0" "$PWD"'];
  const folders =
    (await pathsIn(scope.folders[0] ?? scope.analysis.policy.workspace, [listing], scope)) ?? [];
  await scope.analysis.walkText(line, subshell(scope, { folders, isWrapped: true }));
}

/** An alias that is defined on the spot can stand for any git command, or for a shell's. */
async function reportAlias({ text }: Word, rest: Word[], scope: Scope): Promise<void> {
  const [, shell, meaning] = /^alias\.[^=]*=(!?)(.*)/is.exec(text) ?? [];
  if (meaning === undefined) return;

  const line = [shell ? '' : 'git', meaning, ...rest.map((word) => word.text)].join(' ');
  await scope.analysis.walkText(line, subshell(scope, { isWrapped: true }));
}

async function reportChanges([first, ...args]: Word[], scope: Scope): Promise<void> {
  const subcommand = first?.text ?? '';
  const read = readArguments(args, VALUED);
  const { operands } = read;
  if (first?.isKnown === false) raise(scope, 'risky', phrase('reason.unknownProgram'));

  // Leaving a secret out of the index reads nothing.
  if (subcommand !== 'rm' && subcommand !== 'restore') await reportMentions(args.flatMap(withPaths), scope);
  if (
    subcommand === 'config' ||
    (subcommand === 'remote' && !/^(show|update|prune)$/.test(operands[0]?.text ?? ''))
  )
    raise(scope, 'unconfinable', phrase('reason.protected', { path: '.git/config' }));

  const destination = subcommand === 'clone' || subcommand === 'worktree' ? operands[1] : undefined;
  if (destination) await touchPath(destination, scope, { use: 'write', isIncidental: true });

  const files = await existingPaths(operands, scope);
  if (rewritesOperands(subcommand, read))
    for (const file of files) await touchPath(known(file), scope, { use: 'write', isIncidental: true });

  const namesFile =
    files.length > 0 || args.some(({ text, isKnown }) => text === '--' || !isKnown || /[*?]|^:/.test(text));
  const loss = Object.hasOwn(LOSSES, subcommand) && LOSSES[subcommand]?.(read, namesFile);
  const [folder] = scope.folders;

  if (loss === 'remote') raise(scope, 'unconfinable', phrase('reason.gitRemote'));
  else if (loss === 'history') raise(scope, 'risky', phrase('reason.gitHistory'));
  else if (loss)
    raise(
      scope,
      'risky',
      phrase('reason.gitDiscards'),
      folder ? { folder, files: loss, paths: files } : undefined,
    );
  else if (!read.operands.every(({ isKnown }) => isKnown) && Object.hasOwn(LOSSES, subcommand))
    raise(scope, 'vague', phrase('reason.unknownPath'));
}

function rewritesOperands(subcommand: string, read: Arguments): boolean {
  if (subcommand === 'restore') return LOSSES.restore?.(read, true) !== false;
  return /^(checkout|rm|mv)$/.test(subcommand) && !hasFlag(read, '--cached');
}

async function existingPaths(words: Word[], scope: Scope): Promise<string[]> {
  const exists = async (word: Word): Promise<boolean> =>
    (
      await Promise.all(pathsOfWord(word, scope).map((place) => lstat(place).then(Boolean, () => false)))
    ).includes(true);

  const found = await Promise.all(words.map(exists));
  return words.filter((_, index) => found[index]).map(({ text }) => text);
}
