import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { DocumentError } from '../documents/document-error';
import type { Drawing, DrawingOrder } from '../documents/drawing';
import { runJob } from '../documents/run-job';
import { UserError } from '../errors/user-error';
import { MEGABYTE } from '../files/text-file';
import { storeImages } from '../session/images';
import type { ToolContext, ToolResult } from './tool';

/** This file is two folders below the root, in the source and in both bundles. */
const UI_FOLDER = join(import.meta.dirname, '../../out/renderer');

const DRAW_SECONDS = 60;
const MAX_DRAWN_MEGABYTES = 32;
/** Each takes a browser or a window, and a model may ask for every slide in one step. */
const MAX_AT_ONCE = 2;

const KINDS = {
  word: { kind: 'docx', unit: 'page' },
  powerpoint: { kind: 'pptx', unit: 'slide' },
  excel: { kind: 'xlsx', unit: 'sheet' },
} as const;

const drawingSchema = z.object({ count: z.int(), png: z.string().optional(), isPartial: z.boolean() });
const inTurn = pLimit(MAX_AT_ONCE);

export interface PageScript {
  html: string;
  /** An expression, whose value is awaited. */
  script: string;
}

/** Runs a script in a page with no network, until the context's signal fires. Gives `undefined` if there is no browser. */
export type PageRunner = (page: PageScript, context: ToolContext) => Promise<unknown>;

interface Wanted {
  format: keyof typeof KINDS;
  path: string;
  size: number;
  page?: number;
  range?: string;
}

/** Draws a page, slide or sheet with the frame that the Files pane uses. */
export async function officeAsImage(
  { format, path, size, page, range }: Wanted,
  context: ToolContext,
  run?: PageRunner,
): Promise<ToolResult> {
  if (size > MAX_DRAWN_MEGABYTES * MEGABYTE) throw notDrawn(`it is over ${MAX_DRAWN_MEGABYTES} MB`);

  const { kind, unit } = KINDS[format];
  const sheet =
    format === 'excel'
      ? await runJob('sheetView', { format, file: path, page, range }, context.signal)
      : undefined;
  const index = sheet?.index ?? (page ?? 1) - 1;

  const { count, png, isPartial } = await inTurn(() =>
    draw(path, { kind, index, corner: sheet?.corner }, context, run),
  );
  if (!png) throw new DocumentError(`ends at ${unit} ${count}. Use a smaller page.`);

  const name = `${basename(path)}, ${unit} ${index + 1}`;
  const images = await storeImages(context.session, [{ name, bytes: Buffer.from(png, 'base64') }]);
  const sentences = [
    `The image of ${unit} ${index + 1} of ${count} is attached.`,
    sheet && `It starts at ${sheet.start} and holds what fits. For other cells, give another range.`,
    isPartial && 'Some of the file could not be drawn.',
    'Office may lay it out a little differently.',
  ];
  return { output: `[${sentences.filter(Boolean).join(' ')}]`, images };
}

async function draw(
  path: string,
  place: Pick<DrawingOrder, 'kind' | 'index' | 'corner'>,
  context: ToolContext,
  run?: PageRunner,
): Promise<Drawing> {
  context.signal.throwIfAborted();
  const [html, parser, document] = await Promise.all([
    readFile(join(UI_FOLDER, 'office-frame.html'), 'utf8'),
    parserOf(place.kind),
    readFile(path, 'base64'),
  ]);
  const script = `drawPage(${JSON.stringify({ ...place, parser, document } satisfies DrawingOrder)})`;

  const limit = AbortSignal.timeout(DRAW_SECONDS * 1000);
  const signal = AbortSignal.any([context.signal, limit]);
  const drawing = await run?.({ html, script }, { ...context, signal }).catch((error: unknown) => {
    context.signal.throwIfAborted();
    if (error instanceof UserError) throw error;
    throw notDrawn(limit.aborted ? `that took over ${DRAW_SECONDS} s` : 'it is damaged or too complex');
  });
  if (!drawing) throw notDrawn("that needs Cairn's desktop app, Chrome or Edge");
  return drawingSchema.parse(drawing);
}

/** The build puts a hash into each parser's name. */
async function parserOf(kind: DrawingOrder['kind']): Promise<string> {
  const folder = join(UI_FOLDER, 'assets');
  const name = (await readdir(folder)).find((each) => each.startsWith(`${kind}_parser`));
  if (!name) throw new Error(`The ${kind} parser is missing from ${folder}`);
  return `data:application/wasm;base64,${await readFile(join(folder, name), 'base64')}`;
}

function notDrawn(reason: string): DocumentError {
  return new DocumentError(`was not drawn, because ${reason}. Read it without as_image.`);
}
