import type { ApprovalRequest } from '../permissions/approval-broker';
import type { Services } from '../agent/services';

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
