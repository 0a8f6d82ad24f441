import type { OfficeFile } from '../../office/office-file';
import { attributeOf, childOf, childrenOf, type Element } from '../../office/xml';
import {
  ancestryOf,
  bulletOf,
  levelStyles,
  nameOf,
  placeholderOf,
  roleOf,
  shapesOf,
  targetsOf,
  typeOf,
  UNITS_PER_POINT,
  type Ancestry,
} from '../deck';
import { notWritten } from './slide-drafts';

/** In points, as are all lengths in this folder. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface LevelStyle {
  size: number;
  indent: number;
  /** Above and below a paragraph together. */
  gap: number;
  spacing: number;
  hasBullet: boolean;
  isBold: boolean;
  isCapitals: boolean;
}

/** A place for something on a slide. Without a placeholder, text goes in a text box. */
export interface Slot {
  box: Box;
  levels: LevelStyle[];
  /** Its margins, across and down. */
  inset: [number, number];
  /** Whether its text has these sizes and gaps without being told. */
  isInherited?: boolean;
  placeholder?: { type: string; element: Element; box: Box };
}

export interface Layout {
  part: string;
  master: string;
  name: string;
  type: string;
  title?: Slot;
  /** Where the title goes if it has no placeholder. */
  titleBox: Slot;
  /** In reading order. */
  slots: Slot[];
  /** Where content goes if it has no slot. */
  area: Box;
}

export type Purpose = 'title' | 'section' | 'content' | 'columns' | 'titleOnly';

export const GAP = 18;

const TITLE_POINTS = 32;
const LEVELS = [0, 1, 2, 3, 4];

export function textBox(box: Box): Slot {
  const levels = LEVELS.map((level) => ({
    size: Math.max(20 - 2 * level, 16),
    indent: 24 * level,
    gap: 0,
    spacing: 1,
    hasBullet: false,
    isBold: false,
    isCapitals: false,
  }));
  return { box, levels, inset: [14.4, 7.2] };
}

export function layoutParts(file: OfficeFile): { part: string; master: string }[] {
  const listed = (part: string, list: string): string[] => {
    const targets = targetsOf(file, part);
    const ids = childrenOf(childOf(file.xml(part), list)).map((each) => attributeOf(each, 'r:id'));
    return ids.flatMap((id) => targets.get(id) ?? []).filter((target) => file.has(target));
  };
  return listed(file.mainPart, 'sldMasterIdLst').flatMap((master) =>
    listed(master, 'sldLayoutIdLst').map((part) => ({ part, master })),
  );
}

/** Those of the `preferred` master come first. */
export function layoutsOf(file: OfficeFile, preferred?: string): Layout[] {
  const size = childOf(file.xml(file.mainPart), 'sldSz');
  const [width = 720, height = 540] = ['cx', 'cy'].map((name) => lengthOf([size], name));

  const layouts = layoutParts(file).map(({ part, master }): Layout => {
    const slotsIn = (holder: string, role: string): Slot[] =>
      shapesOf(file, holder).flatMap((shape) => (roleOf(shape) === role ? slotOf(file, holder, shape) : []));
    const [title] = slotsIn(part, 'title');
    const slots = slotsIn(part, 'body').sort(({ box: one }, { box: other }) =>
      Math.abs(one.y - other.y) > GAP ? one.y - other.y : one.x - other.x,
    );

    const body = slotsIn(master, 'body')[0]?.box ?? {
      x: width * 0.06,
      y: height * 0.24,
      width: width * 0.88,
      height: height * 0.66,
    };
    const below = title ? title.box.y + title.box.height : 0;
    const y = below < height / 2 ? Math.max(body.y, below) : body.y;
    const area = { ...body, y, height: body.y + body.height - y };
    const above = textBox({ ...area, y: y * 0.3, height: Math.max(y * 0.7, 2 * GAP) });
    const titleBox = { ...above, levels: above.levels.map((level) => ({ ...level, size: TITLE_POINTS })) };
    return {
      part,
      master,
      name: nameOf(file, part),
      type: attributeOf(file.xml(part), 'type') ?? '',
      title,
      titleBox,
      slots,
      area,
    };
  });
  return layouts.sort((one, other) => Number(other.master === preferred) - Number(one.master === preferred));
}

function lengthOf(
  elements: (Element | undefined)[],
  name: string,
  unit = UNITS_PER_POINT,
): number | undefined {
  const value = Number(elements.map((each) => attributeOf(each, name)).find(Boolean));
  return Number.isFinite(value) ? value / unit : undefined;
}

