import { readFile as readWhole, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { aboutFile } from '../errors/user-error';
import { realLocation, shortPath } from '../files/real-path';
import { encodingOfHead, HEAD_BYTES, readHead, textChunks } from '../files/text-chunks';
import { MEGABYTE } from '../files/text-file';
import { storeImages } from '../session/images';
import { DocumentError } from '../documents/document-error';
import { documentText, formatOf } from '../documents/documents';
import { pageOf, type TextPage } from '../workspace/text-page';
import { hashFile, hashOf } from './seen-files';
import { defineTool, resolvePath, ToolError, type ToolContext, type ToolResult } from './tool';

const DEFAULT_LINES = 2000;

/** An image or a document is read whole, into memory. */
const MAX_WHOLE_MEGABYTES = 50;

const schema = z.object({
  file_path: z.string().min(1),
  offset: z.int().min(0).optional().describe('First line, counting from 1'),
  limit: z.int().min(1).optional().describe(`Lines to read (default ${DEFAULT_LINES})`),
  column: z.int().min(1).optional().describe('Start within a long line'),
  page: z.int().min(1).optional().describe('First page of a PDF'),
});
type Args = z.infer<typeof schema>;

export const readFile = defineTool({
  name: 'read_file',
  description:
    'Read a text, image, PDF, notebook or Office file. Each line comes as NUMBER|text; the number and bar are not in the file.',
  schema,
  isListed: true,
  isParallel: true,
  isRetryable: true,
  label: phrase('tool.read_file'),
  view: 'file',
  subject: (args, workspace) => shortPath(workspace, resolvePath(workspace, args.file_path)),
  effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.file_path)] }),

  async run(args, context) {
    const path = resolvePath(context.workspace, args.file_path);
    const info = await stat(path).catch((error: unknown) => Promise.reject(aboutFile(error, path)));
    if (info.isDirectory()) throw new ToolError(`${path} is a folder. Use list_directory.`);
    if (!info.isFile()) throw new ToolError(`${path} is a device, pipe or socket, not a file.`);

    // A large file is hashed first, so that a save in the middle of the read makes it stale rather than seen.
    const early = info.size < HEAD_BYTES ? undefined : await hashFile(path, info.size, context.signal);
    const [head, realPath] = await Promise.all([readHead(path), realLocation(path)]);
    try {
      return {
        ...(await read({ path, size: info.size, head }, args, context)),
        seen: { [realPath]: early ?? hashOf(head) },
      };
    } catch (error) {
      throw error instanceof DocumentError ? new ToolError(`${path} ${error.message}`) : error;
    }
  },
});

async function read(
  { path, size, head }: { path: string; size: number; head: Buffer },
  args: Args,
  context: ToolContext,
): Promise<ToolResult> {
  const { session, signal } = context;
  const format = formatOf(path, head);

  if (format && size > MAX_WHOLE_MEGABYTES * MEGABYTE) {
    throw new DocumentError(
      `is over ${MAX_WHOLE_MEGABYTES} MB, the limit for images and documents. Extract a part with a command.`,
    );
  }
  if (format === 'image') {
    const images = await storeImages(session, [{ name: basename(path), bytes: await readWhole(path) }]);
    return { output: `[The image ${basename(path)} is attached.]`, images };
  }

  let chunks = format && (await documentText(format, await readWhole(path), args.page ?? 1, signal));
  if (!chunks) {
    const encoding = await encodingOfHead(head);
    if (!encoding) throw new ToolError(`${path} is a binary file (${size} bytes), not text.`);
    chunks = textChunks(path, head, encoding);
  }

  if (context.wantsWhole) return wholeText(chunks, args, context);

  const request = {
    offset: args.offset || 1,
    limit: Math.min(args.limit ?? DEFAULT_LINES, DEFAULT_LINES),
    bytes: context.outputLimit,
    column: args.column,
  };
  const page = await pageOf(chunks, request, signal);
  return { output: describe(page, format === 'pdf' ? args.page : undefined) };
}

async function wholeText(
  chunks: AsyncIterable<string> | Iterable<string>,
  { offset = 1, limit = Infinity }: Args,
  { outputLimit, signal }: ToolContext,
): Promise<ToolResult> {
  let text = '';
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    text += chunk;
    if (text.length > outputLimit) return { output: chunk, isCut: true };
  }

  if (offset <= 1 && limit === Infinity) return { output: text };
  const first = Math.max(offset - 1, 0);
  return {
    output: text
      .split('\n')
      .slice(first, first + limit)
      .join('\n'),
  };
}

/** A PDF's lines are counted from the page that was asked for, so the hints must name it again. */
function describe({ lines, count, next, cut }: TextPage, pdfPage: number | undefined): string {
  if (count === 0) return '[The file is empty.]';
  if (lines.length === 0) throw new ToolError(`The file ends at line ${count}. Use a smaller offset.`);

  const page = pdfPage ? `page ${pdfPage} and ` : '';
  const output = [...lines];
  if (cut) {
    const { line, length, column } = cut;
    output.push(
      `[Line ${line} has ${length} characters. Read on in it with ${page}offset ${line} and column ${column}.]`,
    );
  }
  if (next) output.push(`[More follows. Read on with ${page}offset ${next}.]`);
  return output.join('\n');
}
