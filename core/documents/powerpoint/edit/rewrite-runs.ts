import { RELATIONSHIPS, type OfficeFile } from '../../office/office-file';
import { notChanged, stepsOf, type Piece } from '../../office/text-edit';
import { childOf, childrenOf, xmlSafe, type Element } from '../../office/xml';
import { isSymbolFont } from '../../word/symbols';
import { slidesOf } from '../deck';
import { webAddress } from '../make/text-markup';
import { BREAK, EMPHASES, fontOf, type Emphasis, type SlidePiece } from '../paragraph-text';
import { detach } from '../remove-slides';

/** Stands for a character that the slide already had as text, which is never taken for a mark. */
const LITERAL = '\u{E000}';

/** The groups are the opening mark, the text and the closing mark. */
const SYNTAX: [Emphasis | 'link', RegExp][] = [
  ['link', /(\[)([^[\]]*)(\]\((?:[^\s)]+|slide \d+)\))/g],
  ['bold', /(\*\*)(.*?)(\*\*)(?!\*)/g],
  ['italic', /(?<![\w*])(\*)([^*\s][^*]*)(?<! )(\*)(?!\w)/g],
  ['struck', /(~~)(.*?)(~~)/g],
  ['raised', /(<sup>)(.*?)(<\/sup>)/g],
  ['lowered', /(<sub>)(.*?)(<\/sub>)/g],
];

/** One UTF-16 unit of the new text, or a whole piece that is kept as it is stored. */
interface Unit {
  text: string;
  piece?: SlidePiece;
  origin: 'kept' | 'whole' | 'mark' | 'new';
  /** What differs from its piece. A link is its address. */
  changes: Partial<Record<Emphasis | 'link', string | boolean>>;
}

export interface Site {
  file: OfficeFile;
  part: string;
  skipped: ReadonlySet<Piece>;
}

export function create(name: string, near: Element): Element {
  const qualified = near.prefix ? `${near.prefix}:${name}` : name;
  return near.ownerDocument?.createElementNS(near.namespaceURI, qualified) as Element;
}

export function copyOf(element: Element): Element {
  return element.cloneNode(true) as Element;
}

function runsIn(paragraph: Element): Element[] {
  return childrenOf(paragraph).filter(({ localName }) => localName !== 'pPr' && localName !== 'endParaRPr');
}

/** A paragraph like this one with no text. Text that is added to it looks like most of this one's. */
export function blankCopy(paragraph: Element): Element {
  const copy = copyOf(paragraph);
  const lengthOf = (run: Element): number => run.textContent?.length ?? 0;
  const usual = childOf(
    childrenOf(copy, 'r').sort((one, other) => lengthOf(other) - lengthOf(one))[0],
    'rPr',
  );

  if (childOf(copy, 'r')) detach(childOf(copy, 'endParaRPr'));
  runsIn(copy).forEach(detach);
  if (usual) copy.appendChild(renamed(usual, 'endParaRPr'));
  return copy;
}

function renamed(properties: Element, name: string): Element {
  const made = create(name, properties);
  for (const { name: key, value } of properties.attributes)
    if (!key.includes(':')) made.setAttribute(key, value);
  for (const child of childrenOf(properties))
    if (!child.localName?.startsWith('hlink')) made.appendChild(copyOf(child));
  return made;
}

/** Makes a paragraph that showed `pieces` read as `to`. */
export function rewriteParagraph(paragraph: Element, pieces: SlidePiece[], to: string, site: Site): void {
  fillParagraph(paragraph, unitsOf(pieces, to, site), site);
}

