import type { Draft, Written } from '../format-module';
import type { OfficeFile } from '../office/office-file';
import { notChanged } from '../office/text-edit';
import { attributeOf, childOf, childrenOf, descendantsOf, elementsFrom, escapeXml } from '../office/xml';
import { openToChange, plainText, sectionsOf, shapesOf, slidesOf, titleOf, type Slide } from './deck';
import { duplicateSlide } from './duplicate-slides';
import { addSlides } from './make/add-slides';
import { addNotes } from './make/notes';
import { notesOf } from './make/slide-drafts';
import { detach, dropSummary, removeSlides, sweeping } from './remove-slides';

/** The titles that a result lists. */
const MAX_LISTED = 60;

/** Slides count from 1, as they stand before the change. */
export interface SlideEdit extends Pick<Draft, 'content' | 'images'> {
  action: 'add' | 'duplicate' | 'remove' | 'move' | 'notes';
  slides: number[];
  /** The slide that they go after: 0 for the start, and by default the last, or for copies the last that is copied. */
  after?: number;
}

export async function editSlides(bytes: Buffer, edit: SlideEdit): Promise<Written> {
  const file = await openToChange(bytes);
  const old = slidesOf(file);
  const after = edit.after ?? (edit.action === 'duplicate' ? Math.max(...edit.slides) : old.length);

  const missing = [...edit.slides, after].find((number) => number > old.length);
  if (missing) throw notChanged(`There is no slide ${missing}: it has ${old.length}.`);
  const chosen = [...new Set(edit.slides)].flatMap((number) => old[number - 1] ?? []);

  if (edit.action === 'notes') {
    for (const slide of chosen) setNotes(file, slide, edit.content);
    return { bytes: file.save(), notes: [] };
  }

  const notes: string[] = [];
  if (edit.action === 'remove') {
    const gone = chosen
      .slice(0, MAX_LISTED)
      .map((slide) => `${old.indexOf(slide) + 1}. ${captionOf(file, slide)}`);
    notes.push(...removeSlides(file, chosen), `Removed: ${gone.join('; ')}`);
  }
  if (edit.action === 'duplicate') {
    for (const slide of chosen) duplicateSlide(file, slide);
    place(file, slidesOf(file).slice(old.length), after);
    notes.push(
      `The copies start at slide ${after + 1}. To change one, read it, and start old_string at its "[Slide" line.`,
    );
  }
  if (edit.action === 'move') place(file, chosen, after);
  if (edit.action === 'add') {
    notes.push(...addSlides(file, edit, after));
    place(file, slidesOf(file).slice(old.length), after);
  }

  const now = slidesOf(file);
  if (now.length === old.length && now.every(({ id }, index) => id === old[index]?.id))
    throw notChanged('The slides are already in that order.');

  dropSummary(file, now[0]?.id !== old[0]?.id);
  const titles = now.slice(0, MAX_LISTED).map((slide, index) => `${index + 1}. ${captionOf(file, slide)}`);
  const more = now.length > MAX_LISTED ? [`and ${now.length - MAX_LISTED} more.`] : [];
  return { bytes: file.save(), notes: [...notes, `The slides are now (${now.length}):`, ...titles, ...more] };
}

/** Many slides have their heading in a plain text box. */
function captionOf(file: OfficeFile, { part }: Slide): string {
  return (titleOf(file, part) || shapesOf(file, part).map(plainText).find(Boolean) || '(no text)').slice(
    0,
    60,
  );
}

function setNotes(file: OfficeFile, { part }: Slide, markdown: string): void {
  sweeping(file, () => {
    for (const { id, kind } of file.relations(part)) if (kind === 'notesSlide') file.unrelate(part, id);
  });
  const paragraphs = notesOf(markdown);
  if (paragraphs.length > 0) addNotes({ file, part, unlinked: new Set() }, paragraphs);
}

/** Puts the `moved` slides, in their order, after the first `after` of the deck. */
function place(file: OfficeFile, moved: Slide[], after: number): void {
  const all = slidesOf(file);
  const stays = ({ id }: Slide): boolean => !moved.some((slide) => slide.id === id);
  const order = [...all.slice(0, after).filter(stays), ...moved, ...all.slice(after).filter(stays)];

  const list = childOf(file.edit(file.mainPart), 'sldIdLst');
  for (const { entry } of order) list?.appendChild(entry);

  // If all were listed, those that went farthest are the ones that left their sections.
  const weights = order.map((slide, index) => {
    const distance = Math.abs(all.findIndex(({ id }) => id === slide.id) - index);
    return stays(slide) ? all.length : 1 - distance / all.length ** 2;
  });
  regroup(file, order, weights);
}

/** Sections must list the slides in the deck's order. A slide that has left its section joins the one where it lands. */
function regroup(file: OfficeFile, order: Slide[], weights: number[]): void {
  const sections = sectionsOf(file);
  const homes = new Map(
    sections.flatMap((section, index) =>
      descendantsOf(section, 'sldId').map((entry) => [attributeOf(entry, 'id'), index] as const),
    ),
  );
  const had = order.map(({ id }) => homes.get(id));

  // If each section is still in one piece, whole sections have moved.
  const runs = had.filter((home) => home !== undefined).filter((home, index, all) => home !== all[index - 1]);
  const isWhole = new Set(runs).size === runs.length;
  const kept = isWhole ? had : inOrder(had, weights);

  for (const section of sections) childrenOf(childOf(section, 'sldIdLst')).forEach(detach);
  let current = kept.find((home) => home !== undefined) ?? 0;
  for (const [index, { id }] of order.entries()) {
    current = kept[index] ?? current;
    const list = childOf(sections[current], 'sldIdLst');
    const tag = list?.tagName.replace(/Lst$/, '');
    for (const entry of list ? elementsFrom(`<${tag} id="${escapeXml(id)}"/>`, list) : [])
      list?.appendChild(entry);
  }

  const queue = [...runs];
  const sorted = sections.map((section, index) =>
    isWhole && runs.includes(index) ? sections[queue.shift() ?? index] : section,
  );
  for (const section of sorted) section?.parentNode?.appendChild(section);
}

/** Keeps the heaviest choice of values that never go down, and blanks the others. */
function inOrder(values: (number | undefined)[], weights: number[]): (number | undefined)[] {
  interface Chain {
    index: number;
    value: number;
    weight: number;
    previous?: Chain;
  }
  const heaviest = (chains: Chain[]): Chain | undefined =>
    chains.reduce<Chain | undefined>(
      (best, chain) => (best && best.weight >= chain.weight ? best : chain),
      undefined,
    );

  const chains: Chain[] = [];
  for (const [index, value] of values.entries()) {
    if (value === undefined) continue;
    const previous = heaviest(chains.filter((chain) => chain.value <= value));
    chains.push({ index, value, previous, weight: (previous?.weight ?? 0) + (weights[index] ?? 0) });
  }

  const kept = values.map((): number | undefined => undefined);
  for (let chain = heaviest(chains); chain; chain = chain.previous) kept[chain.index] = chain.value;
  return kept;
}
