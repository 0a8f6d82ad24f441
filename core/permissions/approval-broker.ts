import { z } from 'zod';
import type { Phrase } from '../../resources/translations';
import { ruleSchema } from '../config/schema';
import { UserError } from '../errors/user-error';
import type { Card } from '../session/events';
import type { FileDiff } from '../workspace/file-diff';
import { Broker } from './broker';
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

interface Notes {
  isDeferred: boolean;
  isCoveredBy(rules: string[]): boolean;
}

/** Queues approval requests. Whatever goes wrong is a no. */
export class ApprovalBroker extends Broker<ApprovalRequest, Resolution, Notes> {
  constructor(private readonly host: { approve?: Approve; approvalTimeoutMs?: number }) {
    super(host, { expired: { decision: 'timeout' }, failed: { decision: 'nobody' } });
  }

  pending(sessionId: string): { request: ApprovalRequest; isDeferred: boolean }[] {
    return this.waitingIn(sessionId);
  }

  /** Rejects with the signal's reason when the turn is stopped. */
  async ask(
    request: ApprovalRequest,
    isCoveredBy: Notes['isCoveredBy'],
    signal: AbortSignal,
    isUnattended = false,
  ): Promise<Resolution> {
    const { approve } = this.host;
    signal.throwIfAborted();
    if (!approve) return { decision: 'nobody' };

    const entry = { request, isDeferred: false, isCoveredBy };
    return this.wait(entry, { signal, isUnattended }, async (pending, done) => {
      const answer = await approve(request, done);
      if (answer.decision !== 'defer') return void this.answer(request.id, answerSchema.parse(answer));

      pending.isDeferred = true;
      this.emit('changed', request.sessionId);
    });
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
}