/** The same for the paragraphs of a cell, of which there is at least one. A new line break there starts another. */
export function rewriteCell(paragraphs: Element[], pieces: SlidePiece[], to: string, site: Site): void {
  const groups: Unit[][] = [[]];
  for (const unit of unitsOf(pieces, to, site))
    if (unit.text === BREAK && !(unit.origin === 'whole' && unit.piece?.node)) groups.push([]);
    else groups.at(-1)?.push(unit);

  const [first] = paragraphs as [Element];
  const hasBullets = pieces.some(({ isMark, formats }) => isMark && !formats);
  for (const units of groups) {
    const owner = units.find(({ piece }) => piece?.node)?.piece?.node?.parentNode;
    const paragraph = blankCopy((owner ?? first) as Element);
    const isDashed = hasBullets && units[0]?.origin === 'new' && `${units[0].text}${units[1]?.text}` === '- ';

    fillParagraph(paragraph, units.slice(isDashed ? 2 : 0), site);
    first.parentNode?.insertBefore(paragraph, first);
  }
  paragraphs.forEach(detach);
}

function unitsOf(pieces: SlidePiece[], to: string, { file, skipped }: Site): Unit[] {
  const steps = stepsOf(pieces, to, skipped);
  const textPiece = (index: number): SlidePiece | undefined =>
    [...steps.slice(index), ...steps.slice(0, index).reverse()].find(({ piece }) => piece?.node)?.piece;

  const units = steps.flatMap(({ kind, text, piece }, index): Unit[] => {
    const isWhole = text === piece?.text;
    const isFixed = piece && !piece.isMark && (piece.stored !== undefined || piece.node?.localName !== 'r');
    if (kind !== 'add' && isFixed && !isWhole && piece.node && !/^b?r$/.test(piece.node.localName ?? ''))
      throw notChanged(
        `"${piece.text}" is an equation or a field, such as a date. Replace all of it, or none.`,
      );

    if (kind === 'drop') return [];
    if (kind === 'keep' && isFixed && isWhole) return [{ text, piece, origin: 'whole', changes: {} }];

    let origin: Unit['origin'] = 'new';
    if (kind === 'keep' && piece.isMark && isWhole) origin = 'mark';
    else if (kind === 'keep' && !piece.isMark && !isFixed) origin = 'kept';
    const owner = origin === 'new' && !piece?.node ? textPiece(index) : piece;
    return text.split('').map((character) => ({ text: character, piece: owner, origin, changes: {} }));
  });

  const dropped = steps.flatMap(({ kind, piece }) =>
    kind === 'drop' && piece.isMark ? (piece.formats ?? []) : [],
  );
  return withoutMarks(
    units,
    new Set(dropped),
    (address) => pieces.some(({ link }) => link === address) || linkTo(address, file) !== undefined,
  );
}

/** Marks that were added or taken away become changes of formatting. */
function withoutMarks(units: Unit[], dropped: Set<string>, isAddress: (address: string) => boolean): Unit[] {
  const syntax = (): string =>
    units
      .map(({ text, origin }) =>
        origin === 'kept' || origin === 'whole' || text.length !== 1 ? LITERAL : text,
      )
      .join('');

  for (const [format, pattern] of SYNTAX) {
    const inside = new Map<Unit, string | true>();
    let isTouched = dropped.has(format);

    for (const { index, 1: opening = '', 2: text = '', 3: closing = '' } of syntax().matchAll(pattern)) {
      if (format === 'link' && !isAddress(closing.slice(2, -1))) {
        // New text may only look like a link, but half of a link's marks must not be left as text.
        if (!dropped.has(format) && !closing.startsWith('](slide ')) continue;
        throw notChanged(
          `A link cannot lead to "${closing.slice(2, -1)}". Give a web or mail address, or one of the deck's slides, as in [text](slide 1).`,
        );
      }
      const [start, end] = [index + opening.length, index + opening.length + text.length];
      for (const unit of units.slice(start, end))
        inside.set(unit, format === 'link' ? closing.slice(2, -1) : true);
      for (const unit of [...units.slice(index, start), ...units.slice(end, end + closing.length)]) {
        isTouched ||= unit.origin === 'new';
        unit.text = '';
      }
    }

    for (const unit of isTouched ? units : []) {
      const had = format === 'link' ? unit.piece?.link : unit.piece?.formats?.includes(format);
      const has = inside.get(unit) ?? false;
      if (has !== (had ?? false)) unit.changes[format] = has;
    }
  }

  for (const { index, 0: found } of syntax().matchAll(/<br>|\\\|/g))
    for (const [offset, unit] of units.slice(index, index + found.length).entries())
      unit.text = offset > 0 ? '' : found.replace('\\', '');
  return units.filter(({ text, origin }) => text && origin !== 'mark');
}

