import { quoted } from '../../permissions/rules';
import type { PromptFile } from './prompt-file';

const PLACEHOLDER =
  /\$ARGUMENTS(?:\[(\d+)\])?|\$(\d+)(?![\d.,]?\d)|\$\{(?:CLAUDE|CAIRN)_(PLUGIN_ROOT|SKILL_DIR)\}/g;

/** An exclamation mark that ends a sentence or stands in code starts no command. */
const INLINE_COMMAND = /(?<=^|\s)!`([^`\n]+)`/;

export interface Filled {
  /** The file's text, with each inline command in a part of its own. */
  parts: ({ text: string } | { command: string })[];
}

/** Fills in a file's placeholders in one pass, so that nothing in an argument is taken for one, or for a command. */
export function fillIn(file: PromptFile, argument: string): Filled {
  const words = wordsOf(argument);
  let isUsed = false;

  /** Gives nothing for a placeholder that has no value. It then stays, as a price such as `$5` must. */
  const valueOf = ([whole, index, number, name]: RegExpMatchArray): string[] | undefined => {
    if (name) {
      const folder = name === 'SKILL_DIR' ? file.folder : file.origin.plugin?.root;
      return folder === undefined ? undefined : [folder];
    }
    const settings = index ? Number(index) : Number(number) - file.firstArgument;
    const values = whole === '$ARGUMENTS' ? words : words.slice(Math.max(0, settings), settings + 1);
    isUsed ||= values.length > 0;
    return number && values.length === 0 ? undefined : values;
  };

  const fill = (source: string, write: (values: string[], match: RegExpExecArray) => string): string => {
    let filled = '';
    let from = 0;

    for (const match of source.matchAll(PLACEHOLDER)) {
      const values = valueOf(match);
      filled += source.slice(from, match.index) + (values ? write(values, match) : match[0]);
      from = match.index + match[0].length;
    }
    return filled + source.slice(from);
  };

  const parts = file.body
    .split(INLINE_COMMAND)
    .map((source, index) =>
      index % 2 === 0
        ? { text: fill(source, (values, [whole]) => (whole === '$ARGUMENTS' ? argument : values.join(' '))) }
        : { command: fill(source, shellWriter(source)) },
    );
  return { parts: argument && !isUsed ? [...parts, { text: `\n\nArguments: ${argument}` }] : parts };
}

/** Quotes hold a word with spaces together. An apostrophe inside a word is none. */
function wordsOf(argument: string): string[] {
  const words = argument.matchAll(/"([^"]*)"(?=\s|$)|'([^']*)'(?=\s|$)|\S+/g);
  return [...words].map(([word, double, single]) => double ?? single ?? word);
}

/** Writes the words for each placeholder of a command, in order, as a shell takes them literally also inside quotes. */
function shellWriter(command: string): (words: string[], match: RegExpExecArray) => string {
  let open = '';
  let from = 0;

  return (words, { index }) => {
    const before = open + command.slice(from, index);
    open = /["']/.exec(before.replace(/\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|(["'])[^]*/g, '$1'))?.[0] ?? '';
    from = index;
    return open ? `${open}${quoted(words.join(' '))}${open}` : words.map(quoted).join(' ');
  };
}
