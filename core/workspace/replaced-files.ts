import { randomUUID } from 'node:crypto';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { PRIVATE_FILE } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import { MEGABYTE } from '../files/text-file';

/** Enough to undo a session's recent mistakes, without its folder growing for ever. */
const MAX_COPIES = 50;
const MAX_BYTES = 64 * MEGABYTE;

/** Leaves room for the prefix within the 255 bytes that a name may have. */
const MAX_NAME_CHARACTERS = 40;

/** Keeps a file's bytes before they are replaced, and gives the copy's path. The oldest copies make way. */
export async function keepReplaced(sessionFolder: string, path: string, bytes: Buffer): Promise<string> {
  const folder = join(sessionFolder, 'replaced');
  const name = Array.from(basename(path)).slice(-MAX_NAME_CHARACTERS).join('');
  const copy = `${Date.now()}-${randomUUID().slice(0, 8)}-${name}`;
  await replaceFile(join(folder, copy), bytes, PRIVATE_FILE);

  const older = (await readdir(folder)).filter((entry) => entry !== copy);
  let total = bytes.length;
  for (const [index, entry] of older.sort().reverse().entries()) {
    total += (await stat(join(folder, entry))).size;
    if (index + 1 >= MAX_COPIES || total > MAX_BYTES) await rm(join(folder, entry), { force: true });
  }
  return join(folder, copy);
}
