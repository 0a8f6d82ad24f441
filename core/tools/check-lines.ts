import type { Syntax } from '../permissions/shell/parser';

/** One simple command of a line. */
export interface LineCommand {
  words: string[];
  /** Whether the line can end well, with no `pipeCode`, though this command has failed or never run. */
  isMasked: boolean;
}

/** These prepare for a check or show its output, and are not the check. */
const INCIDENTAL = /^(cd|pushd|popd|set|source|\.|echo|printf|true|:|tail|head|tee|cat)$/;

/** These run the rest of their words, and pass on its status. */
const WRAPPER = /^(time|env|command|exec|npx|timeout)$/;
const WRAPPER_ARGUMENT = /^(-|\w+=|[\d.]+[smh]?$)/;

/** A reader that stops early ends the stages before it, and that is reported as no failure. */
const STOPS_EARLY = /^(head\b|grep\b.* (-\w*[qm]|--quiet|--max-count))/;

const LEAVES = ['command', 'test_command', 'negated_command'];

export async function commandsIn(line: string): Promise<LineCommand[]> {
  const { parseBash } = await import('../permissions/shell/parser');
  return collect(await parseBash(line), false, true);
}

/** The commands of `ran` that make up the check in `named`, if it has them all. */
export function findCheck(named: LineCommand[], ran: LineCommand[]): LineCommand[] | undefined {
  const [from, to] = [named, ran].map((line) => line.findLast(({ words }) => words[0] === 'cd'));
  if (from && to && !isSame(from, to)) return undefined;

  const essential = named.filter(({ words: [program = ''] }) => !INCIDENTAL.test(program));
  const wanted = essential.length > 0 ? essential : named;
  const found = wanted.flatMap((command) => ran.findLast((other) => isSame(command, other)) ?? []);
  return found.length > 0 && found.length === wanted.length ? found : undefined;
}

/** A word may have more of its path before it. */
function isSame({ words: some }: LineCommand, { words: others }: LineCommand): boolean {
  return (
    some.length === others.length &&
    some.every((word, index) => {
      const other = others[index] ?? '';
      return word === other || word.endsWith(`/${other}`) || other.endsWith(`/${word}`);
    })
  );
}

/** `isLast` is set for the line's last pipeline, which is the only one whose stages the shell reports. */
function collect(node: Syntax, isMasked: boolean, isLast: boolean): LineCommand[] {
  if (LEAVES.includes(node.type)) return [{ words: wordsOf(node), isMasked }];

  const parts = node.children.filter(({ isNamed, type }) => isNamed && type !== 'comment');
  const each = (masks: (index: number) => boolean, keepsLast = true): LineCommand[] =>
    parts.flatMap((part, index) =>
      collect(part, isMasked || masks(index), isLast && keepsLast && index === parts.length - 1),
    );

  switch (node.type) {
    case 'program':
    case 'compound_statement':
    case 'subshell': {
      const end = parts.at(-1)?.end ?? 0;
      const isDetached = node.children.some(({ type, start }) => type === '&' && start >= end);
      return each((index) => isDetached || index < parts.length - 1, node.type === 'program');
    }
    case 'list': {
      const isEither = node.children.some(({ type }) => type === '||');
      const staysFailed = /^(false|exit( [1-9]| \$\?)?)$/.test(parts.at(-1)?.text ?? '');
      return each(() => isEither && !staysFailed);
    }
    case 'pipeline':
      return parts.flatMap((part, index) => {
        const later = parts.slice(index + 1);
        const isLost = later.length > 0 && (!isLast || later.some(({ text }) => STOPS_EARLY.test(text)));
        return collect(part, isMasked || isLost, isLast);
      });
    case 'redirected_statement': {
      // What follows a here-document on its line, such as `|| true`, is parsed as a part of it.
      const goesOn = parts.some(({ type, text }) => type === 'heredoc_redirect' && /^[^\n]*[|;]/.test(text));
      return parts.flatMap((part, index) => collect(part, isMasked || goesOn || index > 0, isLast));
    }
    default:
      return each(() => true);
  }
}

function wordsOf({ type, text, children }: Syntax): string[] {
  if (type !== 'command') return text.split(/\s+/);

  const words = children
    .filter(({ field }) => field === 'name' || field === 'argument')
    .map((word) => word.text.replace(/["']/g, '').replace(/^\.\/(?=.)|(?<=.)\/$/g, ''));

  const start = words.findIndex(
    (word, index) => !WRAPPER.test(word) && (index === 0 || !WRAPPER_ARGUMENT.test(word)),
  );
  return words.slice(Math.max(start, 0));
}
