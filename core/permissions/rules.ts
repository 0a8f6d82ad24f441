import { literally, quoted } from '../config/rule-text';
import { RULE_SYNTAX } from '../config/schema';
import type { Touch } from './effects';
import { matchesPath, patternFor, wholePathOf, type RuleFolders } from './path-pattern';
import { ruleNamesOf, standsFor } from './tool-names';

export { literally, quoted };

/** A rule that names one of these covers that kind of effect, whichever tool has it. */
const KINDS = new Map<string, Touch['kind']>([
  ['read', 'read'],
  ['edit', 'write'],
  ['write', 'write'],
  ['bash', 'command'],
  ['multiedit', 'write'],
  ['notebookedit', 'write'],
  ['webfetch', 'host'],
]);

export interface RuleSubject extends RuleFolders {
  tool: string;
  touch: Touch;
}

/**
 * Whether a rule covers a touch. Doubt goes against the call: a rule that permits must cover all of
 * it, and a rule that restricts needs to cover only a part, under any of its names.
 */
export function ruleCovers(rule: string, purpose: 'permit' | 'restrict', subject: RuleSubject): boolean {
  const [, name = '', pattern] = RULE_SYNTAX.exec(rule) ?? [];
  const { tool, touch } = subject;

  // A rule that names a kind is about that kind alone: `Bash(cat *)` says nothing of the files that a command touches.
  const kind = KINDS.get(name.toLowerCase());
  const tools = ruleNamesOf(tool, purpose, touch);
  if (kind ? kind !== touch.kind : !tools.some((each) => namesTool(name, each))) return false;
  if (pattern === undefined) return true;

  switch (touch.kind) {
    case 'read':
    case 'write': {
      const paths = purpose === 'restrict' && touch.alias ? [touch.target, touch.alias] : [touch.target];
      return paths.some((path) => matchesPath(pattern, path, subject, purpose === 'restrict'));
    }
    case 'command': {
      if (purpose === 'permit') return matchesCommand(pattern, touch.target);
      const texts = [touch.target, ...(touch.spellings ?? [])];
      // A rule that was copied from a web page may have no-break spaces.
      return [...new Set([pattern, pattern.replaceAll('\u00A0', ' ')])].some(
        (each) => texts.some((text) => matchesCommand(each, text)) || matchesReordered(each, touch.words),
      );
    }
    case 'action':
      return matchesWildcard(pattern.toLowerCase(), touch.target.toLowerCase());
    case 'host':
      return matchesHost(pattern.replace(/^domain:/, ''), touch.target);
    case 'nothing':
      return matchesCommand(pattern.toLowerCase(), touch.target.toLowerCase());
    case 'undeclared':
      return pattern === '*';
    case 'question':
    case 'loss':
      return false;
  }
}

/** The rules that can be about a file, whichever tool touches it. */
export function pathRules(rules: string[]): string[] {
  return rules.filter((rule) => ['read', 'write'].includes(kindOf(rule) ?? ''));
}

/** The files and folders that rules of one kind cover whole. A rule with no pattern covers the root. */
export function pathsOfRules(rules: string[], kind: 'read' | 'write', folders: RuleFolders): string[] {
  return patternsOfRules(rules, kind).flatMap((pattern) => wholePathOf(pattern, folders) ?? []);
}

export function patternsOfRules(rules: string[], kind: 'read' | 'write'): string[] {
  return rules.filter((rule) => kindOf(rule) === kind).map((rule) => RULE_SYNTAX.exec(rule)?.[2] ?? '//');
}

function kindOf(rule: string): Touch['kind'] | undefined {
  return KINDS.get(RULE_SYNTAX.exec(rule)?.[1]?.toLowerCase() ?? '');
}

export function namesTool(name: string, tool: string): boolean {
  return standsFor(name, tool) || matchesWildcard(name.toLowerCase(), tool.toLowerCase());
}

