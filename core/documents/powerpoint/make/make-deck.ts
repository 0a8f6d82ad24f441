import { DocumentError } from '../../document-error';
import { CHECK_LAYOUT } from '../../drawing';
import type { Draft, Written } from '../../format-module';
import type { OfficeFile } from '../../office/office-file';
import { childrenOf, descendantsOf } from '../../office/xml';
import { openDeck, slidesOf } from '../deck';
import { detach, removeSlides, sweeping } from '../remove-slides';
import { addSlides } from './add-slides';
import { blankDeck } from './blank-deck';
import { contentType } from './markup';
import { notWritten } from './slide-drafts';

/** All that a new deck keeps of what its model's presentation refers to. */
const DESIGN = [
  'slideMaster',
  'notesMaster',
  'handoutMaster',
  'theme',
  'tableStyles',
  'presProps',
  'viewProps',
  'font',
  'tags',
  'customXml',
];
const ABOUT_OLD_DECK = /^(thumbnail|core-properties|extended-properties|origin)$/;

export async function make(draft: Draft): Promise<Written> {
  const file = draft.style ? await designOf(draft.style) : blankDeck();
  const notes = addSlides(file, draft, 0);

  const count = slidesOf(file).length;
  return {
    bytes: file.save(),
    notes: [`It has ${count} ${count === 1 ? 'slide' : 'slides'}.`, ...notes, CHECK_LAYOUT],
  };
}

/** The masters and layouts of a deck or a template, with nothing of its slides, authors or macros. */
async function designOf(style: Buffer): Promise<OfficeFile> {
  const file = await openDeck(style).catch((error: unknown) => {
    throw error instanceof DocumentError
      ? notWritten('style_from is not a .pptx or .potx that can be opened.')
      : error;
  });
  const main = file.mainPart;
  removeSlides(file, slidesOf(file));

  sweeping(file, () => {
    for (const { id, kind } of file.relations(main)) if (!DESIGN.includes(kind)) file.unrelate(main, id);
    for (const { id, kind } of file.relations('')) if (ABOUT_OLD_DECK.test(kind)) file.unrelate('', id);
  });

  const root = file.edit(main);
  for (const list of descendantsOf(root, 'sectionLst')) detach(list.parentNode);
  for (const name of ['custShowLst', 'modifyVerifier', 'smartTags']) childrenOf(root, name).forEach(detach);

  const settings = file.related(main, 'presProps');
  if (settings) childrenOf(file.edit(settings), 'showPr').forEach(detach);

  file.put(main, file.bytes(main), contentType('presentation.main'));
  return file;
}
