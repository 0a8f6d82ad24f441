import { realpath } from 'node:fs/promises';
import { basename, delimiter, resolve } from 'node:path';
import { phrase } from '../../../resources/translations';
import { fromGitBash } from '../../files/git-bash-path';
import type { CommandTouch, Concern } from '../effects';
import { rootOf } from '../extra-folders';
import { quoted, literally } from '../rules';
import { followBuiltin } from './builtins';
import { reportChanges } from './changes';
import { analyseFind } from './find';
import { analyseGit } from './git';
import { programAmong } from './git-programs';
import { hardBlock } from './hard-blocks';
import { plannedMoves } from './moves';
import { publishes } from './publishing';
import { reportReads, findUsage } from './read-only';
import { known, programOf, raise, report, subshell, type Scope, type Stream, type Word } from './scope';
import { analyseRootShell, analyseScripts } from './scripts';
import { isCosmetic } from './variables';
import { hiddenCommand, unwrap } from './wrappers';
import { READ_ONLY_COMMANDS } from './read-only-commands';
import { READ_ONLY_GIT } from './read-only-git';

export interface Command {
  /** Variables set for this command alone, each as `NAME=value`. */
  assignments: Word[];
  words: Word[];
}

/** What a program is found to do with its arguments. */
export interface Outcome extends Pick<CommandTouch, 'moves' | 'gitFolders'> {
  isReadOnly: boolean;
  output?: Stream;
  /** The same command without what could hide it from a deny rule. */
  spelling?: Word[];
}

const DOWNLOADERS = /^(curl|wget2?|fetch|aria2c|https?|xh|nc|ncat|lynx|lwp-request)$/;
const ELEVATORS = /^(sudo|sudoedit|doas|su|pkexec|run0|runas)$/;

/** Only these hold the programs that the tables describe. `./ls` could be anything. */
const SYSTEM_PROGRAM = /^(\/(usr\/)?bin\/)?[^/]+$/;

/** A glob can give thousands, and no rule spells out more than this. */
const MAX_SPELLED = 64;

/** Reports one simple command, with all that it wraps. */
export async function analyseCommand(command: Command, scope: Scope): Promise<Stream> {
  const { part, isWrapped } = scope;
  const { output = {}, isReadOnly, ...found } = await examine(command, scope);
  const target = spell([...command.assignments, ...command.words]);

  const isNamed = command.words[0]?.isKnown !== false;
  const concern: Concern | undefined = isNamed
    ? undefined
    : { level: 'risky', reason: phrase('reason.unknownProgram') };
  const suggestion = isReadOnly ? undefined : suggestPattern(command, target);
  report(
    { ...scope, part },
    { kind: 'command', target, ...found, isReadOnly, isIncidental: isWrapped, concern, suggestion },
  );
  return output;
}

/** A glob stays as it was written, so that a rule does not depend on which files there are today. */
function spell(words: Word[]): string {
  const written = words.filter(
    (word, index) => word.glob === undefined || word.glob !== words[index - 1]?.glob,
  );
  return written.map(({ text, glob, isKnown }) => glob ?? (isKnown ? quoted(text) : text)).join(' ');
}

async function examine(
  { assignments, words }: Command,
  scope: Scope,
): Promise<Omit<Outcome, 'spelling'> & { spellings: string[]; words?: string[] }> {
  const [first, ...args] = words;
  scope.analysis.budget -= words.length;
  if (!first || scope.analysis.budget <= 0) return { isReadOnly: false, spellings: [] };

  const program = programOf(first);
  const plain = [known(program), ...args];
  const block = first.isDownloaded ? phrase('reason.runsDownload') : await hardBlock(words, scope);
  if (block) raise(scope, 'blocked', block);
  if (ELEVATORS.test(program)) raise(scope, 'unconfinable', phrase('reason.sudo', { program }));
  if (publishes(program, args)) raise(scope, 'unconfinable', phrase('reason.publishes'));
  if (DOWNLOADERS.test(program)) scope.analysis.downloads++;

  const outcome = await examineProgram(program, args, scope);
  const isGenuine =
    first.isKnown &&
    SYSTEM_PROGRAM.test(first.text) &&
    first.text.endsWith(program) &&
    !(await isFolderProgram(first.text, scope));
  const isReadOnly = outcome.isReadOnly && isGenuine && assignments.every(isCosmetic);

  // Any program that is not known to only read may be a wrapper, so a deny rule holds from each of its words on.
  const starts = isReadOnly ? [0] : [...plain.keys()].slice(0, MAX_SPELLED);
  const tails = starts.map((start) => [
    known(programOf(plain[start])),
    ...plain.slice(start + 1, start + MAX_SPELLED),
  ]);
  const spellings = [...tails, outcome.spelling ?? plain].map((each) =>
    each.map(({ text }) => text).join(' '),
  );
  const output = isReadOnly || (isGenuine && program === 'mktemp') ? outcome.output : {};
  const { moves, gitFolders } = isGenuine ? outcome : {};
  if (gitFolders)
    scope.analysis.startedByGit ??=
      programAmong(assignments.map(({ text }) => text)) ??
      assignments.find(({ text }) => text.startsWith('PATH='))?.text;
  return {
    isReadOnly,
    output,
    moves,
    gitFolders,
    spellings,
    words: (outcome.spelling ?? plain).map(({ text }) => text),
  };
}

