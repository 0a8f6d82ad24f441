import { readFile, stat } from 'node:fs/promises';
import { aboutFile, unlessMissing, UserError } from '../errors/user-error';
import { detectEncoding, UTF8 } from './encoding';

export const MEGABYTE = 1024 * 1024;

/** Reads a whole regular file, or gives `undefined` where there is none. Refuses one past the limit. */
export async function readBytes(path: string, maxMegabytes: number): Promise<Buffer | undefined> {
  try {
    const info = await unlessMissing(stat(path));
    if (!info) return undefined;
    if (info.isDirectory()) throw new UserError('error.isFolder', { path });
    if (!info.isFile()) throw new UserError('error.noAccess', { path, code: 'not a regular file' });
    if (info.size > maxMegabytes * MEGABYTE) {
      throw new UserError('error.fileTooLarge', { path, limit: `${maxMegabytes} MB` });
    }
    return await readFile(path);
  } catch (error) {
    throw aboutFile(error, path);
  }
}

/** Reads a file that a person wrote, in whatever encoding they saved it. */
export async function readText(path: string, maxMegabytes: number): Promise<string | undefined> {
  return (await readDecoded(path, maxMegabytes))?.text;
}

/** As `readText`, with the encoding's name if that is a guess. */
export async function readDecoded(
  path: string,
  maxMegabytes: number,
): Promise<{ text: string; guess?: string } | undefined> {
  const bytes = await readBytes(path, maxMegabytes);
  if (!bytes) return undefined;

  const encoding = (await detectEncoding(bytes)) ?? UTF8;
  const text = encoding.decode(bytes.subarray(encoding.bom.length));
  return { text, guess: encoding.isGuess ? encoding.name : undefined };
}
