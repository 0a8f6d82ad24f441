import { useEffect } from 'react';
import type { SessionList } from '../../core/view-models/types';
import { ui } from '../app/client-state';
import { engine } from '../app/connection';

/** Marks the open session as read whenever it is on screen. The component must be an `observer`. */
export function useSeen(list: SessionList | undefined): void {
  const id = ui.settingsTab ? null : ui.openSession;
  const entry = list && [...list.sessions, ...list.archived].find((each) => each.id === id);

  // One that is too old to be listed was opened from a search, and may be unread too.
  const isDue = list !== undefined && (entry?.isUnread ?? list.hasMore);
  const updatedAt = entry?.updatedAt;

  useEffect(() => {
    if (id === null || !isDue) return undefined;

    // A mark that cannot be saved leaves the dot where it is, which is report enough.
    const see = (): void => {
      if (!document.hidden) engine.call('session.seen', { id }).catch(() => {});
    };
    see();
    document.addEventListener('visibilitychange', see);
    return () => document.removeEventListener('visibilitychange', see);
  }, [id, isDue, updatedAt]);
}
