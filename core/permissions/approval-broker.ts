import { z } from 'zod';
import type { Phrase } from '../../resources/translations';
import type { FolderMode } from '../config/projects';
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
  /** Set if `subagent` names an attempt of a comparison. */
  isAttempt?: boolean;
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
  /** Set where a step's edits are asked about together: each one, in order. `detail` then has all of their paths. */
  edits?: ShownCall[];
  /** Whether it can be undone, unless the reason or the summary says so. */
  undo?: Phrase;
  /** Set where the answer `work-in-folder` is offered: the mode that it chooses. */
  folderMode?: FolderMode;
  /** When it is denied if nobody has answered, in milliseconds since 1970. */
  expiresAt?: number;
}

export type ShownCall = Pick<ApprovalRequest, 'card' | 'detail' | 'reason' | 'diff' | 'summary'>;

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
  /** Approves no call. It changes the mode, in which the calls are then judged again. */
  z.object({ decision: z.literal('work-in-folder') }),
]);
export type Answer = z.infer<typeof answerSchema>;

/** The host's way to ask. `defer` leaves the request pending for a review card. The signal means "stop asking". */
export type Approve = (
  request: ApprovalRequest,
  signal: AbortSignal,
) => Promise<Answer | { decision: 'defer' }>;

type Unanswered = { decision: 'nobody' | 'timeout' };

/** A yes or a no to the calls themselves. */
export type Resolution = Exclude<Answer, { decision: 'work-in-folder' }> | Unanswered;

type Outcome = Answer | Unanswered | { decision: 'outdated' };

interface Checks {
  isCoveredBy(rules: string[]): boolean;
  /** Whether the policy has changed what there is to ask. `configured` are allow rules just added to the config. */
  isStale(configured: string[]): Promise<boolean>;
}

/** Queues approval requests. Whatever goes wrong is a no. */
export class ApprovalBroker extends Broker<ApprovalRequest, Outcome, Checks & { isDeferred: boolean }> {
  constructor(private readonly host: { approve?: Approve; approvalTimeoutMs?: number }) {
    super(host, { expired: { decision: 'timeout' }, failed: { decision: 'nobody' } });
  }

  pending(sessionId: string): { request: ApprovalRequest; isDeferred: boolean }[] {
    return this.waitingIn(sessionId);
  }

  /** Rejects with the signal's reason when the turn is stopped. */
  async ask(
    request: ApprovalRequest,
    checks: Checks,
    signal: AbortSignal,
    isUnattended = false,
  ): Promise<Outcome> {
    const { approve } = this.host;
    signal.throwIfAborted();
    if (!approve) return { decision: 'nobody' };

    const entry = { request, isDeferred: false, ...checks };
    return this.wait(entry, { signal, isUnattended }, async (pending, done) => {
      // The policy may have changed since the call was judged.
      this.check(pending, []);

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
    if (answer.decision === 'work-in-folder' && !pending.request.folderMode)
      throw new UserError('error.notOffered');

    pending.settle(answer);
    return true;
  }

  /** After a change of a mode or a rule, withdraws the requests that it affects. Their calls are judged again. */
  reconsider(configured: string[] = []): void {
    for (const pending of this.queue.values()) this.check(pending, configured);
  }

  private check(pending: Checks & { settle(outcome: Outcome): void }, configured: string[]): void {
    pending.isStale(configured).then(
      (isStale) => isStale && pending.settle({ decision: 'outdated' }),
      // If the policy cannot be read, the question stands.
      () => {},
    );
  }
}
