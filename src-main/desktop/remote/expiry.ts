import type { Engine } from '../../../core/engine';
import { ABSENT_TIMEOUT_MS } from '../../../core/permissions/broker';

/** What is asked in work that came through the app's server expires, as on a daemon. The window's own waits. */
export function expireForClients({ approvals, questions, senders }: Engine): void {
  const later = (sessionId: string, expire: () => void): void => {
    const isClients = (): boolean => senders.get(sessionId) === 'client';

    // The user may have taken the session up at the desk meanwhile.
    if (isClients()) setTimeout(() => isClients() && expire(), ABSENT_TIMEOUT_MS).unref();
  };

  approvals.on('asked', (request) => later(request.sessionId, () => approvals.expire(request)));
  questions.on('asked', (question) => later(question.sessionId, () => questions.expire(question)));
}
