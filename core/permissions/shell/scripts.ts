import { phrase } from '../../../resources/translations';
import { hasFlag, readArguments, valuesOf } from './arguments';
import { known, raise, subshell, type Scope, type Word } from './scope';

const SHELLS = /^((r?ba|z|da|a|k|mk|t?c|fi)?sh|pwsh|powershell|su|source|\.)$/;
const INTERPRETERS = /^(python|node|perl|ruby|php|deno|bun)[\d.]*$/;

/** Where a program takes shell text: after a flag, or in its operands. */
const AFTER_FLAG = /^(su|runuser|flock|script|npx|nix-shell|env)$/;
const IN_OPERANDS = new Map(
  Object.entries({ eval: '', trap: '', watch: '-n= --interval=', parallel: '-j=', alias: '' }),
);

/** Looks into the text that a program would run as commands. */
export async function analyseScripts(program: string, args: Word[], scope: Scope): Promise<void> {
  const scripts = scriptsOf(program, args, scope);

  if (INTERPRETERS.test(program) && scope.input.isDownloaded && args.every(({ text }) => text === '-'))
    raise(scope, 'risky', phrase('reason.runsDownload'));

  for (const { text, isKnown, isDownloaded } of scripts) {
    if (isDownloaded) raise(scope, 'blocked', phrase('reason.runsDownload'));
    else if (!isKnown) raise(scope, 'risky', phrase('reason.unknownProgram'));

    const inner = subshell(scope, { isWrapped: true });
    if (SHELLS.test(program)) setParameters(args, text, inner);
    await scope.analysis.walkText(text, inner);

    // These run in the shell itself.
    if (program === 'eval') Object.assign(scope, { folders: inner.folders, variables: inner.variables });
  }
}

/** With `-s` or `-i`, `sudo` starts a shell, which runs the operands or else its input. */
export async function analyseRootShell(args: Word[], scope: Scope): Promise<void> {
  const read = readArguments(args, '-ugpCDhRTU=', 'first operand');
  if (!hasFlag(read, '-s', '-i', '--shell', '--login')) return;
  await analyseScripts('sh', read.operands.length > 0 ? [known('-c'), together(read.operands)] : [], scope);
}

function scriptsOf(program: string, args: Word[], scope: Scope): Word[] {
  const operandFlags = IN_OPERANDS.get(program);
  if (operandFlags !== undefined) {
    const { operands } = readArguments(args, operandFlags, 'first operand');
    if (program === 'alias')
      return operands.map((word) => ({ ...word, text: word.text.replace(/^[^=]*=/, '') }));
    return [together(program === 'trap' ? operands.slice(0, 1) : operands)];
  }

  if (AFTER_FLAG.test(program)) {
    const read = readArguments(args, '-cS= --command= --call= --run= --split-string=');
    const given = valuesOf(read, '-c', '-S', '--command', '--call', '--run', '--split-string');
    if (given.length > 0) return program === 'env' ? [together([...given, ...read.operands])] : given;
  }
  return SHELLS.test(program) ? shellScript(program, args, scope) : [];
}

function shellScript(program: string, args: Word[], { input }: Scope): Word[] {
  const signed = args.map((word) => ({ ...word, text: word.text.replace(/^\+(?=\w)/, '-') }));
  const read = readArguments(signed, '-oO= --rcfile= --init-file=', 'first operand');
  const [first] = read.operands;
  if (hasFlag(read, '-c')) return first ? [first] : [];

  const readsInput =
    !first ||
    hasFlag(read, '-s') ||
    program === 'su' ||
    /^(-|\/dev\/stdin|\/(dev|proc\/self)\/fd\/0)$/.test(first.text);
  if (!readsInput || hasFlag(read, '--version', '-n')) return [];

  const isDownloaded = input.isDownloaded || first?.isDownloaded;
  return [{ text: '', isKnown: false, ...input.text, isDownloaded }];
}

function together(words: Word[]): Word {
  return {
    text: words.map(({ text }) => text).join(' '),
    isKnown: words.every(({ isKnown }) => isKnown),
    isDownloaded: words.some(({ isDownloaded }) => isDownloaded),
  };
}

/** In `sh -c SCRIPT a b`, `$0` is `a` and `$1` is `b`. */
function setParameters(args: Word[], script: string, { variables }: Scope): void {
  const parameters = args.slice(args.findIndex(({ text }) => text === script) + 1);
  for (const [index, word] of parameters.entries()) variables.set(String(index), { ...word, isKnown: false });
}
