import { lstat } from 'node:fs/promises';
import { phrase, type Phrase } from '../../../resources/translations';
import { isInside, realLocation } from '../../files/real-path';
import { asText } from './globs';
import { descendants, type Syntax } from './parser';
import { pathsOfWord } from './paths';
import { programOf, type Scope, type Word } from './scope';

/** Besides these, the path policy blocks writes to a disk, and `scripts.ts` a download that a shell would run. */

const FORMATTERS = /^(mkfs(\..+)?|mke2fs|mkdosfs|mkntfs|mkswap|newfs(_.+)?)$/;
const DELETERS = new Set(['rm', 'grm', 'rimraf']);
const ENDLESS_FORKS = /fork\W*while\W+(fork|1|true)|(while|loop)\W*(1|true)?\W*(os\.)?fork\b/i;

/** Why a simple command must never run, if it is one of those. */
export async function hardBlock([first, ...args]: Word[], scope: Scope): Promise<Phrase | undefined> {
  const program = programOf(first);
  const texts = args.map(({ text }) => text);

  if (FORMATTERS.test(program)) return phrase('reason.format');
  if (program === 'diskutil' && /^(erase|zero|random|reformat|partition|secureErase)/i.test(texts[0] ?? ''))
    return phrase('reason.format');
  if (/^(perl|python|ruby)[\d.]*$/.test(program) && texts.some((text) => ENDLESS_FORKS.test(text)))
    return phrase('reason.forkBomb');

  for (const word of deletedWhole(program, args)) {
    const path = await everythingAt(word, scope);
    if (path !== undefined) return phrase('reason.deletesEverything', { path });
  }
  return undefined;
}

/** The folders that a command would delete with all that is in them. */
function deletedWhole(program: string, args: Word[]): Word[] {
  const operands = args.filter(({ text }) => !text.startsWith('-'));
  const has = (pattern: RegExp): boolean => args.some(({ text }) => pattern.test(text));

  if (DELETERS.has(program)) {
    const isRecursive = program === 'rimraf' || has(/^-[a-z]*r|^--r/i);
    const found = operands
      .flatMap((word) => word.found?.roots ?? [])
      .filter(() => operands.some(isUnfiltered));
    return isRecursive ? [...operands, ...found] : found;
  }
  if (program === 'rsync' && has(/^--del/)) return operands.slice(-1);
  return [];
}

function isUnfiltered({ found }: Word): boolean {
  return found?.isEverything === true;
}

/** The root, the home folder or a folder that holds it, if that is what the word means or empties. */
async function everythingAt(word: Word, scope: Scope): Promise<string | undefined> {
  const emptied = word.glob && /^(.*\/|)(?:\*+|\?\*|\.\[!\.\]\*|\.\?*\*)\/?$/s.exec(word.glob)?.[1];
  const text = emptied === undefined ? word.text : asText(emptied) || '.';
  if (text === '') return undefined;

  for (const place of pathsOfWord({ ...word, text }, scope)) {
    // Without a slash after it, a link is removed and not followed.
    if ((await lstat(place).catch(() => undefined))?.isSymbolicLink() && !word.found) continue;

    const path = await realLocation(place).catch(() => place);
    if (isInside(path, scope.analysis.policy.userHome)) return path;
  }
  return undefined;
}

/** A function that starts itself more than once at a time. */
export function isForkBomb(node: Syntax): boolean {
  if (node.type !== 'function_definition') return false;

  const name = node.children.find(({ field }) => field === 'name')?.text;
  const isOwnCall = (each: Syntax | undefined): boolean =>
    each?.type === 'command' && each.children[0]?.text === name;
  return descendants(node).some(({ type, children }) => {
    const isDetached = (child: Syntax, index: number): boolean =>
      isOwnCall(child) && children[index + 1]?.type === '&';
    if (type === 'pipeline') return children.filter(isOwnCall).length > 1;
    return children.some(isDetached) && descendants(node).filter(isOwnCall).length > 1;
  });
}

/** The same, in a line that could not be parsed. */
export function looksLikeForkBomb(script: string): boolean {
  return /([^(){}|&;]{1,40})\(\)[{(]\1[|&]\1/.test(script.replace(/\s/g, ''));
}
