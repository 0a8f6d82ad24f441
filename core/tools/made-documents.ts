import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { phrase } from '../../resources/translations';
import { documentFormatOf, MAX_DOCUMENT_MEGABYTES, SIGNATURE_BYTES } from '../documents/formats';
import { unlessMissing } from '../errors/user-error';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../files/private-modes';
import { shortPath } from '../files/real-path';
import { MEGABYTE } from '../files/text-file';
import type { Effects } from '../permissions/effects';
import { hashOf } from './seen-files';

/** It has an empty file for each document that holds nothing but what `write_file` was given, named by its hash. */
const FOLDER = 'made-documents';
const MAX_REMEMBERED = 2000;

export async function rememberMade(home: string, bytes: Buffer): Promise<void> {
  const folder = join(home, FOLDER);
  await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
  await writeFile(join(folder, hashOf(bytes)), '', { mode: PRIVATE_FILE });

  const paths = (await readdir(folder)).map((name) => join(folder, name));
  if (paths.length <= MAX_REMEMBERED) return;

  const dated = await Promise.all(
    paths.map(async (path) => ({ path, time: (await unlessMissing(stat(path)))?.mtimeMs ?? 0 })),
  );
  for (const { path } of dated.sort((one, other) => other.time - one.time).slice(MAX_REMEMBERED / 2))
    await rm(path, { force: true });
}

/** Writing over any other document loses its design, pictures and formulas, which the model never saw. */
export function flatteningQuestion(path: string, workspace: string, home: string): Effects['question'] {
  try {
    if (!isDocument(path) || isAsMade(path, home)) return undefined;
  } catch {
    // A file that is missing has nothing to lose, and one that cannot be read is not written either.
    return undefined;
  }
  return phrase('reason.flattens', { path: shortPath(workspace, path) });
}

/** By its content, as the change itself will judge it. */
function isDocument(path: string): boolean {
  if (!statSync(path).isFile()) return false;

  const head = Buffer.alloc(SIGNATURE_BYTES);
  const file = openSync(path, 'r');
  try {
    return documentFormatOf(path, head.subarray(0, readSync(file, head))) !== undefined;
  } finally {
    closeSync(file);
  }
}

function isAsMade(path: string, home: string): boolean {
  return (
    statSync(path).size <= MAX_DOCUMENT_MEGABYTES * MEGABYTE &&
    existsSync(join(home, FOLDER, hashOf(readFileSync(path))))
  );
}
