import { createHash } from 'node:crypto';
import { extname, join } from 'node:path';
import type { AttachedFile } from '../../resources/translations/attached-text';
import { UserError } from '../errors/user-error';
import { PRIVATE_FILE } from '../files/private-modes';
import { replaceFile } from '../files/replace-file';
import { MEGABYTE, readBytes } from '../files/text-file';
import { mentionOf } from '../workspace/mention';
import type { Session } from './session';

/** For one message. */
const MAX_FILES = 10;
const MAX_MEGABYTES = 20;

/** With its extension, and at three bytes a character, a name still fits every file system. */
const MAX_STEM = 60;
const MAX_EXTENSION = 12;

export interface GivenFile {
  name: string;
  bytes: Buffer;
}

/** Saves a message's files beside the log, and gives its text with a mention of each. */
export async function attachFiles(session: Session, text: string, files: GivenFile[] = []): Promise<string> {
  if (files.length === 0) return text;

  const total = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (files.length > MAX_FILES || total > MAX_MEGABYTES * MEGABYTE)
    throw new UserError('attach.tooMuch', { count: MAX_FILES, megabytes: MAX_MEGABYTES });

  const mentions: string[] = [];
  for (const { name, bytes } of files) {
    const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 12);
    const path = join(session.attachmentFolder, hash, safeName(name));
    await replaceFile(path, bytes, PRIVATE_FILE);
    mentions.push(mentionOf(path));
  }
  return `${text.trimEnd()}\n\n${mentions.join('\n')}`.trimStart();
}

/** An attached file as base64, or nothing if it has gone. */
export async function readAttached(
  session: Session,
  { hash, name }: AttachedFile,
): Promise<string | undefined> {
  const path = join(session.attachmentFolder, safeName(hash), safeName(name));
  return (await readBytes(path, MAX_MEGABYTES))?.toString('base64');
}

/** A name that is one plain file on every system. */
export function safeName(name: string): string {
  const plain = name.replace(/[\p{C}<>:"/\\|?*]/gu, '_').replace(/[. ]+$/, '');
  const extension = extname(plain).length <= MAX_EXTENSION ? extname(plain) : '';
  const stem = Array.from(plain.slice(0, plain.length - extension.length)).slice(0, MAX_STEM);

  return (stem.join('') || 'file').replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '_$1') + extension;
}
