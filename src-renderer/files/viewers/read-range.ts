import { engine } from '../../app/connection';
import type { ShownFile } from '../viewer-table';

/** A multiple of 3, so that the pieces' base64 can simply be joined. */
const PIECE_BYTES = 768 * 1024;

/** Some of a file's bytes as pieces of base64, each from a message of its own. It fails if the file changes meanwhile. */
export async function readPieces(file: ShownFile, from = 0, to = file.size): Promise<string[]> {
  const { id, name: path, turn, stamp } = file;
  const pieces: string[] = [];

  for (let start = from; start < to; start += PIECE_BYTES) {
    const length = Math.min(PIECE_BYTES, to - start);
    pieces.push(await engine.call('file.range', { id, path, turn, stamp, start, length }));
  }
  return pieces;
}

export async function readRange(file: ShownFile, from = 0, to = file.size): Promise<Uint8Array> {
  const bytes = new Uint8Array(to - from);
  let at = 0;

  for (const piece of await readPieces(file, from, to)) {
    const binary = atob(piece);
    for (let index = 0; index < binary.length; index++) bytes[at++] = binary.charCodeAt(index);
  }
  return bytes;
}
