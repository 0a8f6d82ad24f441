import { constants, lstatSync } from 'node:fs';
import { access, lstat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { translate } from '../../resources/translations';
import { aboutFile, errorCode, problemOf, unlessMissing } from '../errors/user-error';
import { SourceRemains } from '../files/move-entry';
import { isInside, realLocation, shortPath } from '../files/real-path';
import { describeMissing } from './path-spelling';
import { hashOf } from './seen-files';
import { resolvePath, ToolError, type ToolContext, type ToolResult } from './tool';

/** More than this is more than anyone checks in an approval. */
export const MAX_BATCH = 200;

/** Something that is to be moved or trashed. */
export interface Source {
  /** Real but for its last part, so that a link stands for itself. */
  path: string;
  shown: string;
  kind: 'File' | 'Folder' | 'Link';
  /** Changes when it is replaced or written to. */
  stamp: string;
}

/** The gate follows links, so for a link the folder that it is taken out of is declared as well. */
export function foldersOfLinks(paths: string[]): string[] {
  return [...new Set(paths.filter(isLink).map((path) => dirname(path)))];
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    // What cannot be looked at cannot be moved, and the batch's own check says why.
    return false;
  }
}

export async function entryLocation(workspace: string, given: string): Promise<string> {
  const path = resolvePath(workspace, given);
  return join(await realLocation(dirname(path)), basename(path));
}

export async function findSource(given: string, context: ToolContext, home: string): Promise<Source> {
  const { workspace } = context;
  const path = await entryLocation(workspace, given);
  const shown = shortPath(workspace, path);

  const info = await unlessMissing(lstat(path));
  if (!info) throw refusal(await describeMissing(path, context));
  if (isInside(path, workspace)) throw refusal(`${path} is, or holds, the working folder.`);
  if (isInside(path, home)) throw refusal(`${path} is, or holds, Cairn's own folder.`);
  await requireWritable(dirname(path));

  let kind: Source['kind'] = 'File';
  if (info.isDirectory()) kind = 'Folder';
  if (info.isSymbolicLink()) kind = 'Link';
  return { path, shown, kind, stamp: `${path} ${info.ino} ${info.size} ${info.mtimeMs}` };
}

export function requireWritable(folder: string): Promise<void> {
  return access(folder, constants.W_OK).catch((error: unknown) => Promise.reject(aboutFile(error, folder)));
}

export function refuseOverlaps(sources: Source[]): void {
  for (const source of sources) {
    const outer = sources.find((other) => other !== source && isInside(other.path, source.path));
    if (outer) throw refusal(`${source.shown} is already covered by ${outer.shown}. List it once.`);
  }
}

export function basisOf(sources: Source[]): string {
  return hashOf(sources.map(({ stamp }) => stamp).join('\n'));
}

export function refusal(reason: string): ToolError {
  return new ToolError(`Nothing was done. ${reason}`);
}

/**
 * Does each in turn and lists what `act` says of it. A failure or a stop ends the batch, and is
 * returned rather than thrown, so that the model still learns what was done.
 */
export async function runBatch<Item extends Source>(
  items: Item[],
  signal: AbortSignal,
  act: (item: Item) => Promise<string>,
): Promise<ToolResult> {
  const done: string[] = [];

  for (const item of items) {
    try {
      signal.throwIfAborted();
      done.push(await act(item));
    } catch (error) {
      const untouched = items.slice(done.length + 1).map(({ shown }) => shown);
      const reason = signal.aborted ? 'The user stopped the turn.' : reasonOf(error);
      const lines = [`Stopped after ${done.length} of ${items.length}.`, ...done];

      lines.push(`Not moved: ${item.shown}. ${reason}`);
      if (untouched.length > 0) lines.push(`Not tried: ${untouched.join(', ')}`);
      return { output: lines.join('\n'), isError: true };
    }
  }
  return { output: done.join('\n') };
}

function reasonOf(error: unknown): string {
  if (error instanceof SourceRemains) return error.message;
  if (errorCode(error) === 'EEXIST') return 'Something else has taken its new name.';
  return translate('en', problemOf(error).message);
}
