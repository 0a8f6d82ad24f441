import { partOf, relationsOf, tagsNamed } from './office-xml';
import { paragraphText } from './paragraphs';
import { ZipArchive } from './zip-archive';

const PRESENTATION = 'ppt/presentation.xml';

/** Slides come in the order in which they are shown, which is not that of their parts' names. */
export async function* powerPointText(bytes: Buffer): AsyncIterable<string> {
  const zip = new ZipArchive(bytes);
  const listed = await tagsNamed(await zip.text(PRESENTATION), 'sldId');
  const relations = await relationsOf(zip, PRESENTATION);

  // A section lists its slides again, with no reference to a part.
  const slides = listed.filter((tag) => /:id=/.test(tag.attributes));

  for (const [index, slide] of slides.entries()) {
    const part = partOf(slide, relations);
    yield `[Slide ${index + 1} of ${slides.length}]\n`;
    yield* paragraphText(await zip.text(part));

    const related = [...(await relationsOf(zip, part)).values()];
    const notes = related.find((name) => name.startsWith('ppt/notesSlides/'));
    if (!notes) continue;
    yield '[Notes]\n';
    yield* paragraphText(await zip.text(notes));
  }
}
