import { join } from 'node:path';
import { aboutFile, unlessMissing } from '../../errors/user-error';
import { fs } from '../../files/plain-fs';
import { sortInSlices, timeSlicer } from '../../files/time-slicer';
import type { View } from '../../mirror/protocol';
import { liveView } from '../../session/live-view';
import { folderOf, LiveRecord } from '../history';
import { treeName, type FileServices } from './locate';

/** A folder's names cross the mirror as one message. */
const MAX_LISTED_NAMES = 200_000;

/** So many names are read before the process may do something else. */
const NAMES_AT_A_STRETCH = 1024;

/** Git's own folder, the Finder's notes, and a file that Cairn is in the middle of writing. */
const UNLISTED = /^(\.git|\.DS_Store|\.cairn-[\da-f-]{36}\.tmp)$/;

const collator = new Intl.Collator(undefined, { numeric: true });

/** Each list is one string with a NUL between its names. As arrays, they would take the mirror a long task to copy. */
export interface Listing {
  folders: string;
  files: string;
  /** Whether it has more entries than these. */
  isPartial: boolean;
}

export async function listFolder(path: string): Promise<Listing> {
  const [folders, files]: [string[], string[]] = [[], []];
  const leadsToFolder = async (name: string): Promise<boolean | undefined> =>
    (await fs.promises.stat(join(path, name)).catch(() => undefined))?.isDirectory();
  let isPartial = false;

  try {
    // A session's scratch folder is made when it is first needed.
    const entries = await unlessMissing(fs.promises.opendir(path, { bufferSize: NAMES_AT_A_STRETCH }));

    for await (const entry of entries ?? []) {
      if (UNLISTED.test(entry.name)) continue;
      isPartial = folders.length + files.length === MAX_LISTED_NAMES;
      if (isPartial) break;

      const isFolder = entry.isSymbolicLink() ? await leadsToFolder(entry.name) : entry.isDirectory();
      (isFolder ? folders : files).push(entry.name);
    }
  } catch (error) {
    throw aboutFile(error, path);
  }

  const inOrder = async (names: string[]): Promise<string> =>
    (await sortInSlices(names, collator.compare)).join('\0');
  return { folders: await inOrder(folders), files: await inOrder(files), isPartial };
}

/** The paths that the session has changed, joined as a listing's are. The key is its id. */
export async function marksView(
  { sessions, history }: FileServices,
  id: string,
): Promise<View<Record<'added' | 'modified' | 'removed', string>>> {
  const session = await sessions.get(id);

  const read = async (live: LiveRecord): Promise<Record<'added' | 'modified' | 'removed', string>> => {
    await history.settle(session);
    const [folder, changed] = await Promise.all([folderOf(session), live.files(0)]);
    const [added, modified, removed]: [string[], string[], string[]] = [[], [], []];
    const pauseIfDue = timeSlicer();

    for (const { path, first, last } of changed) {
      const present = first ? modified : added;
      (last ? present : removed).push(treeName(folder, path));
      const due = pauseIfDue();
      if (due) await due;
    }
    return { added: added.join('\0'), modified: modified.join('\0'), removed: removed.join('\0') };
  };

  return liveView(
    () => LiveRecord.borrow(session, read),
    (refresh) => LiveRecord.hold(session, refresh).release,
  );
}
