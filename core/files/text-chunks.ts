import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { detectEncoding, type Encoding } from './encoding';

export const HEAD_BYTES = 256 * 1024;

/** The first part of a regular file: enough to tell its format and its encoding. */
export async function readHead(path: string): Promise<Buffer> {
  const file = await open(path, 'r');
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(HEAD_BYTES), position: 0 });
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

function isWhole(head: Buffer): boolean {
  return head.length < HEAD_BYTES;
}

export function encodingOfHead(head: Buffer): Promise<Encoding | null> {
  return detectEncoding(head, isWhole(head));
}

/** Decodes a file of any size in bounded memory. */
export async function* textChunks(path: string, head: Buffer, encoding: Encoding): AsyncIterable<string> {
  const decode = encoding.decoder();
  yield decode(head.subarray(encoding.bom.length));
  if (isWhole(head)) return;

  const stream = createReadStream(path, { start: head.length, highWaterMark: HEAD_BYTES });
  for await (const chunk of stream) yield decode(chunk as Buffer);
}
