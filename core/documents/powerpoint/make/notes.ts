import type { OfficeFile } from '../../office/office-file';
import { addEntry, newPart } from './deck-parts';
import { THEME_TYPE, themeMarkup } from './blank-deck';
import { textBox } from './layouts';
import {
  canvas,
  COLOR_MAP,
  contentType,
  inheriting,
  MASTER_COLORS,
  partMarkup,
  plainParagraph,
  shapeMarkup,
  type Shape,
} from './markup';
import type { Paragraph } from './slide-drafts';
import { paragraphsMarkup, type Target } from './text-markup';

const IMAGE: Shape = { name: 'Slide Image', placeholder: 'type="sldImg" idx="2"' };
const NOTES: Shape = { name: 'Notes', placeholder: 'type="body" idx="1"' };
const NOTES_BOX = { x: 54, y: 346, width: 432, height: 310 };

/** Gives a slide that has no notes a page of them. */
export function addNotes(slide: Target, paragraphs: Paragraph[]): void {
  const { file } = slide;
  const part = newPart(file, 'notesSlides/notesSlide#.xml');
  file.relate(part, 'notesMaster', file.related(file.mainPart, 'notesMaster') ?? addNotesMaster(file));
  file.relate(part, 'slide', slide.part);
  file.relate(slide.part, 'notesSlide', part);

  const slot = { ...textBox(NOTES_BOX), isInherited: true };
  const text = inheriting(paragraphsMarkup(paragraphs, slot, 1, { ...slide, part }));
  const shapes = [IMAGE, { ...NOTES, text }].map(shapeMarkup);
  file.put(part, partMarkup('notes', canvas(shapes) + MASTER_COLORS), contentType('notesSlide'));
}

/** PowerPoint wants it to have a theme of its own. */
function addNotesMaster(file: OfficeFile): string {
  const part = newPart(file, 'notesMasters/notesMaster#.xml');
  const theme = newPart(file, 'theme/theme#.xml');
  file.put(theme, themeMarkup(), THEME_TYPE);
  file.relate(part, 'theme', theme);

  const shapes = [
    { ...IMAGE, box: { x: 54, y: 80, width: 432, height: 243 } },
    { ...NOTES, box: NOTES_BOX, text: inheriting(plainParagraph('Click to add notes')) },
  ].map(shapeMarkup);
  const levels = [1, 2, 3, 4, 5].map((level) => `<a:lvl${level}pPr><a:defRPr sz="1200"/></a:lvl${level}pPr>`);
  const content = `${canvas(shapes, { background: 'bg1' })}${COLOR_MAP}<p:notesStyle>${levels.join('')}</p:notesStyle>`;
  file.put(part, partMarkup('notesMaster', content), contentType('notesMaster'));

  addEntry(file, 'notesMasterId', `r:id="${file.relate(file.mainPart, 'notesMaster', part)}"`);
  return part;
}
