import { paragraphText } from './paragraphs';
import { ZipArchive } from './zip-archive';

const ANNEXES = {
  Footnotes: 'word/footnotes.xml',
  Endnotes: 'word/endnotes.xml',
  Comments: 'word/comments.xml',
};

export async function* wordText(bytes: Buffer): AsyncIterable<string> {
  const zip = new ZipArchive(bytes);
  yield* paragraphText(await zip.text('word/document.xml'));

  for (const [title, part] of Object.entries(ANNEXES)) {
    if (!zip.has(part)) continue;

    // Word writes these parts with empty separators even where there are no notes.
    let text = '';
    for await (const chunk of paragraphText(await zip.text(part))) text += chunk;
    if (text.trim()) yield `[${title}]\n${text.trim()}\n`;
  }
}
