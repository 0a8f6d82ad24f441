import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import { fs } from '../../../files/plain-fs';
import { realLocation } from '../../../files/real-path';
import { MEGABYTE } from '../../../files/text-file';
import { holdsSecrets } from '../../../permissions/sensitive-paths';
import type { Version } from '../../../session/file-change';
import { entryAt, versionOf } from '../snapshot/entry';
import { hashOfBytes } from '../store/content-writer';

/** What is at a path now. A secret gets no hash, and neither does a file that cannot be read or need not be. */
export async function versionAt(path: string, reads = true): Promise<Version> {
  const version = (await isDiverted(path)) ? null : versionOf(entryAt(path));
  if (!version || version.kind === 'folder') return version;
  if (version.kind === 'link')
    return { ...version, hash: hashOfBytes(await fs.promises.readlink(path, 'buffer')) };

  const hash = reads && !holdsSecrets(path) ? await hashOfFile(path).catch(() => '') : '';
  return { ...version, hash };
}

/** Whether a folder on the way has become a link, so that the path now leads somewhere else. */
export async function isDiverted(path: string): Promise<boolean> {
  return (await realLocation(dirname(path)).catch(() => '')) !== dirname(path);
}

async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const bytes of fs.createReadStream(path, { highWaterMark: MEGABYTE / 4 }))
    hash.update(bytes as Buffer);
  return hash.digest('hex');
}
