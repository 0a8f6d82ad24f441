import { isUtf8 } from 'node:buffer';

/** How a text file's bytes are read and written. */
export interface Encoding {
  name: string;
  /** The byte order mark that the file starts with, or no bytes. */
  bom: Buffer;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
  /** Makes a `decode` for consecutive chunks, which may end in the middle of a character. */
  decoder(): (chunk: Buffer) => string;
}

const NO_BOM = Buffer.alloc(0);

function chunkDecoder(label: string): (chunk: Buffer) => string {
  const decoder = new TextDecoder(label, { ignoreBOM: true });
  return (chunk) => decoder.decode(chunk, { stream: true });
}

export const UTF8: Encoding = {
  name: 'UTF-8',
  bom: NO_BOM,
  decode: (bytes) => bytes.toString('utf8'),
  encode: (text) => Buffer.from(text, 'utf8'),
  decoder: () => chunkDecoder('utf-8'),
};

const MARKED: Encoding[] = [
  { ...UTF8, bom: Buffer.of(0xef, 0xbb, 0xbf) },
  {
    name: 'UTF-16LE',
    bom: Buffer.of(0xff, 0xfe),
    decode: (bytes) => bytes.toString('utf16le'),
    encode: (text) => Buffer.from(text, 'utf16le'),
    decoder: () => chunkDecoder('utf-16le'),
  },
  {
    name: 'UTF-16BE',
    bom: Buffer.of(0xfe, 0xff),
    decode: (bytes) =>
      Buffer.from(bytes.subarray(0, bytes.length & ~1))
        .swap16()
        .toString('utf16le'),
    encode: (text) => Buffer.from(text, 'utf16le').swap16(),
    decoder: () => chunkDecoder('utf-16be'),
  },
];

/** As git does, a NUL in the first 8,000 bytes means binary. */
const BINARY_PROBE_BYTES = 8000;

/** Guessing is slow, and a few thousand foreign bytes are enough for it. */
const GUESS_BYTES = 16_384;

/** The guess starts a little before the first foreign byte, however long its line is. */
const LEAD_BYTES = 200;

/** Under this confidence (of 100) a guess is noise. */
const MIN_CONFIDENCE = 40;

/** Western text has lone accents. Other scripts have runs of high bytes or of double-byte characters. */
const FOREIGN_SCRIPT = /[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){3}/;

const LATIN = /^(ISO-8859-[129]|windows-125[0247])$/;

/** Finds the encoding of a file from its bytes or its first part. Binary files have none. */
export async function detectEncoding(bytes: Buffer, isWhole = true): Promise<Encoding | null> {
  const marked = MARKED.find(({ bom }) => bytes.subarray(0, bom.length).equals(bom));
  if (marked) return marked;
  if (bytes.subarray(0, BINARY_PROBE_BYTES).includes(0)) return null;

  // The first part of a file can end in the middle of a character, but not at a line feed.
  const wholeLines = bytes.subarray(0, bytes.lastIndexOf(0x0a) + 1);
  if (isUtf8(bytes) || (!isWhole && isUtf8(wholeLines))) return UTF8;

  const firstForeign = bytes.findIndex((byte) => byte >= 0x80);
  const start = Math.max(0, firstForeign - LEAD_BYTES);
  const sample = bytes.subarray(start, start + GUESS_BYTES);
  return isDamagedUtf8(sample) ? UTF8 : guessLegacyEncoding(sample);
}

/** Legacy text almost never forms valid UTF-8 sequences, so a majority of them settles it. */
function isDamagedUtf8(sample: Buffer): boolean {
  const foreign = sample.toString('utf8').match(/\P{ASCII}/gu) ?? [];
  const invalid = foreign.filter((character) => character === '\uFFFD').length;
  return invalid * 3 <= foreign.length;
}

async function guessLegacyEncoding(sample: Buffer): Promise<Encoding> {
  const [{ default: iconv }, { analyse }] = await Promise.all([import('iconv-lite'), import('chardet')]);
  const reads = (name: string): boolean =>
    !name.startsWith('UTF') &&
    iconv.encodingExists(name) &&
    !iconv.decode(sample, name).slice(0, -1).includes('\uFFFD');

  const hasKana = reads('Shift_JIS') && /[\u3041-\u30FA]/.test(iconv.decode(sample, 'Shift_JIS'));
  const confident = analyse(sample).filter((guess) => guess.confidence >= MIN_CONFIDENCE);
  const guesses = confident.map((guess) => guess.name);

  // The detector takes a short CJK file for a Latin one, so the shape of the bytes decides first.
  const candidates = FOREIGN_SCRIPT.test(sample.toString('latin1'))
    ? [...guesses.filter((guess) => !LATIN.test(guess)), hasKana ? 'Shift_JIS' : 'GB18030', 'Shift_JIS']
    : guesses.filter((guess) => LATIN.test(guess) && guess !== 'ISO-8859-1');
  const name = candidates.find(reads) ?? 'windows-1252';

  return {
    name,
    bom: NO_BOM,
    decode: (bytes) => iconv.decode(bytes, name, { stripBOM: false }),
    encode: (text) => iconv.encode(text, name),
    decoder: () => {
      const decoder = iconv.getDecoder(name);
      return (chunk) => decoder.write(chunk);
    },
  };
}
