import { basename, resolve } from 'node:path';
import { readBytes } from '../../core/files/text-file';
import type { GivenImage } from '../../core/session/images';
import { usageError } from './exit-code';

/** More than any camera's JPEG. */
const MAX_MEGABYTES = 50;

export function readImages(files: string[]): Promise<GivenImage[]> {
  const read = async (file: string): Promise<GivenImage> => {
    const bytes = await readBytes(resolve(file), MAX_MEGABYTES);
    if (!bytes) throw usageError('error.notFound', { path: resolve(file) });
    return { name: basename(file), bytes };
  };
  return Promise.all(files.map(read));
}
