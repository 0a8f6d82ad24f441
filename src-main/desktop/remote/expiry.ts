import type { Engine } from '../../../core/engine';
import { ABSENT_TIMEOUT_MS } from '../../../core/permissions/broker';

/** What is asked in work that came through the app's server expires, as on a daemon. The window's own waits. */
export function expireForClients({ approvals, questions, senders }: Engine): void {
  const later = (request: { sessionId: string; expiresAt?: number }, expire: () => void): void => {
    const isClients = (): boolean => (senders.get(request.sessionId) ?? 'desktop') !== 'desktop';
    if (!isClients()) return;

    request.expiresAt ??= Date.now() + ABSENT_TIMEOUT_MS;
    // The user may have taken the session up at the desk meanwhile.
    setTimeout(() => isClients() && expire(), ABSENT_TIMEOUT_MS).unref();
  };

  approvals.on('asked', (request) => later(request, () => approvals.expire(request)));
  questions.on('asked', (question) => later(question, () => questions.expire(question)));
}
