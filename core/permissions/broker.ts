import { EventEmitter } from 'node:events';

/** How long anything waits for an answer where nobody may be there to give one. */
export const ABSENT_TIMEOUT_MS = 5 * 60_000;

interface Pending<Request, Outcome> {
  request: Request;
  settle(outcome: Outcome): void;
}

/** Queues what waits for the user, by id. The first answer wins. `Notes` is what else is kept with each request. */
export abstract class Broker<
  Request extends { id: string; sessionId: string; expiresAt?: number },
  Outcome,
  Notes extends object = object,
> extends EventEmitter<{
  changed: [sessionId: string];
  asked: [request: Request];
  expired: [request: Request];
}> {
  protected readonly queue = new Map<string, Pending<Request, Outcome> & Notes>();

  constructor(
    private readonly patience: { approvalTimeoutMs?: number },
    /** The outcome of a request that has waited too long, and of one that the host could not put. */
    private readonly unanswered: { expired: Outcome; failed: Outcome },
  ) {
    super();
    this.setMaxListeners(0);
  }

  get count(): number {
    return this.queue.size;
  }

  /** Gives up a request that has waited too long. One that is already settled is left as it is. */
  expire(request: Request): void {
    const pending = this.queue.get(request.id);
    if (pending?.request !== request) return;

    pending.settle(this.unanswered.expired);
    this.emit('expired', request);
  }

  protected waitingIn(sessionId: string): (Pending<Request, Outcome> & Notes)[] {
    return [...this.queue.values()].filter(({ request }) => request.sessionId === sessionId);
  }

  /** `consult` puts the request to the host, with a signal that means "stop asking". */
  protected async wait(
    entry: { request: Request } & Notes,
    { signal, isUnattended }: { signal: AbortSignal; isUnattended: boolean },
    consult: (pending: Pending<Request, Outcome> & Notes, signal: AbortSignal) => Promise<void>,
  ): Promise<Outcome> {
    const { request } = entry;
    // With none, somebody is at the screen, and the request waits for them.
    const timeoutMs = this.patience.approvalTimeoutMs ?? (isUnattended ? ABSENT_TIMEOUT_MS : undefined);
    if (timeoutMs) request.expiresAt = Date.now() + timeoutMs;
    const done = new AbortController();
    let timer: NodeJS.Timeout | undefined;

    try {
      return await new Promise<Outcome>((settle, reject) => {
        const pending = { ...entry, settle };
        this.queue.set(request.id, pending);
        this.emit('changed', request.sessionId);
        this.emit('asked', request);

        signal.addEventListener('abort', () => reject(signal.reason), { signal: done.signal });
        if (timeoutMs) timer = setTimeout(() => this.expire(request), timeoutMs);
        consult(pending, done.signal).catch(() => settle(this.unanswered.failed));
      });
    } finally {
      clearTimeout(timer);
      done.abort();
      this.queue.delete(request.id);
      this.emit('changed', request.sessionId);
    }
  }
}
