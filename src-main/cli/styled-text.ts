import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { STYLES, wantsColour, withoutControls, type Style } from './terminal';

/** Node 20 takes quadratic time to split a string into characters, so a longer line is measured in pieces. */
const PIECES = /[^]{1,2000}(?:\s|$)|[^]{1,2000}/gu;

const characters = new Intl.Segmenter();

/** A terminal that was given no size reports zeros. */
export function screenSize(): { columns: number; rows: number } {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

/** Every outside text passes here before it is styled: it then controls nothing, and its width can be known. */
export function inert(text: string): string {
  return withoutControls(text).replaceAll('\t', '    ');
}

/** Styles text that is inert, or made of such text and styles. */
export function paint(text: string, style?: Style): string {
  if (!style || !wantsColour) return text;

  const [on, off] = STYLES[style];
  return text.replace(/[^\n]+/g, (line) => `\u001B[${on}m${line}\u001B[${off}m`);
}

export function widthOf(line: string): number {
  return (line.match(PIECES) ?? []).reduce((sum, piece) => sum + stringWidth(piece), 0);
}

export function charactersOf(text: string): string[] {
  return Array.from(characters.segment(text), ({ segment }) => segment);
}

/** Breaks styled text into lines: between words where it can, and anywhere in Chinese or a long word. */
export function wrap(text: string, width: number): string[] {
  return text
    .split('\n')
    .flatMap((line) => line.match(PIECES) ?? [''])
    .flatMap((line) =>
      stringWidth(line) <= width ? [line] : wrapAnsi(line, Math.max(2, width), { hard: true }).split('\n'),
    );
}

/** Puts a mark before the first line, and as much space before the others. */
export function hang(mark: string, lines: string[]): string[] {
  const space = ' '.repeat(widthOf(mark));
  return lines.map((line, index) => (index === 0 ? mark + line : line && space + line));
}

/** Outside text as one inert line of at most this width. */
export function fit(text: string, width: number): string {
  const line = inert(text.slice(0, Math.max(1, width) * 4)).replace(/\s*\n\s*/g, ' ⏎ ');
  if (stringWidth(line) <= width) return line;

  let room = width - 1;
  const kept = charactersOf(line).filter((character) => (room -= stringWidth(character)) >= 0);
  return `${kept.join('')}…`;
}
