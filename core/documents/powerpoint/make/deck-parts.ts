import { posix } from 'node:path';
import { RELATIONSHIPS, type OfficeFile } from '../../office/office-file';
import { childOf, childrenOf, elementsFrom } from '../../office/xml';
import { slidesOf } from '../deck';
import { PRESENTATION } from './markup';
import { notWritten } from './slide-drafts';

/** The lists that a presentation starts with, in the order that they must have. */
const LISTS = ['sldMasterIdLst', 'notesMasterIdLst', 'handoutMasterIdLst', 'sldIdLst'];

const FIRST_SLIDE_ID = 256;
const LAST_SLIDE_ID = 2 ** 31 - 1;

export function newPart(file: OfficeFile, pattern: string): string {
  if (file.xml(file.mainPart).namespaceURI !== PRESENTATION)
    throw notWritten(
      'the deck is in the Strict format. Ask the user to save it as an ordinary PowerPoint presentation.',
    );
  return file.freeName(posix.join(posix.dirname(file.mainPart), pattern));
}

/** Makes a part the last slide. */
export function addSlideEntry(file: OfficeFile, part: string): void {
  const ids = new Set(slidesOf(file).map(({ id }) => Number(id)));
  let id = Math.max(FIRST_SLIDE_ID, ...ids);
  if (id >= LAST_SLIDE_ID) id = FIRST_SLIDE_ID;
  while (ids.has(id)) id++;
  addEntry(file, 'sldId', `id="${id}" r:id="${file.relate(file.mainPart, 'slide', part)}"`);
}

/** Adds to the end of the presentation's list of slides or of notes masters, which may not be there yet. */
export function addEntry(file: OfficeFile, name: 'sldId' | 'notesMasterId', attributes: string): void {
  const root = file.edit(file.mainPart);
  const prefix = root.prefix ? `${root.prefix}:` : '';
  const earlier = LISTS.slice(0, LISTS.indexOf(`${name}Lst`));
  const next = childrenOf(root).find(({ localName }) => !earlier.includes(localName ?? '')) ?? null;

  if (!childOf(root, `${name}Lst`))
    for (const list of elementsFrom(`<${prefix}${name}Lst/>`, root)) root.insertBefore(list, next);
  if (!root.hasAttribute('xmlns:r'))
    root.setAttributeNS('http://www.w3.org/2000/xmlns/', 'xmlns:r', RELATIONSHIPS);
  for (const entry of elementsFrom(`<${prefix}${name} ${attributes}/>`, root))
    childOf(root, `${name}Lst`)?.appendChild(entry);
}
