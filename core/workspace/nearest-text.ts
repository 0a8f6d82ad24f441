import { clip } from './bounded-text';
import { withLineFeeds } from './exact-edit';

/** The search runs on the UI's process, so it settles for the best that it has found by then. */
const TIME_LIMIT_MS = 100;
const MAX_LINES = 200_000;

const MAX_SHOWN_LINES = 20;
const MAX_LINE_LENGTH = 240;

/** How many of old_string's first lines are compared. */
const MAX_COMPARED_LINES = 40;

/** Text that is less alike than this (of 1) would only mislead. */
const MIN_LIKENESS = 0.4;

const LINE_NUMBER = /^ {0,8}\d+[|\t→]/;
const ADVICE = 'Read the file and copy the text exactly, with its indentation.';

/** Says why `wanted` is not in `text`, and shows what comes nearest. */
export function explainMiss(text: string, wanted: string): string {
  const given = withLineFeeds(wanted).replace(/^\n+/, '').split('\n', MAX_COMPARED_LINES);
  if (given.at(-1) === '') given.pop();

  const isNumbered = given.length > 0 && given.every((line) => LINE_NUMBER.test(line));
  const sought = isNumbered ? given.map((line) => line.replace(LINE_NUMBER, '')) : given;
  const numbering = 'It starts with line numbers, which are not in the file: leave out each NUMBER|.';

  const lines = text.split(/\r\n|\n|\r/, MAX_LINES);
  const start = nearestStart(lines, sought);
  if (start === undefined) return isNumbered ? numbering : `Nothing like it was found. ${ADVICE}`;

  const found = lines.slice(start, start + sought.length);
  const shown = found
    .slice(0, MAX_SHOWN_LINES)
    .map((line, index) => `${start + index + 1}|${clip(line, MAX_LINE_LENGTH)}`);
  const reason = isNumbered ? numbering : firstDifference(found, sought, start);
  return `${reason} The nearest text is:\n${shown.join('\n')}`;
}

function nearestStart(lines: string[], sought: string[]): number | undefined {
  const deadline = performance.now() + TIME_LIMIT_MS;
  const wanted = sought.map(squeezed);
  const weight = wanted.reduce((sum, line) => sum + line.length, 0);
  const cache: string[] = [];
  let best: number | undefined;
  let bestScore = weight * MIN_LIKENESS;

  for (let start = 0; start < lines.length && performance.now() < deadline; start++) {
    let score = 0;
    for (const [index, line] of wanted.entries()) {
      score += sharedLength((cache[start + index] ??= squeezed(lines[start + index] ?? '')), line);
    }
    if (score > bestScore) [best, bestScore] = [start, score];
  }
  return best;
}

function squeezed(line: string): string {
  return line.slice(0, MAX_LINE_LENGTH).replace(/\s/g, '');
}

/** How much of `wanted` the line has: all of it, or what they share at their starts and ends. */
function sharedLength(line: string, wanted: string): number {
  if (line.includes(wanted)) return wanted.length;
  const shortest = Math.min(line.length, wanted.length);

  let head = 0;
  while (head < shortest && line[head] === wanted[head]) head++;
  let tail = 0;
  while (head + tail < shortest && line.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  return head + tail;
}

function firstDifference(found: string[], sought: string[], start: number): string {
  // old_string may start and end in the middle of a line.
  const agrees = (wanted: string, index: number): boolean => {
    const line = found[index] ?? '';
    if (sought.length === 1) return line.includes(wanted);
    if (index === 0) return line.endsWith(wanted);
    return index === sought.length - 1 ? line.startsWith(wanted) : line === wanted;
  };

  const index = sought.findIndex((wanted, at) => !agrees(wanted, at));
  const [line, wanted] = [found[index], sought[index]];
  if (line === undefined || wanted === undefined) return `It differs around or after these lines. ${ADVICE}`;

  const location = `Line ${start + index + 1}`;
  if (!squeezed(line).includes(squeezed(wanted))) return `${location} differs.`;

  const [has, given] = [indentationOf(line), indentationOf(wanted)];
  return has === given
    ? `${location} differs in whitespace.`
    : `${location} differs in whitespace: the file indents it with ${has}, and old_string with ${given}.`;
}

function indentationOf(line: string): string {
  const indentation = /^[ \t]*/.exec(line)?.[0] ?? '';
  const tabs = indentation.replaceAll(' ', '').length;
  const counts = { tab: tabs, space: indentation.length - tabs };

  const parts = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([name, count]) => `${count} ${name}${count === 1 ? '' : 's'}`);
  return parts.join(' and ') || 'nothing';
}
