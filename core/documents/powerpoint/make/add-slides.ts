import type { Draft } from '../../format-module';
import type { OfficeFile } from '../../office/office-file';
import { placeholderOf, plainText, roleOf, shapesOf, slidesOf } from '../deck';
import { arrange, type Opening } from './arrange';
import { addSlideEntry, newPart } from './deck-parts';
import { layoutsOf } from './layouts';
import {
  canvas,
  contentType,
  inheriting,
  MASTER_COLORS,
  numberParagraph,
  partMarkup,
  plainParagraph,
  shapeMarkup,
  type Shape,
} from './markup';
import { addNotes } from './notes';
import { draftsOf, notWritten, textOf, type SlideDraft } from './slide-drafts';
import { placedMarkup, tieTo } from './slide-markup';

const MAX_NEW_SLIDES = 300;

/** Adds slides at the end of the list, designed to stand after the first `place` slides. Gives notes for the model. */
export function addSlides(file: OfficeFile, { content, images }: Draft, place: number): string[] {
  const old = slidesOf(file);
  const drafts = draftsOf(content, old.length === 0 ? 2 : 0);
  if (drafts.length === 0)
    throw notWritten('the content has no slides. Give Markdown, with --- between slides.');

  // The slides around the new ones show which master and footers the deck uses there.
  const near = old.slice(Math.max(place - 2, 0), place + 2).map(({ part }) => part);
  const layout = file.related(old[Math.max(place - 1, 0)]?.part ?? '', 'slideLayout');
  const layouts = layoutsOf(file, layout && file.related(layout, 'slideMaster'));

  const shared = { file, images, pictures: new Map<string, string>(), unlinked: new Set<string>() };
  const notes: string[] = [];
  let number = place;

  for (const draft of drafts) {
    const first = number + 1;
    for (let next: SlideDraft | undefined = draft; next;) {
      if (Math.max(++number - place, drafts.length) > MAX_NEW_SLIDES)
        throw notWritten(`it would add more than ${MAX_NEW_SLIDES} slides. Give less at a time.`);

      const page = arrange(next, layouts, number === first ? openingOf(draft, drafts, number) : undefined);
      const target = { ...shared, part: newPart(file, 'slides/slide#.xml') };
      file.relate(target.part, 'slideLayout', page.layout.part);

      const shapes = page.placed.map((placed, index) => placedMarkup(placed, index, target));
      for (const shape of page.layout.type === 'title' ? [] : footersOf(file, page.layout.part, near, number))
        shapes.push(shapeMarkup(shape, shapes.length));
      file.put(target.part, partMarkup('sld', canvas(shapes) + MASTER_COLORS), contentType('slide'));
      if (next.notes.length > 0) addNotes(target, next.notes);

      addSlideEntry(file, target.part);
      next = page.rest.length > 0 ? { title: continued(draft), contents: page.rest, notes: [] } : undefined;
    }
    if (draft.notes.length > 1)
      notes.push(
        `On slide ${first}, the speaker notes took ${draft.notes.length} paragraphs from "Notes:" on.`,
      );
    if (number > first)
      notes.push(
        `"${textOf(draft.title)}" did not fit on one slide, and takes slides ${first} to ${number}.`,
      );
  }

  if (shared.unlinked.size > 0)
    notes.push(
      `Only web and mail addresses become links, so these did not: ${[...shared.unlinked].join(', ')}`,
    );
  return notes;
}

function openingOf(draft: SlideDraft, drafts: SlideDraft[], number: number): Opening {
  if (!draft.level) return undefined;
  if (number === 1) return 'title';

  const isAboveOthers = draft.level === 1 && drafts.some(({ level = 0 }) => level > 1);
  return isAboveOthers || draft.contents.length === 0 ? 'section' : undefined;
}

function continued({ title }: SlideDraft): SlideDraft['title'] {
  if (title.length === 0) return title;
  return [...title, { text: /\p{sc=Han}/u.test(textOf(title)) ? '（续）' : ' (continued)' }];
}

/** A new deck has slide numbers. In any other, a new slide has the number and the footer that those `near` it have. */
function footersOf(file: OfficeFile, layout: string, near: string[], number: number): Shape[] {
  const others = near.flatMap((part) => shapesOf(file, part));

  return shapesOf(file, layout).flatMap((shape): Shape[] => {
    const [role, element] = [roleOf(shape), placeholderOf(shape)];
    const model = others.find((other) => roleOf(other) === role);
    if (!element) return [];

    const placeholder = tieTo(element);
    if (role === 'sldNum' && (model || near.length === 0))
      return [{ name: 'Slide Number', placeholder, text: inheriting(numberParagraph(number)) }];
    if (role === 'ftr' && plainText(model))
      return [{ name: 'Footer', placeholder, text: inheriting(plainParagraph(plainText(model))) }];
    return [];
  });
}
