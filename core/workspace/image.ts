import { UserError } from '../errors/user-error';
import { MEGABYTE } from '../files/text-file';

/** Past either of these, one image makes a provider refuse every later request. The bytes are 5 MB as base64. */
const MAX_SIDE = 2000;
const MAX_BYTES = 3.5 * MEGABYTE;

/** Decoding takes four bytes a pixel, and a small file can claim billions of them. */
const MAX_PIXELS = 64_000_000;

const JPEG_QUALITY = 80;

const MEDIA_TYPES = { png: 'image/png', jpg: 'image/jpeg', gif: 'image/gif', webp: 'image/webp' } as const;

export interface FittedImage {
  bytes: Buffer;
  extension: keyof typeof MEDIA_TYPES;
  mediaType: (typeof MEDIA_TYPES)[keyof typeof MEDIA_TYPES];
}

/** Tells an image's type from its content, and shrinks it if a provider would refuse it. */
export async function fitImage(name: string, bytes: Buffer): Promise<FittedImage> {
  const { width, height, extension, mediaType, isTooLarge } = await measureImage(name, bytes);
  if (Math.max(width, height) <= MAX_SIDE && bytes.length <= MAX_BYTES)
    return { bytes, extension, mediaType };

  // The library reads no WebP.
  if (extension === 'webp' || isTooLarge) throw new UserError('image.tooLarge', { name, pixels: MAX_SIDE });

  const { Jimp } = await import('jimp');
  const image = await Jimp.fromBuffer(bytes).catch(() =>
    Promise.reject(new UserError('image.notAnImage', { name })),
  );
  if (Math.max(width, height) > MAX_SIDE) image.scaleToFit({ w: MAX_SIDE, h: MAX_SIDE });

  // A screenshot stays sharp as a PNG, where that is small enough.
  const png = extension === 'jpg' ? undefined : await image.getBuffer('image/png');
  if (png && png.length <= MAX_BYTES) return { bytes: png, extension: 'png', mediaType: 'image/png' };
  return {
    bytes: await image.getBuffer('image/jpeg', { quality: JPEG_QUALITY }),
    extension: 'jpg',
    mediaType: 'image/jpeg',
  };
}

/** With `isTooLarge`, it must not be decoded. */
export async function measureImage(
  name: string,
  bytes: Buffer,
): Promise<Omit<FittedImage, 'bytes'> & { width: number; height: number; isTooLarge: boolean }> {
  const { imageSize } = await import('image-size');

  try {
    const { width, height, type = '' } = imageSize(bytes);
    const extension = type as FittedImage['extension'];
    if (Object.hasOwn(MEDIA_TYPES, type))
      return {
        width,
        height,
        extension,
        mediaType: MEDIA_TYPES[extension],
        isTooLarge: width * height > MAX_PIXELS,
      };
  } catch {
    // Reported below, with the formats that would do.
  }
  throw new UserError('image.notAnImage', { name });
}
