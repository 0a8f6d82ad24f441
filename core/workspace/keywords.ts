import { setImmediate } from 'node:timers/promises';

/** Words too common to say what a text is about. */
const COMMON_WORDS = new Set(
  `a about all also an and any are as at be but by can could did do does for from get had has have how i if in
  into is it its just let me my no not now of on or our please should so some that the their them then there
  these they this to up us use used user uses was we were what when where which who why will with would you your`.split(
    /\s+/,
  ),
);
const COMMON_CHINESE = /我们|你们|什么|怎么|这个|那个|一下|一个|可以|用户|[的了吗呢吧我你请是在和把]/g;

/** These scripts put no spaces between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, 'gu');

/** The start of a long message says what it is about. */
const MAX_QUERY = 4000;
const MAX_TERMS = 64;

/** So many memories are ranked before the process may do something else. */
const AT_A_STRETCH = 25;

/** A match in a name or description counts for this many in a body. */
const HEAD_WEIGHT = 2;

/** A word, or for a script without spaces a pair of neighbouring characters. */
export interface Term {
  text: string;
  /** Whether it must stand at the start of a word. */
  isWord: boolean;
}

export function termsOf(query: string): Term[] {
  const terms = new Map<string, Term>();
  const plain = folded(query.slice(0, MAX_QUERY)).replace(COMMON_CHINESE, ' ');

  for (const [run, unspaced] of plain.matchAll(RUN)) {
    if (unspaced) for (const text of pairsOf(run)) terms.set(text, { text, isWord: false });
    else if (run.length > 1 && !COMMON_WORDS.has(run))
      terms.set(stemOf(run), { text: stemOf(run), isWord: true });
  }
  return [...terms.values()].slice(0, MAX_TERMS);
}

/** Text as terms are looked for in it. */
export function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

/** Where a term first stands in folded text, or -1. A word also matches its longer forms, unless it is very short. */
export function positionOf({ text: term, isWord }: Term, text: string): number {
  const isLetter = (index: number): boolean => /[a-z\d]/.test(text[index] ?? '');

  for (let at = text.indexOf(term); at !== -1; at = text.indexOf(term, at + 1)) {
    const end = at + term.length;
    const isWhole = !isLetter(end) || (text[end] === 's' && !isLetter(end + 1));
    if (!isWord || (!isLetter(at - 1) && (term.length > 3 || isWhole))) return at;
  }
  return -1;
}

interface Searchable {
  name: string;
  description: string;
  body: string;
}

/** Best first, with rare terms counting for more. `least` 2 leaves out what shares just one word of its body. */
export async function rankByKeywords<Item extends Searchable>(
  items: Item[],
  query: string,
  least = 1,
): Promise<Item[]> {
  const terms = termsOf(query);
  const rows: { item: Item; weights: number[] }[] = [];

  for (const item of items) {
    if (rows.push({ item, weights: weightsIn(item, terms) }) % AT_A_STRETCH === 0) await setImmediate();
  }

  const sumOf = (numbers: number[]): number => numbers.reduce((sum, each) => sum + each, 0);
  const rarities = terms.map((_, index) =>
    Math.log(1 + items.length / (rows.filter(({ weights }) => weights[index]).length || 1)),
  );
  return rows
    .filter(({ weights }) => sumOf(weights) >= least)
    .map(({ item, weights }) => ({
      item,
      score: sumOf(weights.map((weight, index) => weight * (rarities[index] ?? 0))),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

function weightsIn({ name, description, body }: Searchable, terms: Term[]): number[] {
  const [head, rest] = [folded(`${name} ${description}`), folded(body.slice(0, MAX_QUERY))];

  return terms.map((term) => {
    if (positionOf(term, head) !== -1) return HEAD_WEIGHT;
    return positionOf(term, rest) === -1 ? 0 : 1;
  });
}

function pairsOf(run: string): string[] {
  const characters = Array.from(run);
  return characters.length === 1
    ? characters
    : characters.slice(1).map((next, index) => `${characters[index]}${next}`);
}

function stemOf(word: string): string {
  const stem = word.replace(/(?:ing|ed|ies|es|(?<!s)s|e|y)$/, '');
  if (stem.length > 3) return stem;
  return word.length > 3 ? word.replace(/(?<!s)s$/, '') : word;
}
