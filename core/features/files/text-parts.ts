import { detectEncoding, UTF8, type Encoding } from '../../files/encoding';
import { keepRecent } from '../../files/keep-recent';
import { HEAD_BYTES } from '../../files/text-chunks';
import { MEGABYTE } from '../../files/text-file';
import { holdsPrivateKey, holdsSecrets } from '../../permissions/sensitive-paths';
import { hashOf } from '../../tools/seen-files';
import { withLineFeeds } from '../../workspace/exact-edit';
import type { Source } from './source';

/** The window takes in this much text within a frame or two. The last part is up to twice as long. */
const PART_BYTES = 256 * 1024;

/** A file up to this size is one part, and can be edited. */
const MAX_WHOLE_BYTES = MEGABYTE;

/** A part runs on by up to this much, to end with a whole line. */
const SLACK_BYTES = 16 * 1024;

const COUNTED_FILES = 4;

export interface TextPart {
  /** With line feeds, whatever the file's own line endings. */
  text: string;
  /** Counts from 0. */
  part: number;
  partCount: number;
  firstLine: number;
  encoding: string;
  isGuess: boolean;
  hasBom: boolean;
  /** That of the first line. */
  lineEnding: '\n' | '\r\n' | '\r';
  /** Whether it is a file of keys or passwords, which the window must not store. */
  isSecret: boolean;
  /** Identifies the content of a file that has one part, and so can be edited. */
  basis: string | null;
}

/** How a file is written, for a copy that is saved after the file has gone. */
export type TextForm = Pick<TextPart, 'encoding' | 'hasBom' | 'lineEnding'>;

/** By file and stamp, the number of each part's first line, as far as they have been counted. */
const counted = new Map<string, number[]>();

export function partCountOf(size: number): number {
  return size <= MAX_WHOLE_BYTES ? 1 : Math.floor(size / PART_BYTES);
}

/** One part of a text file, by its number or by a line that it holds. A binary file has none. */
export async function readPart(
  source: Source,
  path: string,
  wanted: { part?: number; line?: number },
): Promise<TextPart | null> {
  const partCount = partCountOf(source.size);
  const head = await source.read(0, partCount === 1 ? source.size : HEAD_BYTES);
  const usual = await detectEncoding(head, partCount === 1);
  if (!usual) return null;

  const partOf = (bytes: Buffer, encoding: Encoding): Omit<TextPart, 'part' | 'firstLine' | 'basis'> => {
    const text = encoding.decode(bytes);
    return {
      text: withLineFeeds(text),
      partCount,
      encoding: encoding.name,
      isGuess: encoding.isGuess ?? false,
      hasBom: encoding.bom.length > 0,
      lineEnding: (/\r\n?|\n/.exec(text)?.[0] ?? '\n') as TextPart['lineEnding'],
      isSecret: holdsSecrets(path) || holdsPrivateKey(head.toString('latin1')),
    };
  };
  if (partCount === 1)
    return { ...partOf(head.subarray(usual.bom.length), usual), part: 0, firstLine: 1, basis: hashOf(head) };

  const bytesOf = async (part: number): Promise<Buffer> => {
    const start = await startOf(source, usual, part);
    const end = part + 1 < partCount ? await startOf(source, usual, part + 1) : source.size;
    return source.read(start, end - start);
  };

  const key = `${path} ${source.stamp}`;
  const firstLines = counted.get(key) ?? [1];
  keepRecent(counted, key, firstLines, COUNTED_FILES);

  const { line, part: last = line ? Infinity : 0 } = wanted;
  let [part, firstLine] = [0, 1];
  for (; part < Math.min(last, partCount - 1); part++) {
    const next = (firstLines[part + 1] ??= firstLine + countBreaks(usual.decode(await bytesOf(part))));
    if (wanted.part === undefined && line && line < next) break;
    firstLine = next;
  }

  // A log can begin in plain ASCII, which says nothing of the rest.
  const bytes = await bytesOf(part);
  const shown = partOf(bytes, (usual === UTF8 && (await detectEncoding(bytes))) || usual);
  const text = part + 1 < partCount ? shown.text.replace(/\n$/, '') : shown.text;
  return { ...shown, text, part, firstLine, basis: null };
}

/** A part starts with a line if it can, else with a word, and else with a character. */
async function startOf(source: Source, encoding: Encoding, part: number): Promise<number> {
  if (part === 0) return encoding.bom.length;
  const offset = part * PART_BYTES;
  const slack = await source.read(offset, SLACK_BYTES);
  const unit = encoding.encode(' ').length;

  for (const mark of ['\n', ' '].map((each) => encoding.encode(each))) {
    for (let at = slack.indexOf(mark); at >= 0; at = slack.indexOf(mark, at + 1))
      if (at % unit === 0) return offset + at + unit;
  }
  const isWhole = (at: number): boolean =>
    at % unit === 0 && !/^[\uFFFD\p{Cs}]/u.test(encoding.decode(slack.subarray(at, at + 4)));
  return offset + ([0, 1, 2, 3].find(isWhole) ?? 0);
}

function countBreaks(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}
