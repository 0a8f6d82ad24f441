import type { EventSourceMessage } from 'eventsource-parser';
import { z } from 'zod';
import { phrase } from '../../../resources/translations';
import { UserError } from '../../errors/user-error';
import { parseJson } from '../../model/json';
import { RemoteError, type Connection } from './connection';
import type { Delegation } from './delegate-tool';
import type { News, RemoteRequest, RemoteTask, Standing } from './remote-task';

const words = z.string().catch('');

const eventSchema = z.object({
  message: words,
  delta: words,
  agent_id: words,
  payload: z.object({ approval_id: words }).catch({ approval_id: '' }),
});
const statusSchema = z.object({ status: z.string(), result: words, error: words });
const reviewSchema = z.object({
  status: z.string(),
  current_plan: words,
  rounds: z.array(z.object({ message: words })).catch([]),
});

/** The agents whose text is the answer. The others' is their working. */
const WRITERS = new Set(['final_output', 'synthesis', 'swarm-lead', '']);

/** These carry whole prompts and replies, which are no news. */
const BULKY = new Set(['LLM_PROMPT', 'LLM_PARTIAL', 'LLM_OUTPUT', 'thread.message.completed']);

const LAST = new Set([
  'WORKFLOW_COMPLETED',
  'WORKFLOW_FAILED',
  'error',
  'workflow.cancelled',
  'done',
  'STREAM_END',
]);

/** The end of a task's status, such as `TASK_STATUS_FAILED`. */
const UNSUCCESSFUL = /(FAILED|CANCELL?ED|TIMEOUT)$/;

/** A review has no id of its own, so it goes by this and its plan. */
const REVIEW = 'review ';

export async function startOnShannon(
  connection: Connection,
  { task, strategy, depth }: Delegation,
): Promise<RemoteTask> {
  const context = {
    auto: {},
    swarm: { force_swarm: true },
    research: { force_research: true, ...(connection.remote.review && { require_review: true }) },
  }[strategy ?? 'auto'];

  // The answer has a `stream_url` too. It is not used, so that the server cannot choose where the key goes.
  const { workflow_id: id } = await connection.json(
    '/api/v1/tasks/stream',
    z.object({ workflow_id: z.string().regex(/^\w[\w.:@-]{0,255}$/) }),
    { body: { query: task, context, research_strategy: strategy === 'research' ? depth : undefined } },
  );
  return new ShannonTask(connection, id);
}

export function probeShannon(connection: Connection, timeoutMs: number): Promise<unknown> {
  return connection.json('/api/v1/tasks?limit=1', z.object({ total_count: z.number() }), { timeoutMs });
}

class ShannonTask implements RemoteTask {
  readonly streamPath: string;
  /** A resumed stream can miss the event that ends it, and then pings for ever. */
  readonly lookIntervalMs: number;

  private readonly path: string;
  /** Shannon waits for one thing at a time. */
  private request: RemoteRequest | undefined;
  private unanswerable: string | undefined;

  constructor(
    private readonly connection: Connection,
    readonly id: string,
  ) {
    this.path = `/api/v1/tasks/${encodeURIComponent(id)}`;
    this.streamPath = `/api/v1/stream/sse?workflow_id=${encodeURIComponent(id)}`;
    this.lookIntervalMs = connection.remote.silenceSeconds * 1000;
  }

  read({ event = '', data }: EventSourceMessage): News {
    const {
      message,
      delta,
      agent_id: agent,
      payload,
    } = eventSchema.safeParse(parseJson(data)).data ?? eventSchema.parse({});

    if (LAST.has(event)) return { milestone: message, isLast: true };
    if (BULKY.has(event)) return {};

    switch (event) {
      case 'thread.message.delta':
        return WRITERS.has(agent) ? { text: delta } : {};
      case 'RESEARCH_PLAN_READY':
      case 'RESEARCH_PLAN_UPDATED':
        this.request = this.review(message);
        return { isWorthALook: true };
      case 'APPROVAL_REQUESTED': {
        const id = payload.approval_id || /\bid=(\S+)$/.exec(message)?.[1];
        if (id) this.request = this.approval(id, message);
        else this.unanswerable = message;
        return { isWorthALook: true };
      }
      case 'RESEARCH_PLAN_APPROVED':
      case 'APPROVAL_DECISION':
        this.request = this.unanswerable = undefined;
        return { milestone: message, isWorthALook: true };
      default:
        return { milestone: message && agent ? `${agent}: ${message}` : message };
    }
  }

  async look(isStreaming: boolean, signal: AbortSignal): Promise<Standing> {
    const { connection } = this;
    const { status, result, error } = await connection.json(this.path, statusSchema, { signal });

    if (status.endsWith('COMPLETED') && (result || !error)) return { state: 'done', result };
    if (status.endsWith('COMPLETED') || UNSUCCESSFUL.test(status))
      return { state: 'failed', detail: error || status };

    if (this.unanswerable !== undefined) {
      const detail = connection.quote(this.unanswerable);
      throw new UserError('remote.noApprovalId', { name: connection.remote.name, detail });
    }
    if (!isStreaming) await this.lookForReview(signal);
    return { state: 'running', requests: this.request ? [this.request] : [] };
  }

  cancel(timeoutMs: number): Promise<unknown> {
    const body = { reason: 'Cancelled by Cairn' };
    return this.connection.json(`${this.path}/cancel`, z.object({ success: z.literal(true) }), {
      body,
      timeoutMs,
    });
  }

  private async lookForReview(signal: AbortSignal): Promise<void> {
    try {
      const review = await this.connection.json(`${this.path}/review`, reviewSchema, { signal });
      const plan = review.current_plan || (review.rounds.at(-1)?.message ?? '');
      if (review.status === 'reviewing') this.request = this.review(plan);
      else if (this.request?.id.startsWith(REVIEW)) this.request = undefined;
    } catch (error) {
      // The task has no review, or the server is too old to show one.
      if (!(error instanceof RemoteError && (error.status === 404 || error.status === 405))) throw error;
    }
  }

  /** Shannon has no way to refuse a plan, but to cancel the task. A changed plan is a new request. */
  private review(plan: string): RemoteRequest {
    return {
      id: REVIEW + plan,
      detail: plan,
      reason: phrase('remote.planReady'),
      answer: async (isAllowed, detail, signal) => {
        if (!isAllowed) throw new UserError('remote.planDenied', { detail });
        await this.connection.json(`${this.path}/review`, z.unknown(), {
          body: { action: 'approve' },
          signal,
        });
      },
    };
  }

  private approval(id: string, message: string): RemoteRequest {
    return {
      id,
      detail: message,
      reason: phrase('remote.wantsApproval'),
      answer: (approved, feedback, signal) =>
        this.connection.json('/api/v1/approvals/decision', z.unknown(), {
          body: { workflow_id: this.id, approval_id: id, approved, feedback },
          signal,
        }),
    };
  }
}
