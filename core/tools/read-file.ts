import { readFile as readWhole } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { namedEncoding, type Encoding } from '../files/encoding';
import { realLocation, shortPath } from '../files/real-path';
import { encodingOfHead, HEAD_BYTES, readHead, textChunks } from '../files/text-chunks';
import { MEGABYTE } from '../files/text-file';
import { storeImages } from '../session/images';
import { DocumentError } from '../documents/document-error';
import { formatOf, MAX_DOCUMENT_MEGABYTES } from '../documents/formats';
import { notebookText } from '../documents/notebook';
import { runJob } from '../documents/run-job';
import { pageOf, type TextPage } from '../workspace/text-page';
import { officeAsImage, type PageRunner } from './office-image';
import { pageAsImage, withScans } from './page-images';
import { respelling, statOrExplain } from './path-spelling';
import { encodingSeen, hashFile, hashOf, seenAs } from './seen-files';
import {
  aboutDocument,
  defineTool,
  resolvePath,
  ToolError,
  type Tool,
  type ToolContext,
  type ToolResult,
} from './tool';

const DEFAULT_LINES = 2000;

/** An image or a notebook is read whole, into memory. */
const MAX_WHOLE_MEGABYTES = 50;

const schema = z.object({
  file_path: z.string().min(1),
  offset: z.int().min(0).optional().describe('First line, counting from 1'),
  limit: z.int().min(1).optional().describe(`Lines to read (default ${DEFAULT_LINES})`),
  column: z.int().min(1).optional().describe('Start within a long line'),
  page: z.int().min(1).optional().describe('First page or slide'),
  range: z.string().max(200).optional().describe('Sheet, or Sheet!A1:D50'),
  as_image: z.boolean().optional().describe('See a page or sheet'),
  encoding: z
    .string()
    .max(40)
    .regex(/^[\w .:-]*$/)
    .optional(),
});
type Args = z.infer<typeof schema>;

export function readFile(runPage?: PageRunner): Tool {
  return defineTool({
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
    respell: respelling('file_path'),
    effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.file_path)] }),

    async run(args, context) {
      const path = resolvePath(context.workspace, args.file_path);
      const info = await statOrExplain(path, context);
      if (info.isDirectory()) throw new ToolError(`${path} is a folder. Use list_directory.`);
      if (!info.isFile()) throw new ToolError(`${path} is a device, pipe or socket, not a file.`);

      // A large file is hashed first, so that a save in the middle of the read makes it stale rather than seen.
      const early = info.size < HEAD_BYTES ? undefined : await hashFile(path, info.size, context.signal);
      const [head, realPath] = await Promise.all([readHead(path), realLocation(path)]);
      const hash = early ?? hashOf(head);
      const earlier = encodingSeen(context.session.state.seenFiles[realPath], hash);
      try {
        const { readAs, ...result } = await read(
          { path, size: info.size, head, earlier },
          args,
          context,
          runPage,
        );
        return { ...result, seen: { [realPath]: seenAs(hash, readAs) } };
      } catch (error) {
        throw aboutDocument(error, path);
      }
    },
  });
}

interface Opened {
  path: string;
  size: number;
  head: Buffer;
  /** The encoding that the model last read these same bytes in. */
  earlier: string | undefined;
}

