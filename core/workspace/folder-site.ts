import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { open, readlink, stat } from 'node:fs/promises';
import { STATUS_CODES } from 'node:http';
import { extname, join, posix, relative } from 'node:path';
import { lookup } from 'mrmime';
import { errorCode } from '../errors/user-error';
import { isInside, realLocation } from '../files/real-path';
import { MEGABYTE } from '../files/text-file';

/** A file is answered whole, from memory. */
const MAX_MEGABYTES = 100;

/** macOS can refuse a link in any part of a path, but Node has no name for the flag. */
const NO_LINKS = process.platform === 'darwin' ? 0x20000000 : constants.O_NOFOLLOW;

export interface SiteAnswer {
  status: number;
  /** The value of `Content-Type`. */
  type: string;
  body: Buffer;
  /** The real path of the file that was asked for, whether or not it exists. A refusal has none. */
  path?: string;
  /** Where a redirect leads, relative to the request. Its body leads there too. */
  location?: string;
}

/**
 * Answers the path of a URL from a folder, as a static web server would. Nothing outside the folder is given, by `..`
 * or through a link, and nothing of `.git`. `folder` must be a real path. `read` stands in for the disk, and gives
 * nothing for a file that is missing.
 */
export async function answerFromFolder(
  folder: string,
  pathname: string,
  mayRead: (realPath: string) => boolean | Promise<boolean>,
  read: (realPath: string) => Promise<Buffer | undefined> = readSiteFile,
): Promise<SiteAnswer> {
  try {
    const name = decodeURIComponent(pathname);
    const given = join(folder, name, name.endsWith('/') ? 'index.html' : '');
    if (!isInside(folder, given)) return refusal(403);

    const path = await realLocation(given);
    if (!isSiteFile(folder, path) || !(await mayRead(path))) return refusal(403);

    if (!name.endsWith('/') && (await stat(path).catch(() => undefined))?.isDirectory())
      return toFolder(name);
    const body = await read(path);
    return body ? { status: 200, type: typeOf(given, body), body, path } : { ...refusal(404), path };
  } catch (error) {
    if (error instanceof RangeError) return refusal(413);
    return refusal(['EACCES', 'EPERM', 'ELOOP'].includes(errorCode(error) ?? '') ? 403 : 400);
  }
}

/**
 * A site in a subfolder, such as `dist`, takes that folder for its root. So a path that is missing is looked for from
 * `base` upwards, which is the URL path of the shown page's folder. `found` is the path that gave the answer.
 */
export async function findInSite<Answer extends SiteAnswer>(
  base: string,
  pathname: string,
  look: (pathname: string) => Promise<Answer>,
): Promise<Answer & { found: string }> {
  const first = await look(pathname);

  for (let root = base; first.status === 404 && root.length > 1; root = posix.dirname(root)) {
    const other = await look(root + pathname);
    if (other.status !== 404) return { ...other, found: root + pathname };
  }
  return { ...first, found: pathname };
}

/** Whether a real path lies in the folder, and outside its `.git`. */
export function isSiteFile(folder: string, path: string): boolean {
  return isInside(folder, path) && !/(^|[\\/])\.git([\\/]|$)/i.test(relative(folder, path));
}

/** A command may put a link or a pipe in the file's place after the path was judged. */
export async function readSiteFile(path: string): Promise<Buffer | undefined> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | NO_LINKS).catch(
    (error: unknown) => {
      if (!['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) throw error;
    },
  );
  if (!file) return undefined;

  try {
    const stats = await file.stat();
    const opened = process.platform === 'linux' ? await readlink(`/proc/self/fd/${file.fd}`) : path;
    if (!stats.isFile() || opened.replace(/ \(deleted\)$/, '') !== path) return undefined;
    if (stats.size > MAX_MEGABYTES * MEGABYTE) throw new RangeError('The file is too large to serve');
    return await file.readFile();
  } finally {
    await file.close();
  }
}

/** Text that is not UTF-8 gets no charset, so that its byte order mark or its own declaration counts. */
function typeOf(path: string, body: Buffer): string {
  const extension = extname(path).toLowerCase();
  const type = extension === '.ico' ? 'image/x-icon' : (lookup(extension) ?? 'application/octet-stream');
  return /^text\/|json$|xml$/.test(type) && isUtf8(body) ? `${type}; charset=utf-8` : type;
}

/** Without the last slash, the relative addresses of a folder's page would start one level too high. */
function toFolder(name: string): SiteAnswer {
  const location = `./${encodeURIComponent(name.slice(name.lastIndexOf('/') + 1))}/`;
  const body = Buffer.from(`<meta http-equiv="refresh" content="0; url=${location}">`);
  return { status: 302, type: 'text/html; charset=utf-8', body, location };
}

function refusal(status: number): SiteAnswer {
  return { status, type: 'text/plain; charset=utf-8', body: Buffer.from(STATUS_CODES[status] ?? '') };
}
