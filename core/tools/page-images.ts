import { basename } from 'node:path';
import { runJob } from '../documents/run-job';
import { storeImages } from '../session/images';
import type { ToolContext, ToolResult } from './tool';

/** Each costs about as much as two pages of text. */
const MAX_SCANS = 3;

/** How a PDF's reader heads a page that has no text to give, after the number of the line. */
const SCAN_HEADING = /^\d+\|\[Page (\d+) of \d+: /gm;

export async function pageAsImage(path: string, page: number, context: ToolContext): Promise<ToolResult> {
  const { images, notes, pageCount } = await draw(path, [page], context);
  return { output: [`[Page ${page} of ${pageCount} is attached as an image.]`, ...notes].join('\n'), images };
}

/** Attaches the first few scans among the pages that a result shows. */
export async function withScans(result: ToolResult, path: string, context: ToolContext): Promise<ToolResult> {
  const scans = [...result.output.matchAll(SCAN_HEADING)].map(([, page]) => Number(page));
  if (scans.length === 0 || context.wantsWhole) return result;

  const [shown, next] = [scans.slice(0, MAX_SCANS), scans[MAX_SCANS]];
  const { images, notes } = await draw(path, shown, context);
  const more = next ? ` For the next ones, read on with page ${next}.` : '';
  const attached = `[Attached as images: page ${shown.join(', ')}.${more}]`;
  return { ...result, output: [result.output, attached, ...notes].join('\n'), images };
}

async function draw(
  path: string,
  pages: number[],
  { session, signal }: ToolContext,
): Promise<Pick<ToolResult, 'images'> & { notes: string[]; pageCount: number }> {
  const { images, pageCount, lacksFont } = await runJob(
    'renderPages',
    { format: 'pdf', file: path, pages },
    signal,
  );
  const named = images.map((bytes, index) => ({ name: `${basename(path)}, page ${pages[index]}`, bytes }));
  const notes = lacksFont
    ? ['[Chinese, Japanese or Korean text is missing from the image, for want of a font.]']
    : [];
  return { images: await storeImages(session, named), notes, pageCount };
}
