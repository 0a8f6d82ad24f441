import { phrase } from '../../../resources/translations';
import type { Reach } from '../file-touches';
import { readArguments, type Arguments, type Flags } from './arguments';
import type { Outcome } from './command';
import { touchPath } from './paths';
import { READ_ONLY_COMMANDS } from './read-only-commands';
import { known, raise, type Scope, type Word } from './scope';

/** One way to use a program that changes nothing and runs nothing else. */
export interface Usage {
  /** Every flag that is permitted. Any other makes it an ordinary command. */
  flags: Flags;
  /** `files` are read, `names` are paths that are only listed, and `text` is no path. */
  operands: 'files' | 'names' | 'text' | 'none';
  maxOperands?: number;
  /** The first operand is a pattern or a program, unless one of these flags gives it. */
  scriptUnless?: string[];
  /** Whether a script, or any other use of the arguments, is harmless too. */
  accepts?(read: Arguments, script: Word | undefined): boolean;
  /** How it goes through folders, if it reads what is in them. */
  reach?(read: Arguments): Reach | undefined;
}

export type UsageTable = Record<string, Usage>;

/** Finds the entry for a program and its subcommands, such as `docker compose ps`. */
export function findUsage(table: UsageTable, program: string, args: Word[]): [Usage, Word[]] | undefined {
  for (const depth of [2, 1, 0]) {
    const subcommands = args.slice(0, depth);
    const name = [program, ...subcommands.map(({ text }) => text)].join(' ');
    const isPlain =
      subcommands.length === depth &&
      subcommands.every(({ text, isKnown }) => isKnown && !text.includes(' '));
    if (isPlain && Object.hasOwn(table, name) && table[name]) return [table[name], args.slice(depth)];
  }
  return undefined;
}

/** Reports what a command from the table reads. It gives nothing for a program or a use that the table lacks. */
export async function reportReads(program: string, args: Word[], scope: Scope): Promise<Outcome | undefined> {
  const entry = findUsage(READ_ONLY_COMMANDS, program, args);
  if (!entry || !(await reportUsage(...entry, scope))) return undefined;

  if (program === 'which' || program === 'command')
    return {
      isReadOnly: true,
      output: { text: args.slice(-1).map((word) => ({ ...word, isKnown: false }))[0] },
    };

  const { found } = scope.input;
  const isPassedOn = found?.hasPlainNames && onlyPicksLines(program, args);
  return { isReadOnly: true, output: isPassedOn ? { found: { ...found, isEverything: false } } : {} };
}

/** Whether each line that it prints is a whole line of its input, so that a list of paths stays one. */
function onlyPicksLines(program: string, args: Word[]): boolean {
  const texts = args.map(({ text }) => text);
  if (program === 'grep') return /^(-[viEF]+ )*[^-\s]\S*$/.test(texts.join(' '));
  if (program === 'sort') return texts.every((text) => /^-[ru]+$/.test(text));
  return /^(head|tail)$/.test(program) && /^(-n ?\d+|-\d+)?$/.test(texts.join(' '));
}

/** Says whether the arguments fit a usage. The files that it would read are reported either way. */
export async function reportUsage(usage: Usage, args: Word[], scope: Scope): Promise<boolean> {
  const read = readArguments(args, usage.flags);
  const { operands, flags } = read;

  const takesScript =
    usage.scriptUnless !== undefined && !flags.some(({ name }) => usage.scriptUnless?.includes(name));
  const script = takesScript ? operands[0] : undefined;
  const rest = operands.slice(takesScript ? 1 : 0);
  const limit = usage.operands === 'none' ? 0 : (usage.maxOperands ?? Infinity);

  const fits =
    read.isUnderstood &&
    script?.isKnown !== false &&
    rest.length <= limit &&
    (limit === Infinity || rest.every(({ isKnown }) => isKnown)) &&
    (usage.accepts?.(read, script) ?? true);

  for (const { value, isFile } of flags) if (value && isFile) await touchPath(value, scope, { use: 'read' });
  if (usage.operands !== 'files' && usage.operands !== 'names') return fits;

  // A word that we cannot know may be a secret's path, whatever an allow rule says of the program.
  if (args.some(({ isKnown, found }) => !isKnown && !found))
    raise(scope, 'vague', phrase('reason.unknownPath'));

  const reach = usage.reach?.(read);
  const use = usage.operands === 'files' ? 'read' : 'list';
  const isFed = scope.input.isFed && reach?.readsInputFirst;
  const paths = rest.length === 0 && (reach || use === 'list') && !isFed ? [known('.')] : rest;

  for (const word of paths) {
    if (word.text !== '-')
      await touchPath(word, scope, {
        use: fits || use === 'list' || reach ? use : 'mention',
        reach,
        isIncidental: !fits,
      });
  }
  return fits;
}
