import { observable, runInAction } from 'mobx';
import type { View } from '../mirror/protocol';
import type { Session } from '../session/session';
import { onChange } from './live-view';
import type { Services } from './services';
import { statusOf, type SessionStatus } from './session';

export interface SessionEntry {
  id: string;
  title: string;
  workspace: string | null;
  status: SessionStatus;
  /** Whether what it waits for is an answer, and not an approval. */
  hasQuestion: boolean;
  updatedAt: number;
}

export interface Sidebar {
  /** Newest first. */
  sessions: SessionEntry[];
  hasMore: boolean;
  recentFolders: string[];
}

const RECENT_FOLDERS = 8;

/** The key is how many sessions to list. */
export async function sidebarView(services: Services, key: string): Promise<View<Sidebar>> {
  const { sessions, turns, approvals, questions } = services;
  const limit = Number(key) || 0;
  const entries = observable.map<string, SessionEntry>();

  const put = (session: Session): void => {
    const { id, state } = session;
    if (state.parent) return;

    const entry = {
      id,
      title: state.title,
      workspace: state.workspace,
      status: statusOf(services, session),
      hasQuestion: questions.pending(id).length > 0,
      updatedAt: state.updatedAt,
    };
    const known = entries.get(id);
    runInAction(() => (known ? Object.assign(known, entry) : entries.set(id, entry)));
  };
  const refresh = (id = ''): void =>
    void sessions.get(id).then(put, () => runInAction(() => entries.delete(id)));

  const close = onChange([sessions, turns, approvals, questions], refresh);
  try {
    for (const session of await sessions.list()) put(session);
  } catch (error) {
    close();
    throw error;
  }

  const sorted = (): SessionEntry[] => [...entries.values()].sort((a, b) => b.updatedAt - a.updatedAt);
  const state: Sidebar = {
    get sessions() {
      return sorted().slice(0, limit);
    },
    get hasMore() {
      return entries.size > limit;
    },
    get recentFolders() {
      return [...new Set(sorted().flatMap((entry) => entry.workspace ?? []))].slice(0, RECENT_FOLDERS);
    },
  };
  return { state, close };
}
