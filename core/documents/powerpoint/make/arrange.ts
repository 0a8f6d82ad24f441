import { fitTable, type FittedTable } from './fit-table';
import {
  CONTINUED_POINTS,
  fitText,
  MIN_TEXT_POINTS,
  scaleFor,
  sum,
  textHeight,
  type FittedText,
} from './fit-text';
import {
  GAP,
  layoutFor,
  layoutNamed,
  mainSlots,
  takesText,
  textBox,
  type Box,
  type Layout,
  type Slot,
} from './layouts';
import {
  notWritten,
  textOf,
  type Content,
  type Figure,
  type Paragraph,
  type SlideDraft,
  type Text,
} from './slide-drafts';

const MIN_TITLE_POINTS = 14;

/** Text above or below a chart, a picture or a table is no larger, and takes no more of the height. */
const CAPTION_POINTS = 18;
const CAPTION_SHARE = 0.3;

const MAX_FIGURES_IN_A_ROW = 3;
const MAX_COLUMNS_BESIDE_TEXT = 3;

export const OWN_PLACEHOLDERS = { picture: 'pic', chart: 'chart', table: 'tbl' };

export type Placed = { slot: Slot } & (
  | ({ kind: 'text' } & FittedText)
  | ({ kind: 'table' } & FittedTable)
  | Figure
);

export interface Page {
  layout: Layout;
  placed: Placed[];
  /** For the next slide. */
  rest: Content[];
}

/** A slide that is only a heading, perhaps with a few lines, may open the deck or a section. */
export type Opening = 'title' | 'section' | undefined;

/** Chooses a layout, and fills one slide with as much as fits. */
export function arrange(draft: SlideDraft, layouts: Layout[], opening: Opening): Page {
  const page = arrangeBody(draft, layouts, opening);
  const text = textOf(draft.title);
  if (page.rest.length > 0 && page.placed.length === 0) {
    const remedy =
      page.rest[0]?.kind === 'table' ? 'Give the table fewer columns or shorter cells' : 'Shorten it';
    throw notWritten(
      `the ${page.rest[0]?.kind} of "${text.slice(0, 60)}" does not fit on a slide. ${remedy}.`,
    );
  }
  if (!text) return page;

  const slot = page.layout.title ?? page.layout.titleBox;
  const fitted = fitText([{ runs: draft.title, level: 0 }], slot, MIN_TITLE_POINTS);
  if (fitted.rest.length > 0) throw notWritten(`the title "${text.slice(0, 60)}" is too long. Shorten it.`);
  return { ...page, placed: [{ kind: 'text', slot, ...fitted }, ...page.placed] };
}

function arrangeBody({ contents, layout: name }: SlideDraft, layouts: Layout[], opening: Opening): Page {
  if (name) return inNamedLayout(contents, layoutNamed(layouts, name));

  const [first] = contents;
  if (!first) return { layout: layoutFor(layouts, opening ?? 'titleOnly'), placed: [], rest: [] };

  if (opening && contents.length === 1 && first.kind === 'text') {
    const layout = layoutFor(layouts, opening);
    const slot =
      layout.slots.find(({ placeholder }) => placeholder?.type === 'subTitle') ??
      layout.slots.find(takesText);
    const paragraphs = first.paragraphs.map((each) =>
      each.style === 'heading' ? { ...each, style: undefined } : each,
    );
    const page = slot && fill(layout, [[{ kind: 'text', paragraphs }, slot]]);
    if (page?.rest.length === 0 && paragraphs.every(({ marker, style }) => marker === undefined && !style))
      return page;
  }

  const layout = layoutFor(layouts, 'content');
  const stacked = (): Page => stack(contents, layout, mainSlots(layout)[0] ?? textBox(layout.area));
  const sides = sidesOf(contents);
  const beside = sides && sideBySide(sides, layoutFor(layouts, 'columns'));

  // Text that is too long to stand beside a figure goes on from there. Anything else gets the whole width.
  const isKept =
    beside?.rest.length === 0 ||
    (beside?.placed.length === 2 && sides?.some(isFigure) && !sides.some(isTable));
  return beside && isKept ? beside : stacked();
}

