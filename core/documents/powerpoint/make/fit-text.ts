import type { Run } from '../../outline';
import type { LevelStyle, Slot } from './layouts';
import { sliceRuns, textOf, type Paragraph } from './slide-drafts';

/** Body text is not made smaller than this. It continues on another slide instead. */
export const MIN_TEXT_POINTS = 16;
export const CONTINUED_POINTS = 18;

/** The indent that a bullet or a number hangs in, where the layout has none. */
export const HANGING = 24;
const NUMBER_HANGING_EMS = 1.7;
const PARAGRAPH_GAP = 8;

const WIDE = /[\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\u{10000}-\u{10ffff}—…]/u;
const WORDS = new RegExp(`${WIDE.source}[，。、；：！？）]?|(?:(?!${WIDE.source})\\S)+ *|\\s`, 'gu');

/** Widths in ems. They are Arial's with some to spare, since the reader's font is not known. */
const WIDTHS: [RegExp, number][] = [
  [/[ ijlftI.,:;!|'()-]/, 0.32],
  [/[mwMW@%]/, 0.92],
  [/\p{Lu}/u, 0.74],
  [/\t/, 4],
];
const USUAL_WIDTH = 0.58;
const CODE_WIDTH = 0.61;

export interface FittedText {
  paragraphs: Paragraph[];
  /** Of the sizes that the slot has. */
  scale: number;
  rest: Paragraph[];
}

/** The width of each word, with the space after it, in ems. A line break is -1. */
export function wordWidths(runs: Run[], isBold = false): number[] {
  return runs.flatMap((run) =>
    (run.text.match(WORDS) ?? []).map((word) => {
      if (word === '\n') return -1;
      const widths = Array.from(word, (character) => {
        if (WIDE.test(character)) return 1.02;
        if (run.isCode && character !== '\t') return CODE_WIDTH;
        const width = WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? USUAL_WIDTH;
        return isBold || run.isBold ? width * 1.07 : width;
      });
      return sum(widths);
    }),
  );
}

export function sum(numbers: number[]): number {
  return numbers.reduce((one, other) => one + other, 0);
}

export function wrappedHeight(runs: Run[], size: number, width: number, isBold = false): number {
  const room = Math.max(width / size, 1);
  let [lines, used] = [1, 0];

  for (const word of wordWidths(runs, isBold)) {
    if (word < 0 || (used > 0 && used + word > room)) [lines, used] = [lines + 1, 0];
    for (used += Math.max(word, 0); used > room + 0.01; used -= room) lines++;
  }
  return lines * size * (WIDE.test(textOf(runs)) ? 1.32 : 1.2);
}

/** How a paragraph is set. What differs from its `level` has to be written into it. */
export function settingOf(
  paragraph: Paragraph,
  slot: Slot,
  scale: number,
): { level: LevelStyle; size: number; indent: number; hanging: number; gap: number } {
  const { marker, style } = paragraph;
  const level = slot.levels[paragraph.level] as LevelStyle;
  const size = Math.round(level.size * scale * (style === 'code' ? 0.8 : 1));

  const start = level.hasBullet ? Math.max(level.indent - HANGING, 0) : level.indent;
  const hanging =
    { string: HANGING, number: Math.round(size * NUMBER_HANGING_EMS) }[typeof marker as string] ?? 0;
  const isAsLevel = level.hasBullet && marker === 'bullet';
  const plainStart = level.hasBullet && paragraph.level === 0 ? 0 : start;
  const indent = isAsLevel ? level.indent : plainStart + hanging + (style === 'quote' ? HANGING : 0);

  const gap = slot.isInherited ? level.gap : PARAGRAPH_GAP;
  return { level, size, indent, hanging, gap: paragraph.isTight ? 0 : gap };
}

function paragraphHeight(paragraph: Paragraph, slot: Slot, scale: number): number {
  const { level, size, indent, gap } = settingOf(paragraph, slot, scale);
  const runs = paragraph.runs.map((run) =>
    level.isCapitals ? { ...run, text: run.text.toUpperCase() } : run,
  );
  const isBold = level.isBold || paragraph.style === 'heading';
  return gap + level.spacing * wrappedHeight(runs, size, slot.box.width - slot.inset[0] - indent, isBold);
}

export function textHeight(paragraphs: Paragraph[], slot: Slot, scale: number): number {
  return slot.inset[1] + sum(paragraphs.map((paragraph) => paragraphHeight(paragraph, slot, scale)));
}

export function scaleFor(slot: Slot, points: number): number {
  return Math.min(points / (slot.levels[0]?.size ?? points), 1);
}

function countThatFits(paragraphs: Paragraph[], slot: Slot, scale: number): number {
  let room = slot.box.height - slot.inset[1];
  const first = paragraphs.findIndex((paragraph) => (room -= paragraphHeight(paragraph, slot, scale)) < -0.5);
  return first === -1 ? paragraphs.length : first;
}

/** The largest size from `most` down at which all of it fits. Failing that, as much as fits, and the rest. */
export function fitText(
  paragraphs: Paragraph[],
  slot: Slot,
  least = MIN_TEXT_POINTS,
  most = Infinity,
): FittedText {
  const largest = Math.min(slot.levels[0]?.size ?? least, most);
  for (let size = largest; size >= Math.min(least, largest); size--) {
    const scale = scaleFor(slot, size);
    if (countThatFits(paragraphs, slot, scale) === paragraphs.length) return { paragraphs, scale, rest: [] };
  }

  const scale = scaleFor(slot, Math.min(CONTINUED_POINTS, largest));
  const count = breakOf(paragraphs, slot, scale);
  if (count > 0) return { paragraphs: paragraphs.slice(0, count), scale, rest: paragraphs.slice(count) };
  return { ...splitFirst(paragraphs, slot, scale), scale };
}

/** Shares the paragraphs out evenly, and keeps a heading or an item with what belongs to it. */
function breakOf(paragraphs: Paragraph[], slot: Slot, scale: number): number {
  const most = countThatFits(paragraphs, slot, scale);
  const count = Math.ceil(paragraphs.length / Math.ceil(paragraphs.length / most));
  const isGood = (at: number): boolean =>
    paragraphs[at]?.level === 0 && paragraphs[at - 1]?.style !== 'heading';

  for (let at = count; at <= most; at++) if (isGood(at)) return at;
  for (let at = count; at > count / 2; at--) if (isGood(at)) return at;
  return count;
}

function splitFirst([first, ...others]: Paragraph[], slot: Slot, scale: number): Omit<FittedText, 'scale'> {
  if (!first) return { paragraphs: [], rest: [] };

  const upTo = (end: number): Paragraph => ({ ...first, runs: sliceRuns(first.runs, 0, end) });
  const ends = [...textOf(first.runs).matchAll(WORDS)].map((word) => word.index + word[0].length);
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (countThatFits([upTo(ends[middle - 1] ?? 0)], slot, scale) === 1) low = middle;
    else high = middle - 1;
  }

  const end = ends[low - 1];
  if (!end) return { paragraphs: [], rest: [first, ...others] };
  const tail = { ...first, marker: undefined, runs: sliceRuns(first.runs, end) };
  return { paragraphs: [upTo(end)], rest: [tail, ...others] };
}
