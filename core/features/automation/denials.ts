import type { Phrase } from '../../../resources/translations';
import type { Session } from '../../session/session';
import type { SessionStore } from '../../session/session-store';
import { clip } from '../../workspace/bounded-text';

const MAX_SUBJECT = 300;

export interface DeniedCall {
  subject: string;
  reason?: Phrase;
}

/** What a session and its subagents were refused, from the logs and not from the model's word. */
export async function denialsIn(store: SessionStore, session: Session): Promise<DeniedCall[]> {
  const denied: DeniedCall[] = [];
  const sessions = [session];

  for (const { log } of sessions) {
    const subjects = new Map<string, string>();
    const children = new Set<string>();
    const unfollow = await log.follow((event) => {
      if (event.type === 'agent.started') children.add(event.session);
      if (event.type === 'call.opened') subjects.set(event.call, event.card.subject || event.card.tool);
      if (event.type === 'call.finished' && event.outcome === 'denied')
        denied.push({ subject: clip(subjects.get(event.call) ?? '', MAX_SUBJECT), reason: event.reason });
    });
    unfollow();
    sessions.push(...(await Promise.all([...children].map((id) => store.get(id)))));
  }
  return denied;
}