function linkTo(
  address: string,
  file: OfficeFile,
): { kind: 'slide' | 'hyperlink'; target: string } | undefined {
  const number = /^slide (\d+)$/.exec(address)?.[1];
  const target = number ? slidesOf(file)[Number(number) - 1]?.part : webAddress(address);
  return target ? { kind: number ? 'slide' : 'hyperlink', target } : undefined;
}

function fillParagraph(paragraph: Element, units: Unit[], site: Site): void {
  const end = childOf(paragraph, 'endParaRPr');
  const isApart = ({ text, origin, piece }: Unit): boolean =>
    text === BREAK || (origin === 'whole' && piece?.node?.localName !== 'r');
  const lookOf = (unit: Unit): string =>
    JSON.stringify([unit.changes, isSymbolFont(fontOf(unit.piece?.node, 'latin')) && unit.origin === 'new']);

  const runs: Unit[][] = [];
  for (const unit of units) {
    const last = runs.at(-1)?.[0];
    if (
      last &&
      !isApart(last) &&
      !isApart(unit) &&
      last.piece?.node === unit.piece?.node &&
      lookOf(last) === lookOf(unit)
    )
      runs.at(-1)?.push(unit);
    else runs.push([unit]);
  }

  const made = runs.map((run) => {
    const [first] = run as [Unit];
    if (isApart(first) && first.origin === 'whole' && first.piece?.node) return copyOf(first.piece.node);

    const element = create(first.text === BREAK ? 'br' : 'r', paragraph);
    element.appendChild(propertiesOf(first, paragraph, site));
    if (first.text === BREAK) return element;

    const text = run.map((unit) => (unit.origin === 'whole' ? (unit.piece?.stored ?? unit.text) : unit.text));
    element.appendChild(create('t', paragraph)).textContent = xmlSafe(text.join(''));
    return element;
  });

  runsIn(paragraph).forEach(detach);
  for (const element of made) paragraph.insertBefore(element, end ?? null);
}

function propertiesOf({ piece, origin, changes }: Unit, paragraph: Element, { file, part }: Site): Element {
  const own = childOf(piece?.node, 'rPr');
  const end = piece?.node?.localName === 'r' ? undefined : childOf(paragraph, 'endParaRPr');
  const properties = own ? copyOf(own) : renamed(end ?? create('rPr', paragraph), 'rPr');

  // In a symbol font, new letters would show as other signs.
  if (origin === 'new' && isSymbolFont(fontOf(piece?.node, 'latin'))) detach(childOf(properties, 'latin'));

  const { link, ...emphases } = changes;
  for (const [name, isOn] of Object.entries(emphases).sort(
    ([, one], [, other]) => Number(one) - Number(other),
  )) {
    const { attribute, on, off } = EMPHASES[name as Emphasis];
    properties.setAttribute(attribute, isOn ? on : off);
  }

  if (link !== undefined) detach(childOf(properties, 'hlinkClick'));
  const to = typeof link === 'string' && linkTo(link, file);
  if (to) {
    const click = create('hlinkClick', paragraph);
    const relations = paragraph.lookupNamespaceURI('r') ?? RELATIONSHIPS;
    click.setAttributeNS(relations, 'r:id', file.relate(part, to.kind, to.target, to.kind === 'hyperlink'));
    if (to.kind === 'slide') click.setAttribute('action', 'ppaction://hlinksldjump');
    const later = childrenOf(properties).find(({ localName }) =>
      /^(hlinkMouseOver|rtl|extLst)$/.test(localName ?? ''),
    );
    properties.insertBefore(click, later ?? null);
  }
  return properties;
}
