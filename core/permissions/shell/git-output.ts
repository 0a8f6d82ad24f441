import { basename, join } from 'node:path';
import { phrase } from '../../../resources/translations';
import { shortPath } from '../../files/real-path';
import { formerSecrets } from '../../sandbox/git-secrets';
import { gitRecords } from '../../workspace/git';
import { confinementOf } from '../confinement';
import { mayShowSecrets } from '../sensitive-paths';
import { isGuarded, judge } from '../policy';
import { hasFlag, readArguments } from './arguments';
import { everTracked, guardedInStore, NAMES, pathsIn, topOf, TRACKED } from './git-files';
import { raise, type Scope, type Word } from './scope';

/** Git prints files that its arguments do not name. So the gate first asks it which, in a form that prints only names. */

const UNCOMMITTED = [
  'ls-files',
  '--full-name',
  '-z',
  '--modified',
  '--others',
  '--exclude-standard',
  '--',
  ':/',
];

/** Flags that print a file's lines, or that tell whether it holds a text. */
const SHOWS_LINES =
  /^(-[a-zA-Z]*[puULSGcW]|--(patch|unified|word-diff|color-words|color-moved|check|binary|cc|function-context|pickaxe|find-object|remerge-diff|diff-merges|dd))/;
const SHOWS_SUMMARY =
  /^(-s|--(no-patch|quiet|stat|shortstat|numstat|dirstat|summary|compact-summary|name-only|name-status|raw))(=|$)/;

/** Flags that would keep the list of names from being whole, or from being only that. */
const FORMATS =
  /^(-[pusMCB]+|-[USGMCB].*|--(patch|no-patch|quiet|exit-code|check|raw|graph|oneline|pretty|format|relative|name-.*|.*stat|.*summary|find-renames)(=.*)?)$/s;

/** The subcommands that can print what files hold, and whether they do so unless told otherwise. */
const PRINTERS: Record<string, 'always' | 'unless summed up' | 'if told'> = {
  diff: 'unless summed up',
  show: 'unless summed up',
  'diff-tree': 'if told',
  'diff-index': 'if told',
  'diff-files': 'if told',
  log: 'if told',
  whatchanged: 'if told',
  reflog: 'if told',
  shortlog: 'if told',
  'range-diff': 'always',
  grep: 'always',
  'cat-file': 'always',
  'format-patch': 'always',
  'fast-export': 'always',
  'unpack-file': 'always',
  archive: 'always',
  bundle: 'always',
  difftool: 'always',
};

/** Reports the guarded files that a git command would print. `isPlain` says that it is known to only read. */
export async function reportGitOutput(
  words: Word[],
  { isPlain, isElsewhere }: Record<'isPlain' | 'isElsewhere', boolean>,
  scope: Scope,
): Promise<void> {
  const { policy, touches } = scope.analysis;
  const [subcommand = '', ...args] = words.map(({ text }) => text);
  const isPrinter =
    printsFiles(subcommand, args) ||
    (!isPlain && (await isPrintingAlias(subcommand, args, scope.folders[0] ?? policy.workspace)));

  // These name their files, which have been judged only as they are now.
  const named = /^(show|cat-file|blame|annotate)$/.test(subcommand)
    ? args.filter((arg) => !/^(-|:[!^])/.test(arg))
    : [];
  const names = named.map((arg) => basename(arg.replace(/^.*:/, '')));
  for (const folder of named.some((arg) => subcommand !== 'show' || arg.includes(':')) ? scope.folders : [])
    await reportFormerSecrets(folder, (path) => names.includes(basename(path)), scope);

  if (!isPrinter) return;
  if (isElsewhere || args.some((arg) => /^--(submodule=diff|recurse-submodules)/.test(arg)))
    return raise(scope, 'risky', phrase('reason.gitUnchecked'));

  const earlier = touches.flatMap((touch) => (touch.kind === 'command' && !touch.isReadOnly ? [touch] : []));
  const movesBranch = earlier.some(
    ({ gitFolders, words: [, name = ''] = [] }) => gitFolders && !/^(add|commit)$/.test(name),
  );
  const exact =
    isPlain && !movesBranch && words.every(({ isKnown }) => isKnown)
      ? probesFor(subcommand, words.slice(1))
      : undefined;

  for (const folder of scope.folders.length > 0 ? scope.folders : [policy.workspace]) {
    const isExact = exact !== undefined && !(await namesObject(subcommand, args, folder));
    // What runs before it in the line may stage or commit any change.
    const soon = earlier.length > 0 ? [UNCOMMITTED, ['diff', '--cached', ...NAMES]] : [];
    const printed = isExact ? await pathsIn(folder, exact, scope) : undefined;
    const rest = await (printed ? pathsIn(folder, soon, scope) : everTracked(folder, scope));
    const pending = policy.isSandboxed ? await trackedOnly(folder, rest, printed, scope) : rest;

    if (!pending) raise(scope, 'risky', phrase('reason.gitUnchecked'));
    const paths = [...(printed ?? []), ...(pending ?? [])];
    if (reportGuarded(paths, scope)) continue;

    const top = printed ? undefined : await topOf(folder, scope);
    const held = top && (await guardedInStore(top, scope));
    if (held)
      raise(scope, 'unconfinable', phrase('reason.gitPrints', { path: shortPath(policy.workspace, held) }));
    else if (paths.some(mayShowSecrets))
      await reportFormerSecrets(folder, (path) => paths.includes(path), scope);
  }
}

async function reportFormerSecrets(
  folder: string,
  isPrinted: (path: string) => boolean,
  scope: Scope,
): Promise<void> {
  const { policy } = scope.analysis;
  const top = await topOf(folder, scope);
  const former = top ? await formerSecrets(join(top, '.git'), confinementOf(policy)) : [];
  const path = former?.find(isPrinted);

  if (!former) raise(scope, 'risky', phrase('reason.gitUnchecked'));
  if (path)
    raise(scope, 'unconfinable', phrase('reason.gitPrints', { path: shortPath(policy.workspace, path) }));
}

