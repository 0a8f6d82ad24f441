import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, normalize, resolve, sep } from 'node:path';
import type { Services } from '../../agent/services';
import { fromGitBash } from '../../files/git-bash-path';
import { isInside } from '../../files/real-path';
import { MEGABYTE } from '../../files/text-file';
import { folderPolicy } from '../../permissions/folder-policy';
import { judge } from '../../permissions/policy';
import type { Session } from '../../session/session';
import { measureImage } from '../../workspace/image';
import { folderOf, nameIn } from '../history';
import { drawDiagram } from './diagrams';
import type { Picture } from './svg';

/** It crosses the mirror as one message. */
const MAX_IMAGE_MEGABYTES = 10;

const IMAGE_NAME = /\.(png|jpe?g|gif|webp|svg)$/i;

export interface NamedFile {
  /** From the session's folder. */
  path: string;
  /** Differs once the file has changed. */
  version: string;
}

/** The file of the session's folder that a reply means. `from` is where a relative name starts. */
export async function findFile(
  session: Session,
  name: string,
  from?: string,
): Promise<NamedFile | undefined> {
  const folder = await folderOf(session.owner);
  const found = await fileAt(folder, resolve(folder, from ?? '', fromGitBash(name)));
  if (found) return found;

  // In a document, `/a.png` starts at the top of the project.
  if (from !== undefined) return name.startsWith('/') ? fileAt(folder, join(folder, name)) : undefined;
  if (isAbsolute(name)) return undefined;

  // A model often says `index.js` of the `src/index.js` that it has just read.
  const ending = sep + normalize(name);
  const [only, another] = Object.keys(session.state.seenFiles).filter((path) => path.endsWith(ending));
  return only && !another ? fileAt(folder, only) : undefined;
}

/** The disk is not even asked about a path elsewhere, which on Windows could be another computer's. */
async function fileAt(folder: string, path: string): Promise<NamedFile | undefined> {
  if (!isInside(folder, path)) return undefined;

  const real = await realpath(path).catch(() => undefined);
  const stats = real && isInside(folder, real) && (await stat(real).catch(() => undefined));
  return stats && stats.isFile()
    ? { path: nameIn(folder, real), version: `${stats.size}/${stats.mtimeMs}` }
    : undefined;
}

/** An image shows unasked and travels in an export, so one that the agent could not read unasked is left out. */
export async function imageOf(
  services: Services,
  session: Session,
  name: string,
  isDark: boolean,
): Promise<Picture | undefined> {
  const file = await findFile(session, name);
  if (!file || !IMAGE_NAME.test(file.path)) return undefined;

  const { workspace, mode } = session.owner.state;
  const folder = await folderOf(session.owner);
  const target = join(folder, file.path);

  try {
    const policy = await folderPolicy(services, await services.loadConfig(workspace), folder, mode);
    if (judge(policy, 'read_file', [{ kind: 'read', target }]).decision !== 'allow') return undefined;
    if ((await stat(target)).size > MAX_IMAGE_MEGABYTES * MEGABYTE) return undefined;

    const bytes = await readFile(target);
    if (/\.svg$/i.test(target)) return await drawDiagram('svg', bytes.toString(), isDark);

    const { width, height, mediaType, isTooLarge } = await measureImage(name, bytes);
    return isTooLarge
      ? undefined
      : { url: `data:${mediaType};base64,${bytes.toString('base64')}`, width, height };
  } catch {
    // It is shown as a link to the file, whose viewer says what is wrong with it.
    return undefined;
  }
}
