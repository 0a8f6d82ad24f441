import type { Line, Piece } from '../office/text-edit';
import type { Element } from '../office/xml';
import type { Item } from './numbering';

/** The formatting that `read` shows, outermost first, with the marks around it. */
export const EMPHASES = {
  bold: ['**', '**'],
  italic: ['*', '*'],
  struck: ['~~', '~~'],
  superscript: ['<sup>', '</sup>'],
  subscript: ['<sub>', '</sub>'],
  code: ['`', '`'],
} as const;
export type Emphasis = keyof typeof EMPHASES;
export const EMPHASIS_NAMES = Object.keys(EMPHASES) as Emphasis[];

export interface WordPiece extends Piece {
  /**
   * - `text`: some of a `w:t`. The pieces of one follow each other.
   * - `sign`: one character that is shown as something else, or an element such as a tab.
   * - `emphasis`, `link`: marks that new_string may add and remove.
   * - `label`: any other mark that holds nothing, such as a list number in a cell.
   * - `object`: a picture, an equation, a comment or deleted text, which an edit leaves alone.
   * - `note`: the number of a footnote or an endnote.
   * - `tick`: the box of a form field.
   * - `break`: the end of a paragraph, within a cell.
   */
  role: 'text' | 'sign' | 'emphasis' | 'link' | 'label' | 'object' | 'note' | 'tick' | 'break';
  /** Text that is added after this piece goes after this element. */
  node?: Element;
  /** That of its run, and that which is shown: a space at the edge of bold text stands outside the marks. */
  emphases?: Emphasis[];
  shown?: Emphasis[];
  link?: string;
  /** The start of the field whose calculated result it is. */
  field?: Element;
  /** For a list number in a cell. */
  item?: Item;
}

export interface Cell {
  /** A column that a merged cell covers has none. */
  element?: Element;
  pieces: WordPiece[];
}

export interface WordLine extends Line<WordPiece> {
  kind: 'plain' | 'heading' | 'item' | 'quote' | 'code' | 'row' | 'label';
  /** The paragraph or the row. A label has none. */
  element?: Element;
  /** The part of the file that it is in. */
  part: string;
  /** Where a person finds it. */
  place: string;
  /** The number of `#`. */
  depth?: number;
  item?: Item;
  cells?: Cell[];
}

export function mark(role: WordPiece['role'], text: string, node?: Element): WordPiece {
  return { role, text: text.replace(/[\r\n]+/g, ' '), node, isMark: true };
}

export function textOf(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join('');
}

/** The piece that is most typical of some text, to format new text like. It passes on no bold or italics. */
export function baseOf(pieces: WordPiece[]): WordPiece | undefined {
  const texts = pieces.filter(({ role, text }) => role === 'text' && text.trim());
  const weight = ({ text, link, field, emphases = [] }: WordPiece): number =>
    text.length / (link || field || emphases.length > 0 ? 1000 : 1);
  const [base] = texts.sort((one, other) => weight(other) - weight(one));
  return base && { ...base, shown: [] };
}
