import { damaged } from '../document-error';
import type { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { mark, textOf, type Cell, type WordLine, type WordPiece } from './lines';
import { contentOf, isOn, valueOf } from './markup';
import { Numbering } from './numbering';
import { drawingOf } from './read-objects';
import { authorOf, RunReader } from './read-runs';
import { Styles } from './styles';

/** Word allows no more in a table. */
const MAX_COLUMNS = 63;
const MAX_PLACE_LENGTH = 40;

export const INDENT = '    ';

const KINDS: [RegExp, WordLine['kind']][] = [
  [/^(intense )?quote$|^block text$/, 'quote'],
  [/^(html preformatted|source code)$/, 'code'],
];

/** Text that flows on its own: the body, a header, a note or a text box. */
interface Story {
  part: string;
  /** The body has none. */
  name?: string;
  runs: RunReader;
  /** Reads what follows the current paragraph or table, such as its text boxes. */
  pending: (() => void)[];
}

/** A document as the lines that `read` shows, each of which knows the elements that it came from. */
export class WordText {
  readonly lines: WordLine[] = [];
  readonly styles: Styles;
  readonly numbering: Numbering;
  /** The title is shown as `#`, and then a first-level heading as `##`. */
  readonly hasTitle: boolean;

  private readonly counts = { paragraph: 0, table: 0, box: 0, footnote: 0, endnote: 0 };
  private readonly notes: (() => void)[] = [];
  private readonly annexes = new Map<string, Map<string | undefined, Element>>();
  private readonly targets = new Map<string, Map<string | undefined, string>>();
  private heading = '';

  constructor(readonly file: OfficeFile) {
    const body = childOf(file.xml(file.mainPart), 'body');
    if (!body) throw damaged('it holds no Word document');

    this.styles = new Styles(file);
    this.numbering = new Numbering(file, this.styles);
    this.hasTitle = contentOf(body, ['p']).some((each) => this.styleOf(each) === 'title' && each.textContent);

    this.margins(body, 'header');
    if (this.lines.length > 0) this.label('[Body]');
    this.blocks(body, this.story(file.mainPart));
    for (const readNote of this.notes) readNote();
    this.margins(body, 'footer');

    if (['rPrChange', 'pPrChange'].some((name) => descendantsOf(body, name).length > 0))
      this.label('[Tracked changes of formatting are left out.]');
    for (const format of this.numbering.unknownFormats)
      this.label(`[List numbers in the format ${format} are shown as digits.]`);
  }

  /** A note or a comment, by the element that refers to it. */
  annexOf(reference: Element): { part: string; element?: Element } {
    const part =
      this.file.related(this.file.mainPart, `${reference.localName?.replace('Reference', '')}s`) ?? '';
    if (part && !this.annexes.has(part))
      this.annexes.set(
        part,
        new Map(childrenOf(this.file.xml(part)).map((each) => [attributeOf(each, 'id'), each])),
      );
    return { part, element: this.annexes.get(part)?.get(attributeOf(reference, 'id')) };
  }

  setting(name: string): Element | undefined {
    const part = this.file.related(this.file.mainPart, 'settings');
    return part ? childOf(this.file.xml(part), name) : undefined;
  }

  styleOf(paragraph: Element | undefined): string {
    return this.styles.nameOf(valueOf(paragraph, 'pPr', 'pStyle'));
  }

  private targetOf(part: string, id?: string): string {
    if (!this.targets.has(part))
      this.targets.set(part, new Map(this.file.relations(part).map((each) => [each.id, each.target])));
    return this.targets.get(part)?.get(id) ?? '';
  }

  private story(part: string, name?: string): Story {
    const runs = new RunReader({
      styles: this.styles,
      targetOf: (id) => this.targetOf(part, id),
      markOf: (element) => this.markOf(element, story),
    });
    const story: Story = { part, name, runs, pending: [] };
    return story;
  }

  private label(text: string, place = '', isApart = true): void {
    if (isApart) this.gap();
    this.lines.push({ kind: 'label', part: '', place, pieces: [mark('object', text)] });
  }

  private gap(): void {
    const last = this.lines.at(-1);
    if (last && (last.element || /^(?!\[(Header|Footer|Body|Text box|Table))./.test(textOf(last.pieces))))
      this.lines.push({ kind: 'label', part: '', place: '', pieces: [] });
  }

  private margins(body: Element, kind: 'header' | 'footer'): void {
    const sections = descendantsOf(body, 'sectPr').filter(
      (each) => each.parentNode?.localName !== 'sectPrChange',
    );
    const seen = new Set<string>();

    for (const [index, section] of sections.entries())
      for (const reference of childrenOf(section, `${kind}Reference`)) {
        const part = this.targetOf(this.file.mainPart, attributeOf(reference, 'r:id'));
        if (seen.has(part) || !this.file.has(part)) continue;
        seen.add(part);

        const type = attributeOf(reference, 'type');
        const hasFirst = sections.slice(index).some((each) => isOn(childOf(each, 'titlePg')));
        const details = [
          sections.length > 1 && `section ${index + 1}`,
          type === 'first' && `first page${hasFirst ? '' : ', not in use'}`,
          type === 'even' && `even pages${isOn(this.setting('evenAndOddHeaders')) ? '' : ', not in use'}`,
        ];
        const name = [kind, ...details].filter(Boolean).join(', ');

        const before = this.lines.length;
        this.label(`[${name.charAt(0).toUpperCase()}${name.slice(1)}]`);
        const labelled = this.lines.length;
        this.blocks(this.file.xml(part), this.story(part, name));
        if (this.lines.length === labelled) this.lines.length = before;
      }
  }

  private blocks(parent: Element | undefined, story: Story): void {
    let isInCode = false;

    for (const block of contentOf(parent, ['p', 'tbl', 'altChunk'])) {
      const isCode = block.localName === 'p' && this.kindOf(block) === 'code';
      if (isCode !== isInCode) this.label('```', '', isCode);
      isInCode = isCode;

      if (block.localName === 'p') this.paragraph(block, story);
      else if (block.localName === 'tbl') this.table(block, story, ++this.counts.table);
      else this.label('[Content in another format, such as HTML, is embedded here and left out.]');

      while (story.pending.length > 0) story.pending.shift()?.();
    }
    if (isInCode) this.label('```', '', false);
  }

  private kindOf(paragraph: Element): WordLine['kind'] {
    return KINDS.find(([name]) => name.test(this.styleOf(paragraph)))?.[1] ?? 'plain';
  }

  private paragraph(element: Element, story: Story): void {
    const { pieces, item } = this.contentOf(element, story);
    const level = this.styles.headingLevel(element);
    const depth = this.styleOf(element) === 'title' ? 1 : level && level + Number(this.hasTitle);
    const kind = depth ? 'heading' : (item && 'item') || this.kindOf(element);

    if (kind !== 'code' && !textOf(pieces).trim()) {
      if (childOf(element, 'pPr', 'pBdr', 'bottom') && !story.name) this.label('---');
      return;
    }

    const number = item ? `${item.label} ` : '';
    const leads = {
      heading: `${'#'.repeat(depth)} ${number}`,
      item: INDENT.repeat(item?.level ?? 0) + number,
      quote: '> ',
    };
    const lead = (leads as Partial<Record<WordLine['kind'], string>>)[kind];

    if (depth && !story.name) {
      const words = number + textOf(pieces.filter(({ isMark }) => !isMark));
      this.heading = `"${words.trim().slice(0, MAX_PLACE_LENGTH).toWellFormed()}"`;
      this.counts.paragraph = 0;
    }
    const place =
      story.name ??
      (depth
        ? `heading ${this.heading}`
        : `paragraph ${++this.counts.paragraph}${this.heading && ` under ${this.heading}`}`);

    if (kind !== 'code' && !(kind === 'item' && this.lines.at(-1)?.kind === 'item')) this.gap();
    this.lines.push({ kind, element, part: story.part, place, lead, pieces, depth, item });
  }

  private contentOf(paragraph: Element, story: Story): Pick<WordLine, 'pieces' | 'item'> {
    const pieces = story.runs.read(paragraph);
    const deletion = childOf(paragraph, 'pPr', 'rPr', 'del') ?? childOf(paragraph, 'pPr', 'rPr', 'moveFrom');
    const hasText = pieces.some(({ isMark }) => !isMark);

    if (deletion && hasText) pieces.push(mark('label', `[paragraph break deleted by ${authorOf(deletion)}]`));
    return { pieces, item: deletion && !hasText ? undefined : this.numbering.next(paragraph) };
  }

  private table(table: Element, story: Story, number: number): void {
    const rows = contentOf(table, ['tr']).map((row) => ({ row, cells: this.cellsOf(row, story) }));
    const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    const border = (text: string): WordPiece => ({ role: 'label', text });
    this.gap();

    for (const [index, { row, cells }] of rows.entries()) {
      while (cells.length < width) cells.push({ pieces: [] });
      const pieces = cells.flatMap((cell) => [
        ...(textOf(cell.pieces) ? [border(' ')] : []),
        ...cell.pieces,
        border(' |'),
      ]);
      const place = `${story.name ? `${story.name}, ` : ''}table ${number}, row ${index + 1}`;

      this.lines.push({
        kind: 'row',
        element: row,
        part: story.part,
        place,
        cells,
        pieces: [border('|'), ...pieces],
      });
      if (index === 0) this.label(`|${' --- |'.repeat(width)}`, '', false);
    }
  }

  private cellsOf(row: Element, story: Story): Cell[] {
    const covered = (count: number, text: string): Cell[] =>
      Array.from({ length: Math.min(count, MAX_COLUMNS) }, () => ({ pieces: [mark('label', text)] }));

    const cells = contentOf(row, ['tc']).flatMap((element) => {
      const pieces = this.cellPieces(element, story);
      const continues = (name: string): boolean =>
        childOf(element, 'tcPr', name) !== undefined &&
        valueOf(element, 'tcPr', name) !== 'restart' &&
        !textOf(pieces);
      const rest = covered(Number(valueOf(element, 'tcPr', 'gridSpan') ?? 1) - 1, '[merged left]');

      if (continues('vMerge')) return [...covered(1, '[merged up]'), ...rest];
      return [...(continues('hMerge') ? covered(1, '[merged left]') : [{ element, pieces }]), ...rest];
    });

    const deletion = childOf(row, 'trPr', 'del');
    if (deletion) cells[0]?.pieces.unshift(mark('label', `[row deleted by ${authorOf(deletion)}] `));
    return [...covered(Number(valueOf(row, 'trPr', 'gridBefore') ?? 0), ''), ...cells];
  }

  private cellPieces(cell: Element, story: Story): WordPiece[] {
    const pieces: WordPiece[] = [];
    let previous: Element | undefined;

    for (const block of contentOf(cell, ['p', 'tbl'])) {
      const own =
        block.localName === 'p' ? this.contentOf(block, story) : { pieces: [this.innerTable(block, story)] };
      const item = 'item' in own ? own.item : undefined;
      if (!textOf(own.pieces).trim() && !item) continue;

      if (previous) pieces.push({ role: 'break', text: '<br>', node: previous });
      if (item) pieces.push({ ...mark('label', `${item.label} `), item });
      for (const piece of own.pieces)
        pieces.push(
          piece.text === '|'
            ? { ...piece, role: 'sign', text: '\\|' }
            : { ...piece, text: piece.text.replaceAll('|', '\\|') },
        );
      previous = block;
    }
    return pieces;
  }

  private innerTable(table: Element, story: Story): WordPiece {
    const number = ++this.counts.table;
    story.pending.push(() => {
      this.label(`[Table ${number}, which is in a cell above]`);
      this.table(table, story, number);
    });
    return mark('object', `[table ${number}]`);
  }

  private markOf(element: Element, story: Story): WordPiece {
    const kind = element.localName?.replace('Reference', '');
    if (kind === 'comment') return this.comment(element);
    if (kind === 'footnote' || kind === 'endnote') return this.note(element, kind, story);

    const { text, lines, boxes } = drawingOf(this.file, (id) => this.targetOf(story.part, id), element);
    story.pending.push(() => lines.forEach((line) => this.label(line, 'chart', false)));

    const names = boxes.map((box) => {
      const number = ++this.counts.box;
      story.pending.push(() => {
        this.label(`[Text box ${number}]`);
        this.blocks(box, this.story(story.part, `text box ${number}`));
        this.label(`[End of text box ${number}]`, '', false);
      });
      return `[text box ${number}]`;
    });
    return mark('object', text + names.join(''), element);
  }

  private note(reference: Element, kind: 'footnote' | 'endnote', story: Story): WordPiece {
    // Word has no notes within notes, and one that refers to itself would never end.
    if (/^(footnote|endnote)/.test(story.name ?? '')) return mark('label', '', reference);

    const number = ++this.counts[kind];
    const name = `[^${kind === 'endnote' ? 'e' : ''}${number}]`;
    const { part, element } = this.annexOf(reference);

    this.notes.push(() => {
      const start = this.lines.length;
      this.blocks(element, this.story(part, `${kind} ${number}`));
      const first = this.lines.slice(start).find((line) => line.element && !line.cells);
      if (first) first.lead = `${name}:${textOf(first.pieces).startsWith(' ') ? '' : ' '}${first.lead ?? ''}`;
    });
    return mark('note', name, reference);
  }

  private comment(reference: Element): WordPiece {
    const { part, element } = this.annexOf(reference);
    const runs = new RunReader({
      styles: this.styles,
      targetOf: (id) => this.targetOf(part, id),
      markOf: (each) => mark('object', each.localName?.endsWith('Reference') ? '' : '[picture]'),
    });
    const text = descendantsOf(element, 'p').map((each) => textOf(runs.read(each)).trim());
    return mark(
      'object',
      `[comment by ${authorOf(element)}: ${text.filter(Boolean).join('<br>')}]`,
      reference,
    );
  }
}
