import { diffArrays } from 'diff';
import { plain, type Piece } from './text-match';

/** Texts that differ in more words than this are replaced whole. */
const MAX_DIFFERENCES = 2000;

/** Chinese and Japanese have no spaces, so each character counts as a word. */
const WORD =
  /<\/?[a-z]+>|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+(?:[.,]\d+)+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+|[^]/gu;

/** Read in order, the steps that are not `add` spell the old pieces, and those that are not `drop` the new text. */
export type Step<P> =
  | { kind: 'keep' | 'drop'; text: string; piece: P }
  /** `piece` is the one whose formatting it takes: the first that it replaces, or else a neighbour. Never a mark. */
  | { kind: 'add'; text: string; piece?: P };

interface Hunk {
  start: number;
  end: number;
  text: string;
}

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** How pieces become `to`, changing only the words that differ. The `skipped` marks are not in `to`, and are kept. */
export function stepsOf<P extends Piece>(pieces: P[], to: string, skipped: ReadonlySet<Piece>): Step<P>[] {
  const given = pieces.filter((piece) => !skipped.has(piece));
  const owners = given.flatMap((piece) => Array.from({ length: piece.text.length }, () => piece));
  const hunks = hunksOf(given.map(({ text }) => text).join(''), to, owners);

  const steps: Step<P>[] = [];
  let [at, next] = [0, 0];
  let replaced: P | undefined;

  const add = (hunk: Hunk): void => {
    if (hunk.text) steps.push({ kind: 'add', text: hunk.text, piece: replaced });
    hunk.text = '';
  };
  const finishHunk = (): void => {
    const hunk = hunks[next];
    if (hunk?.end !== at) return;
    add(hunk);
    replaced = undefined;
    next++;
  };

  for (const piece of pieces) {
    if (skipped.has(piece) || !piece.text) {
      const hunk = hunks[next];
      if (hunk && replaced && piece.text) add(hunk);
      steps.push({ kind: 'keep', text: piece.text, piece });
      continue;
    }

    for (const start = at; at < start + piece.text.length; finishHunk()) {
      finishHunk();
      const hunk = hunks[next];
      const isDropped = hunk !== undefined && hunk.start <= at;
      const end = Math.min(start + piece.text.length, (isDropped ? hunk.end : hunk?.start) ?? Infinity);

      steps.push({
        kind: isDropped ? 'drop' : 'keep',
        text: piece.text.slice(at - start, end - start),
        piece,
      });
      if (isDropped && !piece.isMark) replaced ??= piece;
      at = end;
    }
  }
  finishHunk();

  for (const [index, step] of steps.entries()) step.piece ??= neighbourOf(steps, index);
  return steps;
}

function neighbourOf<P extends Piece>(steps: Step<P>[], index: number): P | undefined {
  const near = [
    steps[index - 1],
    steps[index + 1],
    ...steps.slice(0, index).reverse(),
    ...steps.slice(index),
  ];
  return near.find((step) => step?.piece && !step.piece.isMark)?.piece;
}

function hunksOf(from: string, to: string, owners: Piece[]): Hunk[] {
  const changes = diffArrays(wordsOf(from), wordsOf(to), { maxEditLength: MAX_DIFFERENCES });
  if (!changes) return [narrowed({ start: 0, end: from.length, text: to }, from)];

  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const text = value.join('');
    const end = added ? at : at + text.length;

    if (added || removed) {
      // A lone space between two changes is part of them, or a rewritten sentence would be tracked word by word.
      const last = hunks.at(-1);
      const gap = from.slice(last?.end, at);
      const isJoined = last && (gap === '' || (gap === ' ' && owners[at - 2] === owners[at]));
      if (isJoined) Object.assign(last, { end, text: last.text + gap + (added ? text : '') });
      else hunks.push({ start: at, end, text: added ? text : '' });
    }
    at = end;
  }

  // A word in several formats, such as 10⁶, keeps each of them.
  return hunks.map((hunk) => (owners[hunk.start] === owners[hunk.end - 1] ? hunk : narrowed(hunk, from)));
}

function narrowed({ start, end, text }: Hunk, from: string): Hunk {
  const [old, wanted] = [Array.from(from.slice(start, end)), Array.from(text)];
  while (old.length > 0 && old[0] === wanted[0]) {
    start += old.shift()?.length ?? 0;
    wanted.shift();
  }
  while (old.length > 0 && old.at(-1) === wanted.at(-1)) {
    end -= old.pop()?.length ?? 0;
    wanted.pop();
  }
  return { start, end, text: wanted.join('') };
}

/** `to`, with the file's own quotes, dashes and spaces wherever it only repeats `from`. */
export function respelled(found: string, from: string, to: string): string {
  if (found === from || plain(found) !== plain(from)) return to;

  let at = 0;
  const changes = diffArrays(wordsOf(from), wordsOf(to), { maxEditLength: MAX_DIFFERENCES });
  const parts = changes?.map(({ added, removed, value }) => {
    const text = value.join('');
    if (added) return text;
    at += text.length;
    return removed ? '' : found.slice(at - text.length, at);
  });
  return parts?.join('') ?? to;
}
