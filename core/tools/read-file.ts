import { open, stat } from 'node:fs/promises';
import { z } from 'zod';
import { phrase } from '../../resources/translations';
import { aboutFile } from '../errors/user-error';
import { detectEncoding } from '../files/encoding';
import { shortPath } from '../files/real-path';
import { clip, MAX_OUTPUT } from '../workspace/bounded-text';
import { defineTool, resolvePath, ToolError } from './tool';

const DEFAULT_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const CHUNK_BYTES = 256 * 1024;

/** Leaves room for the closing hint, so that a page is never cut again. */
const PAGE_CHARACTERS = MAX_OUTPUT - 200;

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a text file. Each line comes as NUMBER|text; the number and bar are not in the file.',
  schema: z.object({
    file_path: z.string().min(1),
    offset: z.int().min(0).optional().describe('First line, counting from 1'),
    limit: z.int().min(1).optional().describe(`Lines to read (default ${DEFAULT_LINES})`),
  }),
  isListed: true,
  isParallel: true,
  label: phrase('tool.read_file'),
  view: 'file',
  subject: (args, workspace) => shortPath(workspace, resolvePath(workspace, args.file_path)),
  effects: (args, workspace) => ({ reads: [resolvePath(workspace, args.file_path)] }),

  async run({ file_path, offset = 1, limit = DEFAULT_LINES }, { workspace, signal }) {
    const page: string[] = [];
    let room = PAGE_CHARACTERS;
    let number = 0;

    for await (const lines of readLines(resolvePath(workspace, file_path))) {
      signal.throwIfAborted();

      for (const line of lines) {
        if (++number < offset) continue;

        const shown = `${number}|${clip(line, MAX_LINE_LENGTH)}`;
        room -= shown.length + 1;
        if (page.length === limit || room < 0) {
          return { output: `${page.join('\n')}\n[More follows. Read on with offset ${number}.]` };
        }
        page.push(shown);
      }
    }

    if (number === 0) return { output: '[The file is empty.]' };
    if (page.length === 0) throw new ToolError(`The file ends at line ${number}. Use a smaller offset.`);
    return { output: page.join('\n') };
  },
});

/** Yields a file's lines in batches, in bounded memory. A very long line comes cut short. */
async function* readLines(path: string): AsyncIterable<string[]> {
  const info = await stat(path).catch((error: unknown) => Promise.reject(aboutFile(error, path)));
  if (info.isDirectory()) throw new ToolError(`${path} is a folder. Use list_directory.`);
  if (!info.isFile()) throw new ToolError(`${path} is a device, pipe or socket, not a file.`);

  const file = await open(path, 'r');
  try {
    const read = async (position: number): Promise<Buffer> => {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(CHUNK_BYTES), position });
      return buffer.subarray(0, bytesRead);
    };

    const first = await read(0);
    const encoding = await detectEncoding(first, first.length < CHUNK_BYTES);
    if (!encoding) throw new ToolError(`${path} is a binary file (${info.size} bytes), not text.`);

    const decode = encoding.decoder();
    let unfinished = '';
    let position = 0;

    for (let chunk = first; chunk.length > 0; chunk = await read(position)) {
      const text = unfinished + decode(position === 0 ? chunk.subarray(encoding.bom.length) : chunk);
      position += chunk.length;

      // A closing CR may be half of a CRLF, so it waits for the next chunk.
      const lines = text.split(/\r\n|\n|\r(?!$)/);
      const last = lines.pop() ?? '';
      unfinished = last.length > MAX_LINE_LENGTH * 2 ? last.slice(0, MAX_LINE_LENGTH) + last.slice(-2) : last;
      yield lines;
    }
    if (unfinished) yield [unfinished.replace(/\r$/, '')];
  } finally {
    await file.close();
  }
}
