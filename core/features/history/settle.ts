import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isInside } from '../../files/real-path';
import { removeDrafts } from '../../files/replace-file';
import type { Session } from '../../session/session';
import { readChangeRecord, relocated, type ChangeRecord } from './change-record';
import { logChanges } from './log-changes';
import { TICK_MS } from './recording/describe';
import type { PendingFile } from './recording/pending';
import type { Recorder, Setting } from './recording/recorder';
import { notesOf } from './session-notes';
import { entryAt, identityOf } from './snapshot/entry';

/** What a session's history must catch up with before it is read: folders that have moved, and calls that never ended. */

/** Notes which folders a session works in, so that they are known again if they are renamed. */
export async function noteFolders(session: Session, folders: string[]): Promise<void> {
  const notes = notesOf(session.folder);
  const known = (await notes.read()).folders;
  const found = folders
    .map((folder) => [folder, identityAt(folder)] as const)
    .filter(([folder, id]) => known[folder] !== id);
  if (found.length > 0) await notes.update((data) => Object.assign(data.folders, Object.fromEntries(found)));
}

/** Has a session whose folder has gone go on in `folder`, if that is the same one under another name. */
export async function followRenamed(session: Session, folder: string): Promise<boolean> {
  const { workspace } = session.state;
  if (workspace === null || existsSync(workspace)) return false;

  const isSame = (await notesOf(session.folder).read()).folders[workspace] === identityAt(folder);
  if (isSame) await session.record({ type: 'session.changed', workspace: folder });
  return isSame;
}

/** The folders of the log that the session now has under another path. */
export async function findRelocations(home: string, session: Session): Promise<ChangeRecord['relocations']> {
  const known = (await notesOf(session.folder).read()).folders;
  const { workspace, folders: extra } = session.state;
  const present = [...(workspace === null ? [] : [workspace]), ...extra];

  // This spares most sessions a read of their whole log. One from before the store has no folders noted.
  const noted = Object.keys(known);
  if (noted.length > 0 && noted.every((folder) => present.includes(folder))) return [];
  const { folders } = await readChangeRecord(session);

  return [...new Set(folders)].flatMap((from) => {
    if (present.includes(from)) return [];

    // When a worktree is removed, its sessions go on in the project that it was merged into.
    const isRemovedWorktree = isInside(join(home, 'worktrees'), from) && !existsSync(from);
    const renamed = present.find((folder) => known[from] && identityAt(folder) === known[from]);
    const to = isRemovedWorktree ? folders[folders.lastIndexOf(from) + 1] : renamed;
    return to === undefined ? [] : [{ from, to }];
  });
}

/** Logs what calls and tasks did whose process has died, or is another. The caller holds the session's lock. */
export async function reconcile(
  home: string,
  recorder: Recorder,
  session: Session,
  { relocations }: ChangeRecord,
  files: PendingFile[],
  setting: Omit<Setting, 'workspace' | 'folders'>,
): Promise<void> {
  const moved = (path: string): string => (existsSync(path) ? path : relocations.reduce(relocated, path));

  for (const file of files) {
    const { pending } = file;
    const workspace = moved(pending.workspace);

    // A removed worktree's snapshot says nothing about its project.
    if (workspace !== pending.workspace && isInside(join(home, 'worktrees'), pending.workspace)) {
      await logChanges(session, [], { by: pending.by }, { leftOut: [workspace] });
      await rm(file.path, { force: true });
      continue;
    }

    const follow = (path: string): string => relocated(path, { from: pending.workspace, to: workspace });
    const roots = pending.roots.map((root) => ({
      ...root,
      path: follow(root.path),
      workingFolder: follow(root.workingFolder),
    }));
    const now = {
      ...pending,
      workspace,
      roots,
      named: pending.named.map(follow),
      moves: pending.moves?.map((move) => ({ ...move, from: follow(move.from), to: move.to.map(follow) })),
      newFolders: pending.newFolders?.map(follow),
    };
    if (!pending.isOpenEnded) await removeDrafts(now.named, pending.startedAt - TICK_MS, file.aliveUntil);
    await recorder.reconcile(
      session,
      { ...file, pending: now },
      { ...setting, workspace, folders: roots.map(({ path }) => path) },
    );
  }
}

function identityAt(folder: string): string {
  const entry = entryAt(folder);
  return entry ? identityOf(entry) : '';
}
