import { isSecretVariable } from '../../config/secret-variables';
import { userInfo } from 'node:os';
import { phrase } from '../../../resources/translations';
import { asPattern, asText, expandBraces, expandGlob, hasWildcard } from './globs';
import { meetsEarlierMoves } from './moves';
import { gapsOf, type Syntax } from './parser';
import { known, raise, subshell, type Scope, type Word } from './scope';
import { expansionsIn } from './soundness';

/** Operators that only cut or replace text. The others can assign, or evaluate a value as code. */
const PLAIN_EXPANSION = /^\$\{#?\w+((:?[-+?]|[#%/^,])[^]*|:\d+(:\d+)?)?\}$/;

const C_ESCAPES: Record<string, string | undefined> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\\': '\\',
  "'": "'",
  '"': '"',
};

/** The arguments that one piece of syntax becomes, after braces, `~`, variables, splitting and globs. */
export async function wordsOf(node: Syntax, scope: Scope): Promise<Word[]> {
  const whole = await evaluate(node, scope, false);
  const alternatives = expandBraces(whole.text);
  const words: Word[] = [];

  for (const alternative of alternatives ?? [whole.text]) {
    const fields =
      alternative.match(/(?:\\[^]|[^ \t\n\\])+/g) ?? (/["']/.test(node.text) || !whole.isKnown ? [''] : []);
    for (const field of fields) {
      const word = withHome(
        { ...whole, text: field, isKnown: whole.isKnown && alternatives !== undefined },
        scope,
      );
      words.push(...(await withGlobs(word, scope)));
    }
  }
  scope.analysis.budget -= words.length;
  return words;
}

/** As `wordsOf` where bash neither splits nor globs: in an assignment, a here-string or a here-document. */
export async function valueOf(node: Syntax, scope: Scope): Promise<Word> {
  const word = withHome(await evaluate(node, scope, true), scope);
  return { ...word, text: asText(word.text) };
}

async function withGlobs(word: Word, scope: Scope): Promise<Word[]> {
  const { folders, analysis } = scope;
  const plain = { ...word, text: asText(word.text) };
  if (!hasWildcard(word.text)) return [plain];

  analysis.hasStaleGlob ||= await meetsEarlierMoves(word.text, scope).catch(() => true);
  const matches = await Promise.all(folders.map((folder) => expandGlob(word.text, folder)));
  const isKnown = word.isKnown && folders.length > 0 && !matches.includes(undefined);
  const paths = [...new Set(matches.flatMap((each) => each ?? []))];
  return (paths.length > 0 ? paths : [plain.text]).map((text) => ({
    ...word,
    text,
    isKnown,
    glob: word.text,
  }));
}

function withHome(word: Word, scope: Scope): Word {
  const [prefix, assigned = '', user] = /^(\w+=)?~([^/]*)/.exec(word.text) ?? [];
  if (prefix === undefined) return word;

  const home = scope.variables.get('HOME') ?? known(scope.analysis.policy.userHome);
  if (user && user !== userInfo().username) return { ...word, isKnown: false };
  const text = assigned + asPattern(home.text) + word.text.slice(prefix.length);
  return { ...word, text, isKnown: word.isKnown && home.isKnown && !user };
}

/** Gives a word whose text is a pattern. */
async function evaluate(node: Syntax, scope: Scope, isQuoted: boolean): Promise<Word> {
  const { type, text, children } = node;

  switch (type) {
    case 'word':
    case 'brace_expression':
    case 'test_operator':
    case 'variable_name':
    case 'regex':
    case 'extglob_pattern':
      return known(text.replaceAll('\\\n', ''));
    case 'number':
      return children.length > 0 ? unknownSyntax(node, scope) : known(text);
    case 'raw_string':
      return known(asPattern(text.slice(1, -1)));
    case 'ansi_c_string':
      return decoded(text.slice(2, -1));
    case 'string':
    case 'heredoc_body':
      return interpolated(node, scope);
    case 'command_name':
    case 'concatenation':
    case 'variable_assignment': {
      const pieces: Word[] = [];
      for (const child of children) pieces.push(await evaluate(child, scope, isQuoted));
      return joined(pieces);
    }
    case 'simple_expansion':
    case 'expansion':
      return inserted(await variableOf(node, scope), isQuoted);
    case 'command_substitution':
    case 'process_substitution':
      return inserted(await substituted(node, scope), isQuoted);
    case 'arithmetic_expansion':
      // A name in arithmetic is evaluated, and its value can hold a command.
      return /^\$\(\([\d\s+*/%()-]*\)\)$/.test(text)
        ? { text: '0', isKnown: false }
        : unknownSyntax(node, scope);
    default:
      // Before a quote, a lone `$` is no character of the word.
      if (!node.isNamed) return { text: type === '$' ? '' : text, isKnown: type !== '$' && type !== '``' };
      return unknownSyntax(node, scope);
  }
}

async function unknownSyntax(node: Syntax, scope: Scope): Promise<Word> {
  await scope.analysis.walk({ ...node, type: 'unknown' }, subshell(scope));
  return { text: asPattern(node.text), isKnown: false, maySplit: true };
}

function joined(pieces: Word[]): Word {
  return {
    text: pieces.map(({ text }) => text).join(''),
    isKnown: pieces.every(({ isKnown }) => isKnown),
    maySplit: pieces.some(({ maySplit }) => maySplit),
    isDownloaded: pieces.some(({ isDownloaded }) => isDownloaded),
    found: pieces.length === 1 ? pieces[0]?.found : undefined,
  };
}

/** A value that takes the place of an expansion. Unquoted, its spaces split and its stars match. */
function inserted(value: Word, isQuoted: boolean): Word {
  if (isQuoted) return { ...value, text: asPattern(value.text), glob: undefined, found: undefined };
  return { ...value, text: value.text.replace(/[\\{},~]/g, '\\$&'), maySplit: !value.isKnown };
}

async function interpolated(node: Syntax, scope: Scope): Promise<Word> {
  const expansions = expansionsIn(node);
  const gaps = gapsOf(node, expansions);
  const pieces: Word[] = [];

  for (const [index, gap] of gaps.entries()) {
    const [from, to] =
      node.type === 'string'
        ? [index === 0 ? gap.indexOf('"') + 1 : 0, index === expansions.length ? -1 : undefined]
        : [];
    const plain = gap.slice(from, to);
    const isKnown = !/\$[\w@*]/.test(plain.replaceAll('\\\n', '').replace(/\\[^]/g, ' '));
    pieces.push({ text: asPattern(plain.replace(/\\\n|\\([$`"\\])/g, '$1')), isKnown });

    const expansion = expansions[index];
    if (!expansion) continue;
    // The parser counts the space before an expansion as part of it.
    pieces.push(known(asPattern(/^\s*/.exec(expansion.text)?.[0] ?? '')));
    pieces.push(await evaluate({ ...expansion, text: expansion.text.trimStart() }, scope, true));
  }
  return { ...joined(pieces), maySplit: node.text.includes('@') };
}

function decoded(body: string): Word {
  let isKnown = true;

  const text = body.replace(
    /\\(?:x([\da-f]{1,2})|([0-7]{1,3})|([^]))/gi,
    (whole, hex?: string, octal?: string, other?: string) => {
      const code = hex ? parseInt(hex, 16) : parseInt(octal ?? '0', 8);
      const character =
        code > 0 && code < 128 && !whole.startsWith('\\X')
          ? String.fromCharCode(code)
          : C_ESCAPES[other ?? ''];
      isKnown &&= character !== undefined;
      return character ?? whole;
    },
  );
  return { text: asPattern(text), isKnown };
}

async function variableOf(node: Syntax, scope: Scope): Promise<Word> {
  const { text } = node;
  const [whole, name = ''] = /^\$\{?(\w+)\}?/.exec(text) ?? [];
  const [folder, ...others] = scope.folders;

  if (isSecretVariable(name) && !scope.variables.has(name))
    raise(scope, 'risky', phrase('reason.secretVariable', { name }));
  if (node.type === 'expansion' && !PLAIN_EXPANSION.test(text)) return unknownSyntax(node, scope);
  for (const inner of expansionsIn(node)) await evaluate(inner, scope, true);

  const builtIn: Record<string, Word | undefined> = {
    HOME: known(scope.analysis.policy.userHome),
    PWD: folder === undefined ? undefined : { text: folder, isKnown: others.length === 0 },
    IFS: { text: ' ', isKnown: false },
    SHELL: { text: 'sh', isKnown: false },
    TMPDIR: { text: '/tmp', isKnown: false },
  };
  const value = scope.variables.get(name) ?? (Object.hasOwn(builtIn, name) ? builtIn[name] : undefined);
  const fallback = /^\$\{\w+:?-([^]*)\}$/.exec(text)?.[1];
  if (!value) return { text: fallback ?? text, isKnown: false };
  return whole === text ? value : { ...value, isKnown: false };
}

async function substituted(node: Syntax, scope: Scope): Promise<Word> {
  const { analysis } = scope;
  const before = analysis.downloads;
  const body = { ...node, type: 'program', children: node.children.filter(({ isNamed }) => isNamed) };

  // What is written into `>(…)` comes from the command around it.
  const isFed = node.text.startsWith('>') && /\b(curl|wget)\b/.test(scope.part);
  const output = await analysis.walk(
    body,
    subshell(scope, { isPiped: true, input: isFed ? { isDownloaded: true } : scope.input }),
  );
  const isDownloaded = analysis.downloads > before;

  if (node.type === 'process_substitution') return { ...known('/dev/stdin'), isDownloaded };
  if (output.text) return { ...output.text, text: output.text.text.replace(/\n+$/, ''), isDownloaded };
  return {
    text: '$(…)',
    isKnown: false,
    isDownloaded,
    found: output.found?.hasPlainNames ? output.found : undefined,
  };
}
