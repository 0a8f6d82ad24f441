import type { TextEdit, Written } from '../format-module';
import { OfficeFile } from '../office/office-file';
import {
  lineText,
  notChanged,
  planEdit,
  type LineChange,
  type Piece,
  type Replacement,
} from '../office/text-edit';
import { attributeOf, childOf, descendantsOf, type Element } from '../office/xml';
import { addLines, type Gap } from './add-lines';
import { cellsIn, changeColumns, changeRow, removeRow } from './change-rows';
import { changeText } from './change-text';
import { Editing } from './editing';
import { textOf, type WordLine, type WordPiece } from './lines';
import { ancestorOf, copyOf, isOn, putBefore, remove, siblingOf } from './markup';
import { kindOf, reshape } from './paragraph-kind';
import { WordText } from './read';
import { holdsFixture, removeBlock } from './remove-block';

const SEPARATOR = /^\s*\|(\s*:?-{3,}:?\s*\|)+\s*$/;
const LEAD = /^\s*([#>|`]|[-*+•] |\S*\d[.)]? |\S{1,5}\) )/;
const FRAME = /^(```|-{3,}$)/;
/** So many characters of a line are enough to know it again within another. */
const SAMPLE = 20;

type Change = LineChange<WordLine>;

export async function edit(bytes: Buffer, request: TextEdit): Promise<Written> {
  const file = await OfficeFile.open(bytes);
  if (file.relations('').some(({ kind }) => kind === 'origin'))
    throw notChanged(
      'It is digitally signed, and an edit would break the signature. Ask the user for an unsigned copy.',
    );

  const text = new WordText(file);
  const { replacements, notes } = planEdit(text.lines, request);

  const protection = text.setting('documentProtection');
  const isEnforced = /^(1|true|on)$/.test(attributeOf(protection, 'enforcement') ?? '');
  const mustTrack =
    isOn(text.setting('trackRevisions')) ||
    (isEnforced && attributeOf(protection, 'edit') === 'trackedChanges');
  const editing = new Editing(text, request.isTracked || mustTrack);
  if (mustTrack && !request.isTracked)
    notes.push('The document has Track Changes on, so this edit is tracked.');

  const touched = replacements.flatMap(({ changes }) =>
    changes.flatMap((change) => (change.kind === 'add' ? [] : change.line)),
  );
  const boxes = new Set(touched.map(({ element }) => ancestorOf(element, 'txbxContent')));
  for (const replacement of replacements) replace(editing, replacement);
  for (const box of boxes) if (box) copyToFallback(editing, box);

  const shown = ({ lines }: WordText): string => lines.map(lineText).join('\n');
  if (shown(new WordText(file)) === shown(text))
    throw notChanged(
      [...editing.notes].join(' ') ||
        'The strings differ only in what Word works out itself, such as list numbers.',
    );
  return { bytes: file.save(), notes: [...notes, ...editing.notes] };
}

/** Adds first and removes last, so that every new line still has its neighbours to be placed by and formatted like. */
function replace(editing: Editing, { changes: planned, skipped }: Replacement<WordLine>): void {
  const changes = withSplitsAndJoins(withWholeRows(planned).flatMap(apartFromFrames), skipped);
  const open = ({ part }: WordLine): unknown => editing.text.file.edit(part);

  const additions: { gap: Gap; texts: string[] }[] = [];
  for (const [index, change] of changes.entries()) {
    if (change.kind !== 'add' || changes[index - 1]?.kind === 'add') continue;
    const end = changes.findIndex(({ kind }, at) => at > index && kind !== 'add');
    const texts = changes
      .slice(index, end === -1 ? undefined : end)
      .flatMap((each) => (each.kind === 'add' ? each.to : []));
    const gap = gapBetween(changes.slice(0, index), changes.slice(index), skipped);

    // What is put after a line pushes down what was put there before.
    if (gap.isBefore) additions.push({ gap, texts });
    else additions.unshift({ gap, texts });
  }
  for (const { gap, texts } of additions) {
    open(gap.line);
    addLines(editing, gap, texts);
  }

  const rows = new Map<WordLine, string[]>();
  for (const change of changes) {
    if (change.kind !== 'change') continue;
    open(change.line);
    if (change.line.cells) rows.set(change.line, cellsIn(change.to));
    else changeParagraph(editing, change, skipped);
  }
  for (const [line, texts] of rows)
    if (!changeColumns(editing, rows, line, skipped)) changeRow(editing, line, texts, skipped);

  for (const change of changes.toReversed()) {
    if (change.kind !== 'remove') continue;
    open(change.line);
    removeLine(editing, change.line, skipped);
  }
}

/** A line break in the new text of a cell cuts its row in two. */
function withWholeRows(changes: Change[]): Change[] {
  const joined: Change[] = [];
  for (const change of changes) {
    const last = joined.at(-1);
    const isOpen = last?.kind === 'change' && last.line.cells && !last.to.trimEnd().endsWith('|');
    if (isOpen && change.kind === 'add') last.to += `<br>${change.to}`;
    else joined.push({ ...change });
  }
  return joined;
}

/** The line under a table's header and the fences around code are not in the document, and neither are other labels. */
function apartFromFrames(change: Change): Change[] {
  if (change.kind === 'add') return SEPARATOR.test(change.to) ? [] : [change];

  const { line, hasLead } = change;
  const shown = lineText(line);
  const added = change.kind === 'change' ? apartFromFrames({ kind: 'add', to: change.to }) : [];
  if (line.element) {
    const isFrame = change.kind === 'change' && (SEPARATOR.test(change.to) || FRAME.test(change.to));
    return isFrame ? [{ kind: 'remove', line, hasLead }, ...added] : [change];
  }

  if (SEPARATOR.test(shown)) return added;
  if (change.kind === 'keep') return [change];
  if (shown === '```') return added;
  throw notChanged(
    `"${shown.slice(0, 80)}" is not text of the document, and an edit cannot change it. Keep it as it is.`,
  );
}

/** A paragraph that is cut in two, or two that become one, are changed as one text, so that all of it keeps its formatting. */
function withSplitsAndJoins(changes: Change[], skipped: ReadonlySet<Piece>): Change[] {
  const given = ({ pieces }: WordLine): string => textOf(pieces.filter((piece) => !skipped.has(piece)));
  const movesOut = (text: string, from: string, to: string): boolean => {
    const ends = [text.trim().slice(0, SAMPLE), text.trim().slice(-SAMPLE)];
    const isSure =
      text.length > SAMPLE || from.trim().startsWith(text.trim()) || from.trim().endsWith(text.trim());
    return isSure && ends.some((end) => from.includes(end) && !to.includes(end));
  };

  const combined = (first: Change, second: Change): Change | undefined => {
    const [change, other] = first.kind === 'change' ? [first, second] : [second, first];
    if (
      change.kind !== 'change' ||
      !/plain|item|quote/.test(change.line.kind) ||
      (change.line.lead && change.hasLead)
    )
      return undefined;

    if (other.kind === 'add' && !LEAD.test(other.to) && movesOut(other.to, given(change.line), change.to))
      return { ...change, to: first === change ? `${change.to}\n${other.to}` : `${other.to}\n${change.to}` };
    if (other.kind !== 'remove' || !movesOut(given(other.line), change.to, given(change.line)))
      return undefined;

    const [one, two] = first === change ? [change.line, other.line] : [other.line, change.line];
    if (
      !one.element ||
      siblingOf(one.element, 'nextSibling') !== two.element ||
      two.cells ||
      childOf(one.element, 'pPr', 'sectPr')
    )
      return undefined;
    const end: WordPiece = { role: 'break', text: '\n', node: one.element };
    return { ...change, line: { ...one, pieces: [...one.pieces, end, ...two.pieces] } };
  };

  const result: Change[] = [];
  for (let change of changes) {
    for (let last = result.at(-1); last; last = result.at(-1)) {
      const both = combined(last, change);
      if (!both) break;
      result.pop();
      change = both;
    }
    result.push(change);
  }
  return result;
}

function gapBetween(before: Change[], after: Change[], skipped: ReadonlySet<Piece>): Gap {
  const [earlier = [], later = []] = [before.toReversed(), after].map((changes) =>
    changes.filter((each) => each.kind !== 'add'),
  );
  const [previous, next] = [earlier, later].map((changes) => changes.find(({ line }) => line.element));

  // After a label such as [Header], the line before it is in another story.
  const isBefore = next !== undefined && previous !== earlier[0];
  const near = isBefore || !previous ? next : previous;
  if (!near)
    throw notChanged(
      'old_string has no text of the document to add this beside. Include the paragraph before or after.',
    );

  const isFenced = (near === previous ? earlier : later)[0] !== near;
  return {
    line: near.line,
    isBefore: near === next,
    other: near === previous && next === later[0] ? next?.line : undefined,
    isBare: !near.hasLead,
    isInCode: near.line.kind === 'code' && !isFenced,
    skipped,
  };
}

function changeParagraph(
  editing: Editing,
  { line, to, hasLead }: Change & { kind: 'change' },
  skipped: ReadonlySet<Piece>,
): void {
  const { element: paragraph, part, pieces, lead = '', kind } = line;
  if (!paragraph) return;

  const firstWord = (text: string): string | undefined => /^\s*\S*/.exec(text)?.[0].replace(/\d+/g, '0');
  const given = textOf(pieces.filter((piece) => !skipped.has(piece)));
  let text = to;

  if (lead && hasLead && to.startsWith(lead)) text = to.slice(lead.length);
  else if (
    kind !== 'code' &&
    !lead.startsWith('[^') &&
    ((lead && hasLead) || firstWord(to) !== firstWord(given))
  ) {
    const wanted = kindOf(editing, to, [line], line);
    const isSame =
      wanted.kind === kind &&
      (wanted.depth ?? 0) === (line.depth ?? 0) &&
      (kind !== 'item' || (wanted.model === line && wanted.item?.level === line.item?.level));
    if (!isSame && (hasLead || wanted.kind !== 'plain')) reshape(editing, paragraph, wanted);
    text = wanted.kind === 'plain' ? to : wanted.text;
  }
  changeText(editing, { part, paragraph, pieces, isLiteral: kind === 'code' }, text, skipped);
}

function removeLine(
  editing: Editing,
  { element, part, pieces, cells }: WordLine,
  skipped: ReadonlySet<Piece>,
): void {
  if (!element) return;
  if (cells) return removeRow(editing, element);

  // A comment moves to the next paragraph. Anything else that old_string did not name keeps its own.
  const stays = (piece: WordPiece): boolean =>
    piece.role === 'object' &&
    (skipped.has(piece) ? !piece.text.startsWith('[comment') : /^\[(deleted|moved)/.test(piece.text));
  const unnamed = new Set(pieces.filter((piece) => piece.role === 'object' && skipped.has(piece)));
  if (holdsFixture(element) || pieces.some(stays))
    changeText(editing, { part, paragraph: element, pieces }, '', unnamed);
  else removeBlock(editing, element);
}

/** A text box is stored twice, the second time for older programs. */
function copyToFallback(editing: Editing, box: Element): void {
  const choice = ancestorOf(box, 'Choice');
  const index = descendantsOf(choice, 'txbxContent').indexOf(box);
  const old = descendantsOf(childOf(ancestorOf(choice, 'AlternateContent'), 'Fallback'), 'txbxContent')[
    index
  ];
  if (!old) return;

  const copy = putBefore(old, editing.renumber(copyOf(box)));
  remove(old, ...descendantsOf(copy, 'bookmarkStart'), ...descendantsOf(copy, 'bookmarkEnd'));
}
