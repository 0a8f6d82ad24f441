import { EventEmitter } from 'node:events';
import { z } from 'zod';
import type { Phrase } from '../../resources/translations';
import { ruleSchema } from '../config/schema';
import { UserError } from '../errors/user-error';
import type { Card } from '../session/events';
import type { FileDiff } from '../workspace/file-diff';
import { MAX_RULES, type JudgedPart } from './verdict';

export interface ApprovalRequest {
  id: string;
  sessionId: string;
  sessionTitle: string;
  /** The task of the subagent that asks, if one does. The session is then its parent. */
  subagent?: string;
  card: Card;
  /** Exactly what is asked for: the whole command, the real paths, a plan, or else the arguments. */
  detail: string;
  reason: Phrase;
  diff: FileDiff | null;
  /** What would happen, a line each, for someone who reads neither diffs nor shell. */
  summary: Phrase[];
  /** A command's parts, each as it was judged. Other calls have none. */
  parts: JudgedPart[];
  /** Rules that together would cover this call from now on. What must ask every time has none. */
  rules: string[];
  /** Whether the session has a folder that a rule could be saved for. */
  hasFolder: boolean;
}

export const answerSchema = z.discriminatedUnion('decision', [
  z.object({
    decision: z.literal('allow'),
    remember: z
      .object({ scope: z.enum(['session', 'project']), rules: z.array(ruleSchema).min(1).max(MAX_RULES) })
      .optional(),
    /** For a plan: the mode in which it is carried out. */
    mode: z.enum(['normal', 'edits', 'auto']).optional(),
  }),
  z.object({ decision: z.literal('deny'), message: z.string().max(10_000).optional() }),
]);
export type Answer = z.infer<typeof answerSchema>;

/** The host's way to ask. `defer` leaves the request pending for a review card. The signal means "stop asking". */
export type Approve = (
  request: ApprovalRequest,
  signal: AbortSignal,
) => Promise<Answer | { decision: 'defer' }>;

export type Resolution = Answer | { decision: 'nobody' | 'timeout' };

/** How long anything waits for an answer where nobody may be there to give one. */
export const ABSENT_TIMEOUT_MS = 5 * 60_000;

/** With none, somebody is at the screen, and the request waits for them. */
export function patienceOf(host: { approvalTimeoutMs?: number }, isUnattended: boolean): number | undefined {
  return host.approvalTimeoutMs ?? (isUnattended ? ABSENT_TIMEOUT_MS : undefined);
}

interface Pending {
  request: ApprovalRequest;
  isDeferred: boolean;
  isCoveredBy(rules: string[]): boolean;
  settle(resolution: Resolution): void;
}

/** Queues approval requests by id. The first answer wins, and whatever goes wrong is a no. */
export class ApprovalBroker extends EventEmitter<{
  changed: [sessionId: string];
  asked: [request: ApprovalRequest];
  expired: [request: ApprovalRequest];
}> {
  private readonly queue = new Map<string, Pending>();

  constructor(private readonly host: { approve?: Approve; approvalTimeoutMs?: number }) {
    super();
    this.setMaxListeners(0);
  }

  get count(): number {
    return this.queue.size;
  }

  pending(sessionId: string): Pick<Pending, 'request' | 'isDeferred'>[] {
    return [...this.queue.values()].filter(({ request }) => request.sessionId === sessionId);
  }

  /** Rejects with the signal's reason when the turn is stopped. */
  async ask(
    request: ApprovalRequest,
    isCoveredBy: Pending['isCoveredBy'],
    signal: AbortSignal,
    isUnattended = false,
  ): Promise<Resolution> {
    const { approve } = this.host;
    const approvalTimeoutMs = patienceOf(this.host, isUnattended);
    signal.throwIfAborted();
    if (!approve) return { decision: 'nobody' };

    const done = new AbortController();
    let timer: NodeJS.Timeout | undefined;

    try {
      return await new Promise<Resolution>((settle, reject) => {
        const pending: Pending = { request, isDeferred: false, isCoveredBy, settle };
        this.queue.set(request.id, pending);
        this.emit('changed', request.sessionId);
        this.emit('asked', request);

        signal.addEventListener('abort', () => reject(signal.reason), { signal: done.signal });
        if (approvalTimeoutMs) timer = setTimeout(() => this.expire(request), approvalTimeoutMs);
        this.consult(approve, pending, done.signal).catch(() => settle({ decision: 'nobody' }));
      });
    } finally {
      clearTimeout(timer);
      done.abort();
      this.queue.delete(request.id);
      this.emit('changed', request.sessionId);
    }
  }

  /** Answers a pending request. One that is already settled is left as it is, and gives `false`. */
  answer(id: string, answer: Answer): boolean {
    const pending = this.queue.get(id);
    if (!pending) return false;

    const rules = answer.decision === 'allow' ? answer.remember?.rules : undefined;
    if (rules && !pending.isCoveredBy(rules))
      throw new UserError('error.ruleMismatch', { rule: rules.join(', ') });
    pending.settle(answer);
    if (!rules) return true;

    // Subagents ask at the same time, and what a new rule covers needs no answer of its own.
    for (const other of this.queue.values()) {
      if (other.request.sessionId === pending.request.sessionId && other.isCoveredBy(rules))
        other.settle({ decision: 'allow' });
    }
    return true;
  }

  /** Denies a request that has waited too long. One that is already settled is left as it is. */
  expire(request: ApprovalRequest): void {
    const pending = this.queue.get(request.id);
    if (pending?.request !== request) return;

    pending.settle({ decision: 'timeout' });
    this.emit('expired', request);
  }

  private async consult(approve: Approve, pending: Pending, signal: AbortSignal): Promise<void> {
    const answer = await approve(pending.request, signal);
    if (answer.decision !== 'defer') return void this.answer(pending.request.id, answerSchema.parse(answer));

    pending.isDeferred = true;
    this.emit('changed', pending.request.sessionId);
  }
}
