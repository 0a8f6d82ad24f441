import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { detectEncoding, type Encoding } from './encoding';

const CHUNK_BYTES = 256 * 1024;

/** The first part of a regular file: enough to tell its format and its encoding. */
export async function readHead(path: string): Promise<Buffer> {
  const file = await open(path, 'r');
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(CHUNK_BYTES), position: 0 });
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

export function encodingOfHead(head: Buffer): Promise<Encoding | null> {
  return detectEncoding(head, head.length < CHUNK_BYTES);
}

/** Decodes a file of any size in bounded memory. */
export async function* textChunks(path: string, encoding: Encoding): AsyncIterable<string> {
  const decode = encoding.decoder();
  const stream = createReadStream(path, { start: encoding.bom.length, highWaterMark: CHUNK_BYTES });
  for await (const chunk of stream) yield decode(chunk as Buffer);
}
