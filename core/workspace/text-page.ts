const MAX_LINE_LENGTH = 2000;

/** A line that is asked for by column is what the model is after, so much more of it is shown. */
const MAX_COLUMN_LENGTH = 20_000;

/** Leaves room for the closing hints, so that a page is never cut again. */
const HINT_BYTES = 250;

/** The most that UTF-8 takes for a code unit. */
const WIDEST = 3;

export interface PageRequest {
  offset: number;
  limit: number;
  bytes: number;
  /** Where to start within the first line, counting from 1. */
  column?: number;
}

export interface TextPage {
  /** Each as `NUMBER|text`. */
  lines: string[];
  /** How many lines were passed, which is all of them if there is no `next`. */
  count: number;
  next?: number;
  /** The first line that was cut short, and the column at which it goes on. */
  cut?: { line: number; column: number; length: number };
}

/** Takes one page of numbered lines from a text of any size, in bounded memory. */
export async function pageOf(
  chunks: AsyncIterable<string> | Iterable<string>,
  { offset, limit, bytes, column }: PageRequest,
  signal: AbortSignal,
): Promise<TextPage> {
  const page: TextPage = { lines: [], count: 0 };
  let room = bytes - HINT_BYTES;
  const widest = Math.floor((room - 20) / WIDEST);
  let kept = '';
  let length = 0;

  for await (const pieces of piecesOf(chunks)) {
    signal.throwIfAborted();

    for (const [index, piece] of pieces.entries()) {
      const number = page.count + 1;
      const isByColumn = number === offset && column !== undefined;
      const skip = isByColumn ? column - 1 : 0;
      const width = Math.min(isByColumn ? MAX_COLUMN_LENGTH : MAX_LINE_LENGTH, widest);

      if (number >= offset && kept.length < width) {
        const from = Math.max(0, skip - length);
        kept += piece.slice(from, from + width - kept.length);
      }
      length += piece.length;
      if (index === pieces.length - 1) break;

      if (number >= offset) {
        const isCut = length > skip + width;
        const text = isCut ? kept.slice(0, -1).replace(/[\uD800-\uDBFF]$/, '') : kept;
        const shown = `${number}|${text.toWellFormed()}${isCut ? '…' : ''}`;

        room -= Buffer.byteLength(shown) + 1;
        if (page.lines.length === limit || room < 0) return { ...page, next: number };
        page.lines.push(shown);
        if (isCut) page.cut ??= { line: number, column: skip + text.length + 1, length };
      }
      page.count++;
      kept = '';
      length = 0;
    }
  }
  return page;
}

/** Splits each chunk at its line endings. A batch's last piece goes on in the next, and the last line is ended. */
async function* piecesOf(chunks: AsyncIterable<string> | Iterable<string>): AsyncIterable<string[]> {
  let last = '\n';

  for await (const chunk of chunks) {
    // A CRLF may straddle two chunks.
    const text = last === '\r' && chunk.startsWith('\n') ? chunk.slice(1) : chunk;
    last = chunk.at(-1) ?? last;
    yield text.split(/\r\n|\n|\r/);
  }
  if (last !== '\n' && last !== '\r') yield ['', ''];
}
