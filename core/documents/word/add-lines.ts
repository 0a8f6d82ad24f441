import { notChanged, type Piece } from '../office/text-edit';
import type { Element } from '../office/xml';
import { addRow, addTable, cellsIn } from './change-rows';
import { changeText } from './change-text';
import { RULE } from './design';
import type { Editing } from './editing';
import { baseOf, type WordLine } from './lines';
import { ancestorOf, contentOf, create, putAfter, putBefore, siblingOf } from './markup';
import { kindOf, shape, type Kind } from './paragraph-kind';

/** Where new lines go. */
export interface Gap {
  /** They go after this line, or with `isBefore` before it. */
  line: WordLine;
  isBefore: boolean;
  /** The line on their other side, if old_string had one. */
  other?: WordLine;
  /** old_string left out the line's lead, so a new line without one is of the same kind. */
  isBare: boolean;
  isInCode: boolean;
  skipped: ReadonlySet<Piece>;
}

function isRow(text: string): boolean {
  return text.trimStart().startsWith('|');
}

export function addLines(editing: Editing, gap: Gap, texts: string[]): void {
  const { part } = gap.line;
  const added: WordLine[] = [];
  let { isInCode } = gap;
  let last: Element | undefined;

  const placeBy = (line: WordLine, isBefore: boolean) => (element: Element) => {
    const isSameLevel = (each?: Element): boolean =>
      (each?.localName === 'tr') === (element.localName === 'tr');
    const [from, goesBefore] =
      last && (isSameLevel(last) || last.localName === 'tr') ? [last, false] : [line.element, isBefore];
    const anchor = isSameLevel(from) ? from : tableAround(from, goesBefore);
    if (anchor) last = (goesBefore ? putBefore : putAfter)(anchor, element);
  };
  const place = placeBy(gap.line, gap.isBefore);

  for (let index = 0; index < texts.length; index++) {
    const text = texts[index] ?? '';
    if (text.startsWith('```')) {
      if (/^```\s*chart/.test(text))
        throw notChanged('An edit cannot add a chart. Write a new document with write_file.');
      isInCode = !isInCode;
    } else if (isRow(text) && !isInCode) {
      const end = texts.findIndex((each, at) => at > index && !isRow(each));
      const rows = texts.slice(index, end === -1 ? undefined : end).map(cellsIn);
      const near = [gap.line, gap.other].find((line) => line?.cells);
      const isBefore = near === gap.line ? gap.isBefore : !gap.isBefore;

      if (near && (isBefore ? end === -1 : index === 0))
        for (const row of rows) addRow(editing, near, row, placeBy(near, isBefore));
      else keepApart(addTable(editing, part, rows, place), editing, texts[index + rows.length] === undefined);
      index += rows.length - 1;
    } else {
      const paragraph = create(
        /^-{3,}$/.test(text) && !isInCode ? `<w:p><w:pPr>${RULE}</w:pPr></w:p>` : '<w:p/>',
        editing.text.file.xml(part),
      );
      place(paragraph);
      if (!paragraph.firstChild)
        added.unshift(fill(editing, gap, paragraph, wantedBy(editing, { ...gap, isInCode }, text, added)));
      editing.inserted(paragraph);
    }
  }
}

function wantedBy(
  editing: Editing,
  { line, other, isBare, isInCode }: Gap,
  text: string,
  added: WordLine[],
): Kind {
  if (isInCode) return { kind: 'code', model: line.kind === 'code' ? line : undefined, text };

  // The lines just added count as neighbours, back to the last one that is not in a list.
  const end = added.findIndex(({ kind }) => kind !== 'item');
  const close = end === -1 ? [...added, line, ...(other ? [other] : [])] : added.slice(0, end + 1);
  const wanted = kindOf(editing, text, close, line);

  const isInherited =
    wanted.kind === 'plain' && isBare && end === -1 && (line.kind === 'item' || line.kind === 'quote');
  return isInherited ? { kind: line.kind, item: line.item, model: line, text } : wanted;
}

function fill(editing: Editing, { line, skipped }: Gap, paragraph: Element, wanted: Kind): WordLine {
  const { item, base } = shape(editing, paragraph, wanted);
  const { kind, depth, model, text } = wanted;

  // Emphasis on all of a heading is part of its design. So is that on a list item, if old_string left out its marks.
  const pieces = model?.pieces ?? [];
  const isUnseen =
    kind === 'heading' ||
    (kind === 'item' && pieces.some((piece) => piece.role === 'emphasis' && skipped.has(piece)));
  const isAllOver = pieces.every(
    ({ role, text: own, emphases }) => role !== 'text' || !own.trim() || emphases?.length,
  );
  const shown = isUnseen && isAllOver ? base?.emphases?.filter((name) => /bold|italic/.test(name)) : [];

  const font = base ?? (kind === 'item' && line.kind === 'plain' ? baseOf(line.pieces) : undefined);
  changeText(
    editing,
    { part: line.part, paragraph, pieces: [], base: font && { ...font, shown }, isLiteral: kind === 'code' },
    text,
    skipped,
  );
  return { kind, depth, item, element: paragraph, part: line.part, place: '', pieces };
}

function tableAround(row: Element | undefined, isBefore: boolean): Element | undefined {
  const table = ancestorOf(row, 'tbl');
  if (contentOf(table, ['tr']).at(isBefore ? 0 : -1) !== row)
    throw notChanged(
      'A paragraph cannot stand between the rows of a table. Start each row with |, and write <br> for a new line in a cell.',
    );
  return table;
}

/** Word joins tables that touch, and needs a paragraph after the last. */
function keepApart(table: Element, editing: Editing, isLast: boolean): void {
  const spacer = (): Element => create('<w:p/>', table);
  if (siblingOf(table, 'previousSibling')?.localName === 'tbl') editing.inserted(putBefore(table, spacer()));

  const next = siblingOf(table, 'nextSibling');
  const isSpaced =
    next?.localName === 'p' && (!next.textContent || editing.text.styles.headingLevel(next) > 0);
  if (isLast && !isSpaced) editing.inserted(putAfter(table, spacer()));
}
