import { detectEncoding } from '../../../files/encoding';
import { diffTexts, mapDiffLines, type FileDiff } from '../../../workspace/file-diff';

/** A file's bytes as text that turns back into the very same bytes, whatever its encoding, and a way to read it. */
interface ExactText {
  text: string;
  toBytes(text: string): Buffer;
  readable(line: string): string;
}

/** Gives nothing for a binary file. */
async function exactText(bytes: Buffer): Promise<ExactText | undefined> {
  const encoding = await detectEncoding(bytes);
  if (!encoding) return undefined;

  const withoutMark = (line: string): string => line.replace(/^\uFEFF/, '');
  if (!/^utf-?16/i.test(encoding.name) || bytes.length % 2 === 1) {
    const toBytes = (text: string): Buffer => Buffer.from(text, 'latin1');
    return {
      text: bytes.toString('latin1'),
      toBytes,
      readable: (line) => withoutMark(encoding.decode(toBytes(line))),
    };
  }

  const swapped = (buffer: Buffer): Buffer =>
    /be$/i.test(encoding.name) ? Buffer.from(buffer).swap16() : buffer;
  return {
    text: swapped(bytes).toString('utf16le'),
    toBytes: (text) => swapped(Buffer.from(text, 'utf16le')),
    readable: withoutMark,
  };
}

/** The diff of two contents for a person to read, or nothing if either is binary. */
export async function diffBytes(before: Buffer, after: Buffer): Promise<FileDiff | undefined> {
  const [old, current] = await Promise.all([exactText(before), exactText(after)]);
  if (!old || !current) return undefined;

  const diff = await diffTexts(old.text, current.text);
  return mapDiffLines(
    diff,
    (line) => line.charAt(0) + (line.startsWith('-') ? old : current).readable(line.slice(1)),
  );
}

/** As `diffBytes`, but a document is compared by its paragraphs or cells. */
export async function diffFile(path: string, before: Buffer, after: Buffer): Promise<FileDiff | undefined> {
  const { compareDocuments } = await import('../../../documents/compare');
  return (await compareDocuments(path, before, after)) ?? diffBytes(before, after);
}

/** Where a hunk lies in both contents, counting lines from 1. */
export interface HunkRange {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
}

/** `after` with one stretch of lines as it was in `before`. No other byte changes. */
export async function withoutHunk(
  before: Buffer,
  after: Buffer,
  place: HunkRange,
): Promise<Buffer | undefined> {
  const [old, current] = await Promise.all([exactText(before), exactText(after)]);
  if (!old || !current) return undefined;

  const lines = linesOf(current.text);
  const [from, at] = [Math.max(0, place.oldStart - 1), Math.max(0, place.newStart - 1)];
  const restored = linesOf(old.text).slice(from, from + place.oldLines);
  return Buffer.concat([
    current.toBytes(lines.slice(0, at).join('')),
    old.toBytes(restored.join('')),
    current.toBytes(lines.slice(at + place.newLines).join('')),
  ]);
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Follows a line across one change. It gives its number on the other side, or nothing if this change made or removed it. */
export async function traceLine(
  path: string,
  from: Buffer,
  to: Buffer,
  line: number,
): Promise<number | undefined> {
  const diff = await diffFile(path, from, to);
  if (!diff || diff.omitted > 0 || diff.document === 'unread') return undefined;
  let shift = 0;

  for (const { oldStart, lines } of diff.hunks) {
    let number = oldStart;
    for (const text of number > line ? [] : lines) {
      if (text.startsWith('+')) shift++;
      else if (number++ === line) return text.startsWith('-') ? undefined : line + shift;
      else if (text.startsWith('-')) shift--;
    }
  }
  return line + shift;
}
