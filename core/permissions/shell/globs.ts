import { lstat, readdir } from 'node:fs/promises';
import { placeFrom } from '../../files/git-bash-path';
import { TYPICAL_SECRETS } from '../sensitive-paths';

/**
 * A pattern is a word in which a backslash makes the next character plain. Each function here gives
 * `undefined` past its limit, and the word then counts as unknown.
 */

const MAX_WORDS = 5000;

/** Matching backtracks, and each star multiplies its cost. */
const MAX_STARS = 3;

const WILDCARD = /\\[^]|(\*+|\?|\[[!^]?\]?(?:\[:\w+:\]|\\[^]|[^\]])*\])|[^]/gu;

export function asPattern(text: string): string {
  return text.replace(/[^\w/.-]/gu, '\\$&');
}

export function asText(pattern: string): string {
  return pattern.replace(/\\([^])/gu, '$1');
}

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern) && [...pattern.matchAll(WILDCARD)].some(([, wildcard]) => wildcard);
}

export function expandBraces(pattern: string): string[] | undefined {
  const done: string[] = [];
  const waiting = [pattern];

  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const masked = next.replace(/\\[^]/g, '__');
    const group = /\{[^{}]*\}/g;
    const found = [...masked.matchAll(group)].find(([text]) =>
      /,|^\{-?\w+\.\.-?\w+(\.\.-?\d+)?\}$/.test(text),
    );
    if (!found) {
      // Bash can still see a list in braces that hold other braces.
      if (/\{.*,.*\}/s.test(masked.slice(0, MAX_WORDS)) && /\{[^}]*\{|\}[^{]*\}/.test(masked))
        return undefined;
      done.push(next);
      continue;
    }

    const [before, after] = [next.slice(0, found.index), next.slice(found.index + found[0].length)];
    const choices = choicesIn(next.slice(before.length + 1, before.length + found[0].length - 1));
    if (!choices || done.length + waiting.length + choices.length > MAX_WORDS) return undefined;
    waiting.push(...choices.map((choice) => before + choice + after).reverse());
  }
  return done;
}

function choicesIn(body: string): string[] | undefined {
  const [, first, last] = /^([1-9]\d{0,3}|0)\.\.([1-9]\d{0,3})$/.exec(body)?.map(Number) ?? [];
  if (first !== undefined && last !== undefined && first <= last)
    return Array.from({ length: last - first + 1 }, (_, index) => String(first + index));

  const choices = [...`${body},`.matchAll(/((?:\\[^]|[^,\\])*),/g)].map(([, choice = '']) => choice);
  return choices.length > 1 ? choices : undefined;
}

/** Tests one name. A set in brackets matches any character here, so this errs towards matching. */
export function nameMatcher(pattern: string): ((name: string) => boolean) | undefined {
  const parts = [...pattern.matchAll(WILDCARD)].map(([token, wildcard]) => {
    if (wildcard) return wildcard.startsWith('*') ? '.*' : '.';
    return asText(token).replace(/[\\^$.*+?()[\]{}|/]/, '\\$&');
  });
  if (parts.filter((part) => part === '.*').length > MAX_STARS) return undefined;

  const expression = new RegExp(`^${parts.join('')}$`, 'isu');
  return (name) => expression.test(name);
}

/** The paths that a pattern matches from a folder, written as the pattern writes them. */
export async function expandGlob(pattern: string, folder: string): Promise<string[] | undefined> {
  const place = (path: string): string => placeFrom(folder, path);
  const segments = pattern.split('/');
  let found = [''];

  for (const [index, segment] of segments.entries()) {
    const separator = index < segments.length - 1 ? '/' : '';
    const isWanted = hasWildcard(segment) ? nameMatcher(segment) : null;
    if (isWanted === undefined) return undefined;

    const next: string[] = [];
    for (const parent of found) {
      const names = isWanted
        ? await matchesIn(place(parent), segment, isWanted, separator)
        : [asText(segment)];
      if (next.length + names.length > MAX_WORDS) return undefined;
      next.push(...names.map((name) => parent + name + separator));
    }
    found = next;
  }

  const exists = await Promise.all(found.map((path) => lstat(place(path)).then(Boolean, () => false)));

  // A name that is not valid UTF-8 is listed with this character, and bash would match it all the same.
  if (found.some((path, index) => !exists[index] && path.includes('\uFFFD'))) return undefined;
  return found.filter((_, index) => exists[index]);
}

async function matchesIn(
  folder: string,
  segment: string,
  isWanted: (name: string) => boolean,
  separator: string,
): Promise<string[]> {
  const names: string[] = await readdir(folder).catch(() => []);

  // Before version 5.2, bash lets `.*` match the parent folder.
  if (separator) names.push('..');
  return names
    .filter((name) => (asText(segment).startsWith('.') || !name.startsWith('.')) && isWanted(name))
    .sort();
}

/** A secret's usual name that a pattern is aimed at, although no such file may be there now. */
export function secretAimedAt(pattern: string): string | undefined {
  const last = pattern.slice(pattern.lastIndexOf('/') + 1);
  const isWanted = /^(\.|id_)/.test(asText(last)) && hasWildcard(last) ? nameMatcher(last) : undefined;
  const name = isWanted && TYPICAL_SECRETS.find(isWanted);
  return name && asText(pattern.slice(0, -last.length)) + name;
}
