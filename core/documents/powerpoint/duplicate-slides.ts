import type { OfficeFile } from '../office/office-file';
import { attributeOf, descendantsOf } from '../office/xml';
import type { Slide } from './deck';
import { addSlideEntry } from './make/deck-parts';
import { detach } from './remove-slides';

/** What slides have in common. Anything else, such as notes or a chart and its workbook, must be a slide's own. */
const SHARED = /^(slide|slideLayout|slideMaster|notesMaster|image|hdphoto|media|audio|video)$/;

/** Adds a copy of the slide at the end of the list. Its comments stay with the original. */
export function duplicateSlide(file: OfficeFile, slide: Slide): void {
  const copies = new Map<string, string>();

  const copyOf = (part: string): string => {
    const copy = file.copy(part);
    copies.set(part, copy);

    for (const { id, kind, target, isExternal } of file.relations(copy)) {
      if (isExternal || !file.has(target)) continue;
      if (kind === 'comments') dropComments(file, copy, id);
      else if (copies.has(target) || !SHARED.test(kind))
        file.retarget(copy, id, copies.get(target) ?? copyOf(target));
    }
    return copy;
  };

  const part = copyOf(slide.part);
  // PowerPoint tells slides apart by this when it merges or compares decks.
  for (const mark of descendantsOf(file.edit(part), 'creationId'))
    if (mark.hasAttribute('val')) detach(mark.parentNode);
  addSlideEntry(file, part);
}

function dropComments(file: OfficeFile, part: string, id: string): void {
  file.unrelate(part, id);
  for (const mark of descendantsOf(file.edit(part), 'commentRel'))
    if (attributeOf(mark, 'r:id') === id) detach(mark.parentNode);
}
