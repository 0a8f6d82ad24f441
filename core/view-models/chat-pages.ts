import type { Session } from '../session/session';
import { standingEvents } from '../session/standing-events';
import { foldChat, type ChatItem, type ChatPage } from './chat';

/** One page as the chat would show it now, read once. */
export async function readChatPage(
  session: Session,
  page: number,
  signal?: AbortSignal,
): Promise<ChatItem[]> {
  const { pages } = session.state;
  const state: ChatPage = { items: [] };

  for await (const events of standingEvents(
    session,
    pages[page]?.offset ?? Infinity,
    pages[page + 1]?.offset,
  )) {
    signal?.throwIfAborted();
    for (const event of events) foldChat(state, event);
  }
  return state.items;
}
