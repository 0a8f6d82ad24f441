import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import type { Draft, Written } from '../documents/format-module';
import { MAX_DOCUMENT_MEGABYTES, type DocumentFormat } from '../documents/formats';
import { runJob } from '../documents/run-job';
import { realLocation } from '../files/real-path';
import { readBytes } from '../files/text-file';
import type { Change } from './file-changer';
import { printPdf, type Printer } from './print-pdf';
import { resolvePath, ToolError, type ToolContext } from './tool';

export function changeOf({ bytes, notes }: Written): Change {
  return { bytes, note: notes.join('\n') };
}

/** A file that goes into a document. */
async function readSource(path: string): Promise<Buffer> {
  const bytes = await readBytes(path, MAX_DOCUMENT_MEGABYTES);
  if (!bytes) throw new ToolError(`Nothing was written, because ${path} does not exist.`);
  return bytes;
}

/** The pictures that some Markdown names. A path counts from the document's folder, or else from the session's. */
export async function imagesFor(
  markdown: string,
  path: string,
  context: ToolContext,
): Promise<Draft['images']> {
  const images: Draft['images'] = new Map();

  for (const address of markdown.includes('![') ? await runJob('imagesIn', markdown, context.signal) : []) {
    if (/^(https?|data):/i.test(address))
      throw new ToolError(
        `Nothing was written, because a picture must be a file. Save ${address.slice(0, 100)} first.`,
      );

    const names = [address, unescapeUrl(address)];
    const places = names.flatMap((name) => [
      resolve(dirname(path), name),
      resolvePath(context.workspace, name),
    ]);
    const place = places.find((each) => existsSync(each)) ?? places[0] ?? '';
    if (!context.mayEmbed(await realLocation(place)))
      throw new ToolError(
        `Nothing was written, because ${address} is private or outside the folder. Use a picture in the folder.`,
      );
    images.set(address, await readSource(place));
  }
  return images;
}

/** `style_from` must have passed the gate as a read. */
export async function makeDocument(
  { format, path }: { format: DocumentFormat; path: string },
  { content, style_from }: { content: string; style_from?: string },
  context: ToolContext,
  print?: Printer,
): Promise<Change> {
  // Office refuses a file whose name promises a template or macros while its content does not.
  if (/\.(docm|dotx|xlsm|xltx|pptm|potx)$/i.test(path))
    throw new ToolError(
      `${path} cannot be made as a template or with macros. Write a .docx, .xlsx or .pptx.`,
    );

  const images = format === 'excel' ? new Map() : await imagesFor(content, path, context);
  const style = style_from ? await readSource(resolvePath(context.workspace, style_from)) : undefined;

  const draft = { content, images, style };
  const written = await (format === 'pdf'
    ? printPdf(draft, context, print)
    : runJob('make', { format, ...draft }, context.signal));
  return { ...changeOf(written), isMade: true };
}
