import { damaged } from '../document-error';
import { OfficeFile } from '../office/office-file';
import { notChanged } from '../office/text-edit';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';

/** Positions in the file are in English Metric Units. */
export const UNITS_PER_POINT = 12_700;

/** The placeholder of the master that one of a slide or a layout takes its look from. Any other takes the body's. */
const MASTER_TYPES: Record<string, string | undefined> = {
  title: 'title',
  ctrTitle: 'title',
  dt: 'dt',
  ftr: 'ftr',
  hdr: 'hdr',
  sldNum: 'sldNum',
  sldImg: 'sldImg',
};

export interface Slide {
  id: string;
  part: string;
  /** Its element in the presentation's list of slides. */
  entry: Element;
}

export async function openDeck(bytes: Buffer): Promise<OfficeFile> {
  const file = await OfficeFile.open(bytes);
  if (file.xml(file.mainPart).localName !== 'presentation') throw damaged('it is not a presentation');
  return file;
}

export async function openToChange(bytes: Buffer): Promise<OfficeFile> {
  const file = await openDeck(bytes);
  if (file.related('', 'origin'))
    throw notChanged(
      'It is digitally signed, and any change would void that. Ask the user for an unsigned copy.',
    );
  return file;
}

/** In the order in which they are shown, which is not that of their parts' names. */
export function slidesOf(file: OfficeFile): Slide[] {
  const targets = targetsOf(file, file.mainPart);
  return childrenOf(childOf(file.xml(file.mainPart), 'sldIdLst'), 'sldId').map((entry) => ({
    id: attributeOf(entry, 'id') ?? '',
    part: targets.get(attributeOf(entry, 'r:id')) ?? '',
    entry,
  }));
}

export function targetsOf(file: OfficeFile, part: string): Map<string | undefined, string> {
  return new Map(file.relations(part).map(({ id, target }) => [id, target]));
}

export function sectionsOf(file: OfficeFile): Element[] {
  return descendantsOf(childOf(file.xml(file.mainPart), 'extLst'), 'section');
}

export function shapesOf(file: OfficeFile, part: string | undefined): Element[] {
  return part && file.has(part) ? childrenOf(childOf(file.xml(part), 'cSld', 'spTree')) : [];
}

export function nameOf(file: OfficeFile, layout: string): string {
  return (
    attributeOf(childOf(file.xml(layout), 'cSld'), 'name')
      ?.replace(/\s+/g, ' ')
      .trim() || 'Unnamed'
  );
}

export function isOn(element: Element | undefined, name: string): boolean {
  return ['1', 'true'].includes(attributeOf(element, name) ?? '');
}

export function placeholderOf(shape: Element): Element | undefined {
  return childOf(childrenOf(shape)[0], 'nvPr', 'ph');
}

/** Nothing, for a shape that is no placeholder. */
export function typeOf(shape: Element): string | undefined {
  const placeholder = placeholderOf(shape);
  return placeholder && (attributeOf(placeholder, 'type') ?? 'obj');
}

export function roleOf(shape: Element): string | undefined {
  const type = typeOf(shape);
  return type && (MASTER_TYPES[type] ?? 'body');
}

export function plainText(element: Element | undefined): string {
  const paragraphs = descendantsOf(element, 'p').map((paragraph) =>
    childrenOf(paragraph).map((run) => (run.localName === 'br' ? ' ' : childOf(run, 't')?.textContent)),
  );
  return paragraphs
    .map((texts) => texts.join(''))
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();
}

export function titleOf(file: OfficeFile, part: string): string {
  return plainText(shapesOf(file, part).find((shape) => roleOf(shape) === 'title'));
}

/** A shape, and the placeholders that it inherits from, nearest first. */
export interface Ancestry {
  shapes: Element[];
  /** Their styles for the nine levels of text, and last those of the master. */
  lists: (Element | undefined)[];
}

/** `part` is the slide or the layout that holds the shape. */
export function ancestryOf(file: OfficeFile, part: string, shape: Element): Ancestry {
  const role = roleOf(shape);
  const listOf = (each: Element): Element | undefined => childOf(each, 'txBody', 'lstStyle');
  if (!role) return { shapes: [shape], lists: [listOf(shape)] };

  const layout = file.related(part, 'slideLayout');
  const master = file.related(layout ?? part, 'slideMaster');
  const indexOf = (each: Element): string => attributeOf(placeholderOf(each), 'idx') ?? '0';
  const alike = (holder?: string): Element[] =>
    shapesOf(file, holder).filter((each) => roleOf(each) === role);

  const inLayout = alike(layout).find((each) => indexOf(each) === indexOf(shape)) ?? alike(layout)[0];
  const shapes = [shape, inLayout, alike(master)[0]].filter((each) => each !== undefined);
  const last = master ? childOf(file.xml(master), 'txStyles', `${role}Style`) : undefined;
  return { shapes, lists: [...shapes.map(listOf), last] };
}

/** Levels count from 0. */
export function levelStyles({ lists }: Ancestry, level: number): Element[] {
  return lists.flatMap((list) => childrenOf(list, `lvl${level + 1}pPr`));
}

/** What marks a paragraph that has these styles, nearest first: a character, a picture or a number. */
export function bulletOf(styles: (Element | undefined)[]): Element | undefined {
  const bullet = styles
    .flatMap((style) => childrenOf(style))
    .find(({ localName }) => /^bu(None|Char|AutoNum|Blip)$/.test(localName ?? ''));
  return bullet?.localName === 'buNone' ? undefined : bullet;
}
