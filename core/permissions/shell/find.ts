import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command, Outcome } from './command';
import { nameMatcher } from './globs';
import { pathsOfWord, touchPath } from './paths';
import { known, subshell, type Found, type Scope, type Word } from './scope';

const ALONE =
  /^([()!,]|-(a|and|o|or|not|true|false|empty|depth|xdev|mount|prune|quit|print0?|ls|readable|writable|executable|daystart|nouser|nogroup))$/;
const WITH_VALUE =
  /^-(i?l?name|i?(path|wholename|regex)|regextype|x?type|size|m(ax|in)depth|[acm](time|min)|newer(mt)?|perm|user|group|links|printf)$/;

/** Tests that pick some files, and not all. */
/** What clean-up commands usually look for. The name proves nothing, so file history must still cover the deletion. */
const CLEANED_UP =
  /^(node_modules|dist|build|out|target|coverage|__pycache__|\.\w+_cache)$|\.(o|pyc|class|tsbuildinfo)$/;

const NARROWING = /^-(i?l?name|i?(path|wholename|regex)|xtype|empty|size|[acm](time|min)|newer|user|perm)$/;
const RUNS = /^-(exec|ok)(dir)?$/;

/** A larger tree is not searched for odd names, and counts as having some. */
const MAX_ENTRIES = 50_000;

type Examine = (command: Command, scope: Scope) => Promise<boolean>;

/** `find` has a grammar of its own, and can run commands on what it finds. */
export async function analyseFind(given: Word[], scope: Scope, examine: Examine): Promise<Outcome> {
  const args = given.filter(({ text }, index) => index > 0 || !/^-[PHL]$/.test(text));
  const end = args.findIndex(({ text }) => /^[-(!]/.test(text));
  const named = end === -1 ? args : args.slice(0, end);
  const roots = named.length > 0 ? named : [known('.')];

  const { tests, actions, isUnderstood } = readExpression(args.slice(named.length));
  const [nameTest, name] = requiredName(tests) ?? [];
  const found: Found = {
    roots,
    includes: (name !== undefined && nameMatcher(name)) || (() => true),
    isEverything: !tests.some(([test, value]) => NARROWING.test(test) && value !== '*'),
    isCleanUp: nameTest === '-name' && CLEANED_UP.test(name ?? ''),
  };
  let isReadOnly =
    isUnderstood && !/^-[HL]$/.test(given[0]?.text ?? '') && roots.every(({ isKnown }) => isKnown);

  for (const root of roots) await touchPath(root, scope, { use: 'list' });
  if (args.some(({ text }) => text === '-delete')) {
    const each: Word = { text: '{}', isKnown: false, found };
    await examine({ assignments: [], words: [known('rm'), each] }, subshell(scope));
  }
  for (const [index, word] of args.entries()) {
    if (/^-f(print|ls)/.test(args[index - 1]?.text ?? ''))
      await touchPath(word, scope, { use: 'replace', isIncidental: true });
  }

  for (const { isHere, words } of actions) {
    const filled = words.map((word): Word =>
      word.text.includes('{}')
        ? { ...word, isKnown: false, found: word.text === '{}' ? found : undefined }
        : word,
    );
    const onlyReads = await examine(
      { assignments: [], words: filled },
      subshell(scope, isHere ? {} : { folders: [] }),
    );
    isReadOnly &&= onlyReads && isHere;
  }

  // The filter holds for a plain list, in which every line is a path that passed all of the tests.
  const isList = actions.length === 0 && !tests.some(([test]) => test === '-printf' || test === '-ls');
  if (!isList || !scope.isPiped) return { isReadOnly };
  return { isReadOnly, output: { found: { ...found, hasPlainNames: await hasPlainNames(found, scope) } } };
}

function readExpression(words: Word[]): {
  tests: [string, string][];
  actions: { isHere: boolean; words: Word[] }[];
  isUnderstood: boolean;
} {
  const expression: ReturnType<typeof readExpression> = { tests: [], actions: [], isUnderstood: true };
  const rest = [...words];

  for (let word = rest.shift(); word; word = rest.shift()) {
    const { text } = word;
    if (RUNS.test(text)) {
      const end = rest.findIndex(
        (each, index) => each.text === ';' || (each.text === '+' && rest[index - 1]?.text === '{}'),
      );
      expression.actions.push({
        isHere: text === '-exec',
        words: rest.splice(0, end === -1 ? rest.length : end),
      });
      expression.tests.push([text, rest.shift()?.text ?? '']);
      continue;
    }

    const value = WITH_VALUE.test(text) ? rest.shift() : known('');
    expression.isUnderstood &&=
      word.isKnown && value?.isKnown === true && (ALONE.test(text) || WITH_VALUE.test(text));
    expression.tests.push([text, value?.text ?? '']);
  }
  return expression;
}

/** Only a `-name` that every action depends on narrows the files down. */
function requiredName(tests: [string, string][]): [string, string] | undefined {
  const firstAction = tests.findIndex(([test]) => RUNS.test(test) || /^-(print|delete)/.test(test));
  const before = firstAction === -1 ? tests : tests.slice(0, firstAction);
  const isNegated = (index: number): boolean => /^(!|-not)$/.test(before[index - 1]?.[0] ?? '');

  const isChain = !tests.some(([test]) => /^([(,]|-or?)$/.test(test));
  return isChain ? before.find(([test], index) => /^-i?name$/.test(test) && !isNegated(index)) : undefined;
}

/** Whether each path that is found stays one word when it is split at spaces. */
async function hasPlainNames({ roots, includes }: Found, scope: Scope): Promise<boolean> {
  const isOdd = (name: string): boolean => /[\s'"\\*?[]/.test(name);
  const queue = roots.flatMap((root) =>
    pathsOfWord(root, scope).map((path) => ({ path, isOdd: isOdd(root.text) })),
  );
  let seen = 0;

  for (const folder of queue) {
    for (const entry of await readdir(folder.path, { withFileTypes: true }).catch(() => [])) {
      const each = { path: join(folder.path, entry.name), isOdd: folder.isOdd || isOdd(entry.name) };
      if (++seen > MAX_ENTRIES || (each.isOdd && includes(entry.name))) return false;
      if (entry.isDirectory()) queue.push(each);
    }
  }
  return !roots.some(({ text }) => isOdd(text));
}
