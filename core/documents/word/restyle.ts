import { notChanged, stepsOf, type Piece, type Step } from '../office/text-edit';
import { EMPHASIS_NAMES, type Emphasis, type WordPiece } from './lines';

/** What `read` adds for things that new_string cannot make. */
const OBJECT =
  /!\[[^\]]*\]\(|\[\^e?\d+\]|\[(?:(?:comment|deleted|inserted|moved \w+) by |(?:hidden|Chart|watermark|(?:empty )?field(?: "[^"]*")?): |(?:merged (?:left|up)|text box \d+|page (?:number|count|break))\])/;

/** New text with so much of the start of a mark is meant as a change to it. */
const OPENING = 5;

/** Each has its opening, its content and its closing. What one has taken is hidden from the next. */
const SYNTAX: [Emphasis | 'link', RegExp][] = [
  ['code', /(`)([^`]+)(`)/g],
  ['link', /(\[)([^[\]]+)(\]\((?:[^()\s]|\([^()\s]*\))+\))/g],
  ['bold', /(\*\*)(\*?[^*\s].*?)(\*\*)(?!\*)/g],
  ['italic', /(?<![A-Za-z\d*])(\*)([^*\s](?:[^*]*[^*\s])?)(\*)/g],
  ['struck', /(~~)([^~]+)(~~)/g],
  ['superscript', /(<sup>)(.+?)(<\/sup>)/g],
  ['subscript', /(<sub>)(.+?)(<\/sub>)/g],
];

export interface Look {
  emphases: Emphasis[];
  link?: string;
}

interface Parsed extends Look {
  isMarkup?: boolean;
}

/** A step whose added text has no marks left in it. Text whose marks changed is dropped, and added in its new look. */
export type Change =
  | Exclude<Step<WordPiece>, { kind: 'add' }>
  | { kind: 'add'; text: string; piece?: WordPiece; look: Look };

const PLAIN: Parsed = { emphases: [] };

/** How pieces become `to`, and the marks that it leaves out although they stand for something. */
export function changesOf(
  pieces: WordPiece[],
  to: string,
  skipped: ReadonlySet<Piece>,
  isLiteral: boolean,
): { changes: Change[]; omitted: WordPiece[] } {
  // Left in the comparison, the words within these would be matched with those of the new text.
  const isWhole = ({ role, isMark, text }: WordPiece): boolean =>
    isMark === true && !/emphasis|link/.test(role) && text.length > 1;
  const omitted = pieces.filter((piece) => isWhole(piece) && !skipped.has(piece) && !to.includes(piece.text));
  const unseen = new Set([...pieces.filter((piece) => skipped.has(piece)), ...omitted]);
  const steps = stepsOf(pieces, to, unseen);

  for (const [index, { kind, text, piece }] of steps.entries()) {
    const isTorn = piece && isWhole(piece) && kind !== 'add' && text !== piece.text;
    const isRetyped = (mark: WordPiece): boolean =>
      kind === 'add' && /^!?\[/.test(mark.text) && text.includes(mark.text.slice(0, OPENING));
    const object = isTorn
      ? piece.text
      : (omitted.find(isRetyped)?.text ?? (kind === 'add' && !isLiteral && OBJECT.exec(text)?.[0]));
    if (object)
      throw notChanged(
        `An edit cannot add, move or change what is shown as ${object.slice(0, 80)}. Keep it as it is, or leave it out of both strings.`,
      );
    if (kind === 'drop' && isWhole(piece)) omitted.push(piece);
    if (kind === 'add' && steps[index - 1]?.kind !== 'drop') movePastEnds(steps, index, unseen);
  }
  return { changes: withLooks(steps, isLiteral), omitted };
}

/** Text that is added after a link, a field or a note's number does not belong inside or before it. */
function movePastEnds(steps: Step<WordPiece>[], index: number, unseen: Set<Piece>): void {
  let last = index;
  for (let at = index + 1; at < steps.length; at++) {
    const { kind, piece } = steps[at] ?? {};
    if (kind !== 'keep' || !piece || !(unseen.has(piece) || piece.text === '')) break;
    if (piece.node && (piece.role === 'link' || piece.role === 'note' || piece.text === '')) last = at;
    else if (piece.role !== 'emphasis') break;
  }
  steps.splice(last, 0, ...steps.splice(index, 1));
}

function withLooks(steps: Step<WordPiece>[], isLiteral: boolean): Change[] {
  const parsed = (without: string): Parsed[] => {
    const texts = steps.map(({ kind, text, piece }) => {
      if (kind === without) return '';
      return kind === 'add' || /text|emphasis|link/.test(piece.role) ? text : 'x'.repeat(text.length);
    });
    return isLiteral ? [] : parse(texts.join(''));
  };
  const [before, after] = [parsed('add'), parsed('drop')];

  const starts = new Map<WordPiece | undefined, number>();
  let [old, now] = [0, 0];
  for (const { text, piece } of steps.filter((step) => step.kind !== 'add')) {
    if (!starts.has(piece)) starts.set(piece, old);
    old += text.length;
  }

  // Marks that were misread in the old text, as within a word, say nothing about the new.
  const lookOf = (piece: WordPiece | undefined, wanted: Parsed): Look => {
    const read = before[starts.get(piece) ?? -1] ?? PLAIN;
    const shown = piece?.shown ?? [];
    const has = (name: Emphasis): boolean =>
      read.emphases.includes(name) === shown.includes(name)
        ? wanted.emphases.includes(name)
        : shown.includes(name);
    return {
      emphases: EMPHASIS_NAMES.filter(has),
      link: read.link === piece?.link ? wanted.link : piece?.link,
    };
  };

  old = 0;
  return steps.flatMap((step): Change[] => {
    const [from, at] = [old, now];
    if (step.kind !== 'add') old += step.text.length;
    if (step.kind !== 'drop') now += step.text.length;

    const isText = step.kind === 'keep' && /text|sign/.test(step.piece.role);
    const isLinkLeft = step.kind === 'keep' && step.piece.role === 'link';
    if (step.kind !== 'add' && !isText && !isLinkLeft) return [step];

    const keyAt = (index: number): string =>
      JSON.stringify([step.kind === 'keep' && before[from + index], after[at + index]]);
    return stretches(step.text, keyAt).flatMap(({ text, index }): Change[] => {
      const [was = PLAIN, wanted = PLAIN] = [before[from + index], after[at + index]];
      const added: Change[] = wanted.isMarkup
        ? []
        : [{ kind: 'add', text, piece: step.piece, look: lookOf(step.piece, wanted) }];
      if (step.kind === 'add') return added;

      const isSame = JSON.stringify(was) === JSON.stringify(wanted) || (isLinkLeft && wanted.isMarkup);
      return isSame ? [{ ...step, text }] : [{ kind: 'drop', text, piece: step.piece }, ...added];
    });
  });
}

function stretches(text: string, keyAt: (index: number) => string): { text: string; index: number }[] {
  const found: { text: string; index: number; key: string }[] = [];
  for (let index = 0; index < text.length; index++) {
    const [last, key] = [found.at(-1), keyAt(index)];
    if (last?.key === key) last.text += text.charAt(index);
    else found.push({ text: text.charAt(index), index, key });
  }
  return found;
}

/** What Markdown's marks say of each character. */
function parse(text: string): Parsed[] {
  const parsed = Array.from({ length: text.length }, () => PLAIN);

  for (const [name, pattern] of SYNTAX)
    text = text.replace(
      pattern,
      (whole, opening: string, content: string, closing: string, start: number) => {
        const [first, end] = [start + opening.length, start + whole.length - closing.length];
        parsed
          .fill({ ...PLAIN, isMarkup: true }, start, first)
          .fill({ ...PLAIN, isMarkup: true }, end, start + whole.length);

        for (const [offset, own] of parsed.slice(first, end).entries())
          if (!own.isMarkup)
            parsed[first + offset] =
              name === 'link'
                ? { ...own, link: closing.slice(2, -1) }
                : { ...own, emphases: [...own.emphases, name] };
        return (
          '\0'.repeat(opening.length) +
          (name === 'code' ? 'x'.repeat(content.length) : content) +
          '\0'.repeat(closing.length)
        );
      },
    );
  return parsed;
}