export function slotOf(file: OfficeFile, part: string, shape: Element): Slot[] {
  const ancestry = ancestryOf(file, part, shape);
  const inAll = (...path: string[]): (Element | undefined)[] =>
    ancestry.shapes.map((each) => childOf(each, ...path));
  const [x = 0, y = 0] = ['x', 'y'].map((name) => lengthOf(inAll('spPr', 'xfrm', 'off'), name));
  const [width, height] = ['cx', 'cy'].map((name) => lengthOf(inAll('spPr', 'xfrm', 'ext'), name));

  const element = placeholderOf(shape);
  if (!width || !height) return [];

  const box = { x, y, width, height };
  const margin = (name: string, usual: number): number => lengthOf(inAll('txBody', 'bodyPr'), name) ?? usual;
  return [
    {
      box,
      levels: LEVELS.map((level) => levelOf(ancestry, level)),
      inset: [margin('lIns', 7.2) + margin('rIns', 7.2), margin('tIns', 3.6) + margin('bIns', 3.6)],
      isInherited: true,
      placeholder: element && { type: typeOf(shape) ?? '', element, box },
    },
  ];
}

function levelOf(ancestry: Ancestry, level: number): LevelStyle {
  const styles = levelStyles(ancestry, level);
  const fonts = styles.map((style) => childOf(style, 'defRPr'));
  const font = (name: string): string | undefined =>
    fonts.map((each) => attributeOf(each, name)).find(Boolean);
  const size = lengthOf(fonts, 'sz', 100) || 18;

  const points = (name: string): number | undefined => {
    const given = styles.map((style) => childOf(style, name)).find(Boolean);
    const share = lengthOf([childOf(given, 'spcPct')], 'val', 100_000);
    return share === undefined ? lengthOf([childOf(given, 'spcPts')], 'val', 100) : share * size * 1.2;
  };
  return {
    size,
    indent: lengthOf(styles, 'marL') ?? 0,
    gap: (points('spcBef') ?? 0) + (points('spcAft') ?? 0),
    spacing: (points('lnSpc') ?? size * 1.2) / (size * 1.2),
    hasBullet: bulletOf(styles) !== undefined,
    isBold: font('b') === '1',
    isCapitals: font('cap') === 'all',
  };
}

export function takesText({ placeholder }: Slot): boolean {
  return !placeholder || ['obj', 'body', 'subTitle'].includes(placeholder.type);
}

function isTitleSlide({ type, title, slots }: Layout): boolean {
  const types = [title, ...slots].map((slot) => slot?.placeholder?.type);
  return type === 'title' || types.includes('ctrTitle') || types.includes('subTitle');
}

/** The slots that are large enough for a slide's main content. */
export function mainSlots({ slots, area }: Layout): Slot[] {
  return slots.filter((slot) => takesText(slot) && slot.box.height > area.height / 2);
}

function hasColumns(layout: Layout, count: number): boolean {
  const main = mainSlots(layout);
  const isWide = main.every(({ box }) => box.width > layout.area.width / (count + 1));
  const hasOtherKinds = !layout.slots.every(takesText);
  return (
    main.length === count && isWide && !hasOtherKinds && !isTitleSlide(layout) && layout.type !== 'secHead'
  );
}

/** A company's own layouts seldom have a type, so they are also known by their names and placeholders. */
const TESTS: Record<Purpose, ((layout: Layout) => boolean)[]> = {
  title: [
    ({ type }) => type === 'title',
    isTitleSlide,
    ({ name }) => /cover|title slide|封面|标题幻灯片/i.test(name),
  ],
  section: [
    ({ type }) => type === 'secHead',
    ({ name }) => /section|divider|节标题|过渡/i.test(name),
    isTitleSlide,
  ],
  content: [
    (layout) => layout.type === 'obj' && hasColumns(layout, 1),
    (layout) => layout.slots.length === 1 && hasColumns(layout, 1),
    (layout) => hasColumns(layout, 1),
  ],
  columns: [
    (layout) => layout.type === 'twoObj' && hasColumns(layout, 2),
    (layout) => layout.slots.length === 2 && hasColumns(layout, 2),
  ],
  titleOnly: [({ type }) => type === 'titleOnly'],
};
const FALLBACKS: Partial<Record<Purpose, Purpose>> = {
  title: 'titleOnly',
  section: 'titleOnly',
  columns: 'content',
  titleOnly: 'content',
};

export function layoutFor(layouts: Layout[], purpose: Purpose): Layout {
  const own = layouts.filter(({ master }) => master === layouts[0]?.master);
  const upright = own.filter(({ title, type }) => title && !type.startsWith('vert'));
  const found = TESTS[purpose].map((test) => upright.find(test)).find(Boolean);

  const next = FALLBACKS[purpose];
  const layout =
    found ?? (next ? layoutFor(layouts, next) : (upright.find(({ slots }) => slots.length === 0) ?? own[0]));
  if (!layout) throw notWritten('the deck has no layouts to make slides in. Write a new deck instead.');
  return layout;
}

export function layoutNamed(layouts: Layout[], wanted: string): Layout {
  const layout = layouts.find(
    ({ name }) => name.toLowerCase() === wanted.replace(/^"|"$/g, '').toLowerCase(),
  );
  if (layout) return layout;

  const names = [...new Set(layouts.map(({ name }) => `"${name}"`))].join(', ');
  throw notWritten(`there is no layout "${wanted}". Leave out the line "Layout:", or name one of ${names}.`);
}
