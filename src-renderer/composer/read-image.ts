import type { Attachment } from '../drafts/message-drafts';

/** The engine's own limits. Shrinking here, off its process, spares it the work and the bytes on the way. */
const MAX_SIDE = 2000;
const MAX_BYTES = 3.5 * 1024 * 1024;

const SENDABLE = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const JPEG_QUALITY = 0.85;

/** Reads any image that the browser can, as one that any provider takes. Gives nothing for another kind of file. */
export async function readImage(file: File): Promise<Attachment | undefined> {
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return undefined;

  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const isFine = scale === 1 && file.size <= MAX_BYTES && SENDABLE.includes(file.type);
  const blob = isFine ? file : await redraw(bitmap, scale, file.type);
  bitmap.close();

  return {
    id: `${Date.now()}-${Math.random()}`,
    name: file.name.slice(-200),
    mediaType: blob.type,
    data: await toBase64(blob),
  };
}

async function redraw(bitmap: ImageBitmap, scale: number, type: string): Promise<Blob> {
  const [width = 1, height = 1] = [bitmap.width, bitmap.height].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d');

  // A JPEG has no transparency, and would show it as black.
  if (context) Object.assign(context, { fillStyle: '#fff', imageSmoothingQuality: 'high' });
  context?.fillRect(0, 0, width, height);
  context?.drawImage(bitmap, 0, 0, width, height);

  const png = type === 'image/png' ? await canvas.convertToBlob({ type }) : undefined;
  return png && png.size <= MAX_BYTES
    ? png
    : canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY });
}

export function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve((reader.result as string).replace(/^[^,]*,?/, '')));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(blob);
  });
}