function isFigure(content: Content | undefined): content is Figure {
  return content?.kind === 'chart' || content?.kind === 'picture';
}

function isTable(content: Content): boolean {
  return content.kind === 'table';
}

function isCaption({ paragraphs }: Text): boolean {
  return paragraphs.length === 1 && textOf(paragraphs.flatMap(({ runs }) => runs)).length < 160;
}

function splitAtHeadings({ paragraphs }: Text): Text[] {
  const groups: Paragraph[][] = [];
  for (const paragraph of paragraphs)
    if (paragraph.style === 'heading' || groups.length === 0) groups.push([paragraph]);
    else groups.at(-1)?.push(paragraph);
  return groups.map((group) => ({ kind: 'text', paragraphs: group }));
}

/** The two halves of content that reads best in columns. */
function sidesOf(contents: Content[]): Content[] | undefined {
  const texts = contents.filter((content) => content.kind === 'text');
  const others = contents.filter((content) => content.kind !== 'text');
  const [text] = texts;
  if (others.some((each) => each.kind === 'table' && each.alignments.length > MAX_COLUMNS_BESIDE_TEXT))
    return undefined;
  if (!text) return others.length === 2 ? others : undefined;

  if (others.length === 0) {
    const parts = splitAtHeadings(text);
    return parts.length === 2 && text.paragraphs[0]?.style === 'heading' ? parts : undefined;
  }
  if (others.length > 1 || texts.every(isCaption)) return undefined;

  const joined: Text = { kind: 'text', paragraphs: texts.flatMap(({ paragraphs }) => paragraphs) };
  return contents[0] === text ? [joined, ...others] : [...others, joined];
}

function sideBySide(sides: Content[], layout: Layout): Page {
  const [main = textBox(layout.area), second] = mainSlots(layout);
  const slots = second ? [main, second] : shareOut(main, sides, columnsOf(main.box, 2));
  return fill(layout, pairs(sides, slots));
}

function columnsOf(box: Box, count: number): Box[] {
  const width = (box.width - GAP * (count - 1)) / count;
  return Array.from({ length: count }, (_, index) => ({ ...box, x: box.x + index * (width + GAP), width }));
}

/** Divides a slot. Its placeholder goes to the first text, or else to the first content. */
function shareOut(slot: Slot, contents: Content[], boxes: Box[]): Slot[] {
  const owner = Math.max(
    contents.findIndex(({ kind }) => kind === 'text'),
    0,
  );
  return boxes.map((box, index) =>
    index === owner ? { ...slot, box } : { ...textBox(box), inset: slot.inset },
  );
}

function pairs(contents: Content[], slots: Slot[]): [Content, Slot][] {
  return contents.flatMap((content, index) => (slots[index] ? [[content, slots[index]]] : []));
}