/** A narrow rule that covers a touch, if there is one worth keeping. */
export function ruleFor({ tool, touch, workspace }: RuleSubject): string | undefined {
  switch (touch.kind) {
    case 'read':
      return `Read(${patternFor(touch.target, workspace)})`;
    case 'write':
      return `Edit(${patternFor(touch.target, workspace)})`;
    case 'command':
      return touch.suggestion && `Bash(${touch.suggestion})`;
    case 'question':
    case 'loss':
      return undefined;
    case 'host':
      return `WebFetch(domain:${touch.target})`;
    case 'action':
      return `${tool}(${literally(touch.target)})`;
    case 'undeclared':
    case 'nothing':
      return tool;
  }
}

/**
 * `*.example.com` covers every host under that domain, and not the domain itself. This machine's hosts come
 * with a port, and a pattern without one covers them all.
 */
export function matchesHost(pattern: string, host: string): boolean {
  const plain = (name: string): string =>
    name
      .toLowerCase()
      .replace(/\.(?=:\d+$|$)/, '')
      .replace(/^(127\.0\.0\.1|\[::1\])(?=:|$)/, 'localhost');
  const names = [plain(host), host.toLowerCase()].flatMap((name) => [name, name.replace(/:\d+$/, '')]);
  return names.some((name) => matchesWildcard(plain(pattern), name));
}

/** `git diff *` and `git diff:*` cover `git diff` with any arguments, or none. */
function matchesCommand(pattern: string, command: string): boolean {
  // In a command's words, what needs quoting has single quotes and the rest has none.
  const spaced = pattern.trim().replace(/:\*$/, ' *');
  const requoted = spaced.replace(/(?<=^| )(["'])([^"'$`\\]+)\1(?= |$)/g, (_, __, text: string) =>
    quoted(text),
  );
  return [spaced, requoted].some((each) => matchesWords(each, command));
}

function matchesWords(spaced: string, command: string): boolean {
  return (
    matchesWildcard(spaced, command) ||
    (spaced.endsWith(' *') && matchesWildcard(spaced.slice(0, -2), command))
  );
}

/** The literal text between the stars. A backslash makes a star or a backslash literal. */
function wildcardParts(pattern: string): string[] {
  const parts = [''];
  for (const [token, escaped] of pattern.matchAll(/\\([\\*])|[^]/g)) {
    if (token === '*') parts.push('');
    else parts[parts.length - 1] += escaped ?? token;
  }
  return parts;
}

export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...middle] = wildcardParts(pattern);
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;

  let position = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

const isFlag = (word: string | undefined): boolean => /^-./.test(word ?? '');

/** `-rf` is `-r` and `-f`. A longer one is taken for a name, as `-delete` is. */
const singly = (flag: string): string[] =>
  /^-[a-z]{2,4}$/i.test(flag) ? Array.from(flag.slice(1), (letter) => `-${letter}`) : [flag];

/**
 * Whether a command is what a pattern such as `git push --force *` names, with its flags in other
 * places or groups, or with more flags between the words. Only a rule that restricts matches so.
 */
function matchesReordered(pattern: string, [program, ...args]: string[] = []): boolean {
  const [, body] = /^([^*'"\\]+)[ :]\*$/.exec(pattern.trim()) ?? [];
  const [name, ...named] = body?.trim().split(/\s+/) ?? [];
  if (name === undefined || name !== program) return false;

  const given = new Set(
    args.filter(isFlag).flatMap((flag) => [flag.replace(/=.*/s, ''), flag, ...singly(flag)]),
  );
  const hasFlags = named
    .filter(isFlag)
    .flatMap(singly)
    .every((flag) => given.has(flag));
  const awaited = named.filter((word) => !isFlag(word));

  for (const [index, word] of args.entries()) {
    if (word === awaited[0]) awaited.shift();
    // A word after a flag may be its value.
    else if (!isFlag(word) && !isFlag(args[index - 1])) break;
  }
  return hasFlags && awaited.length === 0;
}
