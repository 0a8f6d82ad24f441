import { notChanged, type Piece } from '../office/text-edit';
import { childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { freshProperties, type Editing } from './editing';
import type { WordPiece } from './lines';
import {
  ancestorOf,
  copyOf,
  create,
  parentOf,
  putAfter,
  putBefore,
  remove,
  setAttribute,
  siblingOf,
  valueOf,
} from './markup';
import { changesOf, type Change } from './restyle';
import { newRun, RunCutter } from './runs';

const REVISION = /^(ins|moveTo)$/;
const TICKS = /^[☐☑☒✓✔]/;

/** One paragraph, or several that follow each other, as in a cell. */
export interface Stretch {
  part: string;
  /** The first of them. */
  paragraph: Element;
  pieces: WordPiece[];
  /** Code has no marks. */
  isLiteral?: boolean;
  /** What new text is formatted like, where there is no old text. */
  base?: WordPiece;
}

/** Makes the pieces read as `to`, in which `\n` ends a paragraph. */
export function changeText(
  editing: Editing,
  stretch: Stretch,
  to: string,
  skipped: ReadonlySet<Piece>,
): void {
  const { changes, omitted } = changesOf(stretch.pieces, to, skipped, stretch.isLiteral ?? false);
  checkFields(editing, changes);

  for (const { role, text } of omitted) {
    if (text.startsWith('$'))
      throw notChanged(
        `An edit cannot change the equation ${text.slice(0, 80)}. Keep it, or replace its whole paragraph in two edits.`,
      );
    if (role === 'object')
      editing.notes.add(
        `${text.slice(0, 80)} was kept. Only Word can remove it, or accept a tracked change.`,
      );
  }
  new TextChanger(editing, stretch).apply(changes, omitted);
}

/** Word calculates a field's text anew, so nothing else may end up inside it, and an emptied one would come back. */
function checkFields(editing: Editing, changes: Change[]): void {
  for (const [index, { kind, piece }] of changes.entries()) {
    if (kind !== 'drop' || !piece.field || piece.role === 'tick') continue;

    const previous = changes[index - 1];
    const next = changes[index + 1];
    const isLeft = changes.some((each) => each.kind !== 'drop' && each.piece?.field === piece.field);
    const isCrossed = [previous, next].some(
      (each) => each?.kind === 'drop' && !each.piece.isMark && !each.piece.field,
    );
    if (!isLeft || isCrossed)
      throw notChanged(
        `"${piece.text}" is a field that Word calculates, such as a cross-reference. Keep it in new_string, and change the text around it.`,
      );
    editing.notes.add(
      'Some of the changed text is in a field, such as a table of contents, which Word may calculate again.',
    );
  }
}

class TextChanger {
  private readonly cutter: RunCutter;
  private readonly deleted: Element[] = [];
  private readonly placeholders: Element[] = [];
  private readonly wrappers = new Set<Element | undefined>();
  private paragraph: Element;
  /** New text goes after this, or else at the start of the paragraph. */
  private cursor: Element | undefined;
  private link: string | undefined;

  constructor(
    private readonly editing: Editing,
    private readonly stretch: Stretch,
  ) {
    this.cutter = new RunCutter(editing);
    this.paragraph = stretch.paragraph;
  }

  apply(changes: Change[], omitted: WordPiece[]): void {
    const joins: Element[] = [];

    for (const [index, change] of changes.entries()) {
      const [previous, next] = [changes[index - 1], changes[index + 1]];
      if (change.kind === 'add') {
        this.add(change, previous, next);
        continue;
      }

      const { piece, kind, text } = change;
      if (!piece.node || (piece.role === 'sign' && previous?.piece === piece && previous.kind !== 'add'))
        continue;

      if (piece.role === 'break' && kind === 'drop') joins.push(piece.node);
      else if (piece.role === 'break') [this.paragraph, this.cursor] = [nextParagraph(piece.node), undefined];
      else if (piece.role === 'text' || piece.role === 'sign') {
        const run = this.cutter.take(piece, piece.node, text.length);
        if (run && kind === 'drop') this.deleted.push(this.inControl(run));
        [this.cursor, this.link] = [run ?? this.cursor, piece.link];
      } else if (kind === 'keep' || piece.role !== 'link') {
        this.cursor = this.cutter.isolate(piece.node);
        if (piece.role === 'link') this.link = undefined;
        if (piece.role === 'tick' && kind === 'drop') tick(piece, next);
        if (piece.role === 'note' && omitted.includes(piece)) {
          this.deleted.push(this.cursor);
          this.editing.deleteNote(piece.node);
        }
      }
    }

    for (const each of [...this.deleted, ...this.placeholders])
      this.wrappers.add(parentOf(each)).add(parentOf(parentOf(each)));
    remove(...this.placeholders);
    for (const run of this.deleted) this.editing.deleteRun(run);
    for (const wrapper of this.wrappers) removeIfEmpty(wrapper);
    for (const paragraph of joins) this.join(paragraph);
    this.cutter.join();
  }

  private add({ text, piece, look }: Change & { kind: 'add' }, previous?: Change, next?: Change): void {
    const isOpened =
      previous?.kind === 'keep' && previous.piece.isMark && !previous.piece.node && previous.text !== ']';
    const following = next?.kind !== 'add' && next?.piece.role === 'text' ? next.piece : undefined;
    if (following?.node && (isOpened || (!this.cursor && !following.field))) {
      this.cursor = putBefore(this.cutter.isolate(following.node), this.placeholder());
      this.link = following.link;
    }

    const base = piece?.isMark || piece?.role === 'break' ? this.stretch.base : (piece ?? this.stretch.base);
    const emphases = [...look.emphases, ...(piece ? [] : (base?.shown ?? []))];
    const wanted = piece?.role === 'tick' ? text.replace(TICKS, '') : text;

    for (const [index, part] of wanted.split('\n').entries()) {
      if (index > 0) this.split();
      if (!part) continue;

      const plain = this.stretch.isLiteral ? part : part.replace(/<br\s*\/?>/g, '\n').replaceAll('\\|', '|');
      const run = newRun(this.editing, this.paragraph, plain, { ...look, emphases }, base);
      if (previous?.text === ']' || !piece) remove(childOf(run, 'rPr', 'vanish'));
      this.insert(run, look.link);
    }
  }

  private insert(run: Element, link: string | undefined): void {
    const isOtherLink = link !== this.link;
    if (isOtherLink && this.link && !ancestorOf(this.cursor, 'hyperlink'))
      throw notChanged(
        `The link to ${this.link} is a field. Change its text only, or ask the user to change it in Word.`,
      );

    const at = this.climb(isOtherLink ? /^(ins|moveTo|hyperlink)$/ : REVISION);
    const id = isOtherLink && link ? this.editing.design.addLink(this.stretch.part, link) : undefined;
    if (isOtherLink && link && !id)
      throw notChanged(`${link} is not an address to link to. Give one that starts with https: or mailto:.`);

    if (id) putAfter(at, create(`<w:hyperlink r:id="${id}"/>`, at)).appendChild(run);
    else putAfter(at, run);

    this.editing.inserted(this.cutter.note(this.inControl(run)));
    [this.cursor, this.link] = [run, link];
  }

  /** Leaves the wrappers around the cursor, cutting each in two. Gives the element that the cursor is then after. */
  private climb(names: RegExp): Element {
    let at = this.cursor ?? this.start();

    for (let wrapper = parentOf(at); wrapper && names.test(wrapper.localName ?? ''); wrapper = parentOf(at)) {
      if (at.nextSibling) {
        const rest = putAfter(wrapper, this.editing.renumber(copyOf(wrapper, false)));
        while (at.nextSibling) rest.appendChild(at.nextSibling);
      }
      at = wrapper;
    }
    return at;
  }

  private start(): Element {
    const [properties, placeholder] = [childOf(this.paragraph, 'pPr'), this.placeholder()];
    this.paragraph.insertBefore(placeholder, properties ? properties.nextSibling : this.paragraph.firstChild);
    return placeholder;
  }

  private placeholder(): Element {
    const run = create('<w:r/>', this.paragraph);
    this.placeholders.push(run);
    return run;
  }

  /** The first half is the new paragraph, so that the end of a section stays at the end. */
  private split(): void {
    const last = this.climb(/^(ins|moveTo|hyperlink|smartTag)$/);
    const paragraph = parentOf(last);
    if (paragraph?.localName !== 'p')
      throw notChanged('A paragraph cannot end inside a form field. Use <br> for a line break.');

    const front = putBefore(paragraph, create('<w:p/>', paragraph));
    const content = childrenOf(paragraph).filter(({ localName }) => localName !== 'pPr');
    for (const child of [freshProperties(paragraph), ...content.slice(0, content.indexOf(last) + 1)])
      if (child) front.appendChild(child);

    this.editing.inserted(front);
    [this.paragraph, this.cursor, this.link] = [paragraph, undefined, undefined];
  }

  private join(first: Element): void {
    const second = siblingOf(first, 'nextSibling');
    if (first.localName !== 'p' || second?.localName !== 'p')
      throw notChanged(
        'These paragraphs cannot be joined, because something lies between them. Keep the <br>.',
      );
    if (this.editing.isTracked) return this.editing.track('del', first);

    // The one that still has text gives the formatting.
    remove(childOf(first.textContent ? second : first, 'pPr'));
    const next = childrenOf(second).find(({ localName }) => localName !== 'pPr') ?? null;
    for (const child of childrenOf(first)) second.insertBefore(child, next);
    remove(first);
  }

  /** Keeps the content control around a changed run from undoing the change. */
  private inControl(run: Element): Element {
    const properties = childOf(ancestorOf(run, 'sdt'), 'sdtPr');
    if (/contentLocked/i.test(valueOf(properties, 'lock') ?? ''))
      throw notChanged(
        'That text is in a field that is locked against editing. Ask the user to unlock it in Word.',
      );

    if (childOf(properties, 'dataBinding'))
      this.editing.notes.add('A changed field no longer follows the document property that filled it.');
    remove(childOf(properties, 'showingPlcHdr'), childOf(properties, 'dataBinding'));
    setAttribute(childOf(properties, 'checkbox', 'checked'), 'val', Number(run.textContent !== '☐'));
    return run;
  }
}

function tick({ field }: WordPiece, next: Change | undefined): void {
  const box = childOf(field, 'ffData', 'checkBox');
  if (!box || next?.kind !== 'add' || !TICKS.test(next.text))
    throw notChanged('A check box can only be changed to ☒ or ☐.');

  remove(childOf(box, 'checked'));
  box.appendChild(create(`<w:checked w:val="${Number(!next.text.startsWith('☐'))}"/>`, box));
}

function nextParagraph(block: Element): Element {
  const paragraphs = descendantsOf(ancestorOf(block, 'tc') ?? parentOf(block), 'p');
  const own = descendantsOf(block, 'p');
  const later = paragraphs.slice(paragraphs.indexOf(own.at(-1) ?? block) + 1);
  return later.find(({ textContent }) => textContent) ?? later[0] ?? block;
}

function removeIfEmpty(wrapper: Element | undefined): void {
  if (!/^(ins|moveTo|hyperlink)$/.test(wrapper?.localName ?? '') || childrenOf(wrapper).length > 0) return;
  const parent = parentOf(wrapper);
  remove(wrapper);
  removeIfEmpty(parent);
}
