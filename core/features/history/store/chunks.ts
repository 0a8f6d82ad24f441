/** A content is cut where its own bytes say, so an insertion changes one chunk and leaves the rest shared. */

const MIN_CHUNK = 64 * 1024;
export const MAX_CHUNK = 256 * 1024;

/** Sixteen bits must be zero, which adds 64 KB to a chunk on average. */
const BOUNDARY = 0xffff0000;

/** A fixed pseudo-random number for each byte. Other numbers would cost only the sharing with what is stored. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul(byte + 1, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
});

/** The length of the first chunk of these bytes. */
export function chunkLength(bytes: Buffer): number {
  const end = Math.min(bytes.length, MAX_CHUNK);
  let rolling = 0;

  for (let index = MIN_CHUNK; index < end; index++) {
    rolling = ((rolling << 1) + (GEAR[bytes[index] ?? 0] ?? 0)) | 0;
    if ((rolling & BOUNDARY) === 0) return index + 1;
  }
  return end;
}
