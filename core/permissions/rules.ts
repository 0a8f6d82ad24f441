import { RULE_SYNTAX } from '../config/schema';
import type { Touch } from './effects';
import { matchesPath, patternFor } from './path-pattern';

/** A rule that names one of these covers that kind of effect, whichever tool has it. */
const KINDS: Record<string, Touch['kind'] | undefined> = {
  read: 'read',
  edit: 'write',
  write: 'write',
  bash: 'command',
  webfetch: 'host',
};

/** With any of these a line can run more than its first words say. */
const SHELL_SYNTAX = /[;&|<>()`$\n\r]/;

/** Keeps the search through a long line linear. No rule spells out more words than this. */
const MAX_WORDS = 64;

export interface RuleSubject {
  tool: string;
  touch: Touch;
  workspace: string;
}

/**
 * Whether a rule covers a touch. Doubt goes against the call: a rule that permits must cover all of
 * it, and a rule that restricts needs to cover only a part, under any of its names.
 */
export function ruleCovers(rule: string, purpose: 'permit' | 'restrict', subject: RuleSubject): boolean {
  const [, name = '', pattern] = RULE_SYNTAX.exec(rule) ?? [];
  const { tool, touch, workspace } = subject;

  if (KINDS[name.toLowerCase()] !== touch.kind && !matchesWildcard(name.toLowerCase(), tool.toLowerCase()))
    return false;
  if (pattern === undefined) return true;

  switch (touch.kind) {
    case 'read':
    case 'write': {
      const paths = purpose === 'restrict' && touch.alias ? [touch.target, touch.alias] : [touch.target];
      return paths.some((path) => matchesPath(pattern, path, workspace, purpose === 'restrict'));
    }
    case 'command':
      return purpose === 'permit'
        ? permitsCommand(pattern, touch.target)
        : restrictsCommand(pattern, touch.target);
    case 'host':
      return matchesWildcard(pattern.replace(/^domain:/, '').toLowerCase(), touch.target.toLowerCase());
    case 'undeclared':
    case 'nothing':
      return false;
  }
}

/** The narrowest rule that covers a touch. */
export function ruleFor({ tool, touch, workspace }: RuleSubject): string {
  switch (touch.kind) {
    case 'read':
      return `Read(${patternFor(touch.target, workspace)})`;
    case 'write':
      return `Edit(${patternFor(touch.target, workspace)})`;
    case 'command':
      return `Bash(${touch.target.trim().replace(/[\\*]/g, '\\$&')})`;
    case 'host':
      return `WebFetch(domain:${touch.target})`;
    case 'undeclared':
    case 'nothing':
      return tool;
  }
}

function permitsCommand(pattern: string, command: string): boolean {
  const hasWildcard = wildcardParts(pattern).length > 1;
  return !(hasWildcard && SHELL_SYNTAX.test(command)) && matchesCommand(pattern, command.trim());
}

function restrictsCommand(pattern: string, command: string): boolean {
  const parts = command.replace(/["'\\]/g, '').split(SHELL_SYNTAX);
  const fromEachWord = parts.flatMap((part) => {
    const words = part.trim().split(/\s+/);
    return words.map((word, index) =>
      [word.replace(/^.*\//, ''), ...words.slice(index + 1, index + MAX_WORDS)].join(' '),
    );
  });
  return [command.trim(), ...fromEachWord].some((text) => matchesCommand(pattern, text));
}

/** `git diff *` and `git diff:*` cover `git diff` with any arguments, or none. */
function matchesCommand(pattern: string, command: string): boolean {
  const spaced = pattern.trim().replace(/:\*$/, ' *');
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

function matchesWildcard(pattern: string, text: string): boolean {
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
