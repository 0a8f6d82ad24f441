import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { Design } from './design';
import { create, parentOf, propertiesOf, putBefore, remove, setAttribute, setProperty } from './markup';
import type { WordText } from './read';

const AUTHOR = 'Cairn';
const DELETED_NAMES: Record<string, string | undefined> = { t: 'delText', instrText: 'delInstrText' };

/** One edit of a document. What it inserts and deletes goes through here, so that it can be tracked. */
export class Editing {
  readonly notes = new Set<string>();
  readonly design: Design;
  private readonly date = new Date().toISOString().replace(/\.\d+/, '');
  private lastId: number | undefined;

  constructor(
    readonly text: WordText,
    readonly isTracked: boolean,
  ) {
    this.design = new Design(text.file, text.styles);
  }

  /** Revisions, bookmarks and comments share one range of ids, in all parts. */
  newId(): number {
    const { file } = this.text;
    const parts = this.lastId === undefined ? file.names().filter((name) => name.endsWith('.xml')) : [];
    for (const part of parts)
      for (const [, id] of file.text(part).matchAll(/:id="(\d{1,9})"/g))
        this.lastId = Math.max(this.lastId ?? 0, Number(id));
    return (this.lastId = (this.lastId ?? 0) + 1);
  }

  revision(name: string, content = ''): string {
    return `<w:${name} w:id="${this.newId()}" w:author="${AUTHOR}" w:date="${this.date}">${content}</w:${name}>`;
  }

  /** Marks a run, a row or the end of a paragraph as new. */
  inserted(element: Element): void {
    if (this.isTracked) this.track('ins', element);
  }

  /** Removes a run or an equation, or marks it. Our own tracked insertion is just taken back. */
  deleteRun(run: Element): void {
    const parent = parentOf(run);
    if (/^(del|moveFrom)$/.test(parent?.localName ?? '') && this.isTracked) return;
    if (!this.isTracked || (parent?.localName === 'ins' && attributeOf(parent, 'author') === AUTHOR))
      return remove(run);

    for (const child of childrenOf(run)) {
      const name = DELETED_NAMES[child.localName ?? ''];
      if (!name) continue;
      putBefore(child, create(`<w:${name} xml:space="preserve"/>`, run)).textContent = child.textContent;
      remove(child);
    }
    this.track('del', run);
  }

  track(kind: 'ins' | 'del', element: Element): void {
    if (element.localName === 'p') setProperty(propertiesOf(propertiesOf(element)), this.revision(kind));
    else if (element.localName === 'tr') setProperty(propertiesOf(element), this.revision(kind));
    else {
      const previous = element.previousSibling as Element | null;
      const isOurs = previous?.localName === kind && attributeOf(previous, 'date') === this.date;
      (isOurs ? previous : putBefore(element, create(this.revision(kind), element))).appendChild(element);
    }
  }

  /** Gives the revisions in a copy ids of their own. */
  renumber(copy: Element): Element {
    for (const each of [copy, ...descendantsOf(copy, '*')])
      if (attributeOf(each, 'author') !== undefined) setAttribute(each, 'id', this.newId());
    return copy;
  }

  /** Removes the footnote or endnote that goes with a number. A tracked one goes when the change is accepted. */
  deleteNote(reference: Element): void {
    const { part, element } = this.text.annexOf(reference);
    if (!element) return;

    this.text.file.edit(part);
    if (this.isTracked) for (const run of descendantsOf(element, 'r')) this.deleteRun(run);
    else remove(element);
    this.notes.add('A footnote or endnote was removed with its number.');
  }
}

/** A copy of a paragraph's or a run's properties, without its history and the end of its section. */
export function freshProperties(owner: Element | undefined): Element | undefined {
  const copy = childOf(owner, `${owner?.localName}Pr`)?.cloneNode(true) as Element | undefined;
  const isOwn = ({ localName }: Element): boolean =>
    /Change$|^(ins|del|moveFrom|moveTo|sectPr|cell(Ins|Del|Merge))$/.test(localName ?? '');
  remove(...descendantsOf(copy, '*').filter(isOwn));
  return copy;
}
