import type { Word } from './scope';

/**
 * A program's flags, as in `-abc -n= --lines= --color? -f< --all`. After a flag, `=` means that it takes
 * a value, `<` that the value is a file which it reads, and `?` that a value may be attached. `-0-9`
 * permits a number as a flag.
 */
export type Flags = string;

export interface Arguments {
  operands: Word[];
  /** The flags as they are declared, each with its value. */
  flags: { name: string; value?: Word; isFile: boolean }[];
  /** Whether every flag is declared, and no unknown word could turn out to be another. */
  isUnderstood: boolean;
}

const tables = new Map<Flags, Map<string, string>>();

function tableOf(flags: Flags): Map<string, string> {
  const entries = (): [string, string][] =>
    flags
      .split(/\s+/)
      .filter(Boolean)
      .flatMap((token): [string, string][] => {
        const [, name = '', takes = ''] = /^(.*?)([=<?]?)$/.exec(token) ?? [];
        if (name.startsWith('--') || name === '-0-9') return [[name, takes]];
        return Array.from(name.slice(1), (letter) => [`-${letter}`, takes]);
      });

  const table = tables.get(flags) ?? new Map(entries());
  tables.set(flags, table);
  return table;
}

/** Reads arguments as getopt does. A wrapper's flags end at its first operand. */
export function readArguments(args: Word[], flags: Flags, until?: 'first operand'): Arguments {
  const table = tableOf(flags);
  const read: Arguments = { operands: [], flags: [], isUnderstood: true };
  const rest = args.toReversed();

  const take = (name: string, word: Word, attached: string | undefined): void => {
    const takes = table.get(name);
    const isSeparate = attached === undefined && (takes === '=' || takes === '<');
    const inline = attached === undefined ? undefined : { ...word, text: attached };
    const value = isSeparate ? rest.pop() : inline;

    // If this version of the program takes no value there, the next word is a flag that nobody has checked.
    const isDoubtful =
      isSeparate && (!value?.isKnown || value.glob !== undefined || /^-[a-z-]/i.test(value.text));
    if (takes === undefined || isDoubtful || (takes === '' && attached !== undefined))
      read.isUnderstood = false;
    read.flags.push({ name, value, isFile: takes === '<' });
  };

  for (let word = rest.pop(); word; word = rest.pop()) {
    const { text, isKnown, found } = word;
    if (!isKnown && !found) read.isUnderstood = false;

    if (text === '--' || (until && !/^-./.test(text))) {
      read.operands.push(...(text === '--' ? [] : [word]), ...rest.toReversed());
      break;
    }
    if (!/^-./.test(text)) read.operands.push(word);
    else if (text.startsWith('--')) take(text.replace(/=.*/s, ''), word, /=(.*)/s.exec(text)?.[1]);
    else if (!(/^-\d+$/.test(text) && table.has('-0-9'))) {
      const letters = Array.from(text.slice(1));
      const valued = letters.findIndex((letter) => table.get(`-${letter}`));

      for (const letter of valued === -1 ? letters : letters.slice(0, valued))
        take(`-${letter}`, word, undefined);
      if (valued !== -1) take(`-${letters[valued]}`, word, letters.slice(valued + 1).join('') || undefined);
    }
  }
  return read;
}

export function hasFlag({ flags }: Arguments, ...names: string[]): boolean {
  return flags.some(({ name }) => names.includes(name));
}

/** As `hasFlag`, for a flag that does harm: programs also take the start of a long one. */
export function mayHaveFlag({ flags }: Arguments, ...names: string[]): boolean {
  return flags.some(({ name }) =>
    names.some((each) => each === name || (name.length > 2 && each.startsWith(name))),
  );
}

export function valuesOf({ flags }: Arguments, ...names: string[]): Word[] {
  return flags.flatMap(({ name, value }) => (value && names.includes(name) ? [value] : []));
}
