import { readdirSync, type Dirent } from 'node:fs';
import { stat } from 'node:fs/promises';
import { sep } from 'node:path';
import { userHomeOf, type Environment } from '../config/home';
import { aboutFile } from '../errors/user-error';
import { isInside, realLocation } from '../files/real-path';
import { timeSlicer } from '../files/time-slicer';
import type { FilePattern } from './file-pattern';
import { IgnoreRules, isIgnored, type Rules } from './ignore-rules';
import { TIMEOUT_MS } from './ripgrep';

/** Folders that link to each other have more routes through them than could ever be walked. */
const MAX_VISITS_BY_LINK = 10;

/** `path` is how the search got there, and `real` is where that leads. */
export interface Reached {
  path: string;
  real: string;
}

export interface Skip extends Reached {
  why: 'ignored' | 'binary' | 'unreadable' | 'outside' | 'broken' | 'circle';
  isFolder?: boolean;
}

export interface WalkContext {
  workspace: string;
  env: Environment;
  signal: AbortSignal;
  isInWorkingFolders(realPath: string): boolean;
}

export interface Walked {
  skips: Skip[];
  /** Whether it ended before it had covered everything. */
  isPartial: boolean;
}

interface Folder extends Reached {
  route: string;
  parent?: Folder;
  /** Those of the folder above. One that was named, or linked to, has none. */
  outer?: Rules;
}

/** A search that finds nothing walks a second time, and need not ask git again. */
const ignoresOfCall = new WeakMap<WalkContext, IgnoreRules>();

/**
 * Where a link leads, or why it is not followed. `root` has passed the gate, and `above` holds the real
 * folders on the way to the link. What lies outside is not looked at, so that nothing is learned about it.
 */
export async function followLink(
  link: string,
  root: string,
  above: string[],
  context: Pick<WalkContext, 'isInWorkingFolders'>,
): Promise<{ real: string; is: 'file' | 'folder' | 'outside' | 'broken' | 'circle' }> {
  const real = await realLocation(link).catch(() => undefined);
  if (real === undefined) return { real: link, is: 'broken' };
  if (!isInside(root, real) && !context.isInWorkingFolders(real)) return { real, is: 'outside' };
  if (above.some((folder) => isInside(real, folder))) return { real, is: 'circle' };

  const info = await stat(real).catch(() => undefined);
  if (info?.isDirectory()) return { real, is: 'folder' };
  return { real, is: info?.isFile() ? 'file' : 'broken' };
}

/** Gives `onFile` each file under the real folder `root` that fits the pattern, until it returns `false`. */
export async function walkSearch(
  root: string,
  pattern: FilePattern,
  context: WalkContext,
  onFile: (file: Reached) => boolean,
): Promise<Walked> {
  const ignores = ignoresOfCall.get(context) ?? new IgnoreRules(context.workspace, userHomeOf(context.env));
  ignoresOfCall.set(context, ignores);
  const queue: Folder[] = [{ path: root, real: root, route: '' }];
  const visits = new Map<string, number>();
  const walked: Walked = { skips: [], isPartial: false };
  const breathe = timeSlicer(context.signal);

  const take = async (entry: Dirent, parent: Folder, rules: Rules): Promise<void> => {
    const route = parent.route + entry.name;
    const own = inside(parent.real, entry.name);
    const path = parent.path === parent.real ? own : inside(parent.path, entry.name);
    const isWanted = { file: () => pattern.matches(route), folder: () => pattern.reaches(route) };

    const link = entry.isSymbolicLink()
      ? await followLink(own, root, realFolders(parent), context)
      : undefined;
    const { real, is } = link ?? { real: own, is: entry.isDirectory() ? 'folder' : 'file' };
    const skip = (why: Skip['why']): void =>
      void walked.skips.push({ path, real, why, isFolder: is === 'folder' });
    if (is === 'file' || is === 'folder' ? !isWanted[is]() : !isWanted.file() && !isWanted.folder()) return;

    const isHidden = isIgnored(rules, own, entry.isDirectory());
    if ((isHidden || entry.name === '.git') && !pattern.names(route))
      return entry.name === '.git' ? undefined : skip('ignored');
    if (is === 'file') return void (walked.isPartial ||= !onFile({ path, real }));
    if (is !== 'folder') return skip(is);

    if (link) visits.set(real, (visits.get(real) ?? 0) + 1);
    if (link && (visits.get(real) ?? 0) > MAX_VISITS_BY_LINK) return skip('circle');
    queue.push({
      path,
      real,
      route: `${route}/`,
      parent,
      outer: link || pattern.names(route) ? undefined : rules,
    });
  };

  const timer = setTimeout(() => (walked.isPartial = true), TIMEOUT_MS);
  try {
    for (const folder of queue) {
      context.signal.throwIfAborted();
      await breathe();
      const { real, outer } = folder;
      const entries = entriesOf(folder, walked);
      const names = entries.map(({ name }) => name);
      const rules = await (outer ? ignores.inside(real, names, outer) : ignores.named(real));

      for (const entry of entries) {
        if (walked.isPartial) return walked;
        if (entry.isFile() || entry.isDirectory() || entry.isSymbolicLink()) await take(entry, folder, rules);
        const due = breathe();
        if (due) await due;
      }
    }
    return walked;
  } finally {
    clearTimeout(timer);
  }
}

function entriesOf({ path, real, parent }: Folder, walked: Walked): Dirent[] {
  try {
    return readdirSync(real, { withFileTypes: true });
  } catch (error) {
    if (!parent) throw aboutFile(error, path);
    walked.skips.push({ path, real, why: 'unreadable', isFolder: true });
    return [];
  }
}

/** `join` would go over the whole path again for each file. */
function inside(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

function realFolders({ real, parent }: Folder): string[] {
  return parent ? [real, ...realFolders(parent)] : [real];
}
