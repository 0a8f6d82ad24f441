import { isUtf8 } from 'node:buffer';

/** How a text file's bytes are read and written. */
export interface Encoding {
  name: string;
  /** Set where neither a byte order mark nor valid UTF-8 settles it. */
  isGuess?: boolean;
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

/** The detector weighs only the start of what it gets, so that begins a little before the first foreign byte. */
const LEAD_BYTES = 200;

/** The detector's name for each legacy encoding that it may pick, and the web's, which ripgrep and iconv-lite know too. */
const GUESSABLE: Record<string, string> = {
  cp1250: 'windows-1250',
  cp1251: 'windows-1251',
  cp1252: 'windows-1252',
  cp1253: 'windows-1253',
  cp1254: 'windows-1254',
  cp1255: 'windows-1255',
  cp1256: 'windows-1256',
  cp1257: 'windows-1257',
  cp874: 'windows-874',
  cp866: 'IBM866',
  'iso8859-2': 'ISO-8859-2',
  'iso8859-5': 'ISO-8859-5',
  'koi8-r': 'KOI8-R',
  'koi8-u': 'KOI8-U',
  gb18030: 'GB18030',
  big5hkscs: 'Big5',
  cp932: 'Shift_JIS',
  euc_jis_2004: 'EUC-JP',
  cp949: 'EUC-KR',
};

/** iconv-lite knows these too, but they are no text encodings, or a piece of a file cannot be written in them. */
const UNUSABLE = /^(utf|ucs|cesu|unicode|base64|hex|binary)/;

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
  return guessEncoding(bytes.subarray(start, start + GUESS_BYTES));
}

/** The detector's answer stands as it is. It is wrong for some short texts, so whoever shows them names it. */
async function guessEncoding(sample: Buffer): Promise<Encoding> {
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(sample, {
    includeEncodings: ['utf-8', ...Object.keys(GUESSABLE)],
    compatNames: false,
  });

  const legacy = GUESSABLE[encoding ?? ''];
  return { ...(legacy ? await legacyEncoding(legacy) : UTF8), isGuess: true };
}

/** The encoding that someone has named for a file that starts with `head`. It gives nothing for an unknown name. */
export async function namedEncoding(name: string, head: Buffer): Promise<Encoding | undefined> {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const wanted = plain(name).replace(/^utf8(sig|bom)$/, 'utf8');

  const family = MARKED.filter((each) =>
    [plain(each.name), plain(each.name).replace(/[lb]e$/, '')].includes(wanted),
  );
  const marked = family.find(({ bom }) => head.subarray(0, bom.length).equals(bom));
  if (family[0]) return marked ?? { ...family[0], bom: NO_BOM };

  const { default: iconv } = await import('iconv-lite');
  return iconv.encodingExists(wanted) && !UNUSABLE.test(wanted) ? legacyEncoding(name) : undefined;
}

async function legacyEncoding(name: string): Promise<Encoding> {
  const { default: iconv } = await import('iconv-lite');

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
