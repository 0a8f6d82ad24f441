import { constants } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { aboutFile, errorCode, unlessMissing, UserError } from '../../errors/user-error';
import { detectEncoding, namedEncoding, UTF8, type Encoding } from '../../files/encoding';
import { withPathLock } from '../../files/path-lock';
import { PRIVATE_FILE } from '../../files/private-modes';
import { replaceFile } from '../../files/replace-file';
import { holdsPrivateKey, holdsSecrets } from '../../permissions/sensitive-paths';
import { recordUserEdit } from '../../session/late-events';
import { hashOf } from '../../tools/seen-files';
import { editBytes } from './edit-bytes';
import { treeName, type FileServices, type Located } from './locate';
import { withFile } from './source';
import { partCountOf, type TextForm } from './text-parts';

/** Writes the user's edit, if the file is still the one that `basis` stands for. It gives the new basis. */
export async function saveText(
  services: FileServices,
  file: Located,
  basis: string,
  text: string,
): Promise<string> {
  const saved = await asUser(services, file.path, async () => {
    const now = await editable(file);
    if (!now || hashOf(now.bytes) !== basis)
      throw new UserError('edit.newer', { path: treeName(file.folder, file.path) });

    const bytes = editBytes(now.bytes, now.encoding, text);
    await replaceFile(file.path, bytes);
    return hashOf(bytes);
  });
  await recordUserEdit(file.session);
  return saved;
}

/** Writes it under the first free name, which is the file's own if that has gone. It gives that name. */
export async function saveCopy(
  services: FileServices,
  file: Located,
  text: string,
  form?: TextForm,
): Promise<string> {
  const { bytes, encoding } = (await editable(file)) ?? (await blankIn(form));
  const content = editBytes(bytes, encoding, text);
  const stats = await unlessMissing(stat(file.path));
  const isSecret = holdsSecrets(file.path) || holdsPrivateKey(text);
  const usualMode = isSecret ? PRIVATE_FILE : undefined;
  // The copy of a read-only file is there to be edited.
  const mode = stats?.isFile() ? stats.mode | constants.S_IWUSR : usualMode;
  const { dir, name, ext } = parse(file.path);

  for (let number = 1; ; number++) {
    const path = number === 1 ? file.path : join(dir, `${name} (${number})${ext}`);
    try {
      await mkdir(dir, { recursive: true });
      await asUser(services, path, () => writeFile(path, content, { flag: 'wx', mode }));
      await recordUserEdit(file.session);
      return treeName(file.folder, path);
    } catch (error) {
      const isTaken = errorCode(error) === 'EEXIST' && (await stat(dir)).isDirectory();
      if (!isTaken) throw aboutFile(error, path);
    }
  }
}

/** One empty line in that form, which stands in for a file that has gone. */
async function blankIn(form: TextForm | undefined): Promise<{ bytes: Buffer; encoding: Encoding }> {
  const plain = form && (await namedEncoding(form.encoding, Buffer.alloc(0)));
  if (!form || !plain) return { bytes: Buffer.alloc(0), encoding: UTF8 };

  const bom = plain.encode(form.hasBom ? '\uFEFF' : '');
  return { bytes: Buffer.concat([bom, plain.encode(form.lineEnding)]), encoding: { ...plain, bom } };
}

/** Gives nothing for a file that has gone, is binary, or is too large to edit. */
async function editable(file: Located): Promise<{ bytes: Buffer; encoding: Encoding } | undefined> {
  if (!(await unlessMissing(stat(file.path)))?.isFile()) return undefined;

  return withFile(file, async ({ size, read }) => {
    const bytes = partCountOf(size) === 1 ? await read(0, size) : undefined;
    const encoding = bytes && (await detectEncoding(bytes));
    return bytes && encoding ? { bytes, encoding } : undefined;
  });
}

async function asUser<T>({ history, home }: FileServices, path: string, write: () => Promise<T>): Promise<T> {
  return (await history.keeper()).asUser(path, () => withPathLock(home, path, write));
}
