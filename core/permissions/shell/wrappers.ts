import { resolve } from 'node:path';
import { fromGitBash } from '../../files/git-bash-path';
import { hasFlag, readArguments, valuesOf, type Arguments, type Flags } from './arguments';
import type { Command } from './command';
import { touchPath } from './paths';
import { known, programOf, subshell, type Scope, type Word } from './scope';

interface Wrapper {
  flags: Flags;
  /** How many operands come before the command. */
  skips?: number;
  /** It adds no effect of its own, so around a read-only command it is read-only too. */
  isTransparent?: boolean;
  /** The command runs in the shell itself, where a `cd` lasts. */
  isInShell?: boolean;
}

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    builtin: { flags: '', isTransparent: true, isInShell: true },
    command: { flags: '-p', isTransparent: true, isInShell: true },
    time: { flags: '-p', isTransparent: true, isInShell: true },
    env: { flags: '-uC= --unset= --chdir=', isTransparent: true },
    nice: { flags: '-n= -0-9', isTransparent: true },
    timeout: {
      flags: '-sk= --signal= --kill-after= --foreground --preserve-status',
      skips: 1,
      isTransparent: true,
    },
    xargs: {
      flags: '-0rt -nLPIdsE= -a< -i? --null --no-run-if-empty --max-args= --max-procs=',
      isTransparent: true,
    },
    sudo: { flags: '-ugpCDhRTU= --user= --group= --chdir=' },
    doas: { flags: '-uC=' },
    pkexec: { flags: '--user=' },
    exec: { flags: '-a=' },
    coproc: { flags: '' },
    nohup: { flags: '' },
    setsid: { flags: '' },
    busybox: { flags: '' },
    stdbuf: { flags: '-ioe=' },
    ionice: { flags: '-cn=' },
    caffeinate: { flags: '-tw=' },
    chroot: { flags: '', skips: 1 },
    taskset: { flags: '', skips: 1 },
  }),
);

/** Programs worth finding among the arguments of one that we do not know, which may be a wrapper. */
const DANGEROUS = /^(rm|rimraf|dd|shred|mkfs.*|sudo|git|find|xargs|(ba|z|da)?sh)$/;

/** Their arguments are names of things, and never a command. */
const NO_WRAPPERS = /^(man|apt(-get)?|brew|pip3?|gh|svn|cp|mv|rm|mkdir|touch|docker|podman|kubectl)$/;

export interface Wrapped {
  command: Command;
  scope: Scope;
  isTransparent: boolean;
}

/** The command that a wrapper runs, if the program is one and is given any. */
export async function unwrap(program: string, args: Word[], outer: Scope): Promise<Wrapped | undefined> {
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return undefined;

  const read = readArguments(args, wrapper.flags, 'first operand');
  if (program === 'command' && hasFlag(read, '-v', '-V')) return undefined;
  if (program === 'env' && hasFlag(read, '-S', '--split-string')) return undefined;

  const operands = read.operands
    .slice(wrapper.skips ?? 0)
    .filter(({ text }, index) => index > 0 || !/^[-!{]$/.test(text));
  const start = operands.findIndex(({ text }) => !/^\w+=/.test(text));
  if (start === -1) return undefined;

  const scope = wrapper.isInShell ? outer : subshell(outer);
  const folders = program === 'sudo' ? valuesOf(read, '-D', '--chdir') : valuesOf(read, '-C', '--chdir');
  for (const { text } of folders)
    scope.folders = scope.folders.map((folder) => resolve(folder, fromGitBash(text)));
  for (const file of valuesOf(read, '-a')) await touchPath(file, scope, { use: 'mention' });

  const words = program === 'xargs' ? withInput(operands.slice(start), read, scope) : operands.slice(start);
  const isPlain =
    read.isUnderstood &&
    folders.length === 0 &&
    operands.length + (wrapper.skips ?? 0) === read.operands.length;
  return {
    command: { assignments: operands.slice(0, start), words },
    scope,
    isTransparent: wrapper.isTransparent === true && isPlain,
  };
}

/** Adds the arguments that `xargs` takes from its input. */
function withInput(words: Word[], read: Arguments, scope: Scope): Word[] {
  const { text, found, isDownloaded } = hasFlag(read, '-a') ? {} : scope.input;
  scope.input = {};

  // Without -0 or -I, a name with a space in it becomes two paths, and one could be a secret's.
  const isWhole = hasFlag(read, '-0', '--null', '-I') || found?.hasPlainNames === true;
  const isIntact = isWhole && !hasFlag(read, '-d', '-E');
  const unknown: Word = {
    text: '…',
    isKnown: false,
    maySplit: true,
    isDownloaded,
    found: isIntact ? found : undefined,
  };
  const given = text
    ? text.text
        .trim()
        .split(/\s+/)
        .map((each) => ({ ...unknown, text: each }))
    : [unknown];

  const marker = valuesOf(read, '-I', '-i')[0]?.text ?? (hasFlag(read, '-i') ? '{}' : undefined);
  if (marker === undefined) return [...words, ...given];

  return words.flatMap((word) => {
    if (word.text === marker) return given;
    if (!word.text.includes(marker)) return [word];
    return [{ ...unknown, found: undefined, text: word.text.split(marker).join(given[0]?.text) }];
  });
}

/** The words from a dangerous program's name on, among the arguments of a program that may run them. */
export function hiddenCommand(program: string, args: Word[]): Word[] | undefined {
  if (NO_WRAPPERS.test(program)) return undefined;

  const start = args.findIndex((word) => !/\s/.test(word.text) && DANGEROUS.test(programOf(word)));
  return start === -1 ? undefined : [known(programOf(args[start])), ...args.slice(start + 1)];
}
