import { setTimeout as delay } from 'node:timers/promises';
import { compareShallow, computed, observable, runInAction } from 'mobx';
import { originIn, type Project } from '../config/projects';
import { problemOf, type Problem } from '../errors/user-error';
import type { View } from '../mirror/protocol';
import { NO_MARKS } from '../session/marks';
import { summaryOf, type SessionSummary } from '../session/session-index';
import { onChange } from '../session/live-view';
import type { Services } from '../agent/services';
import { STATUS_AFTER, statusOf, type SessionStatus } from './session';

interface Listed extends SessionSummary {
  status: SessionStatus;
  /** Whether what it waits for is an answer, and not an approval. */
  hasQuestion: boolean;
}

export interface SessionEntry extends Omit<Listed, 'outcome'> {
  /** Its folder or, for a worktree, the one that it was made from. */
  project: string | null;
  isPinned: boolean;
  isArchived: boolean;
  isUnread: boolean;
}

export interface Sidebar {
  /** Newest first. One that is pinned or waits for the user is here however old, and the latter even if archived. */
  sessions: SessionEntry[];
  hasMore: boolean;
  archived: SessionEntry[];
  archivedCount: number;
  recentFolders: string[];
  /** Whether some logs have still to be checked against the index. */
  isScanning: boolean;
  /** Why pins and the archive cannot be shown. Every session is then listed. */
  problem: Problem | null;
}

const RECENT_FOLDERS = 8;

/** The window gets the process to itself while it opens. Until then the index stands for the older logs. */
const SCAN_AFTER_MS = 1000;

/** The key is how many sessions to list. */
export async function sidebarView(services: Services, key: string): Promise<View<Sidebar>> {
  const { sessions, turns, approvals, questions } = services;
  const limit = Number(key) || 0;
  const listed = observable.map<string, Listed>({}, { deep: false });
  const rest = observable(
    {
      marks: NO_MARKS,
      problem: null as Problem | null,
      isScanning: true,
      folders: {} as Record<string, Project>,
    },
    {},
    { deep: false },
  );
  const closed = new AbortController();

  const lookedUp = new Set<string>();
  const readFolders = async (): Promise<void> => {
    const folders = await services.projects.all().catch(() => rest.folders);
    runInAction(() => (rest.folders = folders));
  };

  /** What this process has open is newer than anything in the index. */
  const followed = new Set<string>();
  const follow = async (id = ''): Promise<void> => {
    followed.add(id);
    const session = await sessions.get(id).catch(() => undefined);
    if (!session || session.state.parent) return void runInAction(() => listed.delete(id));

    // A worktree is recorded before its session starts.
    const { workspace } = session.state;
    if (workspace && !lookedUp.has(workspace)) {
      await readFolders();
      lookedUp.add(workspace);
      return follow(id);
    }

    const hasQuestion = questions.pending(id).length > 0;
    const entry = { ...summaryOf(session), status: statusOf(services, session), hasQuestion };
    if (!compareShallow(listed.get(id), entry)) runInAction(() => listed.set(id, entry));
  };

  const scan = sessions.index.scan();
  const scanBatch = async (): Promise<void> => {
    const batch = await scan.next();
    if (batch.done) return;

    runInAction(() => {
      for (const summary of batch.value.found) {
        const status = summary.outcome ? STATUS_AFTER[summary.outcome] : 'idle';
        if (!followed.has(summary.id)) listed.set(summary.id, { ...summary, status, hasQuestion: false });
      }
      for (const id of batch.value.gone) if (!followed.has(id)) listed.delete(id);
      rest.isScanning = !batch.value.isDone;
    });
  };
  const scanRest = async (): Promise<void> => {
    await delay(SCAN_AFTER_MS, null, { signal: closed.signal, ref: false });
    while (rest.isScanning && !closed.signal.aborted) await scanBatch();
  };

  // Reads take turns, so that a slow one cannot overwrite a later one.
  let reading = Promise.resolve();
  const readMarks = (): Promise<void> =>
    (reading = reading
      .then(() => services.marks.read())
      .then(
        (marks) => ({ marks, problem: null }),
        (error: unknown) => ({ marks: NO_MARKS, problem: problemOf(error) }),
      )
      .then((read) => void runInAction(() => Object.assign(rest, read))));

  await Promise.all([readMarks(), readFolders()]);
  const stops = [
    services.marks.watch(() => void readMarks()),
    onChange([sessions, turns, approvals, questions], (id) => void follow(id)),
    () => closed.abort(),
  ];
  const close = (): void => stops.forEach((stop) => stop());

  try {
    await scanBatch();
    await Promise.all(sessions.openIds.map(follow));
  } catch (error) {
    close();
    throw error;
  }
  if (rest.isScanning) scanRest().catch(() => {});

  const all = computed((): SessionEntry[] => {
    const { seen, since = Infinity } = rest.marks;
    const [pinned, archived] = [new Set(rest.marks.pinned), new Set(rest.marks.archived)];

    return [...listed.values()]
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .map(({ id, title, workspace, updatedAt, status, hasQuestion, endsImported, outcome }) => ({
        id,
        title,
        workspace,
        project: workspace && originIn(rest.folders, workspace),
        updatedAt,
        status,
        hasQuestion,
        isPinned: pinned.has(id),
        isArchived: archived.has(id),
        isUnread: outcome !== null && !endsImported && updatedAt > (seen[id] ?? since),
      }));
  });
  const isAway = ({ isArchived, status }: SessionEntry): boolean => isArchived && status !== 'waiting';
  const current = computed(() => all.get().filter((entry) => !isAway(entry)));
  const archived = computed(() => all.get().filter(isAway));

  const state: Sidebar = {
    get sessions() {
      return current
        .get()
        .filter(({ isPinned, status }, position) => position < limit || isPinned || status === 'waiting');
    },
    get hasMore() {
      return current.get().length > this.sessions.length;
    },
    get archived() {
      return archived.get().slice(0, limit);
    },
    get archivedCount() {
      return archived.get().length;
    },
    get recentFolders() {
      return [...new Set(all.get().flatMap((entry) => entry.project ?? []))].slice(0, RECENT_FOLDERS);
    },
    get isScanning() {
      return rest.isScanning;
    },
    get problem() {
      return rest.problem;
    },
  };
  return { state, close };
}
