import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { detectEncoding, type Encoding } from './encoding';

export const HEAD_BYTES = 256 * 1024;

/** The first part of a regular file: enough to tell its format and its encoding. */
export async function readHead(path: string): Promise<Buffer> {
  const file = await open(path, 'r');
  try {
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    let length = 0;

    // A short read is not the end: /proc and some network folders give a file in pieces.
    while (length < HEAD_BYTES) {
      const { bytesRead } = await file.read(head, length, HEAD_BYTES - length, length);
      if (bytesRead === 0) break;
      length += bytesRead;
    }
    return head.subarray(0, length);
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
