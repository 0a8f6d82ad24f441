import { patternOfFolder } from '../../config/other-agents/agent-file';
import { literally, quoted } from '../../permissions/rules';
import type { PromptFile } from './prompt-file';

const PLACEHOLDER =
  /\$ARGUMENTS(?:\[(\d+)\])?|\$(\d+)(?![\d.,]?\d)|\$\{(?:CLAUDE|CAIRN)_(PLUGIN_ROOT|SKILL_DIR|PROJECT_DIR|SESSION_ID)\}|\$([A-Za-z_]\w*)/g;

/** An exclamation mark that ends a sentence or stands in code starts no command. */
const INLINE_COMMAND = /(?<=^|\s)!`([^`\n]+)`/;

/** Any fenced block, so that one of commands that is only shown inside another is passed over. */
const FENCED = /^[ \t]*(`{3,})([^`\n]*)\n([^]*?)^[ \t]*\1`*[ \t]*$/gm;

/** Where a file is used. */
export interface Scene {
  workspace: string;
  sessionId?: string;
}

export interface Filled {
  /** The file's text, with each inline command in a part of its own. */
  parts: ({ text: string } | { command: string })[];
}

/** Fills in a file's placeholders in one pass, so that nothing in an argument is taken for one, or for a command. */
export function fillIn(file: PromptFile, argument: string, scene: Scene): Filled {
  const words = wordsOf(argument);
  let isUsed = false;

  /** Gives nothing for a placeholder that has no value. It then stays, as a price such as `$5` must. */
  const valueOf = ([whole, index, number, name, label]: RegExpMatchArray): string[] | undefined => {
    if (name) {
      const folder = placesOf(file, scene)[name];
      return folder === undefined ? undefined : [folder];
    }
    if (label && !file.argumentNames.includes(label)) return undefined;

    const counted = index ? Number(index) : Number(number) - file.firstArgument;
    const settings = label ? file.argumentNames.indexOf(label) : counted;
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

  const parts = splitAtCommands(file.body).map((source, index) =>
    index % 2 === 0
      ? { text: fill(source, (values, [whole]) => (whole === '$ARGUMENTS' ? argument : values.join(' '))) }
      : { command: fill(source, shellWriter(source)) },
  );
  return { parts: argument && !isUsed ? [...parts, { text: `\n\nArguments: ${argument}` }] : parts };
}

/** Its `allowed-tools`, in which a folder's path is spelled as it is in a command. */
export function grantsOf(file: PromptFile, scene: Scene): string[] {
  const places = placesOf(file, scene);

  return file.allowedTools.map((rule) =>
    rule.replace(/"?\$\{(?:CLAUDE|CAIRN)_(\w+)\}"?([\w./-]*)"?/g, (whole, name: string, rest: string) => {
      const place = places[name];
      if (place === undefined) return whole;
      return /^bash\(/i.test(rule) ? literally(quoted(place + rest)) : patternOfFolder(place) + rest;
    }),
  );
}

function placesOf(
  { folder, origin }: PromptFile,
  { workspace, sessionId }: Scene,
): Record<string, string | undefined> {
  return {
    SKILL_DIR: folder,
    PLUGIN_ROOT: origin.plugin?.root,
    PROJECT_DIR: workspace,
    SESSION_ID: sessionId,
  };
}

/** Text and commands by turns, with text first and last. */
function splitAtCommands(body: string): string[] {
  const parts: string[] = [];
  let from = 0;

  for (const { 0: whole, 2: language, 3: script = '', index } of body.matchAll(FENCED)) {
    if (language?.trim() !== '!' || script.trim() === '') continue;
    parts.push(...body.slice(from, index).split(INLINE_COMMAND), script.trim());
    from = index + whole.length;
  }
  return [...parts, ...body.slice(from).split(INLINE_COMMAND)];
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
