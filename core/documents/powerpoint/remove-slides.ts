import type { Node } from '@xmldom/xmldom';
import type { OfficeFile } from '../office/office-file';
import { attributeOf, childOf, childrenOf, descendantsOf, type Element } from '../office/xml';
import { sectionsOf, slidesOf, titleOf, type Slide } from './deck';

export function detach(node: Node | null | undefined): void {
  node?.parentNode?.removeChild(node);
}

function reachable(file: OfficeFile): Set<string> {
  const parts = new Set(['']);
  for (const part of parts)
    for (const { target, isExternal } of file.relations(part))
      if (!isExternal && file.has(target)) parts.add(target.toLowerCase());
  return parts;
}

/** Runs `change`, and then removes the parts that nothing leads to any more. */
export function sweeping(file: OfficeFile, change: () => void): void {
  const before = reachable(file);
  change();
  const after = reachable(file);
  for (const part of before) if (!after.has(part)) file.remove(part);
}

/** The ids of the relationships that an element and all within it use. */
function relationsIn(element: Element): Set<string> {
  const attributes = [element, ...descendantsOf(element, '*')].flatMap((each) => [...each.attributes]);
  return new Set(
    attributes.flatMap(({ namespaceURI, value }) => (namespaceURI?.endsWith('/relationships') ? value : [])),
  );
}

/** Runs `change`, which opens each part before changing it, and then removes the relationships that those have stopped using. */
export function editParts(file: OfficeFile, change: (open: (part: string) => Element) => void): void {
  const used = new Map<string, Set<string>>();
  change((part) => {
    if (!used.has(part)) used.set(part, relationsIn(file.xml(part)));
    return file.edit(part);
  });

  for (const [part, before] of used) {
    const after = relationsIn(file.xml(part));
    for (const { id } of file.relations(part)) if (before.has(id) && !after.has(id)) file.unrelate(part, id);
  }
}

/** With all that only they use, and every reference to them. Gives notes for the model. */
export function removeSlides(file: OfficeFile, slides: Slide[]): string[] {
  const parts = new Set(slides.map(({ part }) => part.toLowerCase()));
  const ids = new Set<string | undefined>(slides.map(({ id }) => id));
  const titles = slides.map(({ part }) => titleOf(file, part));
  const linking = new Set<string>();

  sweeping(file, () => {
    for (const owner of file.names().filter((name) => !parts.has(name.toLowerCase()))) {
      const leading = file.relations(owner).filter(({ target }) => parts.has(target.toLowerCase()));
      if (leading.length === 0) continue;

      // These are the entries of the deck, its custom shows and its outline view, and links on other slides.
      for (const { id } of leading) file.unrelate(owner, id);
      editParts(file, (open) => {
        for (const element of descendantsOf(open(owner), '*')) {
          if (leading.some(({ id }) => id === attributeOf(element, 'r:id'))) detach(element);
          if (element.localName === 'sldZmObj' && ids.has(attributeOf(element, 'sldId')))
            detach(zoomOf(element));
        }
      });
      linking.add(owner.toLowerCase());
    }

    for (const { entry } of slides) detach(entry);
    for (const section of sectionsOf(file))
      for (const entry of descendantsOf(section, 'sldId'))
        if (ids.has(attributeOf(entry, 'id'))) detach(entry);
    file.edit(file.mainPart);
  });

  const properties = file.related('', 'core-properties');
  const title = properties && childOf(file.xml(properties), 'title')?.textContent;
  if (properties && title && titles.includes(title)) detach(childOf(file.edit(properties), 'title'));

  const numbers = slidesOf(file).flatMap(({ part }, index) =>
    linking.has(part.toLowerCase()) ? index + 1 : [],
  );
  return numbers.length > 0 ? [`Links to what was removed are gone from slide ${numbers.join(', ')}.`] : [];
}

/** A zoom is a live picture of another slide. */
function zoomOf(element: Element): Node | null {
  let node: Node | null = element;
  while (node && node.localName !== 'AlternateContent') node = node.parentNode;
  return node;
}

/** The file's properties list the slides' titles and picture the first slide. PowerPoint writes both anew when it saves. */
export function dropSummary(file: OfficeFile, isFirstChanged: boolean): void {
  const summary = file.related('', 'extended-properties');
  for (const name of ['HeadingPairs', 'TitlesOfParts', 'Slides', 'Notes', 'HiddenSlides', 'HLinks'])
    if (summary) childrenOf(file.edit(summary), name).forEach(detach);

  const thumbnail = file.relations('').find(({ kind }) => kind === 'thumbnail');
  if (thumbnail && isFirstChanged) sweeping(file, () => file.unrelate('', thumbnail.id));
}
