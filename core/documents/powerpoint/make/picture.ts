import { imageSize } from 'image-size';
import { notWritten } from './slide-drafts';

const TYPES: Record<string, string | undefined> = { png: 'png', jpg: 'jpeg', gif: 'gif', bmp: 'bmp' };

/** For each of Exif's orientations, from 1 on: the degrees to turn clockwise, and whether to mirror first. */
const ORIENTATIONS = [0, 0, 180, 180, 270, 90, 90, 270].map((degrees, index) => ({
  degrees,
  isMirrored: [1, 3, 4, 6].includes(index),
}));

const EXIF_MARKER = 0xe1;
const FIRST_APPLICATION_MARKER = 0xe0;

export interface Picture {
  bytes: Buffer;
  type: string;
  /** In pixels, before it is turned. */
  width: number;
  height: number;
  degrees: number;
  isMirrored: boolean;
}

/** Programs disagree on whether to turn a photo as its Exif data says, so the data goes and the slide turns it. */
export function pictureOf(bytes: Buffer, address: string): Picture {
  const { width = 0, height = 0, type: extension = '', orientation = 1 } = sizeOf(bytes) ?? {};
  const type = TYPES[extension];
  if (!type || !width || !height)
    throw notWritten(`${address} is not a PNG, JPEG, GIF or BMP picture. Convert it first.`);

  const turn = ORIENTATIONS[orientation - 1] ?? { degrees: 0, isMirrored: false };
  return { bytes: type === 'jpeg' ? withoutExif(bytes) : bytes, type, width, height, ...turn };
}

function sizeOf(bytes: Buffer): ReturnType<typeof imageSize> | undefined {
  try {
    return imageSize(bytes);
  } catch {
    return undefined;
  }
}

function withoutExif(jpeg: Buffer): Buffer {
  const kept = [jpeg.subarray(0, 2)];
  let at = 2;
  while (at + 4 <= jpeg.length && jpeg[at] === 0xff && jpeg.readUInt8(at + 1) >= FIRST_APPLICATION_MARKER) {
    const end = at + 2 + jpeg.readUInt16BE(at + 2);
    if (jpeg[at + 1] !== EXIF_MARKER) kept.push(jpeg.subarray(at, end));
    at = end;
  }
  return Buffer.concat([...kept, jpeg.subarray(at)]);
}
