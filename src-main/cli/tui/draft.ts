import { charactersOf, inert, widthOf } from '../styled-text';

/** Text that is being written, on either side of the cursor. */
export interface Draft {
  before: string;
  after: string;
}

export const EMPTY: Draft = { before: '', after: '' };

/** Only this much on each side of the cursor is looked at, so that a huge paste costs no more than a small one. */
const NEAR = 1000;

/** How many code units lie between the cursor and some place: less than zero for one before it. */
type Reach = (draft: Draft) => number;

const characterBack: Reach = ({ before }) => -(charactersOf(before.slice(-NEAR)).at(-1)?.length ?? 0);
const characterOn: Reach = ({ after }) => charactersOf(after.slice(0, NEAR))[0]?.length ?? 0;
const wordBack: Reach = ({ before }) => -(/\S*\s*$/.exec(before.slice(-NEAR))?.[0].length ?? 0);
const wordOn: Reach = ({ after }) => /^\s*\S*/.exec(after)?.[0].length ?? 0;
const lineStart: Reach = ({ before }) => before.lastIndexOf('\n') + 1 - before.length;
const lineEnd: Reach = ({ after }) => `${after}\n`.indexOf('\n');

const lineUp: Reach = (draft) => {
  const above = draft.before.slice(0, lineStart(draft) - 1);
  const start = above.lastIndexOf('\n') + 1;
  return start + sameColumn(draft, above.slice(start)) - draft.before.length;
};

const lineDown: Reach = (draft) => {
  const start = lineEnd(draft) + 1;
  return start + sameColumn(draft, draft.after.slice(start).split('\n', 1)[0] ?? '');
};

/** How far into another line the cursor's column is. */
function sameColumn({ before }: Draft, line: string): number {
  let room = widthOf(before.slice(before.lastIndexOf('\n') + 1));
  return charactersOf(line.slice(0, NEAR))
    .filter((character) => (room -= widthOf(character)) >= 0)
    .join('').length;
}

const MOVES: Record<string, Reach | undefined> = {
  left: characterBack,
  right: characterOn,
  up: lineUp,
  down: lineDown,
  home: lineStart,
  end: lineEnd,
  'ctrl+b': characterBack,
  'ctrl+f': characterOn,
  'ctrl+a': lineStart,
  'ctrl+e': lineEnd,
  'alt+b': wordBack,
  'alt+f': wordOn,
  'alt+left': wordBack,
  'alt+right': wordOn,
  'ctrl+left': wordBack,
  'ctrl+right': wordOn,
};

const DELETIONS: Record<string, Reach | undefined> = {
  backspace: characterBack,
  delete: characterOn,
  'ctrl+d': characterOn,
  'ctrl+w': wordBack,
  'alt+backspace': wordBack,
  'alt+d': wordOn,
  'ctrl+u': lineStart,
  'ctrl+k': lineEnd,
};

export function draftOf(text: string): Draft {
  return { before: text, after: '' };
}

export function textOf({ before, after }: Draft): string {
  return before + after;
}

export function inserted({ before, after }: Draft, text: string): Draft {
  return { before: before + text, after };
}

/** The draft after one of a shell's editing keys. Any other key changes nothing. */
export function edited(draft: Draft, key: string): Draft {
  // Ctrl+J arrives as `enter`, and the Enter key as `return`.
  if (key === 'enter' || key === 'alt+return') return inserted(draft, '\n');

  const reach = MOVES[key] ?? DELETIONS[key];
  if (!reach) return draft;

  const [text, from] = [textOf(draft), draft.before.length];
  const to = Math.max(0, from + reach(draft));
  const [start, end] = MOVES[key] ? [to, to] : [Math.min(from, to), Math.max(from, to)];
  return { before: text.slice(0, start), after: text.slice(end) };
}

/** At most `height` inert rows around the cursor, and where in them it is. */
export function layOut(
  draft: Draft,
  width: number,
  height: number,
): { rows: string[]; x: number; y: number } {
  const before = charactersOf(inert(draft.before.slice(-NEAR * 2)));
  const after = charactersOf(inert(draft.after.slice(0, NEAR)));
  const rows: string[] = [];
  let [row, used, x, y] = ['', 0, 0, 0];

  const endRow = (): void => {
    rows.push(row);
    [row, used] = ['', 0];
  };

  for (const [index, character] of [...before, ...after, '\n'].entries()) {
    const size = widthOf(character);
    if (used + size > width) endRow();
    if (index === before.length) [x, y] = [used, rows.length];

    if (character === '\n') endRow();
    else [row, used] = [row + character, used + size];
  }

  const top = Math.max(0, Math.min(y - Math.floor(height / 2), rows.length - height));
  return { rows: rows.slice(top, top + height), x, y: y - top };
}
