import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { readArguments } from './arguments';
import type { Outcome } from './command';
import { pathsOfWord, touchPath } from './paths';
import { known, type Scope, type Word } from './scope';
import { isOwnVariable } from './variables';

/** Past this many, the shell could be anywhere. */
const MAX_FOLDERS = 8;

/** They can set any variable, and the first two can go anywhere. */
const UNSETTLING =
  /^(source|\.|declare|typeset|local|export|readonly|unset|let|mapfile|readarray|getopts|printf|set|shopt|read|wait)$/;

const FILE_TESTS = /^-[abcdefghkLprsSuwx]$/;
const COMPARISONS = /^(==?|!=|-(eq|ne|lt|le|gt|ge))$/;

/** Follows the commands that the shell runs itself. It gives nothing for any other, or for a use that does more than read. */
export async function followBuiltin(
  program: string,
  args: Word[],
  scope: Scope,
): Promise<Outcome | undefined> {
  const outcome = await readOnlyUse(program, args, scope);
  if (outcome || !UNSETTLING.test(program)) return outcome;

  if (program === 'export' && args.every((word) => isFollowed(word, scope))) return undefined;

  for (const [name, value] of scope.variables) scope.variables.set(name, { ...value, isKnown: false });
  return undefined;
}

/** Whether a word is an assignment whose value the scope already has. */
function isFollowed({ text }: Word, { variables }: Scope): boolean {
  const [, name = '', value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  return value !== undefined && variables.get(name)?.text === value;
}

async function readOnlyUse(program: string, args: Word[], scope: Scope): Promise<Outcome | undefined> {
  const printing = (text: Word | undefined): Outcome => ({ isReadOnly: true, output: { text } });
  const [format, ...values] = args[0]?.isKnown && args[0].text === '--' ? args.slice(1) : args;

  switch (program) {
    case 'cd':
    case 'pushd':
      return changeFolder(args, scope);
    case 'popd':
      scope.folders = [];
      return { isReadOnly: false };
    case 'pwd':
      return printing(
        scope.folders[0] === undefined
          ? undefined
          : { text: scope.folders[0], isKnown: scope.folders.length === 1 },
      );
    case 'echo':
      await listGlobs(args, scope);
      return printing(printed(args));
    case 'printf':
      // `-v` assigns, and so does `%n`.
      if (!format?.isKnown || /^-[a-z]|%[^a-z%]*[hlLjzt]*n/i.test(format.text)) return undefined;
      await listGlobs(args, scope);
      return printing({ ...printed(/^%s(\\n)?$/.test(format.text) ? values : args), isKnown: false });
    case 'cat':
      return args.length === 0 ? printing(scope.input.text) : undefined;
    case 'set':
      return /^([-+][eux]+ ?|[-+][eux]*o pipefail ?)+$/.test(printed([known(''), ...args]).text.trim())
        ? printing(undefined)
        : undefined;
    case 'read':
      return readInto(args, scope);
    case 'test':
    case '[':
    case '[[':
      return test(program === 'test' ? args : args.slice(0, -1), program === '[[', scope);
    default:
      return undefined;
  }
}

function printed(args: Word[]): Word {
  const hasFlag = /^-[neE]+$/.test(args[0]?.text ?? '');
  const text = args
    .slice(hasFlag ? 1 : 0)
    .map((word) => word.text)
    .join(' ');
  const isKnown = !hasFlag && !text.includes('\\') && args.every((word) => word.isKnown);
  return {
    text: text.replaceAll('\\n', '\n'),
    isKnown,
    isDownloaded: args.some((word) => word.isDownloaded),
  };
}

async function listGlobs(args: Word[], scope: Scope): Promise<void> {
  for (const word of args)
    if (word.glob !== undefined && word.isKnown) await touchPath(word, scope, { use: 'list' });
}

async function changeFolder(args: Word[], scope: Scope): Promise<Outcome> {
  const { operands, isUnderstood } = readArguments(args, '-L');
  const [target = scope.variables.get('HOME') ?? known(scope.analysis.policy.userHome)] = operands;
  const isPlain = isUnderstood && operands.length <= 1 && target.isKnown && !/^[-+]/.test(target.text);

  // `cd` takes `..` off the path as written, where other programs ask the file system.
  const reached = pathsOfWord(target, scope).map((place) => resolve(place));
  for (const folder of reached) await touchPath({ text: folder, isKnown: isPlain }, scope, { use: 'list' });

  const exists = await Promise.all(
    reached.map((folder) =>
      stat(folder).then(
        (info) => info.isDirectory(),
        () => false,
      ),
    ),
  );
  const folders = new Set(exists.every(Boolean) ? reached : [...reached, ...scope.folders]);
  const isLost = !isPlain && !target.text.startsWith('/');
  scope.folders = isLost || folders.size > MAX_FOLDERS ? [] : [...folders];
  scope.variables.delete('PWD');
  return { isReadOnly: isPlain && reached.length > 0 };
}

function readInto(args: Word[], { variables }: Scope): Outcome | undefined {
  const { operands, isUnderstood } = readArguments(args, '-r -d=');
  for (const { text } of operands) variables.set(text, { text: `$${text}`, isKnown: false });
  return isUnderstood && operands.every(({ text }) => isOwnVariable(text)) ? { isReadOnly: true } : undefined;
}

/** Other tests can evaluate a word as arithmetic, and so run what it holds. */
async function test(args: Word[], isDoubled: boolean, scope: Scope): Promise<Outcome | undefined> {
  const words = args[0]?.text === '!' ? args.slice(1) : args;
  const [first, second, third] = words;
  if (!first || !second || words.length > 3 || (!isDoubled && words.some(({ maySplit }) => maySplit)))
    return undefined;

  if (third) {
    const isArithmetic =
      isDoubled &&
      second.text.startsWith('-') &&
      ![first, third].every(({ text, isKnown }) => isKnown && /^\d+$/.test(text));
    return second.isKnown && COMPARISONS.test(second.text) && !isArithmetic
      ? { isReadOnly: true }
      : undefined;
  }
  if (!first.isKnown || !(FILE_TESTS.test(first.text) || /^-[nz]$/.test(first.text))) return undefined;
  if (FILE_TESTS.test(first.text)) await touchPath(second, scope, { use: 'list' });
  return { isReadOnly: true };
}
