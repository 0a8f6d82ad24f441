import { withPathLock } from '../files/path-lock';
import type { NetChange } from '../session/change-record';
import type { Session } from '../session/session';
import { ContentStore } from '../workspace/history/content-store';
import { isDiverted, removeEntry, versionAt, writeEntry } from '../workspace/history/restore';
import { inBatches, isSameVersion, type FileChange, type Version } from '../workspace/history/version';

/** One path that would go back to an earlier version. */
export interface Restoration {
  path: string;
  target: Version;
  current: Version;
  /**
   * `edited` means that somebody else has changed it since, and `uncertain` that the change may never
   * have been the agent's. Both wait for a choice. What is `lost` cannot be restored.
   */
  state: 'clean' | 'edited' | 'uncertain' | 'lost';
  /** It has been made a hard link, so writing to it would change another file too. */
  isNewLink?: boolean;
}

export interface RestoreOutcome {
  restored: string[];
  /** One with no error had changed since the plan was made. */
  failed: { path: string; error?: unknown }[];
}

/** What it would take to undo these changes, given the files as they are now. */
export async function planRestorations(session: Session, changes: NetChange[]): Promise<Restoration[]> {
  const store = new ContentStore(session.folder);
  const planned: Restoration[] = [];

  for (const { path, first, last, isInterleaved, isUncertain, isNewLink } of changes) {
    // Behind a link that took a folder's place there is nothing of ours, and the link goes first.
    const found = (await isDiverted(path).catch(() => true))
      ? { version: null }
      : await versionAt(path).catch(() => undefined);
    if (found && isSameVersion(found.version, first)) continue;

    let state: Restoration['state'] = isUncertain ? 'uncertain' : 'clean';
    if (isInterleaved || !isSameVersion(found?.version ?? null, last)) state = 'edited';
    if (!found || (first?.hash && !(await store.has(first.hash)))) state = 'lost';
    planned.push({ path, target: first, current: found?.version ?? null, state, isNewLink });
  }
  return planned.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/**
 * Carries restorations out, and logs them as changes so that they can be undone in turn. A path that
 * is no longer as the plan found it is left alone. The caller holds the session's lock.
 */
export async function restoreFiles(
  session: Session,
  home: string,
  wanted: Restoration[],
  isNews = true,
): Promise<RestoreOutcome> {
  const store = new ContentStore(session.folder);
  const done = new Map<string, FileChange>();
  const failed = new Map<string, unknown>();

  const step = async (
    { path, current }: Restoration,
    to: Version,
    work: (now: Version) => Promise<unknown>,
  ): Promise<void> => {
    const attempt = async (): Promise<void> => {
      const found = (await isDiverted(path)) ? undefined : await versionAt(path);
      const expected = done.has(path) ? (done.get(path)?.after ?? null) : current;

      // Restoring one name of a file with several has restored the others.
      if (to && found && isSameVersion(found.version, to))
        return void done.set(path, { path, before: current, after: to });
      if (!found || !isSameVersion(found.version, expected)) return void failed.set(path, undefined);

      if (found.version?.hash && found.bytes) await store.put(found.version.hash, found.bytes);
      if ((await work(found.version)) !== false) done.set(path, { path, before: current, after: to });
    };
    if (!failed.has(path))
      await withPathLock(home, path, attempt).catch((error: unknown) => failed.set(path, error));
  };

  const ordered = wanted.toSorted((a, b) => a.path.length - b.path.length);
  const contentOf = async (target: Version): Promise<Buffer | undefined> =>
    target?.hash ? store.get(target.hash) : Buffer.alloc(0);
  for (const { path, target } of ordered) if (!(await contentOf(target))) failed.set(path, undefined);

  // What is in the way goes first, from the inside out. A folder that holds somebody else's files stays.
  for (const each of ordered.toReversed()) {
    const { current, target } = each;
    if (current && (current.kind !== target?.kind || current.kind === 'link' || each.isNewLink))
      await step(each, null, () => removeEntry(each.path, current));
  }
  for (const each of ordered) {
    const { path, target } = each;
    const bytes = await contentOf(target);
    if (target && bytes) await step(each, target, () => writeEntry(path, target, bytes));
  }

  for (const changes of inBatches([...done.values()]))
    session.log.append({ type: 'files.changed', changes, isNews });
  await session.log.sync();
  return { restored: [...done.keys()], failed: [...failed].map(([path, error]) => ({ path, error })) };
}
