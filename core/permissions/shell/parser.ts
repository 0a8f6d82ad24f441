import { setFlagsFromString } from 'node:v8';
import grammar from 'tree-sitter-bash/tree-sitter-bash.wasm?url&inline';
import { Language, Parser, type Node } from 'web-tree-sitter';
import runtime from 'web-tree-sitter/web-tree-sitter.wasm?url&inline';
import { inlinedBytes } from '../../files/inline-file';

/** A line that takes longer is made to confuse, and must not hold up the app. */
const MAX_PARSE_MS = 500;

/** A syntax tree as plain data, which outlives the parser's memory. */
export interface Syntax {
  type: string;
  /** Its role in its parent, such as `body`. */
  field: string | null;
  /** Whether it is more than a keyword or an operator. */
  isNamed: boolean;
  text: string;
  start: number;
  end: number;
  children: Syntax[];
}

/** Deeper than anything that a person writes. */
const MAX_DEPTH = 200;

let loading: Promise<Parser> | undefined;

async function load(): Promise<Parser> {
  // Optimising the grammar's lexer takes V8 a second, and a command line would wait for that before it exits.
  if (!process.versions.electron) setFlagsFromString('--liftoff-only');

  await Parser.init({ wasmBinary: inlinedBytes(runtime), locateFile: (name: string) => name });
  return new Parser().setLanguage(await Language.load(inlinedBytes(grammar)));
}

/** What cannot be parsed becomes an `ERROR` node. The parser can be shown another text of the same length. */
export async function parseBash(line: string, shown = line): Promise<Syntax> {
  const parser = await (loading ??= load());
  const deadline = performance.now() + MAX_PARSE_MS;

  parser.reset();
  const tree = parser.parse(shown, null, { progressCallback: () => performance.now() > deadline });
  const whole = { field: null, isNamed: true, text: line, start: 0, end: line.length };
  if (!tree) return { ...whole, type: 'ERROR', children: [] };

  const copy = (node: Node, field: string | null, depth: number): Syntax => {
    const { startIndex: start, endIndex: end, isNamed } = node;
    const isSound = !node.isMissing && depth < MAX_DEPTH;
    const children = isSound
      ? node.children.map((child, index) => copy(child, node.fieldNameForChild(index), depth + 1))
      : [];
    return {
      type: isSound ? node.type : 'ERROR',
      field,
      isNamed,
      text: line.slice(start, end),
      start,
      end,
      children,
    };
  };

  try {
    return { ...copy(tree.rootNode, null, 0), ...whole };
  } finally {
    tree.delete();
  }
}

export function descendants(node: Syntax): Syntax[] {
  return [node, ...node.children.flatMap(descendants)];
}

/** The text of a node that none of these children covers: before each, and after the last. */
export function gapsOf({ text, start }: Syntax, children: Syntax[]): string[] {
  const ends = [start, ...children.map((child) => child.end)];
  return ends.map((from, index) => text.slice(from - start, (children[index]?.start ?? Infinity) - start));
}
