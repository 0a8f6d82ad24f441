import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { relative } from 'node:path';
import { UserError } from '../../errors/user-error';
import { MEGABYTE } from '../../files/text-file';
import { stampOf, walkFiles, type WalkedFile } from '../../files/walk-files';
import type { Plugin } from '../declarations';
import { pathWithin } from './manifest';

const MAX_FILES = 5000;
const MAX_MEGABYTES = 100;
const MAX_REMEMBERED = 100;

/** These come and go as a plugin is used. */
const LITTER = new Set(['.git', '__pycache__', '.DS_Store']);

/** Every turn asks for the digest, and only a change makes it worth reading the files again. */
const remembered = new Map<string, { stamp: string; digest: string }>();

/** The files and links of a plugin that somebody else wrote. It refuses too many, and a link that leads out. */
export async function filesOfPlugin(root: string): Promise<WalkedFile[]> {
  const files: WalkedFile[] = [];
  let bytes = 0;

  for await (const file of walkFiles(root, ({ name }) => !LITTER.has(name))) {
    const { path, info } = file;
    if (info.isSymbolicLink()) await pathWithin(root, relative(root, path));
    else if (!info.isFile()) continue;

    bytes += info.size;
    if (files.push(file) > MAX_FILES || bytes > MAX_MEGABYTES * MEGABYTE)
      throw new UserError('plugin.tooLarge', { files: MAX_FILES, megabytes: MAX_MEGABYTES }, 'settings');
  }
  return files;
}

/** Identifies all that a plugin holds, which is what the user trusts. */
export async function pluginDigest({ root, main, isOneFile }: Plugin): Promise<string> {
  const files = isOneFile && main ? [{ path: main, info: await lstat(main) }] : await filesOfPlugin(root);
  const key = isOneFile && main ? main : root;

  const stamp = files.map(({ path, info }) => `${path} ${stampOf(info)}`).join('\n');
  const known = remembered.get(key);
  if (known?.stamp === stamp) return known.digest;

  const hash = createHash('sha256');
  for (const { path, info } of files) {
    const link = info.isSymbolicLink() ? await readlink(path) : null;
    hash.update(JSON.stringify([relative(root, path), info.size, link]));
    if (info.isFile()) for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  }
  const digest = hash.digest('hex');

  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  // A file this fresh could change again within the same tick of the clock.
  if (files.every(({ info }) => Date.now() - info.ctimeMs > 2000)) remembered.set(key, { stamp, digest });
  return digest;
}

/** Changes with a plugin's own code, and not with the logs or data that it may write beside it. */
export async function codeStampOf({ root, isOneFile }: Plugin, main: string): Promise<string> {
  const stamps = [`${main} ${stampOf(await lstat(main))}`];
  if (isOneFile) return stamps.join();

  const code = walkFiles(root, (entry) =>
    entry.isDirectory()
      ? !/^(\.|node_modules$)/.test(entry.name)
      : /\.[cm]?js$|^package.*\.json$/.test(entry.name),
  );
  for await (const { info } of code) if (stamps.push(stampOf(info)) > MAX_FILES) break;
  return stamps.join();
}
