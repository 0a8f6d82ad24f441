import { childOf, childrenOf, escapeXml, type Element } from '../office/xml';
import { freshProperties, type Editing } from './editing';
import { baseOf, textOf, type WordLine, type WordPiece } from './lines';
import { create, parentOf, propertiesOf, remove, setProperty } from './markup';
import type { Item } from './numbering';
import { INDENT } from './read';

const MARKER = /^(?:[-*+•]|(\d{1,3})[.)])[ \t]+/;
/** Paragraphs in these styles are not what the text of a document looks like. */
const SPECIAL = /caption|subtitle|toc|date|signature|closing|salutation|author/;

/** What the start of a line in new_string asks for. */
export interface Kind extends Pick<WordLine, 'kind' | 'depth' | 'item'> {
  /** The rest of the line. */
  text: string;
  /** A paragraph of the document that is of this kind. */
  model?: WordLine;
  /** For an item that starts a list. */
  newList?: { start?: number; level: number };
}

/** The lines of a part, from the nearest to the farthest. `close` are those beside the place. */
function* around({ text }: Editing, close: WordLine[], origin: WordLine): Iterable<WordLine> {
  yield* close;
  const at = text.lines.indexOf(origin);

  for (let distance = 0; distance < text.lines.length; distance++)
    for (const line of [text.lines[at - distance], text.lines[at + distance]])
      if (line?.element && line.part === origin.part) yield line;
}

export function kindOf(editing: Editing, line: string, close: WordLine[], origin: WordLine): Kind {
  const nearest = (test: (each: WordLine) => unknown): WordLine | undefined => {
    for (const each of around(editing, close, origin)) if (test(each)) return each;
    return undefined;
  };
  const after = (item: Item | undefined, text: string): string | undefined => {
    const label = item && new RegExp(`^(?:${item.pattern})[ \t]+`).exec(text);
    return label ? text.slice(label[0].length) : undefined;
  };

  const [, hashes, title = ''] = /^(#{1,9}) +(.*)/.exec(line) ?? [];
  if (hashes) {
    const depth = hashes.length;
    const model =
      nearest((each) => each.depth === depth && after(each.item, title)) ??
      nearest((each) => each.depth === depth);
    return { kind: 'heading', depth, item: model?.item, model, text: after(model?.item, title) ?? title };
  }
  if (line.startsWith('> '))
    return { kind: 'quote', model: nearest(({ kind }) => kind === 'quote'), text: line.slice(2) };

  const text = line.trimStart();
  const level = Math.min(
    8,
    Math.ceil(line.slice(0, -text.length).replaceAll('\t', INDENT).length / INDENT.length),
  );
  const marker = MARKER.exec(text);

  // Where the numbers beside it are typed by hand, so is this one.
  const isTyped = marker && close.some((each) => each.kind === 'plain' && MARKER.test(textOf(each.pieces)));
  const items = close.filter(({ kind }) => kind === 'item');
  if (!isTyped || items.length > 0) {
    for (const near of items) {
      const item =
        near.item?.level === level ? near.item : editing.text.numbering.itemOf(near.item?.list ?? '', level);
      const rest = after(item, text);
      const isSame = (each: WordLine): boolean =>
        each.kind === 'item' && each.item?.list === item?.list && each.item?.level === level;
      if (rest !== undefined) return { kind: 'item', item, model: nearest(isSame) ?? near, text: rest };
    }

    // A label without punctuation, such as A, is more likely a word.
    const fits = ({ kind, item }: WordLine): boolean =>
      kind === 'item' && /[^A-Za-z\d]/.test(item?.label ?? '') && after(item, text) !== undefined;
    const model =
      marker?.[1] === '1'
        ? undefined
        : (nearest((each) => fits(each) && each.item?.level === level) ??
          (marker ? undefined : nearest(fits)));
    if (model) return { kind: 'item', item: model.item, model, text: after(model.item, text) ?? text };
    if (marker)
      return {
        kind: 'item',
        newList: { start: marker[1] ? Number(marker[1]) : undefined, level },
        text: text.slice(marker[0].length),
      };
  }

  const isBody = (each: WordLine): boolean =>
    each.kind === 'plain' && !SPECIAL.test(editing.text.styleOf(each.element));
  const isOrdinary = ({ pieces, element }: WordLine): boolean =>
    baseOf(pieces)?.emphases?.length === 0 && parentOf(element)?.localName !== 'txbxContent';
  const model = close.find(isBody) ?? nearest((each) => isBody(each) && isOrdinary(each));
  return { kind: 'plain', model, text: line };
}

/** Gives a paragraph the properties of its kind, and tells what it now is. */
export function shape(editing: Editing, paragraph: Element, wanted: Kind): { item?: Item; base?: WordPiece } {
  const { design, text } = editing;
  const { kind, depth = 1, model, newList } = wanted;
  const copy = freshProperties(model?.element);
  const own = childrenOf(childOf(paragraph, 'pPr')).filter(({ localName }) =>
    /^(sectPr|rPr|pPrChange)$/.test(localName ?? ''),
  );

  remove(
    childOf(paragraph, 'pPr'),
    own.length > 0 ? childOf(copy, 'rPr') : undefined,
    childOf(copy, 'framePr'),
  );
  if (copy) paragraph.insertBefore(copy, paragraph.firstChild);
  const properties = propertiesOf(paragraph);
  for (const each of own) properties.appendChild(each);

  const level = Math.min(9, depth - Number(text.hasTitle));
  const names = {
    heading: level === 0 ? 'Title' : `heading ${level}`,
    item: 'List Paragraph',
    quote: 'Quote',
    code: 'HTML Preformatted',
  };
  const name = model ? undefined : (names as Partial<Record<Kind['kind'], string>>)[kind];
  if (name) setProperty(properties, `<w:pStyle w:val="${design.style(name)}"/>`);

  const pattern = newList?.start === undefined ? '[-*+•]' : '\\d{1,3}[.)]';
  const item = newList
    ? { list: design.addList(newList.start, newList.level), level: newList.level, label: '-', pattern }
    : wanted.item;
  if (item && (item.list !== model?.item?.list || item.level !== model.item.level)) {
    setProperty(
      properties,
      `<w:numPr><w:ilvl w:val="${item.level}"/><w:numId w:val="${escapeXml(item.list)}"/></w:numPr>`,
    );
    remove(childOf(properties, 'ind'));
  }
  return { item, base: baseOf(model?.pieces ?? []) };
}

/** Turns a paragraph into another kind, such as a heading. */
export function reshape(editing: Editing, paragraph: Element, wanted: Kind): void {
  const before = freshProperties(paragraph) ?? create('<w:pPr/>', paragraph);
  shape(editing, paragraph, wanted);
  if (!editing.isTracked || childOf(paragraph, 'pPr', 'pPrChange')) return;

  remove(childOf(before, 'rPr'));
  setProperty(propertiesOf(paragraph), editing.revision('pPrChange')).appendChild(before);
}
