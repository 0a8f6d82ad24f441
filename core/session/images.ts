import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing, UserError } from '../errors/user-error';
import { PRIVATE_FILE } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import { imageSchema, type Image } from '../model/protocol';
import { fitImage } from '../workspace/image';
import type { Session } from './session';

const MAX_PER_MESSAGE = 10;

export interface GivenImage {
  name: string;
  bytes: Buffer;
}

/** Saves a message's images beside the log, small enough for any provider. The log holds only their names. */
export async function storeImages(session: Session, given: GivenImage[]): Promise<Image[]> {
  if (given.length > MAX_PER_MESSAGE) throw new UserError('image.tooMany', { count: MAX_PER_MESSAGE });
  const images: Image[] = [];

  for (const { name, bytes: original } of given) {
    const { bytes, extension, mediaType } = await fitImage(name, original);
    const file = `${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}.${extension}`;

    await replaceFile(join(session.folder, 'images', file), bytes, PRIVATE_FILE);
    images.push({ name, file, mediaType, bytes: bytes.length });
  }
  return images;
}

/** As base64, or `undefined` if the file has gone. */
export function readImage(session: Session, { file }: Pick<Image, 'file'>): Promise<string | undefined> {
  return unlessMissing(
    readFile(join(session.folder, 'images', imageSchema.shape.file.parse(file)), 'base64'),
  );
}