/** Whether the PATH finds a program in a working folder, as in an active virtualenv. The agent may have written that one. */
async function isFolderProgram(name: string, { analysis: { policy }, folders }: Scope): Promise<boolean> {
  const entries = name.includes('/') ? [] : (policy.searchPath?.split(delimiter) ?? []);
  const places = entries.flatMap((entry) =>
    folders.map((folder) => resolve(folder, fromGitBash(entry), name)),
  );

  for (const place of places.filter((each) => rootOf(policy, each))) {
    const real = await realpath(place).catch(() => undefined);
    // A virtualenv's `python` is a link to the machine's.
    if (real && (rootOf(policy, real) || !basename(real).startsWith(name))) return true;
  }
  return false;
}

async function examineProgram(program: string, args: Word[], scope: Scope): Promise<Outcome> {
  if (program === 'sudo') await analyseRootShell(args, scope);
  const wrapped = await unwrap(program, args, scope);
  if (wrapped) {
    const isReadOnly = await examineWrapped(wrapped.command, wrapped.scope);
    return { isReadOnly: isReadOnly && wrapped.isTransparent };
  }

  if (program === 'git') return analyseGit(args, scope);
  if (program === 'find') return analyseFind(args, scope, examineWrapped);

  if (program === 'mktemp' && args.every(({ text }) => text === '-d'))
    return { isReadOnly: false, output: { text: { text: '/tmp/tmp.XXXXXXXXXX', isKnown: false } } };

  const outcome = (await followBuiltin(program, args, scope)) ?? (await reportReads(program, args, scope));
  if (outcome) return outcome;

  await analyseScripts(program, args, scope);
  await reportChanges(program, args, scope);

  const hidden = hiddenCommand(program, args);
  if (hidden) await examineWrapped({ assignments: [], words: hidden }, subshell(scope));
  return { isReadOnly: false, moves: await plannedMoves(program, args, scope).catch(() => undefined) };
}

/** Says whether it only reads. Unwrapping can make a verdict stricter, and never widens an allow rule. */
async function examineWrapped(command: Command, scope: Scope): Promise<boolean> {
  const { touches } = scope.analysis;
  const { isWrapped } = scope;

  scope.isWrapped = true;
  await analyseCommand(command, scope);
  scope.isWrapped = isWrapped;

  const own = touches.at(-1);
  return own?.kind === 'command' && own.isReadOnly === true;
}

/** A longer command will not be run in just that way again. */
const MAX_EXACT = 200;

/** What these do is decided by their paths, which are judged on their own. */
const JUDGED_BY_PATH = /^(mkdir|touch|cp|mv|rmdir|tee)$/;

/** They take options and files, and have no subcommands. */
const TOOLS = /^(pytest|vitest|jest|mocha|tsc|eslint|prettier|ruff|mypy|black|rspec|phpunit)$/;

/** With any arguments, these are any command at all. */
const RUNS_ANYTHING =
  /^((ba|z|da|k|fi)?sh|eval|env|xargs|time(out)?|nice|nohup|exec|command|find|watch|ssh|export|alias|trap)$/;

/** After one of these comes the name of what is really run. */
const LEADS_ON = /^(run|run-script|exec|x|dlx|compose|-m|pr|issue|repo|stash|worktree|submodule|tool|pip)$/;

/** The pattern for a rule that covers a command and its like: `npm test *`, and never `npm *`. */
function suggestPattern({ assignments, words }: Command, spelled: string): string | undefined {
  const program = programOf(words[0]);
  const isKnown = [...assignments, ...words].every((word) => word.isKnown);
  const exact =
    isKnown && spelled.length <= MAX_EXACT && !spelled.includes('\n') ? literally(spelled) : undefined;

  // A command that usually only reads has asked because of its arguments, so its other arguments must ask too.
  const isLookAlike = [READ_ONLY_COMMANDS, READ_ONLY_GIT].some((table) =>
    findUsage(table, program, words.slice(1)),
  );
  if (isLookAlike || RUNS_ANYTHING.test(program)) return exact;

  let length = JUDGED_BY_PATH.test(program) || TOOLS.test(program) ? 1 : 2;
  while (length > 1 && LEADS_ON.test(words[length - 1]?.text ?? '')) length++;

  const prefix = [...assignments, ...words.slice(0, length)];
  const isName = prefix.every(
    (word) => word.isKnown && !word.glob && /^(-m|[\w./@][\w./@:=+-]*)$/.test(word.text),
  );
  return isName && words.length >= length ? `${prefix.map(({ text }) => text).join(' ')} *` : exact;
}