/** From the top down: a short text, then a table or a row of figures, then another short text. */
function stack(contents: Content[], layout: Layout, slot: Slot): Page {
  const { box } = slot;
  const captionHeight = (content: Content | undefined): number => {
    if (content?.kind !== 'text') return 0;
    const heights = [slot, textBox(box)].map((each) =>
      textHeight(content.paragraphs, each, scaleFor(each, CAPTION_POINTS)),
    );
    const height = Math.max(...heights) + GAP / 2;
    return height <= box.height * CAPTION_SHARE ? height : 0;
  };

  const rest = [...contents];
  const above = contents.length > 1 ? captionHeight(rest[0]) : 0;
  const lead = rest.splice(0, above ? 1 : 0);
  const row = rest.splice(0, 1);
  const figures = rest.findIndex((content) => !isFigure(content));
  const count = 1 + (figures === -1 ? rest.length : figures);
  const inRow = count === 4 || row[0]?.kind === 'chart' ? 2 : MAX_FIGURES_IN_A_ROW;
  if (isFigure(row[0])) row.push(...rest.splice(0, Math.min(count, inRow) - 1));

  // Text between two tables or figures introduces the second.
  let below = rest.length === 1 ? captionHeight(rest[0]) : 0;
  const middle = { ...box, y: box.y + above, height: box.height - above - below };
  if (row[0]?.kind === 'table') {
    const fitted = fitTable(row[0], middle);
    if (!fitted || fitted.rest) [middle.height, below] = [middle.height + below, 0];
    else middle.height = sum(fitted.heights) + 0.01;
  }

  const shown = [...lead, ...row, ...rest.splice(0, below ? 1 : 0)];
  const boxes = [
    ...(above ? [{ ...box, height: above }] : []),
    ...columnsOf(middle, row.length),
    { ...box, y: middle.y + middle.height + GAP / 2, height: below - GAP / 2 },
  ];
  const page = fill(
    layout,
    pairs(shown, shareOut(slot, shown, boxes)),
    shown.length > 1 ? CAPTION_POINTS : undefined,
  );
  return { ...page, rest: [...page.rest, ...rest] };
}

/** Each content takes the first free placeholder of its kind. Text under subheadings is spread over several. */
function inNamedLayout(given: Content[], layout: Layout): Page {
  const free = [...layout.slots];
  const take = (...tests: ((slot: Slot) => boolean)[]): Slot | undefined => {
    const index = tests.map((test) => free.findIndex(test)).find((each) => each !== -1);
    return index === undefined ? undefined : free.splice(index, 1)[0];
  };
  const isMain = (slot: Slot): boolean => mainSlots(layout).includes(slot);
  const isOf = (type: string) => (slot: Slot) => slot.placeholder?.type === type;

  const room = free.filter(takesText).length;
  const contents = given.flatMap((content): Content[] => {
    const parts = content.kind === 'text' ? splitAtHeadings(content) : [];
    if (parts.length < 2 || parts.length > room) return [content];
    if (parts.length * 2 > room) return parts;

    // A layout for comparing has placeholders for the subheadings too.
    const heads = parts.map(({ paragraphs }) => paragraphs.slice(0, 1));
    const bodies = parts.map(({ paragraphs }) => paragraphs.slice(1));
    return [...heads, ...bodies].map((paragraphs) => ({ kind: 'text', paragraphs }));
  });

  const isOneText = contents.filter(({ kind }) => kind === 'text').length === 1;
  const slots = contents.map((content) => {
    if (content.kind !== 'text') return take(isOf(OWN_PLACEHOLDERS[content.kind]), isOf('obj'), isMain);
    // Beside something else, text leaves the general placeholder free if it can.
    if (isOneText && contents.length > 1)
      return take((slot) => isMain(slot) && isOf('body')(slot), isMain, takesText);
    return isOneText ? take(isMain, takesText) : take(takesText);
  });

  if (slots.every((slot) => slot !== undefined)) return fill(layout, pairs(contents, slots));
  return stack(given, layout, mainSlots(layout)[0] ?? textBox(layout.area));
}

function fill(layout: Layout, contents: [Content, Slot][], largest?: number): Page {
  const page: Page = { layout, placed: [], rest: [] };

  for (const [content, slot] of contents) {
    if (content.kind === 'text') {
      const fitted = fitText(content.paragraphs, slot, MIN_TEXT_POINTS, content.largest ?? largest);
      if (fitted.paragraphs.length > 0) page.placed.push({ kind: 'text', slot, ...fitted });
      if (fitted.rest.length > 0)
        page.rest.push({ kind: 'text', paragraphs: fitted.rest, largest: CONTINUED_POINTS });
    } else if (content.kind === 'table') {
      const fitted = fitTable(content, slot.box);
      const rest = fitted ? fitted.rest : content;
      if (fitted) page.placed.push({ kind: 'table', slot, ...fitted });
      if (rest) page.rest.push(rest);
    } else page.placed.push({ ...content, slot });
  }
  return page;
}