async function read(
  { path, size, head, earlier }: Opened,
  args: Args,
  context: ToolContext,
  runPage?: PageRunner,
): Promise<ToolResult & { readAs?: string }> {
  const { session, signal } = context;
  const format = formatOf(path, head);

  const isDocument = format !== undefined && format !== 'image' && format !== 'notebook';
  const limit = isDocument ? MAX_DOCUMENT_MEGABYTES : MAX_WHOLE_MEGABYTES;

  if (format && size > limit * MEGABYTE)
    throw new DocumentError(`is over ${limit} MB, the limit for its kind. Extract a part with a command.`);
  if (!isDocument && args.range) throw new DocumentError('is not a workbook. Read it without range.');
  if (format && args.encoding) throw new DocumentError('is not plain text. Read it without encoding.');
  if (format === 'image') {
    const images = await storeImages(session, [{ name: basename(path), bytes: await readWhole(path) }]);
    return { output: `[The image ${basename(path)} is attached.]`, images };
  }

  if (args.as_image) {
    if (!isDocument || format === 'legacy')
      throw new DocumentError('is not a PDF, .docx, .pptx or .xlsx. Read it without as_image.');
    if (format === 'pdf') return pageAsImage(path, args.page ?? 1, context);
    return officeAsImage({ format, path, size, page: args.page, range: args.range }, context, runPage);
  }

  if (isDocument) {
    const { page, range } = args;
    const wholeUpTo = context.wantsWhole ? context.outputLimit : undefined;
    const lines = context.wantsWhole ? undefined : (args.offset ?? 1) + DEFAULT_LINES;
    const text = await runJob('read', { format, file: path, page, range, wholeUpTo, lines }, signal);
    const part = [page && `page ${page} and `, range && `range ${range} and `].filter(Boolean).join('');
    const shown = await show([text], args, context, part);
    return format === 'pdf' ? withScans(shown, path, context) : shown;
  }

  // A damaged notebook is best read as it is.
  const cells = format && notebookText(await readWhole(path, 'utf8'));
  if (cells) return show(cells, args, context);

  const name = args.encoding || earlier;
  const encoding = await (name ? namedEncoding(name, head) : encodingOfHead(head));
  if (!encoding && name)
    throw new ToolError(
      `${name} is not a known encoding. Try one such as utf-8, utf-16le, windows-1252 or gbk.`,
    );
  if (!encoding) throw new ToolError(`${path} is a binary file (${size} bytes), not text.`);

  const result = await show(textChunks(path, head, encoding), args, context);
  const notes = context.wantsWhole
    ? []
    : doubtsAbout(result.output, encoding, !args.encoding && Boolean(earlier));
  const readAs = encoding.isGuess ? encoding.name : name;
  return { ...result, output: [result.output, ...notes].join('\n'), readAs };
}

function doubtsAbout(text: string, { name, isGuess }: Encoding, isAsBefore: boolean): string[] {
  const remedy = 'If the text looks wrong, read it with another encoding, such as utf-8 or windows-1252.';
  if (isGuess) return [`[Read as ${name}, which is a guess. ${remedy}]`];
  if (isAsBefore) return [`[Read as ${name}, as before. ${remedy}]`];
  return text.includes('\uFFFD') ? [`[\uFFFD may stand for bytes that are not ${name}. ${remedy}]`] : [];
}

async function show(
  chunks: AsyncIterable<string> | Iterable<string>,
  args: Args,
  context: ToolContext,
  part = '',
): Promise<ToolResult> {
  if (context.wantsWhole) return wholeText(chunks, args, context);

  const request = {
    offset: args.offset || 1,
    limit: Math.min(args.limit ?? DEFAULT_LINES, DEFAULT_LINES),
    bytes: context.outputLimit,
    column: args.column,
  };
  const page = await pageOf(chunks, request, context.signal);
  return { output: describe(page, part) };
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

/** A document's lines are counted within the part that was asked for, so the hints must name it again. */
function describe({ lines, count, next, cut }: TextPage, part: string): string {
  if (count === 0) return '[The file is empty.]';
  if (lines.length === 0) throw new ToolError(`The file ends at line ${count}. Use a smaller offset.`);

  const output = [...lines];
  if (cut) {
    const { line, length, column } = cut;
    output.push(
      `[Line ${line} has ${length} characters. Read on in it with ${part}offset ${line} and column ${column}.]`,
    );
  }
  if (next) output.push(`[More follows. Read on with ${part}offset ${next}.]`);
  return output.join('\n');
}
