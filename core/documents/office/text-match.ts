import { looseLine } from '../../workspace/loose-match';
import { explainMiss } from '../../workspace/nearest-text';
import { DocumentError } from '../document-error';

const MAX_PLACES = 10_000;

/** How many characters a miss shows on each side of the nearest text. */
const SHOWN_AROUND = 300;

/** A stretch of a line as `read` shows it. It has no line break. A format adds where it came from. */
export interface Piece {
  text: string;
  /** Added by `read`, such as `**` or a note's number. old_string may leave it out. */
  isMark?: boolean;
}

/** A paragraph or a table row. All lines, joined by line breaks, are what `read` gives. */
export interface Line<P extends Piece = Piece> {
  /** The marks that say what kind of paragraph it is, such as `## ` or `1. `. */
  lead?: string;
  pieces: P[];
}

/** The lines that are not blank, as one text. */
export interface Shown<L> {
  text: string;
  rows: { line: L; start: number; end: number }[];
  /** By where each starts. A lead has no piece. */
  marks: Map<number, { text: string; piece?: Piece }>;
}

export interface Match {
  start: number;
  end: number;
  /** Where the marks start that old_string left out. */
  skipped: number[];
  /** What the file has there, without those marks. */
  text: string;
}

export function lineText({ lead = '', pieces }: Line): string {
  return lead + pieces.map(({ text }) => text).join('');
}

export function shownOf<L extends Line>(lines: L[]): Shown<L> {
  const shown: Shown<L> = { text: '\n', rows: [], marks: new Map() };

  for (const line of lines.filter((each) => lineText(each).trim())) {
    const start = shown.text.length;
    if (line.lead) shown.marks.set(start, { text: line.lead });
    shown.text += line.lead ?? '';

    for (const piece of line.pieces) {
      if (piece.isMark && piece.text) shown.marks.set(shown.text.length, { text: piece.text, piece });
      shown.text += piece.text;
    }
    shown.rows.push({ line, start, end: shown.text.length });
    shown.text += '\n';
  }
  return shown;
}

export function notChanged(reason: string): DocumentError {
  return new DocumentError(`was not changed. ${reason}`);
}

/** The places to change, or a refusal that says why there are none or too many. */
export function findMatches(
  lines: Line[],
  shown: Shown<Line>,
  from: string,
  isForAll: boolean,
): { matches: Match[]; notes: string[] } {
  const exact = from.isWellFormed() && from.trim() ? search(shown, shown.text, from, false) : [];
  const isLoose = exact.length === 0 && from.isWellFormed() && from.trim() !== '';
  const all = isLoose
    ? search(shown, plain(shown.text), plain(from).replace(/[ \t]+\n/g, '\n'), true)
    : exact;

  const isMarked = new Uint8Array(shown.text.length);
  for (const [start, { text }] of shown.marks) isMarked.fill(1, start, start + text.length);
  const inText = all.filter(({ start, end }) => isMarked.subarray(start, end).includes(0));
  const matches = inText.length > 0 ? inText : all;

  if (matches.length === 0)
    throw notChanged(`old_string is not in it. ${whyMissed(lines.map(lineText), from)}`);
  if (all.length > MAX_PLACES)
    throw notChanged(`old_string matches more than ${MAX_PLACES} places. Make it longer.`);
  if (matches.length > 1 && !isForAll)
    throw notChanged(
      `old_string matches ${matches.length} places. Add the text around it, or set replace_all.`,
    );

  const left = all.length - matches.length;
  const notes = [
    isLoose && 'old_string matched apart from quotes, dashes or spaces.',
    matches.length > 1 && `Changed ${matches.length} places.`,
    isForAll &&
      left > 0 &&
      `Left ${left} in what is not the text itself, such as numbering, addresses or comments.`,
  ];
  return { matches, notes: notes.filter((note) => note !== false) };
}

/** A paragraph is longer than a line of code, so what comes nearest is mostly a part of one. */
function whyMissed(lines: string[], from: string): string {
  const wanted = from.split('\n').find((part) => !lines.some((line) => line.includes(part))) ?? '';
  const scraps = wanted.slice(0, SHOWN_AROUND).match(/.{4}/g) ?? [];
  const counts = lines.map((line) => scraps.filter((scrap) => line.includes(scrap)).length);
  const most = counts.reduce((one, other) => Math.max(one, other), 0);
  if (most <= scraps.length / 2 || /^\s*\d+\|/.test(from)) return explainMiss(lines.join('\n'), from);

  const index = counts.indexOf(most);
  const line = lines[index] ?? '';
  const places = scraps.map((scrap) => line.indexOf(scrap)).filter((at) => at !== -1);
  const middle = places.sort((one, other) => one - other)[places.length >> 1] ?? 0;
  const near = line.slice(Math.max(0, middle - SHOWN_AROUND), middle + SHOWN_AROUND).toWellFormed();
  return `Line ${index + 1} differs. The nearest text is:\n${index + 1}|${near}`;
}

/** With plain quotes, dashes and spaces, and of the same length. */
export function plain(text: string): string {
  return looseLine(`${text}.`).slice(0, -1);
}

function search(
  { text: original, marks }: Shown<Line>,
  text: string,
  wanted: string,
  isLoose: boolean,
): Match[] {
  const matchAt = (start: number): Match | undefined => {
    const skipped: number[] = [];
    let [at, index, found] = [start, 0, ''];

    while (index < wanted.length) {
      const length = (index > 0 && marks.get(at)?.text.length) || 0;
      if (length > 0 && !text.startsWith(wanted.slice(index, index + length), at)) {
        skipped.push(at);
        at += length;
      } else if (text[at] === wanted[index]) {
        found += original[at++];
        index++;
      } else if (text[at] === '\n' && found.endsWith('\n')) at++;
      else if (isLoose && wanted[index] === '\n' && /[ \t]/.test(text[at] ?? '')) found += original[at++];
      else return undefined;
    }
    return { start, end: at, skipped, text: found };
  };

  const matches: Match[] = [];
  const first = wanted.charAt(0);
  for (let at = text.indexOf(first); at !== -1 && matches.length <= MAX_PLACES;) {
    const match = matchAt(at);
    if (match) matches.push(match);
    at = text.indexOf(first, match ? match.end : at + 1);
  }
  return matches;
}