/** In the sandbox git cannot add a hidden file, so only one that it already tracks can turn up. */
async function trackedOnly(
  folder: string,
  paths: string[] | undefined,
  printed: string[] | undefined,
  scope: Scope,
): Promise<string[] | undefined> {
  if (!printed || !paths?.length) return paths;
  const tracked = new Set(await pathsIn(folder, [TRACKED], scope));
  return paths.filter((path) => tracked.has(path));
}

function printsFiles(subcommand: string, args: string[]): boolean {
  const flags = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const has = (pattern: RegExp): boolean => flags.some((flag) => pattern.test(flag));

  if (subcommand === 'status' || subcommand === 'commit') return has(/^(-[a-zA-Z]*v[a-zA-Z]*|--verbose)$/);
  if (subcommand === 'fsck') return has(/^--lo/);
  if (subcommand === 'stash') return /^(show|list)$/.test(args[0] ?? '') && has(SHOWS_LINES);
  if (/^(add|checkout|restore|reset)$/.test(subcommand))
    return has(/^(-[a-zA-Z]*[pie]|--(patch|interactive|edit))$/);
  if (subcommand === 'cat-file' && has(/^-[tse]$/)) return false;

  const when = Object.hasOwn(PRINTERS, subcommand) ? PRINTERS[subcommand] : undefined;
  if (when === 'unless summed up') return has(SHOWS_LINES) || !has(SHOWS_SUMMARY);
  return when === 'always' || (when === 'if told' && has(SHOWS_LINES));
}

async function isPrintingAlias(name: string, args: string[], folder: string): Promise<boolean> {
  const [meaning] = (await gitRecords(['config', '-z', '--get', `alias.${name}`], folder)) ?? [];
  const [subcommand = '', ...more] = meaning?.split(/\s+/) ?? [];
  return subcommand.startsWith('!') || printsFiles(subcommand, [...more, ...args]);
}

/** The commands that list the same files, if there are any. */
function probesFor(subcommand: string, words: Word[]): string[][] | undefined {
  const args = words.map(({ text }) => text);
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const isValue = (index: number): boolean => /^-[SG]$/.test(args[index - 1] ?? '');
  const kept = args.filter((arg, index) => index >= end || !(FORMATS.test(arg) || isValue(index)));

  switch (subcommand) {
    case 'diff':
    case 'diff-index':
    case 'diff-files':
      return [[subcommand, ...NAMES, ...kept]];
    case 'diff-tree':
      return [[subcommand, '-r', ...NAMES, ...kept]];
    case 'log':
    case 'show':
      // A search picks other commits than the list would. `REV:PATH` names its file, and has been judged by that.
      if (args.some((arg) => /^-[SGL]/.test(arg))) return undefined;
      if (subcommand === 'show' && args.length > 0 && args.every((arg) => /^[^-].*:|^:/.test(arg))) return [];
      return [
        [
          subcommand,
          '--format=',
          ...NAMES,
          ...kept.filter((arg) => subcommand === 'log' || !/^[^-:].*:/.test(arg)),
        ],
      ];
    case 'stash':
      return [['stash', 'show', '--include-untracked', ...NAMES, ...kept.slice(1)]];
    case 'status':
      return [
        ['diff', ...NAMES],
        ['diff', '--cached', ...NAMES],
      ];
    case 'cat-file':
      return [];
    case 'grep': {
      const read = readArguments(words, '-eABCm= -0-9');
      const places = args.slice(end);
      const operands = readArguments(words.slice(0, end), '-eABCm= -0-9').operands.slice(
        hasFlag(read, '-e') ? 0 : 1,
      );
      const source = hasFlag(read, '--cached') ? ['--cached'] : [];
      return [
        ['grep', ...source, '--full-name', '-lz', '-e', '', ...operands.map(({ text }) => text), ...places],
      ];
    }
    default:
      return undefined;
  }
}

/** Whether an operand is a file's content under a hash or a tag, which says nothing of the file's name. */
async function namesObject(subcommand: string, args: string[], folder: string): Promise<boolean> {
  if (!/^(show|cat-file|diff|grep)$/.test(subcommand)) return false;

  const operands = args
    .slice(0, args.includes('--') ? args.indexOf('--') : undefined)
    .filter((arg) => !/^-|\n/.test(arg));
  if (operands.length === 0) return false;

  // After a colon comes a path, which is the file's own only if a commit comes before it.
  const input = operands.map((operand) => `${operand.replace(/:.*/, '')}\n`).join('');
  const types =
    (await gitRecords(['cat-file', '--batch-check=%(objecttype)'], folder, { input }))?.join('') ?? '';
  return (
    /^(blob|tree)$/m.test(types) ||
    (subcommand !== 'show' &&
      subcommand !== 'cat-file' &&
      operands.some((each) => /^[^:]+:/.test(each)) &&
      /^commit$/m.test(types))
  );
}

function reportGuarded(paths: string[], scope: Scope): boolean {
  const { policy } = scope.analysis;
  const guarded = paths.filter((path) => isGuarded(policy, { kind: 'read', target: path }));
  const denied = guarded.find((target) => judge(policy, '', [{ kind: 'read', target }]).decision === 'deny');
  const path = denied ?? guarded[0];
  if (path === undefined) return false;

  const values = { path: shortPath(policy.workspace, path) };
  if (denied) raise(scope, 'blocked', phrase('reason.gitPrintsDenied', values));
  else raise(scope, 'unconfinable', phrase('reason.gitPrints', values));
  return true;
}
