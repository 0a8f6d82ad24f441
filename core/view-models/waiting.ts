import type { View } from '../mirror/protocol';
import type { ApprovalRequest } from '../permissions/approval-broker';
import { liveView, onChange } from './live-view';
import type { Services } from './services';

/** All that waits for the user, in every session, oldest first. */
export interface Waiting {
  approvals: ApprovalRequest[];
  questions: { sessionId: string; sessionTitle: string }[];
}

export function waitingIn({ sessions, approvals, questions }: Services): Waiting {
  return {
    approvals: sessions.openIds.flatMap((id) => approvals.pending(id).map(({ request }) => request)),
    questions: sessions.openIds
      .flatMap((id) => questions.pending(id))
      .map(({ sessionId, sessionTitle }) => ({ sessionId, sessionTitle })),
  };
}

export function waitingView(services: Services): Promise<View<Waiting>> {
  return liveView(
    () => waitingIn(services),
    (refresh) => onChange([services.approvals, services.questions], refresh),
  );
}
