import { gapsOf, type Syntax } from './parser';

/** In these, what lies between the children is content and not spacing. */
const QUOTING = new Set(['string', 'heredoc_body', 'heredoc_redirect', 'expansion']);

/** Bash ends these at a line break. */
const ONE_LINE = new Set([
  'command',
  'file_redirect',
  'herestring_redirect',
  'redirected_statement',
  'variable_assignment',
]);

/**
 * Whether bash would read a line as the parser has. The grammar is made for editors, and forgives
 * things that bash takes otherwise, so every known difference makes a line unsound.
 */
export function isSound(node: Syntax, line: string): boolean {
  return isSoundItself(node, line) && node.children.every((child) => isSound(child, line));
}

function isSoundItself(node: Syntax, line: string): boolean {
  const unescaped = (text: string): string => text.replace(/\\[^]/g, '_');

  switch (node.type) {
    case 'ERROR':
      return false;
    case 'word':
    case 'regex':
    case 'extglob_pattern':
      return !/[`'"\n;&<>]|\$[\w({[]/.test(unescaped(node.text));
    case 'comment':
      return /(^|[ \t\n;])$/.test(unescaped(line.slice(0, node.start)).slice(-1));
    case 'raw_string':
      return line[node.start - 1] !== '$';
    case 'ansi_c_string':
      return /^\$'[^']*'$/.test(unescaped(node.text));
    case 'command_substitution':
      if (node.text.trimStart().startsWith('`') && /[\\#]|`[^]*`[^]*`/.test(node.text)) return false;
      break;
    case 'heredoc_redirect':
      return endsWhereBashWould(node, line) && (isLiteralHeredoc(node) || node.children.every(hidesNothing));
    case 'string':
    case 'expansion':
      return hidesNothing(node);
    default:
  }
  if (node.children.length === 0 || QUOTING.has(node.type)) return true;

  const spacing = ONE_LINE.has(node.type) ? /^([ \t]|\\\n)*$/ : /^([ \t\n]|\\\n)*$/;
  return gapsOf(node, node.children).every((gap) => spacing.test(gap) && !/^(\\\n)+$/.test(gap));
}

export function isLiteralHeredoc({ children }: Syntax): boolean {
  return children.some(({ type, text }) => type === 'heredoc_start' && /['"\\]/.test(text));
}

/** The children of a string or the like that bash replaces by something else. */
export function expansionsIn({ children }: Syntax): Syntax[] {
  return children.filter(({ type }) => /expansion$|substitution$/.test(type));
}

/** No substitution is left in the text that the parser took as plain. */
function hidesNothing(node: Syntax): boolean {
  if (!QUOTING.has(node.type)) return true;

  const plain = gapsOf(node, expansionsIn(node))
    .join(' ')
    .slice(node.type === 'expansion' ? 2 : 0);
  const live = plain.replace(/\\\n/g, '').replace(/\\[^]/g, '_');
  return node.type === 'expansion' ? !/[`'"(\\]/.test(plain) : !/`|\$[({[]/.test(live);
}

function endsWhereBashWould(node: Syntax, line: string): boolean {
  const [start, end] = ['heredoc_start', 'heredoc_end'].map((type) =>
    node.children.find((child) => child.type === type),
  );
  const [, , delimiter] = /^(['"]?)([\w.-]+)\1$/.exec(start?.text.replace(/^\\/, '') ?? '') ?? [];
  if (!start || !end || !delimiter || !/[\s|&;<>)]/.test(line[start.end] ?? '')) return false;

  const from = line.indexOf('\n', start.end) + 1;
  const rows = line.slice(from, end.end).split('\n');
  const stripsTabs = node.children.some(({ type }) => type === '<<-');
  const last = rows.findIndex((row) => (stripsTabs ? row.replace(/^\t+/, '') : row) === delimiter);

  const opening = node.children.filter(({ type }) => type !== 'heredoc_body' && type !== 'heredoc_end');
  const isJoined = !isLiteralHeredoc(node) && rows.some((row) => /\S\\$|^\\$/.test(row));
  const isWhole = end.end === line.length || line[end.end] === '\n';
  return last === rows.length - 1 && isWhole && !isJoined && opening.every((child) => child.end < from);
}
